import subprocess
import sys
from functools import cache

import networkx as nx
import numpy as np
import pytest
from scipy.spatial import KDTree, procrustes
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score

import embedlab as el
from embedlab.kernels.runtime.threads import using_threads
from embedlab.progress import Cancelled, Progress
from embedlab.projection import Umap, neighbours
from embedlab.projection.neighbour_preservation import neighbour_preservation
from tests.factories import communities, embedding_of, graph_of

GRAPHS = {
    "karate": lambda: el.load_dataset("karate"),
    "communities": lambda: communities(5, 40),
    "ring": lambda: graph_of(nx.cycle_graph(300)),
    "lattice": lambda: graph_of(nx.convert_node_labels_to_integers(nx.grid_2d_graph(20, 20))),
    "tree": lambda: graph_of(nx.balanced_tree(3, 4)),
    "star": lambda: graph_of(nx.star_graph(150)),
    "components": lambda: graph_of(nx.disjoint_union_all(map(nx.wheel_graph, [4, 9, 30] * 6))),
}


@cache
def learned(name):
    return el.embed(GRAPHS[name](), "deepwalk", dim=32, cache=False)


def given(vectors):
    return embedding_of(graph_of(nx.path_graph(len(vectors))), vectors)


def purity(points, classes):
    return (classes[KDTree(points).query(points, 6)[1]] == classes[:, None]).mean()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        *((name, {}) for name in GRAPHS),
        ("communities", {"neighbours": 3, "min_dist": 0}),
        ("communities", {"neighbours": 100, "min_dist": 1}),
    ],
)
def test_as_many_neighbours_are_kept_as_by_umap_learn(name, settings):
    embedding = learned(name)
    ours, theirs = (el.project(embedding, engine=each, **settings) for each in ("builtin", "umap-learn"))
    kept, expected = (neighbour_preservation(embedding, each.points) for each in (ours, theirs))
    assert kept > expected - 0.02
    assert ["outside engine" in each.notes[-1] for each in (ours, theirs)] == [False, True]


@pytest.mark.parametrize("seed", range(3))
def test_a_ring_is_neither_torn_nor_twisted_and_a_lattice_lies_flat(seed):
    angles = 2 * np.pi * np.arange(300) / 300
    shapes = {
        "ring": np.column_stack([np.sin(angles), np.cos(angles)]),
        "lattice": np.argwhere(np.ones((20, 20))),
    }
    for name, shape in shapes.items():
        assert procrustes(shape, Umap(seed=seed).project(learned(name)).points)[2] < 0.05


def test_a_larger_minimum_distance_loosens_the_clusters():
    classes = GRAPHS["communities"]().labels.codes
    maps = [Umap(min_dist=each).project(learned("communities")).points for each in (0, 0.3, 1)]
    tight, default, loose = (silhouette_score(points, classes) for points in maps)
    assert tight > default > loose > 0.5


@pytest.mark.parametrize("max_exact", [10_000, 100])
def test_equal_vectors_stand_together_but_not_on_one_point(max_exact, monkeypatch):
    monkeypatch.setattr(neighbours, "MAX_EXACT", max_exact)
    classes = np.repeat(np.arange(4), [1500, 200, 50, 20])
    points = Umap().project(given(np.random.default_rng(0).normal(size=(4, 8))[classes])).points
    assert purity(points, classes) > 0.99
    assert len(np.unique(points, axis=0)) == len(points)


@pytest.mark.slow
def test_a_map_from_approximate_neighbours_is_as_good_and_the_same_on_any_number_of_threads(monkeypatch):
    vectors, classes = make_blobs(neighbours.MAX_EXACT + 1, 6, centers=30, random_state=0)
    embedding, maps = given(vectors), []
    for threads in (1, 2, 5):
        with using_threads(threads):
            maps.append(Umap().project(embedding).points)
    assert len({each.tobytes() for each in maps}) == 1
    monkeypatch.setattr(neighbours, "MAX_EXACT", len(vectors))
    exact = Umap().project(embedding).points
    assert purity(maps[0], classes) > purity(exact, classes) - 0.01
    assert neighbour_preservation(embedding, maps[0]) > neighbour_preservation(embedding, exact) - 0.01


@pytest.mark.parametrize("stage", ["Finding neighbours", "Starting UMAP", "Laying out UMAP"])
def test_every_stage_can_be_cancelled(stage, monkeypatch):
    class Cancelling(Progress):
        def update(self, fraction, current):
            if current == stage and fraction > 0.1:
                raise Cancelled

    monkeypatch.setattr(neighbours, "MAX_EXACT", 100)
    with pytest.raises(Cancelled):
        Umap().project(given(make_blobs(1500, 8, random_state=0)[0]), Cancelling())


@pytest.mark.slow
def test_the_default_map_does_not_import_umap_learn():
    script = (
        "import sys, embedlab as el; el.project(el.embed(el.load_dataset('karate'), cache=False));"
        "print(sorted({'umap', 'pynndescent', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import brentq

from embedlab.kernels.umap import optimiser
from embedlab.kernels.umap.fuzzy_set import fuzzy_simplicial_set
from embedlab.kernels.umap.initialisation import initial_layout
from embedlab.progress import SILENT
from embedlab.projection.neighbours import nearest_others
from embedlab.spaces import unit_rows


def fuzzy_graph(vectors, k):
    return fuzzy_simplicial_set(*nearest_others(unit_rows(vectors.astype(np.float32)), k, SILENT))


@pytest.mark.slow
@pytest.mark.parametrize("neighbours", [3, 15, 60])
def test_the_fuzzy_set_is_umap_learns(neighbours):
    from umap import UMAP

    vectors = np.random.default_rng(0).normal(size=(200, 10)).astype(np.float32)
    expected = (
        UMAP(neighbours, metric="cosine", n_jobs=1, compatibility_layout=False, transform_mode="graph")
        .fit(vectors)
        .graph_
    )
    assert fuzzy_graph(vectors, neighbours - 1).toarray() == pytest.approx(expected.toarray(), abs=3e-3)


@pytest.mark.slow
@pytest.mark.parametrize("min_dist", [0, 0.1, 0.3, 1])
def test_the_curve_is_umap_learns(min_dist):
    from umap.umap_ import find_ab_params

    assert optimiser.curve_parameters(min_dist) == pytest.approx(find_ab_params(1, min_dist), rel=1e-3)


def test_the_forces_are_the_gradients_of_the_cross_entropy():
    a, b = optimiser.curve_parameters(0.3)
    distances = np.geomspace(0.3, 50, 200)

    def gradient(loss):
        above, below = (loss(1 / (1 + a * (distances + step) ** (2 * b))) for step in (1e-5, -1e-5))
        return (above - below) / 2e-5

    places = (distances**2).astype(np.float32).view(np.uint32) >> optimiser.SHIFT
    attraction, repulsion = optimiser.force_tables(0.3)[:, places] * distances
    assert attraction == pytest.approx(gradient(lambda q: -np.log(q)), rel=0.02)
    assert repulsion == pytest.approx(np.tanh(gradient(lambda q: np.log(1 - q))), rel=0.04)


def test_two_points_settle_where_the_forces_balance():
    a, b = optimiser.curve_parameters(1)
    negatives = optimiser.NEGATIVE_SAMPLE_RATE / 2  # The other half are the point itself.

    def imbalance(d):
        q = 1 / (1 + a * d ** (2 * b))
        return 2 * b * (1 - q) / d - negatives * np.tanh(2 * b * q / d)

    graph, start = sparse.csr_array(np.float32([[0, 1], [1, 0]])), np.float32([[0, 0], [1, 1]])
    points = optimiser.optimise_layout(graph, start, 1, np.random.default_rng(0), SILENT)
    expected = brentq(imbalance, 1, 10)
    assert np.linalg.norm(points[0] - points[1]) == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("size", [300, 4000])
def test_a_ring_that_pca_would_fold_starts_as_a_circle(size):
    angles = 2 * np.pi * np.arange(size) / size
    waves = [weight * wave(turns * angles) for turns, weight in ((1, 1), (3, 2)) for wave in (np.sin, np.cos)]
    vectors = np.column_stack(waves).astype(np.float32)
    x, y = initial_layout(fuzzy_graph(vectors, 8), vectors, np.random.default_rng(0), SILENT).T
    turned = np.unwrap(np.arctan2(y, x))
    assert abs(turned[-1] - turned[0]) == pytest.approx(2 * np.pi, rel=0.05)


def test_more_components_than_coarse_nodes_each_start_in_one_place():
    random = np.random.default_rng(0)
    vectors = (
        np.repeat(random.normal(size=(1500, 16)), 3, axis=0) + random.normal(0, 0.01, (4500, 16))
    ).astype("f4")
    points = initial_layout(fuzzy_graph(vectors, 2), vectors, random, SILENT)
    assert points.reshape(-1, 3, 2).std(axis=1).max() < 0.05 * points.std()
    assert len(np.unique(points, axis=0)) == len(points)

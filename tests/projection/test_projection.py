import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness
from sklearn.neighbors import NearestNeighbors

from embedlab.kernels.runtime.threads import using_threads
from embedlab.progress import SILENT
from embedlab.projection import PROJECTIONS, Pca, Tsne, Umap
from embedlab.projection.geometry import aligned, principal_plane
from embedlab.projection.layout import force_layout
from embedlab.projection.neighbours import nearest_others
from embedlab.spaces import unit_rows
from tests.factories import communities, embedding_of, graph_of

every_projection = pytest.mark.parametrize("kind", PROJECTIONS.values(), ids=PROJECTIONS)


def blobs(size):
    return embedding_of(graph_of(nx.path_graph(size)), make_blobs(size, 16, centers=8, random_state=0)[0])


def test_neighbours_agree_with_scikit_learn():
    directions = unit_rows(np.random.default_rng(0).normal(size=(1300, 12)).astype(np.float32))
    found, distances = nearest_others(directions, 7, SILENT)
    expected_distances, expected = (
        NearestNeighbors(n_neighbors=7, metric="cosine").fit(directions).kneighbors()
    )
    assert distances == pytest.approx(expected_distances, abs=1e-5)
    assert (found == expected).mean() > 0.999


def test_the_principal_plane_agrees_with_scikit_learn():
    vectors, reference = blobs(200).vectors, PCA(2)
    points, share = principal_plane(vectors)
    assert np.abs(points) == pytest.approx(np.abs(reference.fit_transform(vectors)), abs=1e-2)
    assert share == pytest.approx(reference.explained_variance_ratio_.sum(), abs=1e-4)


@pytest.mark.parametrize("kind", [Umap, Tsne])
@pytest.mark.slow
def test_a_map_keeps_neighbourhoods_and_depends_on_its_settings_alone(kind):
    embedding = blobs(300)
    points = kind().project(embedding).points
    assert trustworthiness(unit_rows(embedding.vectors), points, n_neighbors=10) > 0.95
    assert not np.array_equal(kind(seed=1).project(embedding).points, points)
    with using_threads(1):
        assert np.array_equal(kind().project(embedding).points, points)


@every_projection
@pytest.mark.parametrize("size", [2, 3, 5, 6, 40])
@pytest.mark.parametrize("spread", [0, 1])
def test_tiny_graphs_and_equal_vectors_give_finite_maps(kind, size, spread):
    vectors = 1 + spread * np.random.default_rng(0).normal(size=(size, 8))
    flat = kind().project(embedding_of(graph_of(nx.path_graph(size)), vectors))
    assert flat.points.shape == (size, 2)
    assert np.isfinite(flat.points).all()
    assert flat.notes or size == 40


def test_isolated_nodes_stand_outside_the_map():
    network = nx.path_graph(20)
    network.add_nodes_from([20, 21])
    flat = Pca().project(embedding_of(graph_of(network), np.random.default_rng(0).normal(size=(22, 4))))
    radii = np.linalg.norm(flat.points, axis=1)
    assert radii[20:].min() > radii[:20].max()


def test_alignment_undoes_a_turn_and_a_mirror_and_keeps_distances():
    random = np.random.default_rng(0)
    points, other = random.normal(size=(2, 50, 2))
    turn = np.array([[np.cos(1), np.sin(1)], [np.sin(1), -np.cos(1)]])
    assert aligned(points @ turn, points) == pytest.approx(points, abs=1e-5)
    assert pdist(aligned(other, points)) == pytest.approx(pdist(other), abs=1e-5)


@pytest.mark.parametrize("size", [30, 250])
def test_the_graph_layout_keeps_communities_together(size):
    graph = communities(size=size)
    nearest = NearestNeighbors(n_neighbors=5).fit(force_layout(graph.undirected)).kneighbors()[1]
    assert (graph.labels.codes[nearest] == graph.labels.codes[:, None]).mean() > 0.95


def test_a_huge_tsne_lays_out_a_sample_and_places_the_rest_in_their_own_clusters(monkeypatch):
    monkeypatch.setattr(Tsne, "MAX_LAID_OUT", 500)
    monkeypatch.setattr(Tsne, "LANDMARKS", 300)
    flat, clusters = Tsne().project(blobs(2000)), make_blobs(2000, 16, centers=8, random_state=0)[1]
    nearest = NearestNeighbors(n_neighbors=5).fit(flat.points).kneighbors()[1]
    assert (clusters[nearest] == clusters[:, None]).mean() > 0.99
    assert "a random 300 nodes" in flat.notes[-1]

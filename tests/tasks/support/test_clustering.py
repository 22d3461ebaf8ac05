import networkx as nx
import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from embedlab.spaces import unit_rows
from embedlab.tasks.support.clustering import MIN_SAMPLE, kmeans, louvain, modularity
from tests.factories import communities, graph_of


@pytest.mark.parametrize(
    "network",
    [
        nx.karate_club_graph(),
        nx.convert_node_labels_to_integers(nx.les_miserables_graph()),
        nx.powerlaw_cluster_graph(400, 3, 0.5, seed=0),
    ],
)
def test_louvain_reaches_the_modularity_of_networkx(network):
    groups = louvain(graph_of(network).undirected)
    ours = nx.community.modularity(network, [np.flatnonzero(groups == group) for group in set(groups)])
    assert ours > nx.community.modularity(network, nx.community.louvain_communities(network, seed=0)) - 0.015


def test_planted_communities_are_found_and_numbered_by_size():
    graph = communities().subgraph(np.arange(10, 90))
    groups = louvain(graph.undirected)
    assert adjusted_rand_score(groups, graph.labels.codes) == 1
    assert np.bincount(groups).tolist() == [30, 30, 20]


def test_kmeans_goes_by_direction_not_length():
    assert kmeans(np.array([[1, 0], [50, 1], [90, 0], [0, 1], [1, 70]], np.float32), 2).tolist() == [
        0,
        0,
        0,
        1,
        1,
    ]


@pytest.mark.parametrize("size", [2000, 2 * MIN_SAMPLE], ids=["whole", "starts on a sample"])
def test_kmeans_is_as_tight_as_scikit_learns_ten_starts_on_all_rows(size):
    """The clusters come in order, and the last has only a fiftieth of the rows."""
    sizes = (size * np.array([0.4, 0.3, 0.2, 0.08, 0.02])).astype(int)
    points = unit_rows(
        make_blobs(sizes, 12, cluster_std=2, shuffle=False, random_state=0)[0].astype(np.float32)
    )
    groups, theirs = kmeans(points, 5), KMeans(5, n_init=10, random_state=1).fit(points)
    inertia = sum(points[groups == group].var(axis=0).sum() * (groups == group).sum() for group in range(5))
    assert inertia == pytest.approx(theirs.inertia_, rel=1e-3)
    assert adjusted_rand_score(groups, theirs.labels_) > 0.99


@pytest.mark.parametrize("seed", range(3))
def test_modularity_agrees_with_networkx(seed):
    network, groups = nx.karate_club_graph(), np.random.default_rng(seed).integers(4, size=34)
    expected = nx.community.modularity(network, [np.flatnonzero(groups == group) for group in range(4)])
    assert modularity(graph_of(network).undirected, groups) == pytest.approx(expected)

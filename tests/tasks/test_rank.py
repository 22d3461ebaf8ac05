import tracemalloc
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore
from sklearn.metrics import ndcg_score, recall_score
from sklearn.metrics.pairwise import cosine_similarity

import embedlab as el
from embedlab.progress import SILENT
from embedlab.tasks.link import Link, training_pairs
from embedlab.tasks.rank import Rank
from embedlab.tasks.reconstruct import Reconstruct
from embedlab.tasks.support.link_heuristics import BIPARTITE_HEURISTICS, count_unlinked, unlinked_pairs
from embedlab.tasks.support.source_side import source_side
from embedlab.tasks.support.top_lists import Recommender
from tests.factories import communities, embedding_of, graph_of

RATINGS = el.load_dataset("ratings", readers=90, books=120, degree=12)


def random_vectors(graph):
    return np.random.default_rng(0).normal(size=(graph.n_nodes, 8))


def dense_scores(graph, vectors, weight, targets):
    links = graph.undirected.toarray() > 0
    similarity = links @ cosine_similarity(vectors)[:, targets] / np.maximum(links.sum(axis=1), 1)[:, None]
    return zscore(similarity[graph.degrees > 0], axis=1) + weight * np.log(graph.degrees[targets])


@pytest.mark.parametrize("graph", [RATINGS, communities()], ids=["two sides", "one side"])
@pytest.mark.parametrize("top", [1, 7, 500])
def test_scores_are_those_of_dense_algebra_and_scikit_learn(graph, top):
    task, vectors = Rank(top=top, degree_weight=0.5, holdout="random"), random_vectors(graph)
    split = task.split(graph, 0)
    visible, linked = split.visible, np.flatnonzero(split.visible.degrees)
    targets = linked[graph.nodes["side"].iloc[linked] == "book"] if graph.bipartite else linked
    table = pd.DataFrame(dense_scores(visible, vectors, 0.5, targets), linked, targets)
    expected = []
    for source in np.unique(split.held_out[:, 0]):
        scores = table.loc[source].drop([source, *visible.neighbours(source)], errors="ignore")
        truth, ranks = scores.index.isin(graph.neighbours(source)), scores.rank(ascending=False)
        first = ranks[truth].min()
        expected.append(
            [recall_score(truth, ranks <= top), ndcg_score([truth], [scores], k=top), (first <= top) / first]
        )
    found = task.score(split, embedding_of(visible, vectors), SILENT).metrics
    assert [found["recall"], found["ndcg"], found["mrr"]] == pytest.approx(np.mean(expected, axis=0))


@pytest.mark.parametrize("length", [2, 3])
def test_a_walk_scores_by_a_power_of_the_transition_matrix(length):
    graph = communities()
    links, recommender = graph.undirected.toarray(), Recommender(graph, None, 0)
    chances = np.linalg.matrix_power(links / links.sum(axis=1, keepdims=True), length)
    assert recommender.walk(length)(np.arange(9)) == pytest.approx(chances[:9, recommender.targets], abs=1e-6)


def test_three_step_heuristics_are_matrix_products():
    pairs = unlinked_pairs(RATINGS, 500, np.random.default_rng(0))
    links = (RATINGS.undirected.toarray() > 0).astype(float)
    steps = links / np.maximum(links.sum(axis=1, keepdims=True), 1)
    for name, product in (
        ("Three-step paths", links @ links @ links),
        ("Three-step walk", links @ steps @ steps),
    ):
        assert BIPARTITE_HEURISTICS[name](RATINGS, pairs) == pytest.approx(product[*pairs.T])


def test_unlinked_pairs_are_exactly_those_across_the_sides():
    among = np.arange(RATINGS.n_nodes) % 3 > 0
    free = np.triu(RATINGS.sides.codes[:, None] != RATINGS.sides.codes) & (RATINGS.adjacency.toarray() == 0)
    expected = np.argwhere(free & among & among[:, None]).tolist()
    assert sorted(unlinked_pairs(RATINGS, 10**6, np.random.default_rng(0), among).tolist()) == expected
    assert count_unlinked(RATINGS, among) == len(expected)


@pytest.mark.parametrize("holdout", ["random", "time"])
def test_link_prediction_on_two_sides_uses_pairs_and_baselines_that_cross(holdout):
    task = Link(holdout=holdout)
    split = task.split(RATINGS, 0)
    for pairs in (split.held_out[:, :2], training_pairs(split)[0]):
        assert (RATINGS.sides.codes[pairs].sum(axis=1) == 1).all()
    assert all(each.score(split, SILENT).metrics["auc"] > 0.55 for each in task.baselines(RATINGS))


def test_reconstruction_on_two_sides_does_not_count_a_nodes_own_side_against_it():
    network = nx.disjoint_union(nx.complete_bipartite_graph(4, 4), nx.complete_bipartite_graph(4, 4))
    graph = graph_of(network)
    graph = replace(graph, nodes=graph.nodes.assign(side=np.tile(np.repeat(["a", "b"], 4), 2)))
    task = Reconstruct()
    split, perfect = task.split(graph, 0), {"map": 1, "mean_rank": 1}
    assert task.score(split, embedding_of(graph, np.eye(2)[np.arange(16) // 8]), SILENT).metrics == perfect
    assert task.baselines(graph)[1].score(split, SILENT).metrics == perfect


def test_on_a_directed_graph_an_edge_counts_in_its_own_direction_and_popularity_is_in_degree():
    random = np.random.default_rng(0)
    sources, targets = random.integers(5, 60, 400), random.integers(0, 5, 400)
    # Node 60 has the most neighbours, but nothing points to it.
    ends = np.r_[sources[:150], [60] * 50], np.r_[targets[:150], np.arange(5, 55)]
    graph = el.Graph.from_edges(list(map(str, range(61))), *ends, directed=True)
    split = Rank().split(graph, 0)
    assert len(split.held_out) and (graph.adjacency[*split.held_out.T] > 0).all()
    recommender = Recommender(graph, None, 0)
    (lists,) = recommender.lists(recommender.popularity(), np.array([recommender.sources[-2]]), 1)
    assert lists.targets.item() < 5


@pytest.mark.parametrize(("by_degree", "weights"), [(False, (0, 0.75)), (True, (2, 5))])
def test_validation_edges_choose_the_weight_that_fits_the_graph(by_degree, weights):
    if by_degree:
        graph = el.load_dataset("ratings", mixing=1)
        vectors = random_vectors(graph)
    else:
        graph = graph_of(nx.watts_strogatz_graph(400, 10, 0, seed=0))
        angles = np.arange(400) * 2 * np.pi / 400
        vectors = np.column_stack([np.cos(angles), np.sin(angles)])
    task = Rank()
    split = replace(task.split(graph, 0), whole=None, held_out=None)
    tuned = task.tuned(split, lambda inner: task.score(inner, embedding_of(inner.visible, vectors), SILENT))
    assert weights[0] <= float(tuned.degree_weight) <= weights[1]


def test_test_edges_cannot_choose_the_weight():
    with pytest.raises(RuntimeError, match="must not choose"):
        Rank().score(Rank().split(RATINGS, 0), embedding_of(RATINGS, random_vectors(RATINGS)), SILENT)


def test_memory_does_not_grow_with_sources_times_targets():
    graph = graph_of(nx.cycle_graph(8000))
    recommender = Recommender(graph, None, 0)
    scorer = recommender.similarity(embedding_of(graph, random_vectors(graph)))
    recommender.lists(scorer, np.arange(2), 20)
    tracemalloc.start()
    with el.api.computing(1):
        recommender.lists(scorer, recommender.sources, 20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8000**2 * 4 / 20


@pytest.mark.parametrize(
    ("columns", "expected"),
    [(("user", "movie"), "user"), (("movie", "user"), "user"), (("drug", "gene"), "drug")],
)
def test_the_sources_are_people_or_else_the_first_column(columns, expected):
    graph = el.read_graph(pd.DataFrame([[1, 1], [1, 2], [2, 2], [2, 3]], columns=columns), bipartite="yes")
    assert graph.sides.classes[source_side(graph)] == expected


@pytest.mark.parametrize(
    ("graph", "settings", "cause"),
    [
        (RATINGS, {"source_side": "film"}, "no side 'film': the graph has 'book' and 'reader'"),
        (communities(), {"source_side": "film"}, "has no sides"),
        (communities(), {"holdout": "time"}, "no times"),
        (RATINGS, {"holdout": "time", "keep_connected": True}, "cannot test on the future"),
        (RATINGS, {"degree_weight": 7}, "degree_weight must be one of"),
        (graph_of(nx.star_graph(30)), {}, "could never be ranked"),
    ],
)
def test_what_cannot_be_ranked_gets_a_sentence(graph, settings, cause):
    with pytest.raises(el.EmbedlabError, match=cause):
        el.evaluate(graph, "spectral", task="rank", **settings)

"""The sketch that stands in for features, on graphs so dense that plain averages would erase it."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import embedlab as el
from embedlab.methods import configure
from embedlab.methods.neural.node_features import sketch
from embedlab.spaces import unit_rows
from tests.conftest import STORED
from tests.factories import graph_of

USERS, ITEMS, TASTES = 300, 400, 6


def ratings():
    """Each user rates a fifth of the items, and favours those of one taste. No column names the sides."""
    tastes = np.arange(USERS) % TASTES
    chances = np.where(tastes[:, None] == np.arange(ITEMS) % TASTES, 0.45, 0.15)
    users, items = np.nonzero(np.random.default_rng(0).random(chances.shape) < chances)
    network = nx.Graph(zip(users.tolist(), (USERS + items).tolist(), strict=True))
    return graph_of(network, [f"t{taste}" for taste in tastes] + [None] * ITEMS)


def median_cosine(vectors):
    return np.median(unit_rows(vectors) @ unit_rows(vectors).T)


@pytest.mark.parametrize(
    "graph", [ratings(), graph_of(nx.gnp_random_graph(USERS, 0.2, seed=0))], ids=["two sides", "one side"]
)
def test_sketches_on_a_dense_graph_point_in_all_directions(graph):
    assert median_cosine(sketch(graph, centred=False)[:USERS]) > 0.999
    assert abs(median_cosine(sketch(graph)[:USERS, 1:])) < 0.05


@pytest.mark.parametrize("method", ["graphsage", "gcn", "gat", "hopgat"])
def test_without_features_users_keep_vectors_of_their_own_which_tell_their_taste(method):
    graph, held_out = ratings(), np.arange(USERS // 2, USERS)
    vectors = unit_rows(configure(method, {}).embed(graph.hiding_labels(held_out)).vectors[:USERS])
    nearest = (vectors[held_out] @ vectors[: USERS // 2].T).argmax(axis=1)
    assert median_cosine(vectors) < 0.99
    assert (nearest % TASTES == held_out % TASTES).mean() > 0.9


def test_the_unit_of_the_weights_does_not_change_a_sketch():
    graph = el.load_dataset("les-miserables")
    np.testing.assert_allclose(
        sketch(replace(graph, adjacency=1e6 * graph.adjacency)), sketch(graph), atol=1e-5
    )


def test_a_model_trained_on_plain_sketches_gives_the_vectors_of_its_release():
    vectors = el.load_model(STORED / "format-1-graphsage.model").embed(el.load_dataset("karate")).vectors
    released = [
        [0.50177, 0.45598, -0.56544, 0.46967],
        [0.48542, 0.44112, -0.49862, 0.5667],
        [-0.69651, -0.6067, -0.21271, -0.31867],
    ]
    np.testing.assert_allclose(vectors[[0, 16, 33]], released, atol=1e-4)


def test_a_saved_model_reads_the_sketch_that_it_was_trained_on(tmp_path):
    graph = el.load_dataset("karate")
    el.train(graph, "graphsage", dim=4, epochs=5).save(tmp_path / "new.model")
    applied = el.load_model(tmp_path / "new.model").embed(graph).vectors
    assert np.array_equal(applied, el.embed(graph, "graphsage", dim=4, epochs=5).vectors)

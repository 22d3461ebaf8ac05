"""`Embedding.extend`, against mathematics and against vectors that training gave."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

import embedlab as el
from embedlab.errors import EmbedlabError
from embedlab.kernels.runtime.threads import using_threads
from embedlab.methods import registry
from embedlab.spaces import COSINE, DOT_PRODUCT, POINCARE_BALL, SPACES, unit_rows


def given(space=COSINE, **vectors):
    table = np.array(list(vectors.values()), np.float32)
    return el.Embedding(pd.Index(vectors, dtype="str"), table, ~table.any(axis=1), space=space)


def edges(*rows):
    return el.read_graph(pd.DataFrame(rows, columns=["source", "target", "weight"][: len(rows[0])]))


def ratings(*rows):
    return el.read_graph(pd.DataFrame(rows, columns=["user", "movie"]), bipartite=True)


STAR = ("new", "a", 3), ("new", "b", 1)


def test_by_cosine_direction_and_length_are_each_a_weighted_mean():
    placed = given(a=[2, 0], b=[0, 10]).extend(edges(*STAR))["new"]
    assert placed == pytest.approx(4 * np.array([3, 1]) / np.sqrt(10))


def test_by_dot_product_it_is_the_plain_mean():
    assert given(DOT_PRODUCT, a=[2, 0], b=[0, 10]).extend(edges(*STAR))["new"].tolist() == [1.5, 2.5]


def test_in_the_ball_it_has_the_least_mean_cosh_of_the_distance():
    points = np.array([[0.9, 0.1], [0.2, 0.95]])

    def loss(x):
        return [3, 1] @ (((points - x) ** 2).sum(1) / (1 - (points**2).sum(1)) / max(1 - x @ x, 1e-12))

    best = minimize(loss, [0.1, 0.1], method="Nelder-Mead", tol=1e-10).x
    placed = given(POINCARE_BALL, a=points[0], b=points[1]).extend(edges(*STAR))["new"]
    assert placed == pytest.approx(best, abs=1e-5)


def test_a_point_at_the_rim_keeps_its_neighbours_inside_the_ball():
    rim = given(POINCARE_BALL, a=[np.nextafter(np.float32(1), 0), 0])
    assert 0.99 < np.linalg.norm(rim.extend(edges(("new", "a")))["new"]) < 1


def test_linked_new_nodes_reach_the_harmonic_solution():
    extended = given(DOT_PRODUCT, a=[3.0], b=[6.0]).extend(edges(("a", "x"), ("x", "y"), ("y", "b")))
    assert [extended["x"][0], extended["y"][0]] == pytest.approx([4, 5], abs=0.01)


@pytest.mark.parametrize("space", SPACES.values())
def test_the_end_of_a_long_chain_is_reached(space):
    chain = edges(("a", "n0"), *((f"n{i}", f"n{i + 1}") for i in range(300)))
    assert given(space, a=[0.3, 0.4]).extend(chain)["n300"] == pytest.approx([0.3, 0.4])


def test_nodes_without_a_path_get_zeros_and_absent_old_nodes_stay():
    old = given(a=[1, 2], blank=[0, 0], gone=[5, 5])
    extended = old.extend(edges(("a", "p"), ("p", "blank"), ("blank", "q"), ("x", "y")))
    assert extended.ids.tolist() == ["a", "blank", "p", "q", "x", "y", "gone"]
    assert extended.vectors == pytest.approx(np.array([[1, 2], [0, 0], [1, 2], *[[0, 0]] * 3, [5, 5]]))
    assert extended.ids[extended.uninformative].tolist() == ["blank", "q", "x", "y"]
    assert [note[-2] for note in extended.notes] == ["1", "3", "1", "1"]


def test_a_graph_with_none_of_the_ids_is_refused():
    with pytest.raises(EmbedlabError, match="No id of the vectors"):
        given(a=[1, 2]).extend(edges(("x", "y")))


@pytest.mark.parametrize("name", registry())
def test_every_method_keeps_its_old_rows_and_places_the_new(name):
    graph = el.load_dataset("karate")
    known = graph.subgraph(np.setdiff1d(np.arange(34), [4, 14, 29]))
    if reason := registry()[name]().obstacle(known):
        pytest.skip(reason)
    old = el.embed(known, name, dim=8)
    extended = old.extend(graph)
    assert extended.vectors[graph.ids.get_indexer(known.ids)].tobytes() == old.vectors.tobytes()
    assert extended.space is old.space
    assert not extended.uninformative[[4, 14, 29]].any()
    assert np.isfinite(extended.euclidean).all()


@pytest.mark.parametrize("name", ["graphsage", "role2vec"])
def test_an_inductive_method_applies_its_model_and_keeps_it(name):
    graph = el.load_dataset("karate")
    first, second = graph.subgraph(np.arange(30)), graph.subgraph(np.arange(32))
    model, extended = el.train(first, name, dim=8), el.embed(first, name, dim=8).extend(second).extend(graph)
    assert np.array_equal(extended.vectors[30:32], model.embed(second).vectors[30:])
    assert np.array_equal(extended.vectors[32:], model.embed(graph).vectors[32:])


@pytest.mark.parametrize("name", ["fastrp", "prone"])
def test_a_new_node_joins_its_own_side(name):
    pairs = nx.bipartite.random_graph(150, 150, 0.06, seed=0).edges
    graph = ratings(*((user, movie - 150) for user, movie in pairs))
    trained, new = el.embed(graph, name, dim=16), np.arange(0, graph.n_nodes, 10)
    old = trained.subset(np.setdiff1d(np.arange(graph.n_nodes), new))
    results = []
    for threads in (1, 2):
        with using_threads(threads):
            results.append(old.extend(graph).vectors)
    assert results[0].tobytes() == results[1].tobytes()
    truth = unit_rows(trained.vectors)
    placed, plain = (unit_rows(each)[new] for each in (results[0], graph.undirected @ truth))
    assert (placed * truth[new]).sum(1).mean() > max(0.8, (plain * truth[new]).sum(1).mean() + 0.1)


def on(graph, **vectors):
    rows = np.array([vectors[f"_{node}"] for node in graph.ids], np.float32)
    return el.Embedding(graph.ids, rows, np.zeros(len(rows), bool), space=DOT_PRODUCT, graph=graph)


def test_ids_get_prefixes_when_a_new_user_has_the_id_of_an_old_movie():
    old = on(ratings((1, 8), (2, 9)), _1=[1], _2=[2], _8=[8], _9=[9])
    extended = old.extend(ratings((1, 8), (2, 9), (8, 9))).to_frame()["dim_0"].to_dict()
    assert extended == {"L1": 1, "L2": 2, "L8": 9, "R8": 8, "R9": 9}
    with pytest.raises(EmbedlabError, match="'8' is on one side of the old graph"):
        old.extend(ratings((8, 9)))


def test_new_edges_without_prefixes_find_the_vectors_that_have_them(tmp_path):
    old = on(ratings((1, 1), (1, 2)), _L1=[1], _R1=[5], _R2=[7])
    old.save(tmp_path / "old.csv")
    for each in (old, el.Embedding.read(tmp_path / "old.csv", "dot")):
        assert each.extend(ratings((3, 2))).to_frame()["dim_0"].to_dict() == {
            "L1": 1,
            "L3": 7,
            "R1": 5,
            "R2": 7,
        }


def test_a_file_without_prefixes_is_matched_unless_an_id_is_on_both_sides():
    old = given(DOT_PRODUCT, **{"1": [1], "8": [8]})
    assert old.extend(ratings((1, 8), (5, 8), (1, 5))).vectors[:, 0].tolist() == [1, 8, 1, 8]
    with pytest.raises(EmbedlabError, match="'8' could be that of either side"):
        old.extend(ratings((1, 8), (8, 8)))

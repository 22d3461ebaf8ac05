import networkx as nx
import numpy as np
import pytest

from embedlab.errors import EmbedlabError
from embedlab.methods import configure
from embedlab.runs.evaluation.prediction import predict_alike, predict_labels, predict_links
from embedlab.runs.run import Run
from embedlab.tasks.classify import Classify
from embedlab.tasks.link_ranking import LinkRanking
from embedlab.tasks.support.link_heuristics import pair_codes
from tests.factories import communities, graph_of


def run_on(graph):
    return Run(graph, configure("deepwalk", {"dim": 32, "walk_length": 30}))


def test_blank_labels_are_filled_in_best_first_with_their_evidence():
    graph, blank = communities(), np.arange(0, 90, 5)
    found = predict_labels(run_on(graph.hiding_labels(blank)), Classify())
    assert list(found.table) == ["id", "label", "confidence"]
    assert (
        dict(zip(found.table["id"], found.table["label"], strict=True))
        == graph.nodes["kind"].iloc[blank].to_dict()
    )
    assert found.table["confidence"].is_monotonic_decreasing
    assert all(
        row["nearest labelled nodes"].count(f"({row['label']})") == 3
        for _, row in found.to_frame().iterrows()
    )


def test_with_no_blank_label_there_is_a_sentence():
    with pytest.raises(EmbedlabError, match="Every node already has"):
        predict_labels(run_on(communities()), Classify())


def test_the_nodes_most_like_a_known_set_are_the_rest_of_its_community():
    found = predict_alike(run_on(communities()), range(8))
    assert sorted(found.table["id"][:22].astype(int)) == list(range(8, 30))
    assert found.board.runs[0].mean("auc") > 0.8
    assert predict_alike(run_on(communities()), [0]).board is None


def test_edges_that_were_taken_out_are_suggested():
    whole = graph_of(nx.relaxed_caveman_graph(40, 8, 0.05, seed=0))
    missing = np.random.default_rng(0).permutation(whole.pairs)[:60]
    graph = whole.hiding_edges(missing)
    table = predict_links(run_on(graph), LinkRanking(top=60)).table
    pairs = table[["source", "target"]].to_numpy(int)
    assert list(table) == ["source", "target", "score"]
    assert not np.isin(pair_codes(pairs), pair_codes(graph.pairs)).any()
    assert np.isin(pair_codes(pairs), pair_codes(missing)).mean() > 0.4

    one = predict_links(run_on(graph), LinkRanking(top=4), node=missing[0, 0]).to_frame()
    assert set(one["source"]) == {str(missing[0, 0])}
    assert str(missing[0, 1]) in set(one["target"])
    network = nx.from_scipy_sparse_array(graph.undirected)
    shared = [len(nx.common_neighbors(network, missing[0, 0], int(other))) for other in one["target"]]
    assert one["shared neighbours"].tolist() == shared

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.metrics.pairwise import cosine_similarity

import embedlab as el
from embedlab.api import computing
from embedlab.cli import main
from embedlab.methods import configure
from embedlab.runs.evaluation.prediction import predict_lists
from embedlab.runs.precomputed import imported
from embedlab.runs.run import Run
from embedlab.tasks.rank import Rank
from tests.factories import graph_of

GRAPH = el.load_dataset("ratings", readers=150, books=240)


def lists(**settings):
    return el.predict(GRAPH, "prone", "rank", dim=16, **settings)


def test_the_generated_ratings_have_sides_names_and_times():
    assert (GRAPH.sides.classes, GRAPH.sides.sizes.tolist()) == (("book", "reader"), [240, 150])
    assert GRAPH.n_edges == len(GRAPH.edge_records) == 150 * 20
    assert GRAPH.names.is_unique and GRAPH.edge_records["time"].dtype.kind == "M"


def test_every_reader_gets_unread_books_mostly_of_their_taste():
    found = lists(top=5)
    table, nodes = found.table, GRAPH.nodes
    assert list(table) == ["source", "target", "score", "rank"]
    assert table["source"].unique().tolist() == nodes.index[nodes["side"] == "reader"].tolist()
    assert table["rank"].tolist() == [1, 2, 3, 4, 5] * 150
    assert table.groupby("source")["score"].is_monotonic_decreasing.all()
    rows = [GRAPH.ids.get_indexer(table[end]) for end in ("source", "target")]
    assert not GRAPH.adjacency[*rows].any() and set(nodes["side"].iloc[rows[1]]) == {"book"}
    assert np.mean(GRAPH.labels.codes[rows[0]] == GRAPH.labels.codes[rows[1]]) > 0.6
    assert found.board.task.top == 5


def test_one_list_is_part_of_everybodys_and_its_reasons_are_the_nearest_of_its_books():
    everybody, one = lists().to_frame(), lists(node=GRAPH.names[3]).to_frame()
    own = everybody[everybody["source"] == GRAPH.ids[3]].reset_index(drop=True)
    pd.testing.assert_frame_equal(one, own, atol=1e-4)
    similarity, read = cosine_similarity(el.embed(GRAPH, "prone", dim=16).vectors), GRAPH.neighbours(3)
    for target, reason in zip(GRAPH.ids.get_indexer(one["target"]), one["because of"], strict=True):
        assert reason == "; ".join(GRAPH.names[read[np.argsort(-similarity[target, read])[:3]]])


def test_a_book_gets_readers_and_is_scored_so():
    found = lists(node="R1")
    assert set(found.table["target"].str[0]) == {"L"}
    assert "For each book" in found.protocol()


def test_lists_do_not_depend_on_the_thread_count():
    frames = []
    for threads in (1, 3):
        with computing(threads, cache=False):
            frames.append(lists().to_frame().to_csv())
    assert frames[0] == frames[1]


def test_lists_stay_within_a_component_and_say_who_has_none():
    network = nx.disjoint_union(nx.path_graph(5), nx.path_graph(4))
    network.add_node(9)
    found = predict_lists(Run(graph_of(network), configure("deepwalk", {"dim": 4})), Rank())
    pairs = found.table[["source", "target"]].to_numpy(int)
    assert len(pairs) == 2 * (6 + 3) and ((pairs[:, 0] < 5) == (pairs[:, 1] < 5)).all()
    assert found.notes[0].endswith(": 1.")


def test_vectors_from_elsewhere_give_lists_without_a_score():
    vectors = el.embed(GRAPH, "prone", dim=16).to_frame()
    found = predict_lists(Run(GRAPH, imported(vectors, "Given")), Rank())
    assert found.board is None
    assert found.table["target"].tolist() == lists(degree_weight=1).table["target"].tolist()


@pytest.mark.parametrize("task", ["link", "rank"])
def test_a_list_of_no_length_is_refused(task):
    with pytest.raises(el.EmbedlabError, match="top must be"):
        el.predict(GRAPH, "prone", task, top=0)


def test_the_command_writes_the_lists(tmp_path):
    words = "predict ratings:readers=150,books=240 -m prone --set dim=16 --task rank --top 3 --json -o"
    done = CliRunner().invoke(main, [*words.split(), str(tmp_path / "ranked.csv")], catch_exceptions=False)
    assert list(json.loads(done.stdout)["held_out"][0]["metrics"]) == ["recall", "ndcg", "mrr"]
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "ranked.csv"), lists(top=3).table)

import networkx as nx
import numpy as np
import pytest

import embedlab as el
from embedlab.methods import registry
from embedlab.runs.evaluation.scoring import score
from embedlab.runs.run import Run
from embedlab.tasks.link_ranking import LinkRanking
from embedlab.tasks.support.link_heuristics import pair_codes
from tests.factories import communities, graph_of


@pytest.mark.slow
def test_suggestions_are_no_better_than_chance_on_a_random_graph():
    graph = graph_of(nx.gnm_random_graph(400, 3000, seed=0))
    board = score(graph, [Run(graph, registry()["spectral"]())], LinkRanking())
    assert all(row.mean("precision") < 0.04 for row in board.rows)


def test_the_groups_share_one_training_graph_and_divide_its_hidden_edges():
    graph, task = communities(), LinkRanking()
    splits = [task.split(graph, index) for index in range(task.splits)]
    assert len({split.visible.fingerprint for split in splits}) == 1
    tested = np.concatenate([pair_codes(split.held_out) for split in splits])
    assert sorted(tested) == sorted(set(pair_codes(graph.pairs)) - set(pair_codes(splits[0].visible.pairs)))


def test_on_two_sides_links_run_from_the_sources_to_the_other_side():
    found = el.predict(el.load_dataset("ratings", readers=60, books=120), "prone", "link", dim=16)
    assert set(found.table["source"].str[0]) == {"L"} and set(found.table["target"].str[0]) == {"R"}
    assert all(row.mean("precision") > 0 for row in found.board.rows)
    assert not found.table.duplicated(["source", "target"]).any()


@pytest.mark.parametrize("directed", [False, True])
def test_links_of_a_directed_graph_say_that_they_have_no_direction(directed):
    found = el.predict(nx.gnm_random_graph(40, 200, seed=0, directed=directed), "spectral", "link", dim=4)
    assert any("no direction" in note for note in found.notes) == directed

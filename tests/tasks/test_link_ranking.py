import networkx as nx
import pytest

from embedlab.methods import registry
from embedlab.runs.evaluation.scoring import score
from embedlab.runs.run import Run
from embedlab.tasks.link_ranking import LinkRanking, proposed_pairs
from tests.factories import graph_of


def test_proposals_are_unlinked_pairs_two_or_three_steps_apart():
    network = nx.connected_watts_strogatz_graph(200, 4, 0.1, seed=0)
    pairs = proposed_pairs(graph_of(network), 0).tolist()
    assert {nx.shortest_path_length(network, *pair) for pair in pairs} == {2, 3}
    assert pairs == [list(pair) for pair in sorted({tuple(sorted(pair)) for pair in pairs})]


@pytest.mark.slow
def test_suggestions_are_no_better_than_chance_on_a_random_graph():
    graph = graph_of(nx.gnm_random_graph(400, 3000, seed=0))
    board = score(graph, [Run(graph, registry()["spectral"]())], LinkRanking())
    assert all(row.mean("precision") < 0.04 for row in board.rows)

from dataclasses import replace

import numpy as np

from embedlab.graph import Graph
from embedlab.runs.results.node_search import node_columns, search


def path(nodes):
    return Graph.from_edges([f"n{row}" for row in range(nodes)], np.arange(nodes - 1), np.arange(1, nodes))


def test_a_search_finds_every_match_unless_one_is_exact():
    graph = path(400)
    assert set(graph.ids[search(graph, "1")]) == {node for node in graph.ids if "1" in node}
    assert graph.ids[search(graph, "N1")].tolist() == ["n1"]


def test_a_node_has_all_its_filled_cells_with_every_digit():
    graph = path(2)
    columns = {"name": ["A", "B"], "year": [2019.0, np.nan], "mass": [1234567.25, 1], "note": ["", "x"]}
    graph = replace(graph, nodes=graph.nodes.assign(**columns), name_column="name")
    assert node_columns(graph, 0) == {"year": "2019", "mass": "1234567.25"}
    assert node_columns(graph, 1) == {"mass": "1", "note": "x"}

"""A random graph in a random table is read back exactly, or reading stops.

Graphs are compared as undirected, since no table says which of two unnamed columns is the source.
"""

from collections import Counter

import pytest
from scipy import sparse

from embedlab.errors import EmbedlabError
from embedlab.io import Upload, read_graph
from embedlab.io.ambiguity import AmbiguousInput
from tests.io.random_tables import random_table

pytestmark = pytest.mark.slow


def holds(graph, nodes, edges):
    ids = list(graph.ids)
    if graph.bipartite and all(node[0] in "LR" and node[1:].isdecimal() for node in ids):
        ids = [node[1:] for node in ids]
    found = sparse.coo_array(sparse.triu(graph.undirected) + sparse.diags_array(graph.loops, dtype=float))
    read = [
        (sorted((ids[u], ids[v])), round(w, 4))
        for u, v, w in zip(*found.coords, found.data.tolist(), strict=True)
    ]
    return sorted(ids) == sorted(nodes) and sorted(read) == sorted(
        (sorted(pair), w) for pair, w in edges.items()
    )


def answers(upload, question, options):
    """The graphs that the offered readings lead to. Each must have the counts that its reading states."""
    for reading in question.readings:
        chosen = options | dict(reading.options)
        assert chosen != options
        try:
            graph = read_graph(upload, **chosen)
        except AmbiguousInput as further:
            yield from answers(upload, further, chosen)
        else:
            assert (graph.n_nodes, graph.n_edges) == (reading.nodes, reading.edges), reading
            yield graph


def outcome(table):
    upload = Upload("table.txt", table.data)
    try:
        graph = read_graph(upload)
    except AmbiguousInput as question:
        graphs = list(answers(upload, question, {}))
        is_offered = any(holds(graph, table.nodes, table.edges) for graph in graphs)
        return "asked" if is_offered else "asked in vain"
    except EmbedlabError as error:
        assert "damaged" not in str(error)
        return "refused"
    if holds(graph, table.nodes, table.edges):
        return "read"
    return "twin" if is_twin(table, graph) else "misread"


def is_twin(table, graph):
    """Whether the same bytes are also the usual way to write the graph that was read.

    No reader can tell such tables apart, so each must be read by the convention: source, target, weight.
    """
    if table.layout == "matrix":  # Two sides of one size and the same ids, or none.
        return table.two_sides and len(table.rows) == len(table.rows[0]) and not graph.bipartite
    if table.layout != "edges" or table.has_header:
        return False
    columns = dict(zip(table.columns, zip(*table.rows, strict=True), strict=True))
    for kind in {"layer", "row"} & set(columns):  # Small whole numbers, which are what weights look like.
        weighted = dict(zip(table.edges, map(float, columns[kind]), strict=True))
        if (kind == "layer" or len(table.rows) < 10) and holds(graph, table.nodes, weighted):
            return True
    ends_first = set(table.columns[:2]) == {"source", "target"}
    shared_numbers = table.two_sides and len(set(table.nodes)) < len(table.nodes)
    # No id is shared between two sides, and small numbers cannot be told from ids that are as small.
    small_ids = all(node.isdecimal() and int(node) <= 20 for node in table.nodes)
    other_order = not ends_first and (table.two_sides or small_ids)
    usual = {cell for row in table.rows for cell in row[:2]}
    return (shared_numbers or other_order) and set(graph.ids) == usual


@pytest.mark.parametrize("seed", [30697, 40195, 60241, 60720, 61037, 61479, 107005, 108171])
def test_a_table_without_evidence_for_one_reading_offers_the_right_one(seed):
    assert outcome(random_table(seed)) == "asked"


@pytest.mark.parametrize("seed", [103145, 104238, 111724, 112973])
def test_uneven_rows_are_not_taken_for_titles_or_neighbours(seed):
    assert outcome(random_table(seed)) != "misread"


@pytest.mark.parametrize("first_seed", range(0, 400, 100))
def test_a_table_is_read_exactly_or_stops(first_seed):
    outcomes = {seed: outcome(random_table(seed)) for seed in range(first_seed, first_seed + 100)}
    assert [seed for seed, found in outcomes.items() if found == "misread"] == []
    counts = Counter(outcomes.values())
    assert counts["read"] >= 50, counts
    assert counts["twin"] <= 8, counts
    assert counts["asked"] >= 3 * (counts["asked in vain"] + counts["refused"]), counts

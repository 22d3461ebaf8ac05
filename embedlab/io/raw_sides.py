"""The two sides of a graph that is being read: keeping their ids apart, and recording them in a column."""

from dataclasses import replace

import pandas as pd

from embedlab.graph import SIDE, SIDE_PREFIXES, Graph
from embedlab.io.options import ReadOptions
from embedlab.io.raw_graph import RawGraph
from embedlab.io.tables.cells import as_text

UNNAMED_SIDES = ("left", "right")


def separate_sides(raw: RawGraph, options: ReadOptions) -> RawGraph:
    """With `sides` as the option bipartite has them, and with no id on both."""
    if options.bipartite == "no":
        nodes = raw.nodes.drop(columns=SIDE, errors="ignore") if raw.sides else raw.nodes
        return replace(raw, sides=None, nodes=nodes)
    if SIDE in raw.nodes or not (raw.sides or options.bipartite == "yes"):
        return raw
    sources, targets = _distinct(raw.edges[raw.source]), _distinct(raw.edges[raw.target])
    sides = raw.sides or UNNAMED_SIDES
    is_konect = raw.sides == UNNAMED_SIDES  # It numbers each side by itself, whichever numbers occur.
    if not (is_konect or sources.isin(targets).any()):
        return replace(raw, sides=sides)
    if not raw.sides and sources.append(targets).isin(raw.nodes.index).all():
        return raw  # The file declares one node for each id, so only the edges can tell the sides.
    ends = {end: as_text(raw.edges[end]) for end in (raw.source, raw.target)}
    edges = raw.edges.assign(
        **{
            end: (prefix + ids).where(ids != "", "")
            for prefix, (end, ids) in zip(SIDE_PREFIXES, ends.items(), strict=True)
        }
    )
    is_target = raw.nodes.index.isin(targets)
    halves = raw.nodes[raw.nodes.index.isin(sources) | ~is_target], raw.nodes[is_target]
    nodes = pd.concat(half.add_prefix(each, axis=0) for each, half in zip(SIDE_PREFIXES, halves, strict=True))
    left, right = (f"{prefix} ({side})" for prefix, side in zip(SIDE_PREFIXES, sides, strict=True))
    note = f"Each side has ids of its own, which now start with {left} and {right}."
    return replace(raw, edges=edges, nodes=nodes, sides=sides).with_notes(note)


def with_side_column(graph: Graph, raw: RawGraph) -> Graph:
    """Record which nodes were the sources of `raw`, and which its targets."""
    if raw.sides is None or SIDE in graph.nodes:
        return graph
    ids, column = graph.ids.str.normalize("NFC"), pd.Series(index=graph.ids, dtype="str")
    for side, end in zip(raw.sides, (raw.source, raw.target), strict=True):
        column[ids.isin(_distinct(raw.edges[end]))] = side
    return replace(graph, nodes=graph.nodes.assign(**{SIDE: column}))


def _distinct(column: pd.Series) -> pd.Index:
    return pd.Index(as_text(column).unique()).str.normalize("NFC")

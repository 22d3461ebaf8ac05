"""Ends that are not one plain id to a cell: lists, floats, Cytoscape's edge names and rows of nodes."""

import re
from dataclasses import replace

import pandas as pd

from embedlab.errors import EmbedlabError
from embedlab.io.ambiguity import ask
from embedlab.io.options import ReadOptions
from embedlab.io.raw_graph import RawGraph
from embedlab.io.tables.cells import as_text
from embedlab.io.tables.column_names import by_name, endpoint_columns
from embedlab.io.tables.profiles import ZERO_DECIMALS, Column, Pair, shape

_CYTOSCAPE_EDGE = r"^(.+?) \([^()]*\) (.+)$"
_LIST_MARKS = ";|, "
_AROUND_ITEMS = " []{}'\""


def with_cytoscape_ends(edges: pd.DataFrame) -> pd.DataFrame:
    """Cytoscape's edge table has its ends only inside the edge's name: `A (interacts with) B`."""
    if not endpoint_columns(list(edges.columns)):
        for name in by_name(list(edges.columns), ("shared name", "name")):
            ends = as_text(edges[name]).str.extract(_CYTOSCAPE_EDGE).set_axis(["source", "target"], axis=1)
            if ends.notna().all(axis=None):
                return pd.concat([ends, edges], axis=1)
    return edges


def without_node_rows(edges: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The edges and the nodes of a table that holds both, as Neo4j exports them."""
    if not {"_id", "_start", "_end"} <= set(edges.columns):
        return edges, pd.DataFrame()
    filled = edges.apply(as_text) != ""
    is_node = filled["_id"] & ~filled["_start"] & ~filled["_end"]
    nodes = edges.loc[is_node, filled[is_node].any() | (edges.columns == "_id")].drop_duplicates("_id")
    nodes = nodes.set_axis(pd.Index(as_text(nodes["_id"]).tolist(), dtype="str")).drop(columns="_id")
    return edges.loc[~is_node, filled[~is_node].any() | edges.columns.isin(["_start", "_end"])], nodes


def with_whole_ids(raw: RawGraph, ends: Pair) -> RawGraph:
    """Where every id is a whole number and some were saved as floats, 2.0 is 2."""
    cells = pd.concat([column.cells for column in ends.columns]).drop_duplicates()
    floats = cells.str.contains(".", regex=False)
    if not floats.any() or floats.all() or not cells.str.fullmatch(r"(0|-?[1-9]\d*)(\.0+)?|").all():
        return raw
    names = raw.source, raw.target
    whole = {name: as_text(raw.edges[name]).str.replace(ZERO_DECIMALS, r"\1", regex=True) for name in names}
    example = cells[floats].iloc[0]
    note = f"Some ids were saved as floats: {example} is the node {example.partition('.')[0]}."
    return replace(raw, edges=raw.edges.assign(**whole)).with_notes(note)


def with_lists_split(raw: RawGraph, ends: Pair, options: ReadOptions) -> RawGraph:
    """An edge for each of the ends that a cell lists."""
    sides = (ends.target, ends.source), (ends.source, ends.target)
    if options.layout == "auto":
        for column, other in sides:
            if mark := next((mark for mark in _LIST_MARKS if _lists_nodes(column, other, mark)), None):
                example = column.filled[column.filled.str.contains(mark, regex=False)].iloc[0]
                raise ask(
                    f"In {raw.name}, {column} seems to list several nodes in a cell, as in '{example[:60]}'.",
                    ("An edge to each node that a cell lists", {"layout": "lists"}),
                    ("Each cell is one node", {"layout": "edges"}),
                )
    if options.layout != "lists":
        return raw
    marks = [
        (column, mark) for column, other in sides for mark in _LIST_MARKS if _lists_nodes(column, other, mark)
    ]
    marks = marks or [(c, mark) for mark in _LIST_MARKS for c, _ in sides if _has_mark(c, mark)][:1]
    for column, mark in dict(reversed(marks)).items():
        raw = _split(raw, column.name, mark)
    return raw


def _split(raw: RawGraph, name: str, mark: str) -> RawGraph:
    edges = raw.edges.assign(**{name: as_text(raw.edges[name]).str.split(mark, regex=False)}).explode(name)
    edges[name] = as_text(edges[name]).str.strip(_AROUND_ITEMS)
    is_empty = edges[name] == ""
    if is_empty.all():
        raise EmbedlabError(
            f"The column '{name}' of {raw.name} lists no nodes. Choose another layout (--layout)."
        )
    note = f"Each cell of '{name}' lists nodes, divided by '{mark}'."
    if empty := len(raw.edges.index.difference(edges.index[~is_empty])):
        note += f" Rows skipped because they list none: {empty:,}."
    undirected = None if raw.undirected is None else pd.Series(raw.undirected, raw.edges.index)
    edges = edges[~is_empty]
    kept = None if undirected is None else undirected.groupby(level=0).first().reindex(edges.index).to_numpy()
    return replace(raw, edges=edges, undirected=kept).with_notes(note)


def _has_mark(column: Column, mark: str) -> bool:
    return not column.is_numeric and bool(column.filled.str.contains(mark, regex=False).any())


def _lists_nodes(column: Column, other: Column, mark: str) -> bool:
    """Whether the parts of cells are nodes in their own right. Names contain commas and spaces too."""
    if not column.filled.str.contains(mark, regex=False).any() or column.has_dates:
        return False
    lists = [[part.strip(_AROUND_ITEMS) for part in cell.split(mark)] for cell in column.values]
    lists = [list(filter(None, parts)) for parts in lists]
    items = {part for parts in lists if len(parts) > 1 for part in parts}
    if not items or any(mark in cell for cell in column.values & other.values):
        return False
    if 2 * len(items & (column.values | other.values)) > len(items):
        return True
    if mark == " " or (mark == "," and column.is_numeric and not column.filled.str.contains(", ").any()):
        return False
    if all(re.match(r"[\[{]", cell) for cell in column.values):
        return True
    sizes = set(map(len, lists))
    if mark != ",":  # An id with fields, such as sp|P04637, has as many in every cell.
        return other.is_unique or len(sizes) > 1
    # Names have commas too: "Smith, Ann" always one, and "Matrix, The" among ids of another shape.
    like_ids = set(map(shape, items)) <= {shape(parts[0]) for parts in lists if len(parts) == 1}
    are_codes = all(item[-1].isdigit() for item in items)
    recur = len({part for parts in lists for part in parts}) < sum(map(len, lists))
    return are_codes or (other.is_unique and sizes != {2} and (like_ids or recur or max(sizes) > 2))

"""Edge tables: a role for each column, from what the file declares, its header and its values."""

import re
from dataclasses import replace

import pandas as pd

from embedlab.errors import EmbedlabError
from embedlab.io.options import ReadOptions
from embedlab.io.raw_graph import RawGraph
from embedlab.io.readers.edge_cells import (
    with_cytoscape_ends,
    with_lists_split,
    with_whole_ids,
    without_node_rows,
)
from embedlab.io.readers.edge_ends import choose_ends
from embedlab.io.readers.edge_roles import absent_weights, choose_edge_type, choose_time, choose_weight
from embedlab.io.readers.edge_sides import choose_sides
from embedlab.io.tables.cells import as_text, numbers
from embedlab.io.tables.column_names import DIRECTIONS, by_name, endpoint_columns, has_role, kind_of_node
from embedlab.io.tables.headers import name_edge_columns, without_size_line
from embedlab.io.tables.profiles import MAX_PROFILED_COLUMNS, Column, Pair, profile
from embedlab.io.tables.sheets import Sheet

_KONECT = re.compile(r"%\s*(sym|asym|bip)\s+(\w+)")


def read_edge_table(sheet: Sheet, options: ReadOptions) -> RawGraph:
    if sheet.cells.shape[1] < 2:
        raise EmbedlabError(
            f"{sheet.name} has one column, but an edge needs two nodes. Choose a file of edges, or name "
            "the separator (--separator)."
        )
    if konect := _KONECT.match(sheet.comments[0] if sheet.comments else ""):
        return _read_konect(name_edge_columns(sheet, options), *konect.groups())
    sheet = name_edge_columns(without_size_line(sheet, options), options)
    edges, nodes = without_node_rows(with_cytoscape_ends(sheet.cells))
    columns = _columns_to_consider(edges, options)
    ends = choose_ends(sheet.name, columns, options)
    if not (options.source_column or options.target_column):
        _refuse_ragged_rows(sheet.name, columns, ends)
    raw = RawGraph(
        sheet.name, edges, ends.source.name, ends.target.name, nodes=nodes, row_noun="Line", notes=sheet.notes
    )
    raw = _with_direction(_with_roles(raw, columns, ends, options), sheet.comments)
    raw = with_lists_split(with_whole_ids(raw, ends), ends, options)
    if raw.directed and ends.source.is_unnamed:  # A file that declares arcs has one set of nodes.
        return raw
    if options.layout == "lists":
        split = {column.name: column for column in profile(raw.edges, None)}
        ends = Pair(split[ends.source.name], split[ends.target.name])
    return replace(raw, sides=choose_sides(sheet.name, raw.edges, ends, options))


def _with_roles(raw: RawGraph, columns: list[Column], ends: Pair, options: ReadOptions) -> RawGraph:
    weight = choose_weight(raw.name, raw.edges, columns, ends, options)
    time = choose_time([column for column in columns if column.name != weight], ends, options)
    edge_type = choose_edge_type(raw.edges, columns, ends, options, {weight, time})
    raw = replace(raw, weight=weight, edge_type=edge_type, time=time)
    if not (weight or options.weight) and (absent := absent_weights(raw.edges, columns, ends)):
        return raw.with_notes(f"'{absent}' is not the weight, because most edges have none.")
    return raw


def _refuse_ragged_rows(name: str, columns: list[Column], ends: Pair) -> None:
    if not ends.source.is_unnamed or len(columns) < 3 or ends.source.sample.empty:
        return
    cells = pd.DataFrame({column.name: column.cells for column in columns})
    widths = (cells != "").iloc[:, ::-1].cummax(axis=1).sum(axis=1)
    usual = widths.mode().iloc[0]
    # A flag, such as a Y on some rows, is no part of a name that was split.
    words_beyond = any(
        c.is_text and max(map(len, c.values)) > 1 and len(c.values) * 2 > len(c.filled)
        for c in columns[usual:]
    )
    if words_beyond or widths.nunique() > 3:
        line = widths.index[widths != usual][0]
        raise EmbedlabError(
            f"Line {line} of {name} has {widths[line]} cells where most have {usual}, so this is not a "
            "plain table of edges. Put quotes around names that contain the separator. If it does hold "
            "edges, choose their columns (--source-column, --target-column)."
        )


def _with_direction(raw: RawGraph, comments: tuple[str, ...]) -> RawGraph:
    """Follow what SNAP, LINQS and Gephi say about their edges."""
    if any(re.match(r"\W*directed\b", comment, re.I) for comment in comments):
        return replace(raw, directed=True)
    if raw.name.lower().endswith(".cites"):
        cited = replace(raw, source=raw.target, target=raw.source, directed=True)
        return cited.with_notes("Edges run from the citing paper, in the second column, to the cited one.")
    for name in by_name(list(raw.edges.columns), ("type",)):
        types = as_text(raw.edges[name]).str.lower()
        if types.isin(DIRECTIONS).all() and (types == "directed").any():
            return replace(raw, directed=True, undirected=(types != "directed").to_numpy())
    return raw


def _read_konect(sheet: Sheet, structure: str, weights: str) -> RawGraph:
    """KONECT's columns are the source, the target, the weight and the time."""
    source, target, weight, time = [*sheet.cells.columns, None, None][:4]
    raw = RawGraph(
        sheet.name,
        sheet.cells,
        str(source),
        str(target),
        weight=None if weights in ("unweighted", "dynamic") else weight,
        time=time,
        sides=("left", "right") if structure == "bip" else None,
        directed=structure == "asym",
        row_noun="Line",
        notes=sheet.notes,
    )
    return _without_removed_edges(raw, weight) if weights == "dynamic" and weight else raw


def _without_removed_edges(raw: RawGraph, event: str) -> RawGraph:
    """In a dynamic network, +1 adds an edge and -1 removes it. The last event of a pair decides."""
    events = raw.edges
    if raw.time is not None:
        events = events.iloc[numbers(events[raw.time]).to_numpy().argsort(kind="stable")]
    one, other = events[raw.source], events[raw.target]
    if not raw.directed and raw.sides is None:
        one, other = one.where(one < other, other), other.where(one < other, one)
    last = events[~pd.DataFrame({"one": one, "other": other}).duplicated(keep="last")]
    removed = numbers(last[event]) < 0
    note = f"Kept the edges that exist after the last event. Edges removed again: {removed.sum():,}."
    return replace(raw, edges=last[~removed].sort_index()).with_notes(note)


def _columns_to_consider(edges: pd.DataFrame, options: ReadOptions) -> list[Column]:
    """The first columns, which may have a role by their values, and any that has one by its name."""
    if any((options.source_column, options.target_column, options.weight, options.edge_type, options.time)):
        return profile(edges, None)
    names = list(edges.columns)
    ends = endpoint_columns(names) or endpoint_columns(names, enumerated=True) or ()
    return [
        column
        for column in profile(edges, None)
        if column.place < MAX_PROFILED_COLUMNS
        or column.place in ends
        or has_role(column.name)
        or kind_of_node(column.name)
    ]

"""Joining the columns of one node table to a graph."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from embedlab.graph import SIDE, Graph
from embedlab.io.node_data.attributes import fill_gaps, node_lookup, typed_columns
from embedlab.io.node_data.id_matching import Side, quoted, table_keys
from embedlab.io.node_data.roles_column import ROLES
from embedlab.io.options import ReadOptions
from embedlab.io.tables.cells import as_text, distinct_names
from embedlab.io.tables.sheets import ROW_NAMES, Sheet
from embedlab.labels import SEPARATOR, natural_order
from embedlab.text import pluralise


def join_table(
    graph: Graph, sheet: Sheet, options: ReadOptions, earlier: Collection[str] = ()
) -> tuple[Graph, list[str]]:
    """The graph with the sheet's columns, and their names. `earlier` are the columns of other tables."""
    keys, rows, side = table_keys(sheet, node_lookup(graph), options.id)
    matched = len(np.unique(rows[rows >= 0]))
    missing = (graph.n_nodes if side is None else len(side.members)) - matched
    where = "" if side is None else f" of the side '{side.name}'"
    notes = [*sheet.notes, f"Joined {sheet.name} by '{keys.name}': {pluralise(matched, 'node')}{where}."]
    if missing:
        notes.append(f"Nodes{where} that the table does not list: {missing:,}.")
    if len(extra := pd.Index(keys[(rows < 0) & (keys != "")].unique())):
        lists_graph = matched == graph.n_nodes >= len(extra) and keys.isin(graph.ids).any()
        adding = options.extra_nodes == "yes" or (options.extra_nodes == "auto" and lists_graph)
        outcome = "added as isolated nodes" if adding else "left unmatched"
        notes.append(f"Ids of the table that have no edge, {outcome}: {len(extra):,} ({quoted(extra)}).")
        if adding:
            prefix = side.prefix if side and not keys.isin(graph.ids).any() else ""
            if len(taken := (prefix + extra).intersection(graph.ids)):
                notes.append(f"Of those, left out because the other side has the id: {len(taken):,}.")
            graph = _with_isolated(graph, (prefix + extra).difference(taken), side)
            chosen = f"{side.name}:{keys.name}" if side else str(keys.name)
            keys, rows, side = table_keys(sheet, node_lookup(graph), chosen)
    table = sheet.cells.drop(columns=[keys.name, ROW_NAMES], errors="ignore")[rows >= 0]
    table = table.set_axis(rows[rows >= 0])
    if repeats := int(table.index.duplicated().sum()):
        table = _merge_rows(table)
        notes.append(f"Rows that repeat an id, merged with differing values joined by '|': {repeats:,}.")
    table = typed_columns(table.reindex(range(graph.n_nodes)), options.decimal).set_axis(graph.ids)
    if ROLES in earlier:
        table = table.drop(columns=ROLES, errors="ignore")
    protected = {*earlier, SIDE} if graph.bipartite else set(earlier)
    return _with_columns(graph.with_notes(*notes), table, sheet.name, protected, side)


def _with_columns(
    graph: Graph, table: pd.DataFrame, origin: str, protected: Collection[str], side: Side | None
) -> tuple[Graph, list[str]]:
    """Columns of one name fill each other's gaps.

    Where they contradict each other, a `protected` column stays, and the table's gets another name. Any
    other is the graph's own, which a table replaces unless it just fills its gaps.
    """
    columns, renamed, replaced = {}, {}, []
    for name in table.columns.intersection(graph.nodes.columns, sort=False):
        old, new = graph.nodes[name], table[name]
        agrees = (as_text(old) == as_text(new))[old.notna() & new.notna()].all()
        if agrees and (name in protected or (old.isna() & new.notna()).any()):
            columns[name] = fill_gaps(old, new)
        elif name in protected:
            renamed[name] = distinct_names([*graph.nodes, *table, f"{name} ({origin})"])[-1]
        elif name != ROLES and not (agrees and old.count() == new.count()):
            replaced.append(name)
            if side is not None:
                columns[name] = fill_gaps(old.mask(graph.ids.isin(graph.ids[side.members])), new)
    table = pd.DataFrame(dict(table.items()) | columns, graph.ids).rename(columns=renamed)
    notes = [f"Columns of the graph that {origin} replaces: {quoted(replaced)}."] if replaced else []
    if renamed:
        names = quoted(list(renamed.values()))
        notes.append(f"Columns that contradict an earlier one of their name, kept beside it: {names}.")
    nodes = pd.concat([graph.nodes.drop(columns=table.columns, errors="ignore"), table], axis=1)
    return replace(graph, nodes=nodes).with_notes(*notes), list(table.columns)


def _merge_rows(table: pd.DataFrame) -> pd.DataFrame:
    texts = table.apply(as_text)
    repeated = texts.index.duplicated(keep=False)
    merged = texts[repeated].groupby(level=0).agg(lambda cells: SEPARATOR.join(sorted({*cells} - {""})))
    return pd.concat([texts[~repeated], merged])


def _with_isolated(graph: Graph, extra: pd.Index, side: Side | None) -> Graph:
    ids = graph.ids.append(extra).rename("id")
    adjacency, features = graph.adjacency.copy(), None if graph.features is None else graph.features.copy()
    adjacency.resize((len(ids), len(ids)))
    if features is not None:
        features.resize((len(ids), features.shape[1]))
    loops, nodes = np.pad(graph.loops, (0, len(extra))), graph.nodes.reindex(ids)
    if side is not None:
        nodes[SIDE] = as_text(nodes[SIDE]).mask(nodes[SIDE].isna()).mask(ids.isin(extra), side.name)
    grown = replace(graph, ids=ids, adjacency=adjacency, loops=loops, nodes=nodes, features=features)
    return grown.subgraph(natural_order(ids))

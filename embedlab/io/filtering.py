"""Filtering a graph: by edge type and time, by weight, to its k-core, then to its largest component."""

from dataclasses import replace

import numpy as np
import pandas as pd

from embedlab.errors import EmbedlabError, unknown
from embedlab.graph import Graph
from embedlab.io.edge_records import graph_of_records, with_fewer_edges
from embedlab.io.options import ReadOptions
from embedlab.io.times import parse_bound, time_range
from embedlab.text import pluralise


def trim(graph: Graph, options: ReadOptions) -> Graph:
    if options.keep_types or options.since or options.until:
        graph = _by_type_and_time(graph, options)
    if options.min_weight:
        graph = _threshold(graph, options.min_weight)
    if options.strongest:
        graph = _strongest(graph, options.strongest)
    if options.min_degree:
        reason = f"until all have at least {pluralise(options.min_degree, 'neighbour')}"
        graph = _keep(graph, _k_core(graph, options.min_degree), reason)
    if options.largest_component:
        from scipy.sparse.csgraph import connected_components

        components = connected_components(graph.undirected, directed=False)[1]
        graph = _keep(graph, components == np.bincount(components).argmax(), "outside the largest component")
    return graph


def select_records(records: pd.DataFrame, options: ReadOptions) -> tuple[np.ndarray, list[str]]:
    """Which records have the chosen types and times, and sentences that count the others."""
    conditions: dict[str, pd.Series] = {}
    if options.keep_types:
        types = _column(records, "type", "keep some types", "--edge-type")
        wanted = named_types(options.keep_types, list(types.dropna().unique()))
        conditions[f"of a type other than {', '.join(map(repr, wanted))}"] = types.isin(wanted)
    if options.since or options.until:
        times = _column(records, "time", "keep a period", "--time")
        if times.hasnans:
            conditions["without a time"] = times.notna()
        if options.since:
            conditions[f"from before {options.since}"] = times >= parse_bound(options.since, times, end=False)
        if options.until:
            conditions[f"from after {options.until}"] = times <= parse_bound(options.until, times, end=True)
    kept, notes = np.ones(len(records), bool), []
    for reason, condition in conditions.items():
        dropped = kept & ~condition.to_numpy()
        kept &= ~dropped
        notes.append(f"Dropped {pluralise(int(dropped.sum()), 'edge')} {reason}.")
    return kept, notes


def _column(records: pd.DataFrame, name: str, purpose: str, option: str) -> pd.Series:
    if name not in records or not records[name].count():
        raise EmbedlabError(
            f"The edges have no {name}s, so there is no way to {purpose}. If their file has a column of "
            f"{name}s, choose it ({option})."
        )
    return records[name]


def named_types(text: str, known: list[str]) -> list[str]:
    """The types that `text` joins by commas. A type may have commas of its own."""
    parts, found, names = text.split(","), [], set(known)
    while parts:
        runs = ((",".join(parts[:length]).strip(), length) for length in range(len(parts), 0, -1))
        name, length = next((run for run in runs if run[0] in names), (parts[0].strip(), 1))
        if name in names:
            found.append(name)
        elif name or not text.strip(", "):
            raise unknown("edge type", name, sorted(known))
        parts = parts[length:]
    return found


def _by_type_and_time(graph: Graph, options: ReadOptions) -> Graph:
    """The graph that those records alone would give: a node goes with the last of its edges."""
    records = pd.DataFrame() if graph.edge_records is None else graph.edge_records
    kept, notes = select_records(records, options)
    if not kept.any():
        which = " of those types" if options.keep_types else ""
        raise EmbedlabError(
            f"No edge{which} is from that period; the graph's times run {time_range(records['time'])}. "
            "Choose another period (--since, --until)."
        )
    rebuilt = graph_of_records(graph.ids, records[kept], graph.directed)
    if not rebuilt.n_edges:
        raise EmbedlabError("Only self-loops are left. Keep more edges (--keep-types, --since, --until).")
    edges = replace(graph, adjacency=rebuilt.adjacency, loops=rebuilt.loops)
    filtered = replace(edges, edge_records=rebuilt.edge_records).with_notes(*notes)
    emptied = _has_edges(graph) & ~_has_edges(filtered)
    return _keep(filtered, ~emptied, "left without edges") if emptied.any() else filtered


def _has_edges(graph: Graph) -> np.ndarray:
    return (graph.degrees > 0) | (graph.loops > 0)


def _threshold(graph: Graph, minimum: float) -> Graph:
    kept = graph.adjacency.data >= minimum
    if not kept.any():
        heaviest = graph.adjacency.data.max(initial=0)
        raise EmbedlabError(
            f"No edge weighs {minimum:g}; the heaviest weighs {heaviest:g}. Lower the threshold "
            "(--min-weight)."
        )
    loops = np.where(graph.loops < minimum, 0, graph.loops)
    return _keep_edges(graph, kept, loops, f"lighter than {minimum:g}")


def _strongest(graph: Graph, k: int) -> Graph:
    """An edge stays if it is among the k heaviest of either end. Ties stay, so that ids decide nothing."""
    if not graph.weighted:
        return graph.with_notes("All edges weigh the same, so all are the strongest.")
    weights, arcs = graph.undirected, graph.adjacency.tocoo()
    descending = weights.data[np.lexsort((-weights.data, weights.tocoo().row))]
    cutoffs = descending[weights.indptr[:-1] + np.minimum(graph.degrees, min(k, graph.n_nodes)) - 1]
    kept = weights[arcs.row, arcs.col] >= np.minimum(cutoffs[arcs.row], cutoffs[arcs.col])
    return _keep_edges(graph, kept, graph.loops, f"lighter than the strongest {k:,} at both ends")


def _keep_edges(graph: Graph, kept: np.ndarray, loops: np.ndarray, reason: str) -> Graph:
    """`kept` has a value for each entry of the adjacency matrix. All nodes stay."""
    adjacency = graph.adjacency.copy()
    adjacency.data[~kept] = 0
    adjacency.eliminate_zeros()
    trimmed = with_fewer_edges(graph, adjacency, loops)
    notes = [f"Dropped {pluralise(int((~kept).sum()) // (1 if graph.directed else 2), 'edge')} {reason}."]
    if isolated := np.count_nonzero(graph.degrees) - np.count_nonzero(trimmed.degrees):
        notes.append(f"Nodes left without edges, kept as isolated nodes: {isolated:,}.")
    return trimmed.with_notes(*notes)


def _k_core(graph: Graph, minimum: int) -> np.ndarray:
    degrees, kept = graph.degrees.copy(), np.ones(graph.n_nodes, bool)
    removed = np.flatnonzero(degrees < minimum)
    while len(removed):
        kept[removed] = False
        touched, losses = np.unique(graph.undirected[removed].indices, return_counts=True)
        degrees[touched] -= losses
        removed = touched[kept[touched] & (degrees[touched] < minimum)]
    if not kept.any():
        raise EmbedlabError(
            f"No part of the graph has {minimum} neighbours for every node. Ask for fewer (--min-degree)."
        )
    return kept


def _keep(graph: Graph, kept: np.ndarray, reason: str) -> Graph:
    note = f"Dropped {pluralise(int((~kept).sum()), 'node')} {reason}."
    return graph.subgraph(np.flatnonzero(kept)).with_notes(note)

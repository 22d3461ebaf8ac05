"""Temporal hold-out: the graph as it was, and the edges that came later."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from embedlab.graph import Graph
from embedlab.tasks.support.link_heuristics import coded_pairs, pair_codes


@dataclass(frozen=True, eq=False)
class TimeSplit:
    past: Graph
    pairs: np.ndarray
    """The pairs that were first linked later, between nodes that both have an edge in `past`."""
    n_cold: int
    """How many more were first linked later, but with an end that has none."""
    n_undated: int


_splits: WeakKeyDictionary[Graph, dict[object, TimeSplit]] = WeakKeyDictionary()


def has_times(graph: Graph) -> bool:
    return graph.edge_records is not None and "time" in graph.edge_records


def split_in_time(graph: Graph, share: float, source_side: int | None = None) -> TimeSplit:
    """Hold out the latest `share` of all edges or, given a `source_side`, of each of that side's nodes.

    An edge is as old as its first record. Edges of one moment are never parted, and a record
    without a time is left out, since it may be from the future.
    """
    known = _splits.setdefault(graph, {})
    if (share, source_side) not in known:
        known[share, source_side] = _split(graph, share, source_side)
    return known[share, source_side]


def _split(graph: Graph, share: float, source_side: int | None) -> TimeSplit:
    assert graph.edge_records is not None
    records = graph.edge_records.dropna(subset="time")
    ends, moments = records[["source", "target"]].to_numpy(), pd.factorize(records["time"], sort=True)[0]
    is_edge = ends[:, 0] != ends[:, 1]
    first_seen = pd.Series(moments[is_edge]).groupby(pair_codes(ends[is_edge])).min()
    pairs, born = coded_pairs(first_seen.index.to_numpy()), first_seen.to_numpy()

    def owners(rows: np.ndarray) -> np.ndarray:
        if source_side is None or graph.sides is None:
            return np.zeros(len(rows), np.intp)
        return np.where(graph.sides.codes[rows[:, 0]] == source_side, *rows.T)

    cutoffs = _cutoffs(owners(pairs), born, share, graph.n_nodes)
    past = _graph_of(graph, records[moments <= cutoffs[owners(ends)]])
    later = pairs[born > cutoffs[owners(pairs)]]
    is_warm = past.degrees[later].all(axis=1)
    return TimeSplit(past, later[is_warm], int((~is_warm).sum()), len(graph.edge_records) - len(records))


def _cutoffs(owners: np.ndarray, moments: np.ndarray, share: float, size: int) -> np.ndarray:
    """For each owner, the last moment of its past: that which leaves nearest `share` of its edges later."""
    span = moments.max(initial=0) + 1
    codes, tied = np.unique(owners.astype(np.int64) * span + moments, return_counts=True)
    counts, (owners, moments) = np.bincount(owners, minlength=size), np.divmod(codes, span)
    later, wanted = counts.cumsum()[owners] - tied.cumsum(), np.round(share * counts[owners])
    # With coarse times, such as years, too long a future is better than none.
    misses = np.where((later == 0) & (wanted > 0), np.inf, np.abs(later - wanted))
    # Backwards, so that of two equally near the longer past wins.
    best = pd.Series(misses)[::-1].groupby(owners[::-1]).idxmin().to_numpy(np.intp)
    cutoffs = np.full(size, -1)
    cutoffs[owners[best]] = moments[best]
    return cutoffs


def _graph_of(graph: Graph, records: pd.DataFrame) -> Graph:
    """Built anew, because the merged weight of an old edge holds its later repeats too."""
    weights = records["weight"].to_numpy() if "weight" in records else None
    ends = records["source"].to_numpy(), records["target"].to_numpy()
    edges = Graph.from_edges(graph.ids, *ends, weights, directed=graph.directed)
    records = records.reset_index(drop=True)
    return replace(graph, adjacency=edges.adjacency, loops=edges.loops, edge_records=records)

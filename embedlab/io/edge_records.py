"""Edge records, a row for each edge as it was read: building a graph of them, and keeping both in step."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from embedlab.graph import Graph
from embedlab.io.options import NONE, ReadOptions

ENDS = ["source", "target"]


def graph_of_records(ids: pd.Index, records: pd.DataFrame, directed: bool, title: str = "graph") -> Graph:
    """The ends of `records` are positions in `ids`. The graph keeps records that have types or times."""
    sources, targets = _ends(records)
    weights = records["weight"].to_numpy() if "weight" in records else None
    graph = Graph.from_edges(ids, sources, targets, weights, directed=directed, title=title)
    if not _worth_keeping(records):
        return graph
    rows = graph.ids.get_indexer(ids).astype(np.int32)
    records = records.assign(source=rows[sources], target=rows[targets])
    return _with_records(graph, records if weights is None else records[weights > 0])


def with_fewer_edges(graph: Graph, adjacency: sparse.csr_array, loops: np.ndarray) -> Graph:
    """The graph with some of its edges, and the records of those."""
    graph = replace(graph, adjacency=adjacency, loops=loops)
    records = graph.edge_records
    return graph if records is None else _with_records(graph, records[merged_weights(graph, records) > 0])


def with_edge_options(graph: Graph, options: ReadOptions) -> Graph:
    """Apply `directed`, and "none" as the weight, edge type or time, to a graph that is already built."""
    if options.directed != "auto" and (options.directed == "yes") != graph.directed:
        graph = _as_undirected(graph) if graph.directed else _as_directed(graph)
    if options.weight.lower() == NONE:
        loops = graph.loops.astype(bool).astype(float)
        graph = replace(graph, adjacency=graph.adjacency.sign(), loops=loops).with_notes(
            "Weights are ignored."
        )
    if graph.edge_records is None:
        return graph
    chosen = {"weight": options.weight, "type": options.edge_type, "time": options.time}
    ignored = [name for name, column in chosen.items() if column.lower() == NONE]
    return _with_records(graph, graph.edge_records.drop(columns=ignored, errors="ignore"))


def edge_list(graph: Graph) -> pd.DataFrame:
    """The records, or else the merged edges, such that the weights of a pair's rows add up to its own."""
    records = graph.edge_records
    if records is None:
        arcs = graph.adjacency if graph.directed else sparse.triu(graph.adjacency)
        edges = sparse.coo_array(arcs + sparse.diags_array(graph.loops, dtype=float))
        weights = {"weight": edges.data} if (edges.data != 1).any() else {}
        return pd.DataFrame({"source": edges.row, "target": edges.col, **weights})
    if not graph.directed:
        records = _lower_end_first(_without_mirror_image(records))
    if "weight" in records:
        # A list that has every pair in both directions counts each once, whatever the types and times.
        shares = merged_weights(graph, records) / records.groupby(ENDS)["weight"].transform("sum")
        records = records.assign(weight=records["weight"] * shares.mask(np.isclose(shares, 1), 1))
    return records.reset_index(drop=True)


def merged_weights(graph: Graph, records: pd.DataFrame) -> np.ndarray:
    """For each record, the weight that the graph has between its ends."""
    if records.empty:
        return np.zeros(0)
    sources, targets = _ends(records)
    return np.where(sources == targets, graph.loops[sources], graph.adjacency[sources, targets])


def reversed_records(records: pd.DataFrame) -> pd.DataFrame:
    return records.assign(source=records["target"], target=records["source"])


def _as_directed(graph: Graph) -> Graph:
    directed = replace(graph, directed=True)
    if graph.edge_records is None:
        return directed
    records = edge_list(graph)
    back = reversed_records(records[records["source"] != records["target"]])
    return _with_records(directed, pd.concat([records, back]))


def _as_undirected(graph: Graph) -> Graph:
    undirected, records = replace(graph, adjacency=graph.undirected, directed=False), graph.edge_records
    if records is None:
        return undirected
    if not graph.weighted:  # Opposite arcs of weight 1 do not add up.
        records = records.drop(columns="weight", errors="ignore")
    return _with_records(undirected, _lower_end_first(records))


def _without_mirror_image(records: pd.DataFrame) -> pd.DataFrame:
    """One half of records that all come in both directions."""
    sources, targets = _ends(records)
    if (sources < targets).sum() != (sources > targets).sum():
        return records
    halves = records[sources < targets], reversed_records(records[sources > targets])
    forward, backward = (half.sort_values(list(records.columns), ignore_index=True) for half in halves)
    return records[sources <= targets] if forward.equals(backward) else records


def _lower_end_first(records: pd.DataFrame) -> pd.DataFrame:
    ends = _ends(records)
    return records.assign(source=np.minimum(*ends), target=np.maximum(*ends))


def _with_records(graph: Graph, records: pd.DataFrame) -> Graph:
    if "type" in records:
        records = records.assign(type=records["type"].cat.remove_unused_categories())
    return replace(graph, edge_records=records.reset_index(drop=True) if _worth_keeping(records) else None)


def _worth_keeping(records: pd.DataFrame) -> bool:
    return "type" in records or "time" in records


def _ends(records: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return records["source"].to_numpy(), records["target"].to_numpy()

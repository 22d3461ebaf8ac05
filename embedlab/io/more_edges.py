"""Adding the edges of a further file to a graph."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from embedlab.errors import EmbedlabError
from embedlab.graph import SIDE, Graph
from embedlab.io.ambiguity import AmbiguousInput
from embedlab.io.edge_records import ENDS, edge_list, graph_of_records
from embedlab.io.files import Upload
from embedlab.io.options import NONE
from embedlab.io.preview import preview
from embedlab.io.reading import read_graph
from embedlab.io.shared_ids import shared_ids, with_sides_of
from embedlab.io.table_head import TableHead
from embedlab.io.tables.cells import as_text
from embedlab.params import Value
from embedlab.progress import SILENT, Progress
from embedlab.text import pluralise


def with_more_edges(
    graph: Graph, file: Upload, options: Mapping[str, Value], progress: Progress = SILENT
) -> Graph:
    """`file` is read with `options`, as a graph of the same kind.

    An edge with the ends, type and time of an old one replaces it, so `file` may repeat the old edges.
    """
    old_records = edge_list(graph)
    kind: dict[str, Value] = {"directed": graph.directed, "bipartite": graph.bipartite, "label": NONE}
    for column, option in (("type", "edge_type"), ("time", "time")):
        kind |= {} if column in old_records else {option: NONE}
    try:
        more = read_graph(file, progress=progress, **{**options, **kind})
    except AmbiguousInput as asked:
        raise EmbedlabError(f"{asked.cause} Lay out {file.name} like the graph's own file.") from None
    more = with_sides_of(graph, more) if graph.bipartite and more.bipartite else more
    old_ids, more_ids = shared_ids(graph, more, _side_of_sources(more, file, {**options, **kind}))
    ids = old_ids.append(more_ids).unique()
    records = _merged(old_records, edge_list(more), ids.get_indexer(more_ids), graph.directed, file.name)
    grown = graph_of_records(ids, records, graph.directed, graph.title)
    nodes = graph.nodes.set_axis(old_ids).reindex(grown.ids)
    for name in nodes.columns.intersection(more.nodes.columns):
        nodes[name] = nodes[name].combine_first(more.nodes[name].set_axis(more_ids))
    counts = (
        pluralise(grown.n_nodes - graph.n_nodes, "node"),
        pluralise(grown.n_edges - graph.n_edges, "edge"),
    )
    notes = [*more.report[:1], f"{file.name} added {' and '.join(counts)}."]
    if not old_ids.equals(graph.ids):
        notes.append(f"An id is now on both values of '{SIDE}', so all ids start with L or R.")
    return replace(
        grown,
        nodes=nodes,
        edge_records=_oriented_like(graph, grown.edge_records, nodes),
        features=_features_for(graph.features, grown.ids.get_indexer(old_ids), grown.n_nodes),
        label=graph.label,
        name_column=graph.name_column,
        report=(*graph.report, *notes),
    )


def header_option(first: Upload, file: Upload, options: Mapping[str, Value]) -> str:
    """Whether `file` has a header. A short file does not show it, unless it repeats that of the `first`."""
    tables = _head(first, options), _head(file, {**options, "header": "yes"})
    old, new = (each and list(each.rows.columns) for each in tables)
    if old and old == new:
        return "yes"
    return "no" if options.get("header") == "no" else "auto"


def _side_of_sources(graph: Graph, file: Upload, options: Mapping[str, Value]) -> str | None:
    """For a bipartite graph that was read from `file` and has no prefixes to show it."""
    if not graph.bipartite or graph.side_prefixes or not (table := _head(file, options)):
        return None
    sides = graph.nodes[SIDE].reindex(as_text(table.rows[table.roles["source_column"]])).dropna()
    return next(iter(sides), None)


def _head(file: Upload, options: Mapping[str, Value]) -> TableHead | None:
    return preview(file, None, SILENT, **options).edges


def _merged(
    old: pd.DataFrame, new: pd.DataFrame, rows: np.ndarray, directed: bool, name: str
) -> pd.DataFrame:
    """The records of both. `rows` are those of the new file's nodes among all nodes."""
    ends = rows[new[ENDS].to_numpy()]
    new = new.assign(**dict(zip(ENDS, (ends if directed else np.sort(ends, axis=1)).T, strict=True)))
    if "time" in old and "time" in new and (old["time"].dtype.kind == "M") != (new["time"].dtype.kind == "M"):
        raise EmbedlabError(
            f"Of the graph's times and those of {name}, only one kind are dates. Make them alike."
        )
    records = pd.concat([old, new], ignore_index=True)
    edge = records.groupby([each for each in records if each != "weight"], dropna=False).ngroup().to_numpy()
    is_replaced = np.isin(edge, edge[len(old) :]) & (records.index < len(old))
    records = records[~is_replaced].fillna({"weight": 1.0})
    return records.astype({"type": "category"}) if "type" in records else records


def _oriented_like(graph: Graph, records: pd.DataFrame | None, nodes: pd.DataFrame) -> pd.DataFrame | None:
    """Undirected `records`, starting on the side where those of `graph` do. Tasks take it for the users."""
    if records is None or graph.edge_records is None or graph.directed or not graph.bipartite:
        return records
    side = graph.nodes[SIDE].iloc[graph.edge_records["source"]].mode().iloc[0]
    is_turned = (nodes[SIDE] != side).to_numpy()[records["source"]]
    ends = records[ENDS].to_numpy()
    sources, targets = np.where(is_turned[:, None], ends[:, ::-1], ends).T
    return records.assign(source=sources, target=targets)


def _features_for(features: sparse.csr_array | None, rows: np.ndarray, count: int) -> sparse.csr_array | None:
    """`features` at `rows`, and zeros for the other nodes."""
    if features is None:
        return None
    entries = features.tocoo()
    places = rows.astype(entries.row.dtype)[entries.row], entries.col
    return sparse.csr_array((entries.data, places), shape=(count, features.shape[1]))

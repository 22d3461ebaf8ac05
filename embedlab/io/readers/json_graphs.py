"""JSON and JSON Lines: which of a document's lists hold the edges and the nodes."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any

import pandas as pd

from embedlab.errors import EmbedlabError
from embedlab.io.ambiguity import ask
from embedlab.io.files import File
from embedlab.io.options import ReadOptions
from embedlab.io.raw_graph import RawGraph
from embedlab.io.readers.cx import is_cx, merged_aspects, read_cx
from embedlab.io.readers.node_link import NodeLink, flat, is_edge
from embedlab.io.readers.readings import settle
from embedlab.io.readers.table_layouts import read_sheet
from embedlab.io.tables.cells import cell_text, find_column
from embedlab.io.tables.column_names import endpoint_columns
from embedlab.io.tables.sheets import Sheet, frame_sheet

_EDGE_LISTS = ("links", "edges")
_NODE_LISTS = ("nodes", "vertices")
_CONTENT = re.compile(r"\S")
_MAX_READINGS = 8


@dataclass(frozen=True)
class _List:
    """A list of records, or an object that holds them by id."""

    path: tuple[str, ...]
    items: list[Any] | dict[str, Any]
    settings: dict[str, Any]
    """The objects around it, merged. They say whether the graph is directed."""

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def key(self) -> str:
        return self.path[-1].lower() if self.path else ""

    @cached_property
    def records(self) -> list[Any]:
        if isinstance(self.items, list):
            return self.items
        return [{**record, "id": key} for key, record in self.items.items()]


def read_json(file: File, options: ReadOptions) -> RawGraph:
    document = _parse(file)
    aspects = merged_aspects(document)
    if is_cx(aspects):
        return read_cx(file, aspects)
    if len(aspects) > 1:
        document = aspects
    lists = list(_lists(_with_links(document), (), {}))
    graphs = _graphs(file, lists)
    if not graphs:
        return _read_table(file, lists, options)

    def read(options: ReadOptions) -> RawGraph:
        names = list(graphs)
        if len(names) > 1 and not options.sheet:
            choices = [(f"The edges in '{name}'", {"sheet": name}) for name in names[:_MAX_READINGS]]
            raise ask(f"{file.name} holds {len(names):,} lists of edges.", *choices)
        graph, used = graphs[find_column(options.sheet, names, "list") if len(names) > 1 else names[0]]
        return graph.read(options).with_notes(*_skipped(lists, used))

    return settle(read, options)


def _parse(file: File) -> Any:
    """The document or, for JSON Lines, a list of them."""
    text, decoder, end = file.text, json.JSONDecoder(), 0
    documents: list[Any] = []
    while start := _CONTENT.search(text, end):
        if len(documents) % 20_000 == 0:
            file.progress.update(end / len(text) / 2, f"Reading {file.name}")
        if start[0] in "#/`":
            line = text.count("\n", 0, start.start()) + 1
            raise EmbedlabError(
                f"Line {line} of {file.name} is a comment or a code fence, which is not JSON. Remove it."
            )
        document, end = decoder.raw_decode(text, start.start())
        documents.append(document)
    return documents if len(documents) > 1 or _is_one_edge(documents[0]) else documents[0]


def _is_one_edge(item: Any) -> bool:
    return isinstance(item, dict) and is_edge(item) and not _holds_graph(item)


def _holds_graph(item: Any) -> bool:
    return isinstance(item, dict) and any(
        isinstance(item.get(key), list) and any(isinstance(each, dict | list) for each in item[key][:1])
        for key in (*_EDGE_LISTS, "nodes", "relationships")
    )


def _with_links(document: Any) -> Any:
    """networkx's adjacency data, and its dictionary of dictionaries, as nodes and links."""
    if not isinstance(document, dict):
        return document
    if "links" in document and document["links"] == document.get("edges"):  # Saved for two programs.
        del document["edges"]
    if "adjacency" in document and "nodes" in document:
        pairs = zip(document["nodes"], document.pop("adjacency"), strict=True)
        links = [
            {**edge, "source": node["id"], "target": edge.pop("id")}
            for node, edges in pairs
            for edge in edges
        ]
        return document | {"links": links}
    rows = document.values()
    if "nodes" not in document and all(
        isinstance(row, dict) and row.keys() <= document.keys() for row in rows
    ):
        links = [{**edge, "source": u, "target": v} for u in document for v, edge in document[u].items()]
        return {"nodes": list(document), "links": links}
    return document


def _lists(value: Any, path: tuple[str, ...], settings: dict[str, Any]) -> Iterator[_List]:
    if not value or not isinstance(value, dict | list):
        return
    whole = _List(path, value, settings)
    if isinstance(value, dict):
        rows = value.values()
        if all(isinstance(row, dict) and (whole.key in _NODE_LISTS or _is_one_edge(row)) for row in rows):
            yield whole
        else:
            around = settings | value
            for key, inner in value.items():
                yield from _lists(inner, (*path, key), around)
    elif whole.key not in _NODE_LISTS + _EDGE_LISTS and _holds_graph(value[0]):
        for number, graph in enumerate(value, 1):
            yield from _lists(graph, (*path, str(number)), settings)
    else:
        yield whole


def _graphs(file: File, lists: list[_List]) -> dict[str, tuple[NodeLink, list[_List]]]:
    """The lists that hold edges, each with its nodes. The usual names come first, then the outermost."""
    nodes = defaultdict(list)
    for each in sorted(filter(_could_be_nodes, lists), key=lambda each: each.key not in _NODE_LISTS):
        nodes[each.path[:-1]].append(each)
    for _, peers in groupby(sorted(lists, key=_rank), _rank):
        graphs = {each.name: _with_nodes(file, each, nodes[each.path[:-1]][:_MAX_READINGS]) for each in peers}
        if found := {name: graph for name, graph in graphs.items() if graph}:
            return found
    return {}


def _rank(edges: _List) -> tuple[bool, int]:
    return edges.key not in _EDGE_LISTS, len(edges.path)


def _with_nodes(file: File, edges: _List, beside: list[_List]) -> tuple[NodeLink, list[_List]] | None:
    """The nodes are beside the edges, under a usual name or with ids that the edges use, or among them."""
    if edges.key in _NODE_LISTS:
        return None
    records, named = edges.records, [each for each in beside if each.key in _NODE_LISTS]
    graph = NodeLink(file, [], records, edges.settings)
    if any(isinstance(each, list) for each in records[:100]):
        if edges.key not in _EDGE_LISTS:
            return None
        if named:
            return replace(graph, nodes=named[0].records), [edges, named[0]]
        return None if isinstance(records[0], list) else (graph, [edges])
    if not all(isinstance(each, dict) for each in records):
        return None
    for nodes in named or [each for each in beside if each is not edges]:
        joined = replace(graph, nodes=nodes.records)
        if (named and any(map(is_edge, records[:100]))) or joined.refers_to_nodes():
            return joined, [edges, nodes]
    mixed = graph.separated()
    return (mixed, [edges]) if mixed.links and (mixed.nodes or not mixed.is_plain_table()) else None


def _could_be_nodes(candidate: _List) -> bool:
    first = candidate.records[0]
    return candidate.key in _NODE_LISTS or (isinstance(first, dict) and not is_edge(first))


def _skipped(lists: list[_List], used: list[_List]) -> list[str]:
    others = [each for each in lists if not any(each is one for one in used)]
    names = ", ".join(f"'{each.name}'" for each in others[:8])
    count = sum(len(each.items) for each in others)
    return [f"Skipped entries of other lists ({names}): {count:,}."] if others else []


def _read_table(file: File, lists: list[_List], options: ReadOptions) -> RawGraph:
    """A list that stands alone is a table, whose records or inner lists are its rows."""
    tables = [each for each in lists if each.key in _EDGE_LISTS or not each.path]
    rows = tables[0].records if len(tables) == 1 else []
    if rows and all(isinstance(row, dict) for row in rows):
        sheet = frame_sheet(pd.DataFrame([flat(row) for row in rows], dtype=object), file.name)
    elif rows and all(isinstance(row, list) for row in rows):
        if set(map(len, rows)) == {2, 3} or any(isinstance(row[-1], dict) for row in rows if row):
            return NodeLink(file, [], rows, tables[0].settings).read(options)
        cells = pd.DataFrame(
            [list(map(cell_text, row)) for row in rows], range(1, len(rows) + 1), dtype="str"
        )
        sheet = Sheet(file.name, cells.fillna(""))
        if options.header == "auto":
            options = replace(options, header="yes" if endpoint_columns(sheet.first) else "no")
    else:
        raise EmbedlabError(
            f"{file.name} is JSON, but has no list of edges. Export node-link JSON or, if it holds "
            "features, give it beside the edges (--features)."
        )
    if tables[0].path and options.layout == "auto" and sheet.cells.shape[1] <= 3:
        options = replace(options, layout="edges")
    raw = read_sheet(sheet, options).with_notes(*_skipped(lists, tables))
    return replace(
        raw, directed=raw.directed or tables[0].settings.get("directed") is True, row_noun="Record"
    )

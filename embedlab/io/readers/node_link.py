"""Records of nodes and edges in JSON: which keys hold the ids and the ends.

This covers networkx, d3, graphology, vis, JSON Graph, Cytoscape.js, Neo4j and whatever is built like them.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any

from embedlab.errors import EmbedlabError
from embedlab.io.ambiguity import ask
from embedlab.io.files import File
from embedlab.io.options import ReadOptions
from embedlab.io.raw_graph import RawGraph
from embedlab.io.readers.records import Attributes, Records, with_progress
from embedlab.io.tables.cells import cell_text, find_column, words
from embedlab.io.tables.column_names import WEIGHTS, by_name, endpoint_columns

_NESTED_KEYS = ("data", "attributes", "metadata", "properties", "v")
_USUAL_ENDS = (("source", "target"), ("from", "to"), ("s", "t"))
_NEO4J_ENDS = ("start", "end")
_ID_KEYS = ("id", "key", "@id", "name", "label")
_MAX_READINGS = 6
Ends = tuple[str, str]


def flat(item: Attributes) -> Attributes:
    """A record's own keys and those of its data. Where they clash, the latter become `data.key`."""
    found = {key: value for key, value in item.items() if not _is_nest(key, value)}
    if _declared_kind(item):
        del found["group" if "data" in item else "type"]
    for nest in _NESTED_KEYS:
        if _is_nest(nest, item.get(nest)):
            found |= {f"{nest}.{key}" if key in found else key: value for key, value in item[nest].items()}
    return found


def _is_nest(key: str, value: Any) -> bool:
    return key in _NESTED_KEYS and isinstance(value, dict)


def _declared_kind(item: Attributes) -> str | None:
    """What Cytoscape.js or Neo4j says that a record is."""
    if "data" in item:
        return item["group"].removesuffix("s") if item.get("group") in ("nodes", "edges") else None
    if item.get("type") == "relationship" and "start" in item:
        return "edge"
    return "node" if item.get("type") == "node" and {"labels", "properties"} & item.keys() else None


def is_edge(item: Attributes) -> bool:
    kind = _declared_kind(item)
    return kind == "edge" if kind else _named_ends(item) is not None


def _named_ends(item: Attributes) -> Ends | None:
    if "data" not in item and _declared_kind(item) == "edge":
        return _NEO4J_ENDS
    return _ends_among(tuple(item)) or _ends_among(tuple(flat(item)))


@lru_cache(256)
def _ends_among(keys: tuple[str, ...]) -> Ends | None:
    if usual := next((ends for ends in _USUAL_ENDS if set(ends) <= set(keys)), None):
        return usual
    places = endpoint_columns(keys)
    return (keys[places[0]], keys[places[1]]) if places else None


def _node_id(end: Any) -> str:
    """Neo4j, and d3 after a simulation, write whole nodes in place of their ids."""
    return cell_text(end.get("id", end.get("index")) if isinstance(end, dict) else end)


@dataclass(frozen=True)
class NodeLink:
    file: File
    nodes: list[Any]
    links: list[Any]
    settings: Attributes

    @cached_property
    def _nodes(self) -> list[Attributes]:
        return [flat(node) if isinstance(node, dict) else {"id": node} for node in self.nodes]

    @cached_property
    def _links(self) -> list[Attributes]:
        links = with_progress(self.file, self.links, 0.5, 0.75)
        return [self._of_list(link) if isinstance(link, list) else flat(link) for link in links]

    @staticmethod
    def _of_list(link: list[Any]) -> Attributes:
        """Two ends, then a weight, a key or attributes."""
        found = link[-1] if len(link) > 2 and isinstance(link[-1], dict) else None
        cells = link if found is None else link[:-1]
        if len(cells) > 3:
            raise ValueError(f"an edge is a list of {len(cells)} values, which have no names")
        third = "weight" if found is None else "key"
        return (found or {}) | dict(zip(("source", "target", third), cells, strict=False))

    @cached_property
    def _named(self) -> Ends | None:
        if isinstance(self.links[0], list):
            return _USUAL_ENDS[0]
        return next(filter(None, map(_named_ends, self.links[:100])), None)

    @cached_property
    def _ids(self) -> dict[str, set[str]]:
        """The keys that could identify the nodes, the usual ones first, with their values."""
        first = self._nodes[0] if self._nodes else {}
        keys = [*(key for key in _ID_KEYS if key in first), *(key for key in first if key not in _ID_KEYS)]
        values = {key: {cell_text(node.get(key)) for node in self._nodes} for key in keys}
        # Distinct numbers may be ranks or measurements, so they need a name that says otherwise.
        plausible = [key for key in keys if isinstance(first[key], str) or _is_named_as_id(key)]
        distinct = [key for key in plausible if len(values[key] - {""}) == len(self._nodes)]
        return {key: ids for key, ids in values.items() if key in _ID_KEYS or key in distinct}

    def _values(self, key: str) -> set[str]:
        return {_node_id(link.get(key)) for link in self._links}

    @cached_property
    def _references(self) -> list[str]:
        """The edges' keys whose values are all ids of nodes."""
        keys = [key for key in self._links[0] if key not in ("id", "key") and not by_name([key], WEIGHTS)]
        values = {key: self._values(key) for key in keys}
        found = [[key for key in keys if values[key] <= ids - {""}] for ids in self._ids.values()]
        return max(found, key=len, default=[])

    def separated(self) -> "NodeLink":
        """With the nodes taken out from among the links. A record with one end and no id is a faulty link."""
        ends = next((_named_ends(each) for each in self.links if is_edge(each)), None) or ()
        nodes: list[Any] = []
        links: list[Any] = []
        for each in with_progress(self.file, self.links, 0.5, 0.5):
            is_link = is_edge(each) or (each.keys() & ends and not each.keys() & _ID_KEYS)
            (links if is_link else nodes).append(each)
        return replace(self, nodes=nodes, links=links)

    def refers_to_nodes(self) -> bool:
        return set(self._named) <= set(self._references) if self._named else len(self._references) > 1

    def is_plain_table(self) -> bool:
        """Whether the records, without nodes, are of no dialect, so that the table reader knows as much."""
        return self._named not in _USUAL_ENDS and not _declared_kind(self.links[0])

    def read(self, options: ReadOptions) -> RawGraph:
        if self._named:
            return self._read(self._named)
        keys = self._references
        if options.source_column or options.target_column:
            given = [
                each and find_column(each, self._links[0])
                for each in (options.source_column, options.target_column)
            ]
            source, target = (each or next(key for key in keys if key not in given) for each in given)
            return self._read((source, target))
        first, second = endpoint_columns(keys, enumerated=True) or (0, 1)
        if len(keys) == 2 or endpoint_columns(keys, enumerated=True):
            return self._read((keys[first], keys[second]))
        choices = [
            (f"From '{source}' to '{target}'", {"source_column": source, "target_column": target})
            for source, target in list(combinations(keys, 2))[:_MAX_READINGS]
        ]
        raise ask(f"In {self.file.name}, {len(keys)} keys of the edges hold ids of nodes.", *choices)

    def _read(self, ends: Ends) -> RawGraph:
        records, settings = Records(self.file), self.settings.get("options")
        kind = settings.get("type") if isinstance(settings, dict) else None
        default = self.settings.get("directed") in (True, "true") or kind in ("directed", "mixed")
        for link in with_progress(self.file, self._links, 0.75):
            found = _without_objects(records, {key: each for key, each in link.items() if key not in ends})
            directed = found.pop("directed") if isinstance(found.get("directed"), bool) else default
            directed = directed and not found.pop("undirected", False)
            records.edges.append((_node_id(link.get(ends[0])), _node_id(link.get(ends[1])), directed, found))
        key = self._id_key({end for edge in records.edges for end in edge[:2]} - {""})
        for place, node in enumerate(self._nodes):
            found = _without_objects(records, node)
            records.nodes.append((place if key is None else cell_text(found.pop(key, None)), found))
        nested = [
            node["data"]
            for node in self.nodes
            if isinstance(node, dict) and _is_nest("data", node.get("data"))
        ]
        records.drop_groups({cell_text(data["parent"]) for data in nested if "parent" in data})
        raw = records.to_raw_graph(
            "label" if ends == _NEO4J_ENDS else None,
            "key" if self.settings.get("multigraph") is True else None,
        )
        if self.nodes and key is None:
            raw = raw.with_notes("Edges refer to nodes by their place in the list.")
        if ends in _USUAL_ENDS:
            return raw
        edges = raw.edges.rename(columns={"source": ends[0], "target": ends[1]})
        return replace(raw, edges=edges, source=ends[0], target=ends[1])

    def _id_key(self, ends: set[str]) -> str | None:
        """The key of the nodes that the edges refer to; None if they count the nodes from 0."""
        covering = [key for key, ids in self._ids.items() if ends <= ids and "" not in ids]
        if named := [key for key in covering if key in _ID_KEYS or _is_named_as_id(key)]:
            return named[0]
        if not self.nodes or ends <= set(map(str, range(len(self.nodes)))):
            return None
        if covering:
            return covering[0]
        shared = {key: len(ends & ids) for key, ids in self._ids.items() if ends & ids or key in _ID_KEYS[:2]}
        if not shared:
            raise EmbedlabError(
                f"The edges of {self.file.name} refer to nodes such as '{min(ends)}', but its nodes have no "
                "such ids. Give each node an 'id'."
            )
        return next((key for key in _ID_KEYS[:2] if key in shared), max(shared, key=shared.__getitem__))


def _is_named_as_id(key: str) -> bool:
    return words(key)[-1:] in (["id"], ["uid"], ["identity"])


def _without_objects(records: Records, found: Attributes) -> Attributes:
    kept = {key: value for key, value in found.items() if not isinstance(value, dict)}
    if len(kept) < len(found):
        records.skip("values that are nested objects, such as positions", len(found) - len(kept))
    return kept

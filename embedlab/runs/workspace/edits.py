"""Edits to a graph: what the form of classes and features shows and changes, and the title of an edit."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.io import ReadOptions, Upload
from embedlab.io.node_data.features import column_list, joined_columns
from embedlab.io.options import NONE
from embedlab.labels import SEPARATOR
from embedlab.params import Value, as_text
from embedlab.runs.workspace.graph_origin import Origin, file_name
from embedlab.runs.workspace.tags import ALL_TAGS, NOTES, Tag, tag_columns

PASTED = "(the pasted list)"


@dataclass(frozen=True)
class NodeRoles:
    """Where the classes and the features come from."""

    label: str
    """A node column, `NONE` or `PASTED`."""
    features: tuple[str, ...]
    listed: str

    @classmethod
    def of(cls, graph: Graph, origin: Origin) -> "NodeRoles":
        columns, chosen = feature_columns(graph, origin), str(origin.options.get("feature_columns", ""))
        if chosen in columns:
            names = [chosen]
        elif chosen.lower() == "all":
            names = [name for name in columns if name != graph.name_column]
        else:
            names = column_list(chosen)
        features = tuple(name for name in names if name in columns and name != graph.label)
        return cls(PASTED if origin.listed else graph.label or NONE, features, origin.listed)

    def applied_to(self, graph: Graph, origin: Origin) -> Origin:
        """A newly chosen column replaces a pasted list, and a newly pasted list replaces a column."""
        shown = NodeRoles.of(graph, origin)
        keeps_list = self.label == PASTED or self.listed != shown.listed
        listed = self.listed if keeps_list and self.listed.strip() else ""
        options: dict[str, Value] = {}
        # Left unstated, the classes can still come from a node table that is added later.
        if listed or self.label not in (shown.label, PASTED):
            options["label"] = NONE if listed else self.label
        features = tuple(name for name in self.features if listed or name != self.label)
        if features != shown.features:
            options["feature_columns"] = joined_columns(features)
        return replace(with_options(origin, options), listed=listed)


def own_columns(graph: Graph, origin: Origin) -> list[str]:
    """The node columns, without the one that a pasted list adds."""
    return [name for name in graph.nodes if not (origin.listed and name == graph.label)]


def feature_columns(graph: Graph, origin: Origin) -> list[str]:
    """Those that can be features, which are made before tags are added."""
    return [name for name in own_columns(graph, origin) if name not in tag_columns(origin.tags)]


def with_options(origin: Origin, options: Mapping[str, Value]) -> Origin:
    return replace(origin, options=ReadOptions.of({**origin.options, **options}).changed())


def tagged(graph: Graph, origin: Origin, rows: np.ndarray, name: str, note: str) -> Origin:
    """With the nodes at `rows` under this tag, which is new or else grows."""
    name, tags = " ".join(name.split()), {tag.name: tag for tag in origin.tags}
    if not name or SEPARATOR in name:
        raise EmbedlabError(f"A tag needs a name, without '{SEPARATOR}' in it.")
    if name not in tags and (name in graph.nodes or name.lower() in ("id", "auto", NONE, ALL_TAGS, NOTES)):
        raise EmbedlabError(f"The name '{name}' is taken. Give the tag another.")
    old = tags.get(name, Tag(name, ()))
    tags[name] = Tag(name, tuple(dict.fromkeys([*old.ids, *graph.ids[rows]])), note.strip() or old.note)
    return replace(origin, tags=tuple(tags.values()))


def untagged(origin: Origin, name: str) -> Origin:
    tags = tuple(tag for tag in origin.tags if tag.name != name)
    loses_label = origin.options.get("label") in set(tag_columns(origin.tags)) - set(tag_columns(tags))
    return with_options(replace(origin, tags=tags), {"label": ""} if loses_label else {})


def selection_as_graph(graph: Graph, origin: Origin, rows: np.ndarray) -> Origin:
    rows = np.unique(rows)
    if not graph.undirected[rows][:, rows].nnz:
        raise EmbedlabError("No edge joins the selected nodes, so they make no graph. Add their neighbours.")
    return Origin(origin.source, parent=origin, subset=tuple(graph.ids[rows]))


def with_added_edges(origin: Origin, file: Upload) -> Origin:
    """Runs then extend the vectors that `origin` has."""
    if file in (origin.source, *origin.added):
        raise EmbedlabError(f"The edges of {file.name} are in the graph already.")
    return replace(origin, added=(*origin.added, file), extends=origin)


def edit_title(before: Origin, after: Origin) -> str:
    """Such as "Added nodes.csv; Minimum degree: 2"."""
    had, has = ([*each.nodes, *filter(None, [each.features])] for each in (before, after))
    changes = [f"Added {file_name(each)}" for each in has if each not in had]
    changes += [f"Removed {file_name(each)}" for each in had if each not in has]
    changes += [f"Added the edges of {each.name}" for each in after.added if each not in before.added]
    for name in {**before.settings, **after.settings}:
        if before.settings.get(name) != after.settings.get(name):
            changes.append(f"{name}: {as_text(after.settings.get(name, 'default'))}")
    for name, declared in ReadOptions.params().items():
        is_overruled = name == "label" and after.listed
        if before.options.get(name) != after.options.get(name) and not is_overruled:
            changes.append(f"{declared.label}: {as_text(after.options.get(name, 'default'))}")
    changes += [f"Tagged nodes as '{tag.name}'" for tag in after.tags if tag not in before.tags]
    changes += [
        f"Deleted the tag '{tag.name}'" for tag in before.tags if tag.name not in tag_columns(after.tags)
    ]
    if before.listed != after.listed:
        changes.append("Classes from a pasted list" if after.listed else "Removed the pasted list")
    if before.extends and not after.extends:
        changes.append("Trained again on all nodes")
    return "; ".join(changes)

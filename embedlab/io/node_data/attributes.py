"""Node columns: their types, and finding the classes and names among them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from embedlab.graph import SIDE, Graph
from embedlab.io.node_data.id_matching import NodeLookup, Side
from embedlab.io.node_data.roles_column import declared_roles
from embedlab.io.options import NONE, ReadOptions, names_column
from embedlab.io.tables.cells import as_text, find_column, infer_type, normalise_name
from embedlab.io.tables.column_names import CLASSES, DRAWING, NAMES, by_name
from embedlab.labels import Labels, why_not_classes
from embedlab.text import pluralise

_MAX_UNNAMED_CLASSES = 50
_DECIMAL_SAMPLE = 100
_EITHER_MARK = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"


def node_lookup(graph: Graph) -> NodeLookup:
    name = graph.name_column or guess_name_column(graph.nodes, None)
    names = None if name is None else pd.Index(as_text(graph.nodes[name]))
    if graph.side_prefixes:
        names = graph.default_names if names is None else names.where(names != "", graph.default_names)
    if (sides := graph.sides) is None:
        return NodeLookup(graph.ids, names)
    each_side = (
        Side(side, np.flatnonzero(sides.codes == code), graph.side_prefixes.get(side, ""))
        for code, side in enumerate(sides.classes)
    )
    return NodeLookup(graph.ids, names, tuple(each_side))


def attribute_columns(graph: Graph) -> pd.DataFrame:
    """The node columns without the sides, which are part of the graph's structure."""
    return graph.nodes.drop(columns=SIDE) if graph.bipartite else graph.nodes


def typed_columns(table: pd.DataFrame, decimal: str) -> pd.DataFrame:
    marks = _shared_decimal_marks(table) if decimal == "auto" else {}
    columns = {name: infer_type(column, marks.get(name, decimal)) for name, column in table.items()}
    return pd.DataFrame({name: each for name, each in columns.items() if each.count()}, table.index)


def _shared_decimal_marks(table: pd.DataFrame) -> dict[str, str]:
    """A column of numbers such as `1.200`, which fit either mark, takes the one that the others use."""
    head = table[table.notna().any(axis=1)].head(_DECIMAL_SAMPLE).select_dtypes(exclude="number")
    cells = as_text(pd.Series(head.to_numpy(object).ravel(), np.tile(head.columns, len(head)), object))
    unclear = cells.str.fullmatch(_EITHER_MARK)
    marks = {"point": r"[-+]?\d*\.\d+", "comma": r"[-+]?\d*,\d+"}
    used = [mark for mark, pattern in marks.items() if cells[~unclear].str.fullmatch(pattern).any()]
    return dict.fromkeys(cells.index[unclear], used[0]) if len(used) == 1 else {}


def fill_gaps(column: pd.Series, other: pd.Series) -> pd.Series:
    """`column` with the values of `other` where it has none; as text, unless both hold numbers."""
    if column.dtype.kind in "iuf" and other.dtype.kind in "iuf":
        return infer_type(as_text(column.fillna(other)), "point")
    return as_text(column).where(column.notna(), as_text(other)).where(column.notna() | other.notna())


def with_roles(
    graph: Graph, options: ReadOptions, tables: Sequence[list[str]] = (), has_roles: bool = False
) -> Graph:
    """Choose the class and name columns. Those of `tables` come first, in turn, then the graph's own.

    With `has_roles`, the roles were chosen before, and no older column is inferred to hold classes.
    """
    nodes = attribute_columns(graph)
    joined = [nodes[[name for name in columns if name in nodes]] for columns in tables]
    label = next(filter(None, map(guess_label, joined)), graph.label)
    label = chosen_column(options.label, graph.nodes, label or (None if has_roles else guess_label(nodes)))
    names = (guess_name_column(each, label) for each in (nodes, *joined))
    name = chosen_column(
        options.name_column, graph.nodes, graph.name_column or next(filter(None, names), None)
    )
    if name is not None and tables and not options.name_column:
        graph = _with_names_of_other_side(graph, name, label)
    if (label, name) == (graph.label, graph.name_column) and not any(label in each for each in tables):
        return graph
    is_relabelled = has_roles and label != graph.label
    graph = replace(graph.with_label(label) if is_relabelled else graph, label=label, name_column=name)
    if graph.label_obstacle:
        graph = graph.with_notes(graph.label_obstacle)
    elif (labels := graph.labels) is not None:
        several = ", several to a node" if labels.multi else ""
        sizes = f"{len(labels.classes):,} on {pluralise(len(labels.labelled), 'node')}{several}"
        graph = graph.with_notes(f"Classes come from '{label}': {sizes}.")
    return graph if name is None else graph.with_notes(f"Names come from '{name}'.")


def _with_names_of_other_side(graph: Graph, name: str, label: str | None) -> Graph:
    """Users may have a name where films have a title, but a graph has one name column."""
    for side in node_lookup(graph).sides:
        nodes = graph.nodes.iloc[side.members]
        if not nodes[name].count() and (other := guess_name_column(nodes, label)) not in (None, name):
            names = fill_gaps(graph.nodes[name], nodes[other].reindex(graph.ids))
            graph = replace(graph, nodes=graph.nodes.assign(**{name: names}))
            graph = graph.with_notes(f"Copied '{other}' to '{name}', as the names of the side '{side.name}'.")
    return graph


def chosen_column(wanted: str, nodes: pd.DataFrame, guess: str | None) -> str | None:
    if wanted in nodes or names_column(wanted):
        return find_column(wanted, nodes.columns, "node column")
    return None if wanted.lower() == NONE else guess


def guess_label(nodes: pd.DataFrame) -> str | None:
    """A column whose values repeat as classes do: by its name, or else the first such column of text."""
    if declared := declared_roles(nodes):
        return declared["label"]
    names = [name for name in nodes.columns if not DRAWING.fullmatch(normalise_name(name))]
    for name in by_name(names, CLASSES, endings=True):
        if _class_count(nodes[name]):
            return name
    # Numbers count only if there is nothing else, and are not the degrees that our node tables list.
    alone = len(nodes.columns) == 1 and "degree" not in nodes
    others = [name for name in names if nodes[name].dtype.kind not in "iuf" or alone]
    others = [name for name in others if name not in by_name(others, NAMES, endings=True)]
    others = [name for name in others if not nodes[name].dropna().is_unique]
    return next((name for name in others if 2 <= _class_count(nodes[name]) <= _MAX_UNNAMED_CLASSES), None)


def _class_count(column: pd.Series) -> int:
    """How many classes the column holds, or 0 if it holds names or measurements."""
    if why_not_classes(column) or (column.dtype.kind == "f" and (column.dropna() % 1 != 0).any()):
        return 0
    labels = Labels.from_column(column)
    count, uses = len(labels.classes), labels.members.nnz
    named_plainly = normalise_name(column.name) in CLASSES[1:-1] and count <= 10
    return count if count <= uses / 2 or (count <= 3 and count < len(column)) or named_plainly else 0


def guess_name_column(nodes: pd.DataFrame, label: str | None) -> str | None:
    if declared := declared_roles(nodes):
        return declared["name"]
    texts = [name for name in nodes.columns if name != label and nodes[name].dtype.kind not in "iuf"]
    candidates = by_name(texts, NAMES, endings=True)
    return next((name for name in candidates if nodes[name].nunique() > nodes[name].count() / 2), None)

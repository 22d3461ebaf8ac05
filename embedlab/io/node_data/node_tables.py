"""All the node data of a graph: its node tables in turn, then its classes, names and features."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from embedlab.errors import EmbedlabError
from embedlab.graph import SIDE, Graph
from embedlab.io.ambiguity import AmbiguousInput, Reading
from embedlab.io.files import File
from embedlab.io.node_data.attributes import node_lookup, with_roles
from embedlab.io.node_data.features import (
    attach_features,
    column_list,
    encode_columns,
    features_from_columns,
    joined_columns,
    without_target_copies,
)
from embedlab.io.node_data.id_matching import Table, UnknownSide, open_table, split_id_choice
from embedlab.io.node_data.joining import join_table
from embedlab.io.node_data.roles_column import ROLES
from embedlab.io.node_data.sides import side_sizes, with_bipartite_option
from embedlab.io.options import ReadOptions
from embedlab.io.tables.cells import find_column
from embedlab.io.tables.sheets import Sheet
from embedlab.progress import SILENT, Progress

_MIN_FEATURE_COLUMNS = 100
"""A node table with this many numeric columns is a table of features."""

Joined = list[tuple[str, list[str]]]
"""The name of each table, and the node columns that came from it."""


def with_node_data(
    graph: Graph,
    tables: Sequence[Table],
    features: Any,
    options: ReadOptions,
    *,
    bundled: File | Sheet | None = None,
    has_roles: bool = False,
    progress: Progress = SILENT,
) -> Graph:
    """`bundled` is a table that came in the graph's own file, and may turn out to be no node table."""
    own: Joined = []
    if bundled is not None:
        try:
            graph, own, choices = _join_all(graph, [bundled], replace(options, id="") if tables else options)
        except EmbedlabError as error:
            if not tables and (options.id or options.label or isinstance(error, AmbiguousInput)):
                raise
            graph = graph.with_notes(f"Did not use {bundled.name}. {error}")
    joined = own
    if tables or not own:
        graph, given, choices = _join_all(graph, tables, options, progress.part(0, 0.5))
        joined = given + own
    graph = with_bipartite_option(graph, options.bipartite)
    graph = graph.with_notes(*(note for note in side_sizes(graph) if note not in graph.report))
    graph = with_roles(graph, options, [columns for _, columns in joined], has_roles)
    graph = replace(graph, nodes=graph.nodes.drop(columns=ROLES, errors="ignore"))
    if features is not None:
        with _asking_for_side(graph, choices, len(choices) - 1):
            bare, chosen = replace(graph, features=None), replace(options, id=choices[-1])
            graph = attach_features(bare, features, chosen, progress.part(0.5, 1))
    elif not options.feature_columns:
        graph = _with_numeric_tables_as_features(graph, joined)
    return features_from_columns(without_target_copies(graph), options.feature_columns)


def _join_all(
    graph: Graph, tables: Sequence[Table], options: ReadOptions, progress: Progress = SILENT
) -> tuple[Graph, Joined, list[str]]:
    sheets = [
        open_table(table, node_lookup(graph), options.encoding, progress=progress.step(place, len(tables)))
        for place, table in enumerate(tables)
    ]
    choices = _id_choices(options.id, sheets, graph)
    joined: Joined = []
    for place, sheet in enumerate(sheets):
        earlier = [name for _, columns in joined for name in columns]
        with _asking_for_side(graph, choices, place):
            graph, columns = join_table(graph, sheet, replace(options, id=choices[place]), earlier)
        joined.append((sheet.name, columns))
    return graph, joined, choices


def _id_choices(text: str, sheets: list[Sheet], graph: Graph) -> list[str]:
    """What the option id says of each node table, and lastly of a table of features.

    It names one column, for the tables that have it, or else lists a choice for each table in turn.
    """
    entries = [text] if any(text in sheet.cells for sheet in sheets) else column_list(text)
    if len(entries) != 1 or split_id_choice(text, node_lookup(graph))[0]:
        return (entries + [""] * (len(sheets) + 1))[: len(sheets) + 1]
    choices = [""] * len(sheets)
    for place, sheet in enumerate(sheets):
        with suppress(EmbedlabError):
            choices[place] = find_column(entries[0], sheet.cells.columns)
    # A column that no table has is left for the first to refuse.
    return [*choices, entries[0]] if any(choices) else entries * (len(sheets) + 1)


@contextmanager
def _asking_for_side(graph: Graph, choices: list[str], place: int) -> Iterator[None]:
    """Turn the doubt about the side of the table at `place` into a question."""
    try:
        yield
    except UnknownSide as error:
        if not error.column:
            raise
        readings = []
        for side in error.sides:
            ids = joined_columns([*choices[:place], f"{side}:{error.column}", *choices[place + 1 :]])
            description = f"The table describes the side '{side}'"
            readings.append(Reading(description, {"id": ids.rstrip(",")}).counted_on(graph))
        raise AmbiguousInput(error.cause, readings) from None


def _with_numeric_tables_as_features(graph: Graph, joined: Joined) -> Graph:
    origins: list[str] = []
    numeric: dict[str, None] = {}
    for origin, columns in joined:
        others = [name for name in columns if name not in (graph.label, SIDE) and name in graph.nodes]
        found = [name for name in others if graph.nodes[name].dtype.kind in "iuf"]
        if len(found) >= (1 if origin.lower().endswith(".content") else _MIN_FEATURE_COLUMNS):
            origins.append(origin)
            numeric |= dict.fromkeys(found)
    if not numeric:
        return graph
    graph = encode_columns(graph, graph.nodes[list(numeric)], " and ".join(origins), scale=False)
    return replace(graph, nodes=graph.nodes.drop(columns=list(numeric)))

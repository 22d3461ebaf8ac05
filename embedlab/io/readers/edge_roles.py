"""Which columns beside the ends of an edge table hold the weight, the edge type and the time."""

from itertools import combinations

import pandas as pd

from embedlab.io.ambiguity import ask
from embedlab.io.options import NONE, ReadOptions, is_given, names_column
from embedlab.io.raw_graph import named_weight
from embedlab.io.tables.cells import as_text, find_column, normalise_name
from embedlab.io.tables.column_names import DIRECTIONS, EDGE_TYPES, TIMES, by_name
from embedlab.io.tables.profiles import Column, Pair

_MAX_UNNAMED = 12


def choose_weight(
    name: str, edges: pd.DataFrame, columns: list[Column], ends: Pair, options: ReadOptions
) -> str | None:
    """A column that is named so, or else the unnamed column of numbers that can be nothing else."""
    if is_given(options.weight):
        return None
    others = _others(columns, ends, options)
    present = [c.name for c in others if not c.is_mostly_absent or normalise_name(c.name) == "weight"]
    if named := named_weight(edges[present]):
        return named
    column = _unnamed_weight(columns, ends, options)
    if column and column.ascends and not options.time:
        raise ask(
            f"In {name}, {column} only ever rises, so it may count rows or time.",
            (f"Times in {column}", {"time": column.option, "weight": NONE}),
            (f"Weights in {column}", {"weight": column.option}),
            *(
                (f"Weights in {c}", {"weight": c.option})
                for c in _numbers(columns, ends, options)[:3]
                if c is not column
            ),
        )
    return column.name if column else None


def absent_weights(edges: pd.DataFrame, columns: list[Column], ends: Pair) -> str | None:
    """A column that would be the weight if most edges had a value in it."""
    return named_weight(edges[[c.name for c in columns if c not in ends.columns and c.is_mostly_absent]])


def choose_time(columns: list[Column], ends: Pair, options: ReadOptions) -> str | None:
    others = {c.name: c for c in _others(columns, ends, options) if not c.is_mostly_absent}
    named = by_name(list(others), TIMES) + by_name(list(others), ("date", "timestamp"), endings=True)
    found = [name for name in named if others[name].values]
    found += [name for name, column in others.items() if column.has_dates]
    for column in _unnamed(columns, ends, options):
        if column.has_times or (
            column.step > 1 and column.place < ends.source.place and len(column.values) > 5
        ):
            found.append(column.name)
    return next(iter(found), None)


def choose_edge_type(
    edges: pd.DataFrame, columns: list[Column], ends: Pair, options: ReadOptions, taken: set[str | None]
) -> str | None:
    """A column that is named so, or one of few values that stands where relations do. It must vary."""
    others = {c.name: c for c in _others(columns, ends, options) if c.name not in taken and c.values}
    found = [others[name] for name in by_name(list(others), EDGE_TYPES)]
    for column in others.values():
        between = ends.source.place < column.place < ends.target.place
        is_label = column.is_text or (column.integers is not None and column.place < ends.target.place)
        repeats = len(column.values) <= max(3, len(column.sample) / 2)
        if (
            (column.is_unnamed or (between and len(columns) == 3))
            and is_label
            and repeats
            and not column.step
        ):
            found += [] if column.is_mostly_absent else [column]
    for column in found:
        if not {value.lower() for value in column.values} <= set(DIRECTIONS):
            varies = len(column.values) > 1 or (as_text(edges[column.name]) != column.cells.iloc[0]).any()
            if varies:
                return column.name
    return None


def possible_weights(columns: list[Column], ends: Pair, options: ReadOptions) -> list[Column]:
    """The unnamed columns of numbers, if none of them is plainly the weight."""
    numbers, weight = _numbers(columns, ends, options), _unnamed_weight(columns, ends, options)
    is_plain = weight is not None and (weight.place == 2 or weight.has_fractions or numbers == [weight])
    return [] if is_plain else numbers


def _unnamed_weight(columns: list[Column], ends: Pair, options: ReadOptions) -> Column | None:
    """The third column after the two ends; else the only one of fractions, or the one after the ends."""
    after = max(ends.source.place, ends.target.place) + 1
    for column in _unnamed(columns, ends, options):
        if column.place == after == 2 and column.is_numeric and not column.has_times:
            return column
    numbers = _numbers(columns, ends, options)
    fractions = [column for column in numbers if column.has_fractions or column.is_written_as_floats]
    return fractions[0] if len(fractions) == 1 else next((c for c in numbers if c.place == after), None)


def _numbers(columns: list[Column], ends: Pair, options: ReadOptions) -> list[Column]:
    """Without times, row counters, constants, and second ids for the ends."""
    found = [
        column
        for column in _unnamed(columns, ends, options)
        if column.is_numeric and len(column.values) > 1 and not column.is_mostly_absent
    ]
    renamed = {column for two in combinations(found, 2) if Pair(*two).renames(ends) for column in two}
    return [c for c in found if c not in renamed and not c.has_times and not (c.step and _leads(c, ends))]


def _leads(column: Column, ends: Pair) -> bool:
    return column.place < ends.source.place or len(column.values) > 5


def _unnamed(columns: list[Column], ends: Pair, options: ReadOptions) -> list[Column]:
    return [column for column in _others(columns, ends, options) if column.is_unnamed][:_MAX_UNNAMED]


def _others(columns: list[Column], ends: Pair, options: ReadOptions) -> list[Column]:
    """The columns to which neither the ends nor an option give a role."""
    given = given_columns([column.name for column in columns], options)
    return [column for column in columns if column not in ends.columns and column.name not in given]


def given_columns(names: list[str], options: ReadOptions) -> set[str]:
    roles = (options.weight, options.edge_type, options.time)
    return {find_column(each, names) for each in roles if names_column(each)}

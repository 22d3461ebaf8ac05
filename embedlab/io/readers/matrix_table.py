"""Tables that are adjacency or biadjacency matrices, with or without ids."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from embedlab.errors import EmbedlabError
from embedlab.io.ambiguity import AmbiguousInput, ask
from embedlab.io.options import ReadOptions
from embedlab.io.raw_graph import RawGraph, numbered
from embedlab.io.tables.cells import MISSING, as_text, is_number, normalise_name, numbers
from embedlab.io.tables.column_names import endpoint_columns, has_role, is_heading, names_endpoints, noun
from embedlab.io.tables.profiles import Column, Pair, has_names, profile
from embedlab.io.tables.sheets import ROW_NAMES, Sheet

_MAX_EDGE_COLUMNS = 12
"""A square table of numbers that is wider than this is no edge list."""


def read_matrix_table(sheet: Sheet, options: ReadOptions) -> RawGraph | None:
    """The sheet as a matrix, or None if it is not one."""
    forced = options.layout == "matrix"
    height, width = sheet.cells.shape
    if min(height, width) >= 2:
        if (forced or height <= 100 * width) and (raw := _read(sheet, _matrix_cells(sheet, forced), options)):
            return raw
        if raw := _read_two_mode(sheet, options):
            return raw
        _check_for_second_header(sheet, options)
    if forced:
        raise EmbedlabError(
            f"{sheet.name} is not a matrix of numbers with ids in its first row and column, or in "
            "neither. Choose another layout (--layout)."
        )
    return None


def _check_for_second_header(sheet: Sheet, options: ReadOptions) -> None:
    """A blank corner in the second row puts the matrix below a row of headings."""
    if sheet.named or options.skip_lines or sheet.cells.iloc[1, 0] or len(sheet.cells) < 4:
        return
    below = replace(sheet, cells=sheet.cells.iloc[1:])
    if _read(below, _matrix_cells(below, forced=False), options):
        raise ask(
            f"{sheet.name} has a row of headings above what looks like a matrix.",
            ("The matrix below the first row", {"skip_lines": int(sheet.cells.index[0]), "layout": "matrix"}),
        )


def _read(sheet: Sheet, table: pd.DataFrame | None, options: ReadOptions) -> RawGraph | None:
    values = None if table is None else _values(table, options)
    if table is None or values is None:
        return None
    has_ids = not isinstance(table.columns, pd.RangeIndex)
    if options.layout == "matrix" or has_ids or _looks_like_adjacency(values):
        return _matrix_graph(sheet, table, values)
    if len(values) > 5 or 3 * (values == 0).sum() >= values.size:
        raise _matrix_or_edges(sheet, "is a square table of numbers")
    return None


def _values(table: pd.DataFrame, options: ReadOptions) -> np.ndarray | None:
    flat = as_text(pd.Series(table.to_numpy().ravel(), name="matrix"))
    blank = flat.isin([*MISSING, "-", "."])
    flat = flat.str.upper().replace({"TRUE": "1", "FALSE": "0"}).mask(blank, "0")
    numeric = flat.str.match(r"[-+−]?[.,]?\d")
    labelled = table.index.equals(table.columns) and not isinstance(table.columns, pd.RangeIndex)
    if labelled and 0.8 < numeric.mean() < 1:
        row, column = divmod(int(numeric.argmin()), table.shape[1])
        raise EmbedlabError(
            f"In the matrix, the edge from '{table.index[row]}' to '{table.columns[column]}' has the weight "
            f"'{table.iloc[row, column]}', which is not a number. Correct it."
        )
    return numbers(flat, options.decimal).to_numpy().reshape(table.shape) if numeric.all() else None


def _read_two_mode(sheet: Sheet, options: ReadOptions) -> RawGraph | None:
    """A matrix that only its cells give away: they are all 0 and 1, or they are counts of one kind."""
    forced = options.layout == "matrix"
    if sheet.cells.shape[1] < 3 and not forced:
        return None
    top = list(sheet.cells.columns) if sheet.named else sheet.first
    labelled = has_names(sheet) or not (sheet.named or all(is_number(cell) or not cell for cell in top))
    body = sheet.cells.iloc[1:] if labelled and not sheet.named else sheet.cells
    columns = profile(body)
    cells = columns[1:] if labelled else columns
    if labelled and not (columns[0].is_unique and len(set(top)) == len(top)):
        return None
    if not forced:
        has_roles = names_endpoints(top[:2]) or normalise_name(top[0]) == "id" or any(map(has_role, top))
        if len(body) < 3 or (labelled and has_roles) or any(c.values and not c.is_numeric for c in cells):
            return None
        is_binary = all(column.values <= {"0", "1"} for column in cells)
        if not is_binary or (labelled and not columns[0].is_text):
            if is_binary or _are_one_quantity(cells, labelled):
                raise _matrix_or_edges(sheet, "has the same kind of numbers in all its columns")
            return None
    if labelled:
        table = body.iloc[:, 1:].set_axis(as_text(body.iloc[:, 0]).tolist()).set_axis(top[1:], axis=1)
    else:
        table = body.set_axis(pd.RangeIndex(len(body))).set_axis(pd.RangeIndex(len(top)), axis=1)
    values = _values(table, options)
    return None if values is None else _matrix_graph(sheet, table, values)


def _are_one_quantity(cells: list[Column], labelled: bool) -> bool:
    """Whether zeros are spread over the columns, or all columns have much the same values."""
    blank = np.array([column.ids == "" for column in cells])
    if blank.any() and (blank[1:] >= blank[:-1]).all():
        return False  # Rows that only end early are lists.
    zeros = np.array([column.ids.isin(["0", ""]).mean() for column in cells])
    if (
        len(cells) > (2 if labelled else 3)
        and zeros.mean() >= 0.3
        and ((zeros > 0) & (zeros < 1)).mean() > 0.6
    ):
        return True
    alike = all(Pair(cells[0], column).overlap >= 0.3 for column in cells[1:])
    return alike and len(cells) > (2 if labelled or zeros.mean() >= 0.25 else 4)


def _matrix_or_edges(sheet: Sheet, evidence: str) -> AmbiguousInput:
    return ask(
        f"{sheet.name} {evidence}, so it may be a matrix.",
        ("A matrix", {"layout": "matrix"}),
        ("Each row is an edge", {"layout": "edges"}),
    )


def _matrix_cells(sheet: Sheet, forced: bool) -> pd.DataFrame | None:
    """The cells with ids as index and columns, if they have the shape of a matrix."""
    cells = sheet.cells
    height, width = cells.shape
    top = list(cells.columns) if sheet.named else sheet.first
    body = cells if sheet.named else cells.iloc[1:]
    if top[0] and not top[-1] and len(body) == width - 1:
        if set(as_text(body.iloc[:, -1])) == set(top[:-1]):  # The ids stand to the right.
            body = body.iloc[:, [-1, *range(width - 1)]]
        top = ["", *top[:-1]]  # R leaves out the corner.
    side, has_corner = as_text(body.iloc[:, 0]).tolist(), top[0] in ("", ROW_NAMES)
    inner = body.iloc[:, 1:].set_axis(side).set_axis(top[1:], axis=1)
    if len(set(side)) == len(side) and len(set(top[1:])) == width - 1:
        if set(side) == set(top[1:]) and (not is_number(top[0]) or (width > 3 and _ascend(top))):
            return inner[side]
        renamed_by_r = width > 3 and list(map(_as_r_names, top[1:])) == list(map(_as_r_names, side))
        if (renamed_by_r and top[1:] != side) or (width > 4 and top[1:] == [f"V{name}" for name in side]):
            return inner.set_axis(side, axis=1)
        if has_corner and len(side) > 1 and set(side) < set(top[1:]) and not all(map(is_number, side)):
            return inner[side + [name for name in top[1:] if name not in side and _has_numbers(inner[name])]]
        bipartite = has_corner and not endpoint_columns(top) and not all(map(is_number, side))
        has_row_ids = forced and not is_number(top[0]) and len(body) != width
        if (bipartite and not is_heading(top[1])) or has_row_ids:
            return inner
    if len(body) == width and len(set(top)) == width and not endpoint_columns(top):
        counting = top == [str(column) for column in range(width)]
        if forced or (width > 3 and (counting or not any(map(is_number, top)))):
            square = body.set_axis(top).set_axis(top, axis=1)
            if forced or len({square.iloc[place, place] for place in range(width)}) <= 2:
                return square
    if height == width and not sheet.named and (forced or width > 2):
        return cells.set_axis(pd.RangeIndex(width)).set_axis(pd.RangeIndex(width), axis=1)
    return None


def _ascend(cells: list[str]) -> bool:
    """Ids above a matrix do. The first row of a symmetric matrix without ids equals its first column too."""
    return all(map(str.isdecimal, cells)) and all(int(a) < int(b) for a, b in pairwise(cells))


def _has_numbers(column: pd.Series) -> bool:
    return any(map(is_number, as_text(column)))


def _as_r_names(name: str) -> str:
    return re.sub(r"^(?=\d)", "X", re.sub(r"[^\w.]", ".", name)).casefold()


def _looks_like_adjacency(values: np.ndarray) -> bool:
    """Tells an adjacency matrix from a short weighted edge list, which can be square too."""
    symmetric, binary = (values == values.T).all(), np.isin(values, (0, 1)).all()
    no_ids = len(values) > _MAX_EDGE_COLUMNS or (len(values) > 5 and (values[:, :2] % 1 != 0).any())
    return bool(no_ids or not values.diagonal().any() or binary or (symmetric and len(values) > 3))


def _matrix_graph(sheet: Sheet, table: pd.DataFrame, values: np.ndarray) -> RawGraph:
    rows, columns = table.index.astype("str"), table.columns.astype("str")
    if isinstance(table.columns, pd.RangeIndex):
        ids = numbered(len(values)) if len(rows) == len(columns) else None
    else:
        ids = rows if rows.equals(columns) else rows.append(columns)
        if len(rows) != len(columns) and not ids.is_unique and ids.str.isdecimal().all():
            ids = ("L" + rows).append("R" + columns)
        if not ids.is_unique:
            odd = rows.symmetric_difference(columns).append(ids[ids.duplicated()])[0]
            raise EmbedlabError(
                f"The rows and columns of the matrix in {sheet.name} share some ids, but only one side has "
                f"'{odd}'. If it is cut short, export it again; otherwise give both the same ids."
            )
    raw = RawGraph.of_matrix(sheet.name, values, ids)
    corner = sheet.cells.columns[0] if sheet.named else sheet.first[0]
    if raw.sides and corner != ROW_NAMES and noun(corner) not in ("", raw.sides[1]):
        raw = replace(raw, sides=(noun(corner), raw.sides[1]))
    return replace(raw, notes=(*sheet.notes, *raw.notes))

"""Whether a table is an edge list, an adjacency list or a matrix."""

from dataclasses import replace
from functools import cache, partial

import pandas as pd

from embedlab.errors import EmbedlabError
from embedlab.io.ambiguity import ask
from embedlab.io.options import ReadOptions
from embedlab.io.raw_graph import RawGraph
from embedlab.io.readers.adjacency import has_matrix_rows, is_adjacency_list, read_adjacency_list
from embedlab.io.readers.edge_table import read_edge_table
from embedlab.io.readers.matrix_table import read_matrix_table
from embedlab.io.readers.readings import settle
from embedlab.io.tables.cells import as_text
from embedlab.io.tables.column_names import endpoint_columns
from embedlab.io.tables.delimited import SAMPLE_LINES, Delimited
from embedlab.io.tables.profiles import has_names, profile
from embedlab.io.tables.sheets import ROW_NAMES, Sheet, text_sheet


def read_text_table(text: Delimited, suffix: str, options: ReadOptions) -> RawGraph:
    sheet = cache(partial(text_sheet, text))
    named_as_list = ".adj" in suffix and not has_matrix_rows(text.sample)

    def read(options: ReadOptions) -> RawGraph:
        # Lists are read line by line, since one long line would make a table of them very wide.
        is_list = _lists_neighbours(text.sample, options) or (options.layout == "auto" and named_as_list)
        if is_list and not text.header:
            return read_adjacency_list(text.name, text.rows(), options.header).with_notes(*text.notes)
        return _read_cells(sheet(), options)

    return settle(read, options)


def read_sheet(sheet: Sheet, options: ReadOptions) -> RawGraph:
    return settle(partial(_read_cells, sheet), options)


def _read_cells(sheet: Sheet, options: ReadOptions) -> RawGraph:
    if options.skip_lines and not sheet.named:  # A reading that is being counted may skip more lines.
        sheet = replace(sheet, cells=sheet.cells.loc[options.skip_lines + 1 :])
        if sheet.cells.empty:
            raise EmbedlabError(f"{sheet.name} has no rows below those skipped. Skip fewer (--skip-lines).")
    if options.layout == "transposed":
        return read_edge_table(_transposed(sheet), options)
    if _may_guess(options) and _may_be_transposed(sheet):
        raise ask(
            f"{sheet.name} has only {len(sheet.cells)} rows, so each of its columns may be an edge.",
            ("A row of sources above a row of targets", {"layout": "transposed"}),
            ("Each row is a node and its neighbours", {"layout": "adjacency"}),
            ("A matrix", {"layout": "matrix"}),
            ("Each row is an edge", {"layout": "edges"}),
        )
    if _may_guess(options) and _is_one_row_of_words(sheet):
        raise ask(
            f"{sheet.name} has only one row, which may be a header with nothing below it.",
            ("A node and its neighbours", {"layout": "adjacency"}),
            ("One edge", {"layout": "edges"}),
        )
    if (options.layout == "matrix" or _may_guess(options)) and (raw := read_matrix_table(sheet, options)):
        return raw
    if options.layout == "adjacency" or (
        not sheet.named and _lists_neighbours(_rows(sheet.cells.head(SAMPLE_LINES)), options)
    ):
        rows = _rows(sheet.cells.drop(columns=ROW_NAMES, errors="ignore"))
        raw = read_adjacency_list(sheet.name, rows, "no" if sheet.named else options.header)
        return raw.with_notes(*sheet.notes)
    return read_edge_table(sheet, options)


def _rows(cells: pd.DataFrame) -> list[list[str]]:
    is_text = (cells.dtypes == "str").all()  # Going column by column is slow on a very wide table.
    return (cells if is_text else cells.apply(as_text)).to_numpy().tolist()


def _is_one_row_of_words(sheet: Sheet) -> bool:
    if sheet.named or len(sheet.cells) > 1 or len(sheet.first) < 4:
        return False
    return not endpoint_columns(sheet.first) and all(column.is_text for column in profile(sheet.cells))


def _may_be_transposed(sheet: Sheet) -> bool:
    """Two long rows of one kind of id, perhaps above a row of weights."""
    height, width = sheet.cells.shape
    if height not in (2, 3) or width < 2 * height or has_names(sheet):
        return False
    ends = profile(sheet.cells.iloc[:2].T)
    if endpoint_columns([end.cells.iloc[0] for end in ends]):
        return True
    if any((end.cells == "").any() for end in ends):
        return False
    if all(end.integers is not None for end in ends):
        has_clock = width == 4 and len({column.has_times for column in profile(sheet.cells)}) > 1
        is_binary = all(end.values <= {"0", "1"} for end in ends)
        return not is_binary and not has_clock
    recurs = ends[0].values & ends[1].values or not ends[0].is_unique
    return bool(recurs) and width > 4 and not any(column.is_numeric for column in profile(sheet.cells))


def _transposed(sheet: Sheet) -> Sheet:
    cells = sheet.cells.apply(as_text).T
    cells = cells.set_axis(pd.RangeIndex(1, len(cells) + 1)).set_axis(range(cells.shape[1]), axis=1)
    return Sheet(sheet.name, cells, notes=(*sheet.notes, "Read each column as an edge."))


def _lists_neighbours(sample: list[list[str]], options: ReadOptions) -> bool:
    return options.layout == "adjacency" or (_may_guess(options) and is_adjacency_list(sample))


def _may_guess(options: ReadOptions) -> bool:
    return options.layout == "auto" and not (options.source_column or options.target_column)

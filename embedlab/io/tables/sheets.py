"""Text tables, workbooks and Parquet files as sheets of cells."""

import re
from dataclasses import dataclass, replace
from itertools import islice

import pandas as pd
import pyarrow as pa

from embedlab.errors import EmbedlabError
from embedlab.io.files import MAX_BYTES, File, parsing
from embedlab.io.tables.cells import MAX_COLUMNS, distinct_names, is_number, normalise_name
from embedlab.io.tables.column_names import names_endpoints
from embedlab.io.tables.delimited import Delimited, skipped_notes
from embedlab.io.tables.workbooks import Worksheet, read_worksheets
from embedlab.text import pluralise

_MAX_TITLE_ROWS = 12
_PARQUET_ROWS = 2**20
ROW_NAMES = "row names"


@dataclass(frozen=True)
class Sheet:
    """`cells` is indexed by line number. Until it is `named`, its first row may be a header."""

    name: str
    cells: pd.DataFrame
    named: bool = False
    comments: tuple[str, ...] = ()
    last_comment: tuple[str, ...] = ()
    """The last comment above the table, split like a row: it may be a header."""
    notes: tuple[str, ...] = ()

    @property
    def first(self) -> list[str]:
        return list(self.cells.iloc[0])

    @property
    def comment_fits_columns(self) -> bool:
        return len(self.last_comment) == self.cells.shape[1]

    def with_header(self) -> "Sheet":
        """The first row as column names. R leaves out the name above its row names."""
        names, body = self.first, self.cells.iloc[1:]
        if len(names) > 2 and names[0] and not names[-1] and len(body):
            self._refuse_long_rows(body)
            names = ["", *names[:-1]]
        sheet = replace(self, cells=body)
        alike = body[body.iloc[:, 0] == self.first[0]]
        if len(repeats := alike.index[(alike == self.first).all(axis=1)]):  # Files were concatenated.
            notes = skipped_notes(len(repeats), "repeated header", self.name)
            sheet = replace(self, cells=body.drop(repeats)).with_notes(*notes)
        return sheet.with_names([names[0].lstrip("#% ") or ROW_NAMES, *names[1:]])

    def _refuse_long_rows(self, body: pd.DataFrame) -> None:
        long = body.iloc[:, -1] != ""
        if not (long.all() and body.iloc[:, 0].is_unique):
            raise EmbedlabError(
                f"Line {long.idxmax()} of {self.name} has more cells than the header. Remove stray cells or "
                "name their column, and put quotes around names and numbers that contain the separator."
            )

    def with_names(self, names: list[str] | None = None) -> "Sheet":
        columns = distinct_names(names or [""] * self.cells.shape[1])
        return replace(self, cells=self.cells.set_axis(columns, axis=1), named=True)

    def with_notes(self, *notes: str) -> "Sheet":
        return replace(self, notes=(*self.notes, *notes))


def read_sheets(file: File, max_rows: int | None = None) -> list[Sheet]:
    """`max_rows` avoids reading the whole of a Parquet file."""
    if file.is_workbook:
        return [
            workbook_sheet(each) for each in read_worksheets(file) if not (each.hidden or each.cells.empty)
        ]
    with parsing(file.name, "a table"):
        if file.is_parquet:
            return [frame_sheet(_parquet(file, max_rows), file.name)]
        return [text_sheet(Delimited(file))]


def frame_sheet(frame: pd.DataFrame, name: str) -> Sheet:
    if not isinstance(frame.index, pd.RangeIndex) or frame.index.name:
        unnamed = frame.index.names == [None]
        frame = frame.reset_index(names=ROW_NAMES if unnamed else None, allow_duplicates=True)
    cells = frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
    return Sheet(name, cells).with_names([str(column) for column in frame.columns])


def text_sheet(text: Delimited) -> Sheet:
    sheet = Sheet(text.name, text.cells(), comments=tuple(text.comments), notes=text.notes)
    has_title = not (text.options.skip_lines or text.header)
    sheet = _tidy(sheet, has_title, spaced=text.separator == " ")
    if text.header:
        if sheet.cells.columns[-1] >= len(text.header):
            raise EmbedlabError(
                f"Line {(sheet.cells.iloc[:, -1] != '').idxmax()} of {text.name} has more than two ids "
                "before its attributes. Save it with a separator that no id contains."
            )
        return sheet.with_names([text.header[place] for place in sheet.cells.columns])
    last_comment = text.split(text.comments[-1].lstrip("#%/ \t")[:100_000]) if text.comments else []
    return replace(sheet, last_comment=tuple(last_comment))


def workbook_sheet(worksheet: Worksheet, skip_lines: int = 0) -> Sheet:
    name, cells = worksheet.name, worksheet.cells[worksheet.cells.index > skip_lines]
    blank = max(cells.index, default=0) - skip_lines - len(cells)
    notes = *skipped_notes(skip_lines, "leading line", name), *skipped_notes(blank, "blank row", name)
    return _tidy(Sheet(name, cells, notes=notes), has_title=not skip_lines)


def _parquet(file: File, max_rows: int | None) -> pd.DataFrame:
    from pyarrow import parquet

    opened = parquet.ParquetFile(file.stream)
    n_rows, n_columns = opened.metadata.num_rows, opened.metadata.num_columns
    if n_rows * n_columns > MAX_BYTES // 2 or n_columns > MAX_COLUMNS:
        raise EmbedlabError(
            f"{file.name} has over {MAX_BYTES // 2:,} cells or {MAX_COLUMNS:,} columns, which is the limit. "
            "Keep fewer."
        )
    batches, rows_read = [], 0
    for batch in islice(opened.iter_batches(max_rows or _PARQUET_ROWS), 1 if max_rows else None):
        batches.append(batch)
        rows_read += len(batch)
        file.progress.update(0.7 * rows_read / n_rows, f"Reading {file.name}")
    return pa.Table.from_batches(batches, opened.schema_arrow).to_pandas()


def _tidy(sheet: Sheet, has_title: bool, spaced: bool = False) -> Sheet:
    """Without blank columns and, if it may have one, a title."""
    cells = sheet.cells
    if cells.empty:
        raise EmbedlabError(f"{sheet.name} has no rows, only comments or blanks. Choose another file.")
    top = cells.head(200).to_numpy()
    titles = _count_titles(top.tolist(), spaced) if has_title else 0
    if titles:
        title = " ".join(top[0]).strip()[:60]
        sheet = sheet.with_notes(f"Skipped {pluralise(titles, 'title line')} of {sheet.name}: '{title}'.")
    cells, used = cells.iloc[titles:] if titles else cells, (top[titles:] != "").any(axis=0)
    if not used.all():
        used[~used] = (cells.loc[:, ~used] != "").to_numpy(bool).any(axis=0)
        cells = cells.loc[:, used]
    return replace(sheet, cells=cells)


def _count_titles(cells: list[list[str]], spaced: bool) -> int:
    rows = [[cell for cell in row if cell] for row in cells]
    width = max(len(row) for row in rows[len(rows) // 2 :])
    # Titles and headers have words. They end at the first row of numbers, whatever its length.
    end = next((n for n, row in enumerate(rows) if len(row) > 1 and all(map(is_number, row))), len(rows))
    for count, row in enumerate(rows[: min(_MAX_TITLE_ROWS, end)]):
        below = {cell for later in rows[count + 1 :] if later != row for cell in later}
        is_header = names_endpoints(row) or "id" in map(normalise_name, row)
        above = {cell for earlier in rows[:count] for cell in earlier}
        prose = all(re.search(r"\w\W* \W*\w|:$", " ".join(earlier)) for earlier in rows[:count])
        like_data = count and len(rows[count - 1]) == len(row) and re.search(r"\d", "".join(row))
        if is_header and len(row) >= width - 1 and prose and not like_data and not (above | {*row}) & below:
            return count
    limit = min(_MAX_TITLE_ROWS, len(rows) - 1, end)
    for count, row in enumerate(rows[:limit]):
        below = {cell for later in rows[count + 1 :] for cell in later}
        alone = len(row) == 1 < width and not re.fullmatch(r"\w?|[\d.]+", row[0])
        wordy = spaced and len(row) > width
        # A lone word above a column of row names is the header of a series.
        if not (alone or wordy) or row[0] in below or (width == 2 and cells[count][1] and alone):
            return count
    return limit

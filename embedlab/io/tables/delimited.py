"""Delimited text (CSV, TSV and the like) as rows of cells, with an account of the lines that are not rows."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from io import BytesIO
from itertools import islice

import pandas as pd
import pyarrow as pa
from pyarrow import compute
from pyarrow import csv as arrow_csv

from embedlab.errors import EmbedlabError
from embedlab.io.files import File
from embedlab.io.options import ReadOptions
from embedlab.io.tables import printed_python
from embedlab.io.tables.cells import MAX_COLUMNS, unescape_formulas
from embedlab.io.tables.comments import MARK, MarkedLines
from embedlab.io.tables.quotes import check_quotes, lines_outside_quotes
from embedlab.io.tables.separators import SEPARATORS, detect_separator, split_line, split_rows
from embedlab.text import pluralise

SAMPLE_LINES = 300

_SAMPLE_BYTES = 2**20
_SLICE_BYTES = 2**26
_REPORT_BYTES = 2**19
_MAX_PADDING = 100
_UNIT_SEPARATOR = "\x1f"
"""Stands in for `::`, because parsers take a single character."""
_SAY_ADJACENCY = "If lines list a node's neighbours, say so (--layout adjacency)."


class Delimited:
    """Skipped lines become blank, so that every row keeps its line number.

    `options` are those of an edge table. Other tables have none, and so are never asked about.
    """

    def __init__(self, file: File, options: ReadOptions | None = None) -> None:
        self.name, self.progress = file.name, file.progress
        self.options = options or ReadOptions()
        self.data = file.utf8 if file.utf8.endswith(b"\n") else file.utf8 + b"\n"
        self._notes = list(file.notes)
        self._skipped_lines = self._blank_rows = 0
        self.comments: list[str] = []
        """Those above the first row."""
        self.header: list[str] = []
        """The names of the columns, where the rows themselves give them."""
        self._skip_top()
        self.separator = SEPARATORS.get(self.options.separator) or self._declared_separator()
        self._take_printed_python_and_separator()
        if self.options.comments != "no":
            self._take_comments(may_ask=options is not None)

    @property
    def notes(self) -> tuple[str, ...]:
        """The encoding, and what was skipped. Blank rows are counted once `rows` or `cells` has read them."""
        return (*self._notes, *skipped_notes(self._blank_rows, "blank row", self.name))

    def _skip(self, count: int, what: str) -> None:
        self._skipped_lines += count
        self._notes += skipped_notes(count, what, self.name)

    def _skip_top(self) -> None:
        if (count := self.options.skip_lines) > 0:
            *top, rest = self.data.split(b"\n", count)
            self.data = b"\n" * len(top) + rest
            self._skip(len(top), "leading line")

    def _declared_separator(self) -> str:
        """Excel's first line, `sep=;`."""
        if not (hint := re.match(rb'"?sep=(.)"?\n', self.data)):
            return ""
        self.data = self.data[hint.end() - 1 :]
        self._skip(1, "separator declaration")
        return hint[1].decode() if hint[1].isascii() and hint[1] not in b'"\0' else ""

    def _take_printed_python_and_separator(self) -> None:
        if printed_python.are_tuples(self._unmarked_lines()):
            self.data, self.separator = printed_python.without_tuples(self.data), ","
        self.data = printed_python.with_tuples_quoted(self.data, self._unmarked_lines())
        lines = self._unmarked_lines()
        if has_dictionaries := printed_python.end_in_dictionaries(lines):
            lines = list(map(printed_python.without_dictionary, lines))
        self.separator = self.separator or detect_separator(lines)
        if self.separator == "::":
            self.data, self.separator = self.data.replace(b"::", _UNIT_SEPARATOR.encode()), _UNIT_SEPARATOR
        if has_dictionaries:
            self.data, keys = printed_python.with_attribute_columns(self.data, self.separator)
            self.header = ["source", "target", *keys]
        if self.separator == " ":
            self.data = self.data.replace(b"\t", b" ")

    def _lines(self, without: str = "(?!)") -> list[str]:
        """The first lines that are not blank and do not match `without`. The longest may be of any size."""
        lines, size, longest = [], 0, 0
        for found in islice(re.finditer(rb"(?m)^(?!%s).*?\S.*" % without.encode(), self.data), SAMPLE_LINES):
            lines.append(found[0].decode())
            size, longest = size + len(lines[-1]), max(longest, len(lines[-1]))
            if size - longest > _SAMPLE_BYTES:
                break
        return lines

    def _unmarked_lines(self) -> list[str]:
        """Lines that are surely no comments or, if there are none, those that may be rows."""
        return self._lines(MARK) or self._lines(rf"{MARK}[#%]*\s")

    def _take_comments(self, may_ask: bool) -> None:
        if not any(mark in self.data for mark in (b"#", b"%", b"\n//")) and self.data[:2] != b"//":
            return
        if self.separator == " " and b" # " in self.data:
            self.data, count = re.subn(rb' # (?<=[^\n] # )[^\n"]*(?=\n)', b"", self.data)
            self._notes += skipped_notes(count, "end-of-line comment", self.name)
        marked = re.finditer(rb"\n%s.*" % MARK.encode(), b"\n" + self.data)
        spans = [(line.start(), line.end() - 1) for line in marked]
        plain = re.search(rb"(?m)^(?!%s).*?\S" % MARK.encode(), self.data)
        n_above = sum(plain is None or start < plain.start() for start, _ in spans)
        if len(spans) > n_above and b'"' in self.data:
            spans = lines_outside_quotes(self.name, self.data, self.separator, MARK.encode())
        lines = [self.data[start:end].decode() for start, end in spans]
        rows: set[str] = set()
        if lines and self.options.comments == "auto":
            sample = [self.split(line) for line in self._lines(MARK)]
            rows = MarkedLines(self.name, self.data, self.separator, lines, lines[:n_above], sample).rows(
                may_ask
            )
        self.comments = [line.strip() for line in lines[:n_above] if line not in rows]
        self._blank([span for span, line in zip(spans, lines, strict=True) if line not in rows])
        if kept := [line for line in lines if line in rows]:
            self._notes.append(
                f"Lines of {self.name} that start like comments, as '{self.split(kept[0])[0][:60]}' does, "
                f"but are read as rows: {len(kept):,}."
            )

    def _blank(self, comments: list[tuple[int, int]]) -> None:
        bounds, view = (
            [0, *(bound for span in comments for bound in span), len(self.data)],
            memoryview(self.data),
        )
        self.data = b"".join(view[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True))
        self._skip(len(comments), "comment line")

    def split(self, line: str) -> list[str]:
        return split_line(line, self.separator)

    @cached_property
    def sample(self) -> list[list[str]]:
        lines = self._lines()
        if any(line.count('"') % 2 for line in lines):
            check_quotes(self.name, self.data, self.separator)
        return list(split_rows((f"{line}\n" for line in lines), self.separator))

    def rows(self) -> Iterator[list[str]]:
        """A row for each line. It is empty for a skipped line, and for one that continues a quoted cell."""
        check_quotes(self.name, self.data, self.separator)
        lines_read = 0

        def lines() -> Iterator[str]:
            nonlocal lines_read
            stream = BytesIO(self.data)
            while block := stream.readlines(_REPORT_BYTES):
                for line in block:
                    lines_read += 1
                    yield line.decode()
                self._report(stream.tell())

        rows_given = blank = 0
        for row in split_rows(lines(), self.separator):
            yield row
            blank, rows_given = blank + (not any(row)), rows_given + 1
            while rows_given < lines_read:
                yield []
                rows_given += 1
        self._blank_rows = blank - self._skipped_lines

    def _report(self, position: int) -> None:
        self.progress.update(0.7 * position / len(self.data), f"Reading {self.name}")

    def cells(self) -> pd.DataFrame:
        """Text cells, indexed by line number, without blank rows."""
        self._drop_padding()
        try:
            cells = self._rectangular_cells()
        except pa.ArrowInvalid:
            cells = self._padded(self.rows())
        return cells.apply(unescape_formulas) if re.search(rb"'[=+\-@\t\r]", self.data) else cells

    def _drop_padding(self) -> None:
        """Spreadsheets end every row with separators, as far as the last column that was ever formatted."""
        padding = min((len(line) - len(line.rstrip(self.separator)) for line in self._lines()), default=0)
        if padding > _MAX_PADDING:
            self.data = self.data.replace(self.separator.encode() * padding + b"\n", b"\n")
            vars(self).pop("sample", None)

    def _rectangular_cells(self) -> pd.DataFrame:
        """The fast path, by Arrow, for rows of one line each and of equal length below any title."""
        spaced = self.separator == " "
        if not self.sample or self.separator.encode() + (b" " if spaced else b' "') in self.data:
            raise pa.ArrowInvalid
        if (width := len(self.sample[-1])) > MAX_COLUMNS:
            raise pa.ArrowInvalid
        top = self.data[:65536].decode(errors="ignore").split("\n")[:100]
        skipped = next((row for row, line in enumerate(top) if len(self.split(line)) == width), 0)
        if any(line.count('"') % 2 for line in top[:skipped]):
            raise pa.ArrowInvalid
        names = [str(column) for column in range(width + (spaced and top[skipped].endswith(" ")))]
        start = sum(len(line.encode()) + 1 for line in top[:skipped])
        table = pa.concat_tables(self._slices(start, names))
        if not self.data.isascii() or b" " in self.data or b"\t" in self.data:
            table = pa.table([compute.utf8_trim_whitespace(column) for column in table.columns], names)
        cells = table.to_pandas()
        cells.index, cells.columns = cells.index + skipped + 1, pd.RangeIndex(len(names))
        n_lines, title = skipped + len(cells), self._padded(map(self.split, top[:skipped]))
        if len(unnamed := cells[cells[0] == ""]) and (blank := (unnamed.to_numpy() == "").all(axis=1)).any():
            cells = cells[~cells.index.isin(unnamed.index[blank])]
        self._blank_rows = n_lines - len(title) - len(cells) - self._skipped_lines
        return pd.concat([title, cells]).fillna("") if len(title) else cells

    def _slices(self, start: int, names: list[str]) -> Iterator[pa.Table]:
        """Arrow cannot be stopped, so it gets a part of the lines at a time."""
        quoted = b'"' in self.data
        while start < len(self.data):
            end = self.data.find(b"\n", start + _SLICE_BYTES) + 1 or len(self.data)
            table = arrow_csv.read_csv(
                pa.BufferReader(pa.py_buffer(self.data)[start:end]),
                arrow_csv.ReadOptions(column_names=names, block_size=2**22),
                arrow_csv.ParseOptions(
                    delimiter=self.separator, ignore_empty_lines=False, newlines_in_values=quoted
                ),
                arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
            )
            if quoted and (len(table) != self.data.count(b"\n", start, end) or "\n" in table[-1][-1].as_py()):
                raise pa.ArrowInvalid
            self._report(start := end)
            yield table

    def _padded(self, rows: Iterable[list[str]]) -> pd.DataFrame:
        filled, width, widest, total = {}, 0, 0, 0
        for line, row in enumerate(rows, 1):
            if len(row) > MAX_COLUMNS:
                raise EmbedlabError(
                    f"Line {line} of {self.name} has {len(row):,} cells, but a table may have at most "
                    f"{MAX_COLUMNS:,} columns. {_SAY_ADJACENCY}"
                )
            if any(row):
                filled[line], total = row, total + len(row)
                if len(row) > width:
                    width, widest = len(row), line
        if width * len(filled) > 10 * total + 10**6:
            raise EmbedlabError(
                f"Line {widest} of {self.name} has {width:,} cells, far more than the others. "
                f"{_SAY_ADJACENCY}"
            )
        padded = [row + [""] * (width - len(row)) for row in filled.values()]
        return pd.DataFrame(padded, list(filled), dtype="str")


def skipped_notes(count: int, what: str, name: str) -> list[str]:
    return [f"Skipped {pluralise(count, what)} of {name}."] if count else []

"""Which of the lines that start with #, % or // are comments, and which are rows."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from embedlab.io.ambiguity import ask
from embedlab.io.tables.cells import MISSING, is_number
from embedlab.io.tables.column_names import is_heading, names_endpoints
from embedlab.io.tables.separators import split_line

MARK = r"[ \t]*(?:[#%]|//)"
_MARKS = "#%/"
_SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC)!)")
_MAX_SEARCHES = 10


@dataclass(frozen=True)
class MarkedLines:
    """The lines of a table that start with the mark of a comment, and the evidence about them."""

    name: str
    data: bytes
    separator: str
    lines: list[str]
    above: list[str]
    """Those of `lines` that stand above all others."""
    plain: list[list[str]]
    """The first rows that have no mark."""

    def rows(self, may_ask: bool) -> set[str]:
        """The lines that are rows. Where that cannot be told they are all rows, unless we `may_ask`."""
        certain = {line for line, row in self._cells.items() if self._is_row(row)}
        shaped = {
            line: row
            for line, row in self._cells.items()
            if line not in certain and self._has_shape(row) and not self._is_header(line, row)
        }
        if may_ask and shaped and not self._are_rows(list(shaped.values()), certain):
            line = next(iter(shaped))
            number = (b"\n" + self.data).partition(f"\n{line}\n".encode())[0].count(b"\n") + 1
            raise ask(
                f"Line {number} of {self.name} ({', '.join(shaped[line][:4])}) starts like a comment, but is "
                "shaped like the other rows. Say whether such lines are comments, or how many lines to skip "
                "at the top (--comments, --skip-lines).",
                ("Such lines are comments", {"comments": "yes"}),
                ("Such lines are rows", {"comments": "no"}),
            )
        return certain | set(shaped)

    @cached_property
    def _cells(self) -> dict[str, list[str]]:
        # A comment may hold any quotation marks, and be longer than a cell may be.
        return {line: split_line(line[:100_000].replace('"', ""), self.separator) for line in self.lines}

    @cached_property
    def _known(self) -> set[str]:
        return {cell for row in self.plain for cell in row if cell}

    @cached_property
    def _body(self) -> list[list[str]]:
        """Rows that are surely below any title and header. Where all lines are marked, those."""
        return self.plain[len(self.plain) // 2 :] or list(self._cells.values())[-2:][: len(self.lines) - 1]

    @cached_property
    def _widths(self) -> set[int]:
        return set(map(len, self._body))

    @cached_property
    def _numeric_columns(self) -> list[int]:
        columns = enumerate(zip(*self._body, strict=False))
        return [place for place, column in columns if all(map(is_number, column))]

    def _is_row(self, row: list[str]) -> bool:
        """It starts with a spreadsheet's error value, or with an id that other rows have."""
        if _SPREADSHEET_ERROR.fullmatch(row[0]):
            return True
        return row[0] in self._known and (bool(row[0].strip(_MARKS)) or len(row) in self._widths)

    def _has_shape(self, row: list[str]) -> bool:
        """No space follows the mark, and it has the others' number of cells, with numbers where they do."""
        if len(row) < 2 or not re.match(r"[#%/]++\S", row[0]):
            return False
        if len(row) not in self._widths:
            return all(cell in self._known for cell in row[1:])
        return all(is_number(row[place]) or row[place] in MISSING for place in self._numeric_columns if place)

    def _is_header(self, line: str, row: list[str]) -> bool:
        names = [row[0].lstrip(_MARKS), *row[1:]]
        is_last_above = self.above[-1:] == [line] and not self._known & {*names}
        return is_last_above and (names_endpoints(names) or any(map(is_heading, names)))

    def _are_rows(self, shaped: list[list[str]], certain: set[str]) -> bool:
        ids = list(dict.fromkeys(row[0] for row in shaped))
        if self._any_occurs(ids, after=self.separator):
            return True
        bare = [each.lstrip(_MARKS) for each in ids]
        if (0 in self._numeric_columns and any(map(is_number, bare))) or self._any_occurs(bare, "\n"):
            return False  # Perhaps an edge that somebody commented out.
        linked = len(ids) < len(shaped) or any(self._known & {*row[1:]} for row in shaped)
        return len(shaped) + len(certain) > 1 and (linked or len(self.plain) < 2)

    def _any_occurs(self, cells: Iterable[str], after: str) -> bool:
        """Whether one of the first few is a whole cell somewhere, after a separator or after `after`."""
        for cell in [re.escape(cell) for cell in cells][:_MAX_SEARCHES]:
            mark = re.escape(self.separator)
            pattern = rf'{cell}(?<![^{mark}" {re.escape(after)}]{cell})(?="? *[{mark}\n])'
            if re.search(pattern.encode(), self.data):
                return True
        return False

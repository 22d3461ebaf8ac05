"""What each column of a table holds, and how two columns relate, judged on a sample of rows."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import pdtr, pdtrc

from embedlab.io.tables.cells import MISSING, as_text
from embedlab.io.tables.sheets import Sheet

SAMPLE_ROWS = 10_000
MAX_PROFILED_COLUMNS = 60
MIN_OVERLAP = 0.2
SIGNIFICANCE = 0.001
ZERO_DECIMALS = r"^(-?\d+)\.0+$"

_ABSENT = (*MISSING, "-", ".", "?", "\\N")
_NUMERIC = r"[-+−]?([\d.,' ]+([eE][-+]?\d+)?%?|inf)"
_DATE = r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})([ T]\d.*)?|\d\d?:\d\d(:\d\d)?"
_UNNAMED = re.compile(r"column \d+|[VX]?\d+")


@dataclass(frozen=True, eq=False)
class Column:
    """Each property is worked out when it is first needed."""

    name: str
    place: int
    sample: pd.Series

    @property
    def is_unnamed(self) -> bool:
        return bool(_UNNAMED.fullmatch(self.name))

    @property
    def option(self) -> str:
        """How an option names the column."""
        return str(self.place + 1) if self.name == f"column {self.place + 1}" else self.name

    def __str__(self) -> str:
        return self.name if self.name.startswith("column ") else f"'{self.name}'"

    @cached_property
    def cells(self) -> pd.Series:
        return as_text(self.sample)

    @cached_property
    def ids(self) -> pd.Series:
        """The cells, with 2.0 as 2."""
        return self.cells.str.replace(ZERO_DECIMALS, r"\1", regex=True)

    @cached_property
    def filled(self) -> pd.Series:
        return self.ids[~self.ids.isin(_ABSENT)]

    @cached_property
    def values(self) -> frozenset[str]:
        return frozenset(self.filled.unique().tolist())

    @cached_property
    def shapes(self) -> frozenset[str]:
        return frozenset(map(shape, self.values))

    @property
    def is_unique(self) -> bool:
        return len(self.values) == len(self.sample)

    @property
    def is_mostly_absent(self) -> bool:
        return 2 * len(self.filled) < len(self.sample)

    @cached_property
    def is_numeric(self) -> bool:
        """Mostly numbers, in any locale. A few bad cells do not change what a column is for."""
        return self._share(_NUMERIC) > 0.5 and not self.has_dates

    @property
    def is_text(self) -> bool:
        return bool(self.values) and not self.is_numeric and not self.has_dates

    @cached_property
    def has_dates(self) -> bool:
        return self._share(_DATE) > 0.5

    @cached_property
    def integers(self) -> np.ndarray | None:
        """The values, if all are whole numbers."""
        return self.filled.astype(np.int64).to_numpy() if self._share(r"[-+]?[0-9]{1,18}") == 1 else None

    @cached_property
    def has_fractions(self) -> bool:
        return self.is_numeric and self._share(r"[-+−]?\d*[.,]\d+([eE][-+]?\d+)?%?") > 0

    @property
    def is_written_as_floats(self) -> bool:
        return self.is_numeric and bool(self.cells.str.contains(".", regex=False).all())

    @cached_property
    def step(self) -> int:
        """1 for a row counter, more for a clock that ticks evenly, and 0 for anything else."""
        steps = np.unique([] if self.integers is None else np.diff(self.integers))
        return max(int(steps[0]), 0) if len(steps) == 1 and len(self.filled) > 2 else 0

    @property
    def ascends(self) -> bool:
        """Through so many values that it is no accident."""
        return (
            self.integers is not None and len(self.values) >= 10 and np.diff(self.integers).min().item() >= 0
        )

    @cached_property
    def has_times(self) -> bool:
        """Dates, years, dates as numbers, seconds since 1970, or large values in ascending order."""
        if not self.is_numeric:
            return self.has_dates
        values = pd.to_numeric(self.filled, errors="coerce").replace(np.inf, np.nan)
        ascending = len(values) >= 20 and values.is_monotonic_increasing and values.max() > 10_000
        days = values.between(30_000, 60_000).all()  # As spreadsheets count them.
        years = values.between(1800, 2100).all()
        return bool(values.median() > 1e7 or (self.integers is not None and (years or days or ascending)))

    def _share(self, pattern: str) -> float:
        return float(self.filled.str.fullmatch(pattern).mean()) if len(self.filled) else 0.0


@dataclass(frozen=True, eq=False)
class Pair:
    """Two columns, as the source and the target of edges."""

    source: Column
    target: Column

    @property
    def columns(self) -> tuple[Column, Column]:
        return self.source, self.target

    @property
    def options(self) -> dict[str, str]:
        return {"source_column": self.source.option, "target_column": self.target.option}

    def __str__(self) -> str:
        return f"{self.source} and {self.target}"

    @cached_property
    def nodes(self) -> frozenset[str]:
        return self.source.values | self.target.values

    @cached_property
    def overlap(self) -> float:
        """The Jaccard index of the two columns' values."""
        return len(self.source.values & self.target.values) / max(len(self.nodes), 1)

    @property
    def is_text(self) -> bool:
        return self.source.is_text and self.target.is_text

    @cached_property
    def shares_nodes(self) -> bool:
        """Whether the columns have more in common than chance explains, so that they are one set of nodes.

        Words do not coincide by chance. Numbers do, as weights, layers or the ids of another side, but
        then they are dense in their range, and some rows have the same number twice.
        """
        differ = self.source.ids != self.target.ids  # A column that copies another is no second end.
        shared = self.nodes & set(self.source.ids[differ]) & set(self.target.ids[differ])
        if not shared or self.source.integers is None or self.target.integers is None:
            return bool(shared) and (self.is_text or self.overlap >= MIN_OVERLAP)
        one, other = (pd.Series(column.integers).value_counts() for column in self.columns)
        if not self.loops and pdtr(0, one.astype(float).mul(other).sum() / len(differ)) < SIGNIFICANCE:
            return True
        largest = max(abs(int(value)) for value in shared)
        below = [int((abs(counts.index) <= largest).sum()) for counts in (one, other)]
        return bool(pdtrc(len(shared) - 1, below[0] * below[1] / (largest + 1)) < SIGNIFICANCE)

    @cached_property
    def loops(self) -> int:
        return int((self.source.ids == self.target.ids).sum())

    @cached_property
    def loops_and_repeats(self) -> int:
        return self.loops + int((self.source.ids + "\n" + self.target.ids).duplicated().sum())

    @cached_property
    def _codes(self) -> np.ndarray:
        return pd.concat([self.source.ids, self.target.ids]).factorize()[0]

    def renames(self, other: "Pair") -> bool:
        """Whether both give one graph under different ids, as gene numbers and gene symbols do."""
        return self.overlap == other.overlap > 0 and np.array_equal(self._codes, other._codes)


def shape(cell: str) -> str:
    """`TP53` and `BRCA1` have one shape, `Kinase` another."""
    kinds = ("0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in cell)
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))


def profile(cells: pd.DataFrame, max_columns: int | None = MAX_PROFILED_COLUMNS) -> list[Column]:
    """The sample is spread over the table, whose first rows may all belong to one node."""
    sample = cells.iloc[:: len(cells) // (SAMPLE_ROWS + 1) + 1, :max_columns]
    return [Column(str(name), place, column) for place, (name, column) in enumerate(sample.items())]


def has_names(sheet: Sheet) -> bool:
    """Whether the columns are already named, by more than the numbers that pandas gives them."""
    return sheet.named and list(sheet.cells.columns) != [str(n) for n in range(sheet.cells.shape[1])]

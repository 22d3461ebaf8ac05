"""What can be said of a node: a value in a column, a range of a number, or a phrase in a text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse

from embedlab.graph import Graph
from embedlab.labels import FEW_CLASSES, SEPARATOR, Labels, why_not_classes
from embedlab.runs.results.groups.phrases import phrases_of

Kind: TypeAlias = Literal["value", "low", "high", "phrase"]
MIN_COUNT = 3
"""Rarer terms are not tested."""
TAILS = (0.1, 0.25, 0.5)
MAX_CATEGORIES = 100
"""A column with more different texts is also searched for phrases."""


@dataclass(frozen=True, eq=False)
class Terms:
    """Terms of one kind from one column. `holders[u, t]` is true when `values[t]` holds for node u."""

    column: str
    kind: Kind
    values: Sequence[str]
    holders: sparse.csc_array
    filled: np.ndarray
    """Which nodes have anything in the column."""


_known: WeakKeyDictionary[Graph, list[Terms]] = WeakKeyDictionary()


def terms_of(graph: Graph) -> list[Terms]:
    if graph not in _known:
        _known[graph] = [terms for terms in _graph_terms(graph) if len(terms.values)]
    return _known[graph]


def _graph_terms(graph: Graph) -> Iterator[Terms]:
    if not graph.has_names and not graph.ids.str.isdecimal().all():
        yield _phrases("id", graph.ids.to_series())
    for name, column in graph.nodes.items():
        name = str(name)
        if name == graph.name_column:
            yield _phrases(name, column)
        elif column.dtype.kind in "iuf":
            are_classes = not why_not_classes(column)
            if are_classes:
                yield _values(name, column)
            if column.nunique() > FEW_CLASSES and not (are_classes and name == graph.label):
                yield from _ranges(name, column.to_numpy(float, na_value=np.nan))
        else:
            yield _values(name, column)
            if name != graph.label and _is_free_text(column):
                yield _phrases(name, column)


def _is_free_text(column: pd.Series) -> bool:
    if column.dtype.kind != "O":
        return False
    distinct = pd.Series(column.dropna().unique(), dtype="str")
    is_list = distinct.str.contains(SEPARATOR, regex=False).mean() > 0.5
    is_varied = len(distinct) > min(MAX_CATEGORIES, column.count() / MIN_COUNT)
    return is_varied and not is_list and not distinct.str.isdecimal().all()


def _values(name: str, column: pd.Series) -> Terms:
    labels = Labels.from_column(column)
    kept = np.flatnonzero(labels.sizes >= MIN_COUNT)
    values = [labels.classes[code] for code in kept]
    return Terms(name, "value", values, labels.members.tocsc()[:, kept], labels.counts > 0)


def _phrases(name: str, column: pd.Series) -> Terms:
    texts = column.astype("str")
    return Terms(name, "phrase", *phrases_of(texts, MIN_COUNT), (texts.fillna("") != "").to_numpy())


def _ranges(name: str, numbers: np.ndarray) -> Iterator[Terms]:
    """The lowest and the highest tenth, quarter and half. Ranks make the test exact for any distribution."""
    filled = ~np.isnan(numbers)
    sides: tuple[tuple[Kind, str, int], ...] = ("low", "≤", 1), ("high", "≥", -1)
    for kind, symbol, sign in sides:
        ordered = np.sort(sign * numbers[filled])
        # Where most nodes share the last value, such as 0, the range ends before it.
        inner = ordered[ordered < ordered[-1]]
        places = np.minimum(np.multiply(TAILS, len(ordered) - 1).astype(int), len(inner) - 1)
        limits = np.unique([_rounded(inner[place], ordered) for place in places])
        values = [f"{symbol} {sign * limit + 0:.15g}" for limit in limits]
        yield Terms(name, kind, values, sparse.csc_array(sign * numbers[:, None] <= limits), filled)


def _rounded(limit: float, ordered: np.ndarray) -> float:
    """`limit` in as few digits as move under a fiftieth of the range's nodes."""
    count = np.searchsorted(ordered, limit, "right")
    for digits in range(2, 16):
        short = float(f"{limit:.{digits}g}")
        if abs(np.searchsorted(ordered, short, "right") - count) <= count / 50:
            return short
    return limit

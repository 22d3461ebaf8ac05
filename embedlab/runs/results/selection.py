"""Selecting nodes by their columns and their neighbours, and combining selections."""

from collections.abc import Callable, Collection

import numpy as np
import pandas as pd

from embedlab.graph import Graph
from embedlab.labels import Labels

DEGREE = "(degree)"
COMBINATIONS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "replace": lambda selected, new: new,
    "add": np.union1d,
    "intersect": np.intersect1d,
    "subtract": np.setdiff1d,
}


def column_of(graph: Graph, name: str) -> pd.Series:
    return pd.Series(graph.degrees) if name == DEGREE else graph.nodes[name]


def value_counts(column: pd.Series) -> dict[str, int]:
    """The commonest first. A cell may hold several values."""
    labels = Labels.from_column(column)
    return {
        labels.classes[code]: int(labels.sizes[code]) for code in np.argsort(-labels.sizes, kind="stable")
    }


def with_values(column: pd.Series, values: Collection[str]) -> np.ndarray:
    labels = Labels.from_column(column)
    return np.flatnonzero(labels.members @ np.isin(labels.classes, list(values)))


def in_range(column: pd.Series, low: float, high: float) -> np.ndarray:
    """Both ends are included, and blanks are not."""
    return np.flatnonzero(column.between(low, high))


def with_neighbours(graph: Graph, rows: np.ndarray) -> np.ndarray:
    return np.union1d(rows, graph.undirected[rows].indices)


def all_others(graph: Graph, rows: np.ndarray) -> np.ndarray:
    return np.setdiff1d(np.arange(graph.n_nodes), rows)

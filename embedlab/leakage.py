"""Label leakage: node columns and features that give the classes away."""

import numpy as np
import pandas as pd
from scipy import sparse

from embedlab.labels import Labels

_TOLERANCE = 1e-6
"""The share of a feature's variance that may stay unexplained, for the rounding to float32."""


def leaks_labels(column: pd.Series, labels: Labels | None) -> bool:
    """Whether the column is the classes under other names, a subdivision of them, or marks one of them."""
    if labels is None or len(labels.classes) < 2:
        return False
    rows = np.flatnonzero(column.notna().to_numpy() & (labels.counts > 0))
    values, distinct = pd.factorize(column.to_numpy()[rows])
    if len(distinct) == 2:
        members = labels.members[rows].astype(np.int32)
        inside, sizes = members.T @ values, members.sum(axis=0)
        whole = (inside == sizes) & (sizes == values.sum())
        if (whole | ((inside == 0) & (sizes == len(rows) - values.sum()))).any():
            return True
    classes = labels.codes[rows]
    if labels.multi:
        classes = pd.factorize(labels.members[rows] @ np.random.default_rng(0).random(len(labels.classes)))[0]
    n_classes = len(np.unique(classes))
    few = len(distinct) == n_classes or len(distinct) <= len(rows) / 10
    n_pairs = len(np.unique(classes * np.int64(len(distinct)) + values))
    return n_classes > 1 and few and n_pairs == len(distinct)


def features_made_of(features: sparse.csr_array, column: pd.Series) -> np.ndarray:
    """Which features encode `column`. Features do not say where they came from, so their values must."""
    rows = np.flatnonzero(column.notna())
    if len(rows) < 2:
        return np.zeros(features.shape[1], bool)
    block, cells = features[rows].astype(np.float64), column.iloc[rows]
    sums, squares = block.sum(axis=0), block.power(2).sum(axis=0)
    variation = squares - sums**2 / len(rows)
    groups, distinct = pd.factorize(cells)
    if len(distinct) <= max(10, len(rows) / 2):  # They are equal wherever the column is.
        shares = sparse.csr_array((np.bincount(groups)[groups] ** -0.5, (groups, np.arange(len(rows)))))
        unexplained = squares - (shares @ block).power(2).sum(axis=0)
    elif cells.dtype.kind in "iuf":  # They are the column, standardised.
        centred = cells.to_numpy(float) - cells.mean()
        unexplained = variation - (block.T @ centred) ** 2 / (centred @ centred)
    else:  # They mark one of several classes that a node may have.
        members = Labels.from_column(cells).members.astype(np.float64)
        overlap = (members.T @ block).tocoo()
        distances = members.sum(axis=0)[overlap.row] + squares[overlap.col] - 2 * overlap.data
        unexplained = variation.copy()
        np.minimum.at(unexplained, overlap.col, distances)
    return (variation > _TOLERANCE**2 * squares) & (unexplained <= _TOLERANCE * variation)


def leaking_features(features: sparse.csr_array, nodes: pd.DataFrame, label: str) -> np.ndarray:
    """Which features encode the class column, or a copy of it."""
    labels = Labels.from_column(nodes[label])
    columns = [nodes[name] for name in nodes if name == label or leaks_labels(nodes[name], labels)]
    return np.any([features_made_of(features, column) for column in columns], axis=0)

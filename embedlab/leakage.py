"""Label leakage: node columns and features that give away the classes or numbers to be predicted."""

import numpy as np
import pandas as pd
from scipy import sparse

from embedlab.labels import FEW_CLASSES, Labels, why_not_classes

_TOLERANCE = 1e-6
"""The share of a feature's variance that may stay unexplained, for the rounding to float32."""
MIN_RANK_CORRELATION = 0.999
"""Above this, a column is a copy with a few cells changed or rounded."""
MAX_COMPARED_ROWS = 2000


def leaking_columns(columns: pd.DataFrame, target: pd.Series | None) -> list[str]:
    """The names of those `columns` that are the class column `target`, or a copy of it."""
    if target is None:
        return []
    labels = None if why_not_classes(target) else Labels.from_column(target)
    has_order = _has_order(target)
    return [
        name
        for name, column in columns.set_axis(target.index).items()
        if name == target.name or _leaks_labels(column, labels) or (has_order and _follows(column, target))
    ]


def _has_order(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf" and column.nunique() > FEW_CLASSES


def _follows(column: pd.Series, target: pd.Series) -> bool:
    """Whether `column` rises or falls with `target`: it is rescaled, a logarithm, rounded, or its ranges."""
    rows = _spread(np.flatnonzero(column.notna().to_numpy() & target.notna().to_numpy()))
    own, values = column.to_numpy()[rows], target.to_numpy(float)[rows]
    (levels, numbers), (groups, names) = pd.factorize(values, sort=True), pd.factorize(own)
    if len(numbers) <= FEW_CLASSES or len(names) < 2:
        return False
    if column.dtype.kind not in "iuf":
        # Names of ranges are put in the order of their numbers. Any column of names would fit that order.
        means = np.bincount(groups, levels) / np.bincount(groups)
        return len(names) <= len(rows) / 2 and _is_monotone(means[groups], levels)
    own = own.astype(float)
    correlation = np.corrcoef(pd.Series(own).rank(), pd.Series(values).rank())[0, 1]
    return abs(correlation) >= MIN_RANK_CORRELATION or _is_monotone(own, levels)


def _is_monotone(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether one is a function of the other, which never falls or never rises, and is not constant."""
    for argument, result in ((first, second), (second, first)):
        order = np.argsort(argument)
        steps = np.diff(result[order])
        is_function = not steps[np.diff(argument[order]) == 0].any()
        if is_function and (steps > 0).any() != (steps < 0).any():
            return True
    return False


def _spread(rows: np.ndarray) -> np.ndarray:
    """At most `MAX_COMPARED_ROWS` of them, from first to last."""
    return rows[:: len(rows) // MAX_COMPARED_ROWS + 1]


def _leaks_labels(column: pd.Series, labels: Labels | None) -> bool:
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
    columns = [nodes[name] for name in leaking_columns(nodes, nodes[label])]
    encoding = np.any([features_made_of(features, column) for column in columns], axis=0)
    return encoding | features_following(features, nodes[label])


def features_following(features: sparse.csr_array, target: pd.Series) -> np.ndarray:
    """Which features are copies of a numeric `target` in any units, though no node column holds them."""
    following = np.zeros(features.shape[1], bool)
    if not _has_order(target):
        return following
    rows = _spread(np.flatnonzero(target.notna()))
    block, values = features[rows].tocsc(), target.iloc[rows]
    # A rare word may mark the largest number by chance, but a copy has many values of its own.
    for index in np.flatnonzero(np.diff(block.indptr) >= FEW_CLASSES):
        if len(np.unique(block.data[block.indptr[index] : block.indptr[index + 1]])) >= FEW_CLASSES:
            following[index] = _follows(pd.Series(block[:, [index]].toarray()[:, 0], values.index), values)
    return following

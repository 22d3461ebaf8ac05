"""The split of least Gini impurity, sought in sixteen columns at once: one in each SIMD lane.

No row is sorted. For each threshold and class, the rows to the left are counted: by comparing every two rows
in a small node, and from a histogram in a large one. A split's purity is its sum of count² / size.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import uint64

from embedlab.kernels.runtime.jit import njit_inline, njit_internal
from embedlab.kernels.runtime.simd import (
    LINE,
    aligned_zeros,
    clip,
    if_at_most,
    load_lanes,
    splat_lanes,
    store,
)

LEVELS = 256
COLUMNS = LINE
MAX_PAIRWISE_ENTRIES = 1024
_SIZE, _LEFT, _RIGHT, _STRIDE = range(0, 4 * COLUMNS, COLUMNS)


class Node(NamedTuple):
    """A node's rows in groups, one for each of its classes. If a row has several, a last group has all."""

    rows: np.ndarray
    weights: np.ndarray
    ends: np.ndarray
    """Where each group starts, and then where the last ends."""
    totals: np.ndarray
    """The summed weight of each group."""
    thresholds: np.ndarray
    """For each threshold: the size on the left, and each side's sum of count²."""
    histogram: np.ndarray
    """The weight of one group at each level. It is left empty."""
    values: np.ndarray
    """The levels of `rows`, in a small node."""
    purities: np.ndarray


def new_node(entries: int, classes: int) -> Node:
    """Room for `entries` rows in all groups together."""
    return Node(
        rows=np.empty(entries, np.uint32),
        weights=np.empty(entries, np.float32),
        ends=np.zeros(classes + 2, np.int64),
        totals=np.empty(classes + 1, np.float32),
        thresholds=aligned_zeros(LEVELS * _STRIDE),
        histogram=aligned_zeros(LEVELS * COLUMNS),
        values=aligned_zeros(MAX_PAIRWISE_ENTRIES * COLUMNS),
        purities=aligned_zeros(COLUMNS),
    )


@njit_inline
def search_cost(rows: int, entries: int, classes: int, columns: int) -> int:
    """Roughly the nanoseconds that `best_split` takes, for rows with `entries` labels in all."""
    return min(_pairwise_cost(rows, entries, classes), _histogram_cost(entries, classes, columns))


@njit_inline
def _pairwise_cost(rows: int, entries: int, classes: int) -> int:
    return (
        rows * (classes + entries // 3)
        if rows <= LEVELS and rows + entries <= MAX_PAIRWISE_ENTRIES
        else 2**62
    )


@njit_inline
def _histogram_cost(entries: int, classes: int, columns: int) -> int:
    return LEVELS * (classes + 1) + entries * columns // 2


@njit_internal
def group_by_class(node: Node, rows: np.ndarray, train: tuple, totals: np.ndarray, places: np.ndarray) -> int:
    """Fill `node`, and return its number of groups. `places` counts each class's rows, and is overwritten."""
    indptr, labels, weights = train
    groups = end = 0
    for label in range(len(totals)):
        if totals[label]:
            places[label], end = end, end + places[label]
            node.totals[groups], node.ends[groups + 1] = totals[label], end
            groups += 1
    for row in rows:
        for entry in range(indptr[row], indptr[row + 1]):
            place = uint64(places[labels[uint64(entry)]])
            node.rows[place], node.weights[place] = row, weights[row]
            places[labels[uint64(entry)]] += 1
    if end == len(rows):
        return groups
    for row in rows:
        node.rows[uint64(end)], node.weights[uint64(end)] = row, weights[row]
        end += 1
    node.ends[groups + 1] = end
    return groups + 1


@njit_internal
def best_split(
    node: Node, shape: tuple[int, int, int], rows: np.ndarray, levels: np.ndarray, columns: np.ndarray
) -> tuple[float, int, tuple[int, int]]:
    """The best purity in up to `COLUMNS` columns, or -1, with its column and the levels on either side.

    `shape` holds the node's numbers of classes and of groups, and its summed weight.
    """
    classes, groups, size = shape
    table, entries = node.thresholds, node.ends[groups]
    pairwise = _pairwise_cost(len(rows), entries, classes) < _histogram_cost(entries, classes, len(columns))
    # In a small node the thresholds are the rows' own levels, and the last entries hold each row once.
    count = len(rows) if pairwise else LEVELS
    own_levels = node.values[(entries - len(rows)) * COLUMNS :]
    for lane in range(len(columns) if pairwise else 0):
        for entry in range(entries):
            node.values[uint64(entry * COLUMNS + lane)] = levels[
                uint64(columns[lane]), node.rows[uint64(entry)]
            ]
    for at in range(0, count * _STRIDE, COLUMNS):
        store(table, at, _all(0.0))
    for group in range(groups):
        start, stop, total = node.ends[group], node.ends[group + 1], _all(node.totals[group])
        if not pairwise:
            _fill_histogram(node.histogram, node.rows[start:stop], node.weights[start:stop], levels, columns)
        left = _all(0.0)
        for threshold in range(count):
            if pairwise:
                limit, left = _read(own_levels, threshold * COLUMNS), _all(0.0)
                for entry in range(start, stop):
                    more = left + _all(node.weights[uint64(entry)])
                    left = if_at_most(_read(node.values, entry * COLUMNS), limit, more, left)
            else:
                left = left + _read(node.histogram, threshold * COLUMNS)
                store(node.histogram, threshold * COLUMNS, _all(0.0))
            at = threshold * _STRIDE
            if group < classes:
                store(table, at + _LEFT, _read(table, at + _LEFT) + left * left)
                store(table, at + _RIGHT, _read(table, at + _RIGHT) + (total - left) * (total - left))
            if group == classes or groups == classes:
                store(table, at + _SIZE, _read(table, at + _SIZE) + left)

    best, whole, infinity = _all(-1.0), _all(float(size)), _all(np.inf)
    for at in range(0, count * _STRIDE, _STRIDE):
        left = _read(table, at + _SIZE)
        # An empty side gives 0 / 0, which `clip` passes over.
        purity = _read(table, at + _LEFT) / left + _read(table, at + _RIGHT) / (whole - left)
        store(table, at + _LEFT, purity)
        best = clip(purity, best, infinity)
    store(node.purities, 0, best)
    lane = 0
    for other in range(1, len(columns)):
        lane = other if node.purities[uint64(other)] > node.purities[uint64(lane)] else lane

    level = above = LEVELS
    for threshold in range(count):
        at = threshold * _STRIDE + lane
        if table[uint64(at + _LEFT)] == node.purities[lane]:
            level = min(level, int(own_levels[uint64(threshold * COLUMNS + lane)]) if pairwise else threshold)
    values = levels[columns[lane]]
    for row in rows:
        above = min(above, values[row] if values[row] > level else LEVELS)
    return float(node.purities[lane]), columns[lane], (level, above)


@njit_inline
def _fill_histogram(
    histogram: np.ndarray, rows: np.ndarray, weights: np.ndarray, levels: np.ndarray, columns: np.ndarray
) -> None:
    for lane in range(len(columns)):
        values = levels[columns[lane]]
        for place in range(len(rows)):
            histogram[uint64(values[rows[place]] * COLUMNS + lane)] += weights[place]


@njit_inline
def _read(table: np.ndarray, at: int) -> Any:
    return load_lanes(table, at, COLUMNS)


@njit_inline
def _all(number: float) -> Any:
    return splat_lanes(number, COLUMNS)

"""The random forest's decision trees, which predict as they grow.

The test rows go down a tree with the training rows, so no tree is ever stored, and a node that no test
row reaches is never split.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba import intp, uint64
from scipy import sparse

from embedlab.kernels.models.gini_split import (
    COLUMNS,
    LEVELS,
    Node,
    best_split,
    group_by_class,
    new_node,
    search_cost,
)
from embedlab.kernels.runtime.jit import njit_inline, njit_internal, njit_noalloc
from embedlab.kernels.runtime.rng import draw, new_key
from embedlab.kernels.runtime.threads import parallel_map

ABSENT = LEVELS - 1
# Below this many rows, an insertion sort beats clearing and summing a count for every level.
INSERTION_SORT_ROWS = 24
MAX_SPARSE_DENSITY = 0.03
SORTING_COST = 4
"""Roughly the nanoseconds for each row and column of a search that sorts."""


class Columns(NamedTuple):
    """A table as bytes, column by column, with the training rows first. Build one with `of`.

    A sparse table lists its entries. `levels` then has one column, in which they are scattered in turn.
    """

    levels: np.ndarray
    medians: np.ndarray
    """At `offsets[column] + level`, the value that a level stands for. It rises with the level."""
    offsets: np.ndarray
    indptr: np.ndarray = np.empty(0, np.uint32)
    rows: np.ndarray = np.empty(0, np.uint32)
    entries: np.ndarray = np.empty(0, np.uint8)

    @classmethod
    def of(cls, train: np.ndarray | sparse.csr_array, test: np.ndarray | sparse.csr_array) -> "Columns":
        if isinstance(train, np.ndarray):
            found = parallel_map(lambda pair: _quantised(*pair), zip(train.T, test.T, strict=True))
            levels, medians = zip(*found, strict=True)
            return cls(np.array(levels), np.concatenate(medians), np.cumsum([0, *map(len, medians[:-1])]))
        count, table = train.shape[0], sparse.vstack([train, test], format="csc")
        if train.nnz > MAX_SPARSE_DENSITY * count * train.shape[1]:
            return cls.of(*np.split(table.toarray(), [count]))
        # With a column for each sign, zero is at one end of every column, and a split need not visit it.
        table = sparse.hstack([table.maximum(0), (-table).maximum(0)], format="csc")
        used = np.union1d([0], np.flatnonzero(table[:count].count_nonzero(axis=0)))
        table = table[:, used].sorted_indices()
        entries, medians, offsets = _quantised_entries(table, count)
        blank = np.full((1, table.shape[0]), ABSENT, np.uint8)
        return cls(
            blank, medians, offsets, table.indptr.astype(np.uint32), table.indices.astype(np.uint32), entries
        )


def _quantised(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One column of both tables as levels that `train` alone sets, and each level's median distinct value."""
    distinct = np.unique(train).astype(np.float64)
    count = min(len(distinct), LEVELS)
    bounds = np.arange(count + 1) * len(distinct) // count
    steps, levels = np.full(LEVELS, np.inf), np.empty(len(train) + len(test), np.uint8)
    steps[: count - 1] = (distinct[bounds[1:-1] - 1] + distinct[bounds[1:-1]]) / 2
    _count_below(steps, np.concatenate([train, test], dtype=np.float64), levels)
    return levels, distinct[(bounds[:-1] + bounds[1:]) // 2]


@njit_noalloc
def _count_below(steps: np.ndarray, values: np.ndarray, levels: np.ndarray) -> None:
    """`np.searchsorted` without its branches, which the processor cannot predict."""
    for place in range(len(values)):
        level = 0
        for half in (128, 64, 32, 16, 8, 4, 2, 1):
            level += half * (steps[uint64(level + half - 1)] < values[place])
        levels[place] = level


def _quantised_entries(table: sparse.csc_array, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`entries`, `medians` and `offsets` of a table with `count` training rows. Levels fall from `ABSENT`."""
    entries = np.full(table.nnz, ABSENT - 1, np.uint8)
    if (table.data == table.data[:1]).all():
        return entries, np.array([-1.0, 0.0]), np.full(table.shape[1], 1 - ABSENT)
    medians = []
    for start, stop in pairwise(table.indptr):
        values, is_train = table.data[start:stop], table.indices[start:stop] < count
        levels, rising = _quantised(np.append(0, values[is_train]), values[~is_train])
        entries[start:stop] = ABSENT - levels[1:]
        medians.append(-rising[::-1])
    return entries, np.concatenate(medians), np.cumsum(list(map(len, medians))) - LEVELS


def tree_votes(
    columns: Columns, indptr: np.ndarray, labels: np.ndarray, classes: int, random: np.random.Generator
) -> np.ndarray:
    """The class frequencies in each test row's leaf, from a full-depth Gini tree on a bootstrap sample.

    The labels of the training rows come in CSR form.
    """
    train, (width, total) = len(indptr) - 1, columns.levels.shape
    if len(columns.indptr):
        width, columns = len(columns.indptr) - 1, columns._replace(levels=columns.levels.copy())
    weights = np.bincount(random.integers(train, size=train), minlength=train).astype(np.int32)
    sample = np.flatnonzero(weights).astype(np.uint32)
    votes = np.zeros((total - train, classes), np.float32)
    scratch = (
        *np.empty((2, len(sample) + 1), np.uint32),
        np.empty(LEVELS + 1, np.uint32),
        np.zeros(total, np.uint32),
        *np.empty((3, classes), np.int64),
    )
    stack, candidates = np.empty((len(sample) + 1, 4), np.int64), np.arange(width)
    queries, key = np.arange(train, total, dtype=np.uint32), new_key(random)
    node = new_node(len(labels) + train, classes)
    _grow(columns, (indptr, labels, weights), sample, queries, votes, key, candidates, stack, scratch, node)
    return votes


@njit_noalloc
def _grow(
    columns: Columns,
    train: tuple,
    sample: np.ndarray,
    queries: np.ndarray,
    votes: np.ndarray,
    key: int,
    candidates: np.ndarray,
    stack: np.ndarray,
    scratch: tuple,
    node: Node,
) -> None:
    indptr, labels, weights = train
    node_of, totals, members = scratch[3], scratch[4], scratch[6]
    is_sparse, nodes = len(columns.indptr) > 0, 0
    max_features, draws = max(int(np.sqrt(len(candidates))), 1), intp(0)
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = 0, len(sample), 0, len(queries)
    depth = 1
    while depth:
        depth -= 1
        start, stop, first, last = stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3]
        # From a plain 0, numba would compile each callee once more, for that constant.
        rows, size, impure = sample[start:stop], intp(0), False
        totals[:], members[:] = 0, 0
        nodes += 1
        for row in rows:
            node_of[row] = nodes
            size += weights[row]
            for entry in range(indptr[row], indptr[row + 1]):
                totals[labels[uint64(entry)]] += weights[row]
                members[labels[uint64(entry)]] += 1
        classes = entries = intp(0)
        for label in range(len(totals)):
            impure |= 0 < totals[label] < size
            classes, entries = classes + (totals[label] > 0), entries + members[label]

        # Sorting wins with few columns or very many classes, and visits only a sparse column's entries.
        batch = min(max_features, COLUMNS)
        cheaper = search_cost(len(rows), entries, classes, batch) < SORTING_COST * entries * batch
        groups = (
            group_by_class(node, rows, train, totals, members) if impure and cheaper and not is_sparse else 0
        )
        best, column, gap, tried = -1.0, intp(-1), (0, 0), 0
        while impure and tried < len(candidates) and (tried < max_features or column < 0):
            count = min(max_features - tried, COLUMNS) if groups and tried < max_features else 1
            for place in range(tried, tried + count):
                draws += 1
                swap = place + draw(key, draws) % (len(candidates) - place)
                candidates[place], candidates[swap] = candidates[swap], candidates[place]
            if groups:
                found = best_split(
                    node, (classes, groups, size), rows, columns.levels, candidates[tried : tried + count]
                )
            else:
                found = _split_by_sorting(columns, candidates[tried], rows, train, size, scratch)
            if found[0] > best:
                best, column, gap = found
            tried += count

        if column < 0:
            for row in queries[first:last]:
                for label in range(len(totals)):
                    votes[row - len(weights), label] = totals[label] / size
            continue
        values, threshold = columns.levels[0 if is_sparse else column], _midway(columns, column, gap)
        _scatter(columns, column, True)
        middle = start + _partition(rows, values, threshold)
        query_middle = first + _partition(queries[first:last], values, threshold)
        _scatter(columns, column, False)
        for child in ((start, middle, first, query_middle), (middle, stop, query_middle, last)):
            if child[2] < child[3]:
                stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3] = child
                depth += 1


@njit_inline
def _split_by_sorting(
    columns: Columns, column: int, rows: np.ndarray, train: tuple, size: int, scratch: tuple
) -> tuple[float, int, tuple[int, int]]:
    """As `best_split`, for one column."""
    ordered, present, counts, node_of, totals, left, _ = scratch
    is_sparse = len(columns.indptr) > 0
    values, listed = columns.levels[0 if is_sparse else column], rows
    if is_sparse:
        listed = present[: _gather(columns, column, rows, node_of, present)]
    purity, gap = -1.0, (0, 0)
    if len(listed) > 1:
        _sort(listed, values, ordered, counts)
        purity, gap = _scan_sorted(ordered[: len(listed)], values, train, size, totals, left)
    if is_sparse:
        for row in listed:
            values[row] = ABSENT
    return purity, column, gap


@njit_internal
def _scatter(columns: Columns, column: int, shown: bool) -> None:
    """Write a sparse table's column to `levels`, or clear it again."""
    if len(columns.indptr):
        for entry in range(columns.indptr[column], columns.indptr[column + 1]):
            columns.levels[0, columns.rows[entry]] = columns.entries[entry] if shown else ABSENT


@njit_internal
def _gather(columns: Columns, column: int, rows: np.ndarray, node_of: np.ndarray, present: np.ndarray) -> int:
    """Scatter and list those of `rows` that are in a sparse column, then one to stand for all the others."""
    count, node, values = 0, node_of[rows[0]], columns.levels[0]
    for entry in range(columns.indptr[column], columns.indptr[column + 1]):
        if node_of[columns.rows[entry]] == node:
            present[count], values[columns.rows[entry]] = columns.rows[entry], columns.entries[entry]
            count += 1
    for row in rows:
        if values[row] == ABSENT:
            present[count] = row
            return count + 1
    return count


@njit_internal
def _sort(rows: np.ndarray, values: np.ndarray, ordered: np.ndarray, counts: np.ndarray) -> None:
    if len(rows) < INSERTION_SORT_ROWS:
        for place in range(len(rows)):
            row = rows[place]
            while place and values[ordered[place - 1]] > values[row]:
                ordered[place] = ordered[place - 1]
                place -= 1
            ordered[place] = row
        return
    counts[:] = 0
    for row in rows:
        counts[values[row] + 1] += 1
    for level in range(LEVELS):
        counts[level + 1] += counts[level]
    for row in rows:
        ordered[counts[values[row]]] = row
        counts[values[row]] += 1


@njit_internal
def _scan_sorted(
    ordered: np.ndarray, values: np.ndarray, train: tuple, size: int, totals: np.ndarray, left: np.ndarray
) -> tuple[float, tuple[int, int]]:
    """Of the split of least Gini impurity: its sum of count² / size, or -1, and the levels on either side."""
    indptr, labels, weights = train
    left[:] = 0
    left_size = left_squares = right_squares = 0
    for total in totals:
        right_squares += total * total
    best, gap, level = -1.0, (0, 0), values[ordered[0]]
    for row in ordered:
        if values[row] != level:
            purity = left_squares / left_size + right_squares / (size - left_size)
            if purity > best:
                best, gap = purity, (np.int64(level), np.int64(values[row]))  # type: ignore[assignment]
            level = values[row]
        weight = weights[row]
        left_size += weight
        for entry in range(indptr[row], indptr[row + 1]):
            before = left[labels[entry]]
            left_squares += weight * (2 * before + weight)
            right_squares -= weight * (2 * (totals[labels[entry]] - before) - weight)
            left[labels[entry]] = before + weight
    return best, gap


@njit_internal
def _midway(columns: Columns, column: int, gap: tuple[int, int]) -> int:
    """The last level in the lower half of `gap`. Halving it by rank instead of by value costs accuracy."""
    (level, above), medians, offset = gap, columns.medians, columns.offsets[column]
    middle = (medians[offset + level] + medians[offset + above]) / 2
    while level + 1 < above and medians[offset + level + 1] <= middle:
        level += 1
    return level


@njit_internal
def _partition(rows: np.ndarray, values: np.ndarray, threshold: int) -> int:
    """Move the rows at or below `threshold` to the front, and count them."""
    front = 0
    for place in range(len(rows)):
        row = rows[place]
        rows[place], rows[front] = rows[front], row
        front += values[row] <= threshold
    return front

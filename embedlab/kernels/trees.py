"""Random decision trees that vote as they grow.

The rows to be predicted go down a tree with the training rows, so no tree is ever stored, and a
branch that none of them reaches is never grown.
"""

import numpy as np

from embedlab.kernels.compiling import inner, lean
from embedlab.kernels.random import draw

LEVELS = 256
# Below this many rows, an insertion sort beats clearing and summing a count for every level.
FEW_ROWS = 24


def quantised(known: np.ndarray, unknown: np.ndarray) -> np.ndarray:
    """One column of both tables as bytes in the same order, with the steps set by `known` alone."""
    distinct = np.unique(known).astype(np.float64)
    steps = (distinct[1:] + distinct[:-1]) / 2
    if len(steps) >= LEVELS:
        steps = steps[np.arange(1, LEVELS) * len(steps) // LEVELS]
    return np.searchsorted(steps, np.concatenate([known, unknown])).astype(np.uint8)


def tree_votes(
    columns: np.ndarray, indptr: np.ndarray, labels: np.ndarray, classes: int, random: np.random.Generator
) -> np.ndarray:
    """The class shares in each unknown row's leaf, from a full-depth Gini tree on a bootstrap sample.

    `columns` are `quantised`. The known rows come first, with their labels in CSR form.
    """
    known, total = len(indptr) - 1, columns.shape[1]
    weights = np.bincount(random.integers(known, size=known), minlength=known).astype(np.int32)
    sample = np.flatnonzero(weights).astype(np.uint32)
    votes = np.zeros((total - known, classes), np.float32)
    scratch = np.empty_like(sample), np.empty(LEVELS + 1, np.uint32), *np.empty((2, classes), np.int64)
    stack, candidates = np.empty((len(sample) + 1, 4), np.int64), np.arange(len(columns))
    asked, key = np.arange(known, total, dtype=np.uint32), random.integers(2**63)
    _grow(columns, (indptr, labels, weights), sample, asked, votes, key, candidates, stack, scratch)
    return votes


@lean
def _grow(
    columns: np.ndarray,
    known: tuple,
    sample: np.ndarray,
    asked: np.ndarray,
    votes: np.ndarray,
    key: int,
    candidates: np.ndarray,
    stack: np.ndarray,
    scratch: tuple,
) -> None:
    indptr, labels, weights = known
    ordered, counts, totals, left = scratch
    tries, draws = max(int(np.sqrt(len(columns))), 1), 0
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = 0, len(sample), 0, len(asked)
    depth = 1
    while depth:
        depth -= 1
        start, stop, first, last = stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3]
        rows, size, mixed = sample[start:stop], 0, False
        totals[:] = 0
        for row in rows:
            size += weights[row]
            for entry in range(indptr[row], indptr[row + 1]):
                totals[labels[entry]] += weights[row]
        for total in totals:
            mixed |= 0 < total < size

        best, column, threshold = -1.0, -1, 0
        for tried in range(len(columns) if mixed else 0):
            if tried >= tries and column >= 0:
                break
            draws += 1
            swap = tried + draw(key, draws) % (len(columns) - tried)
            candidates[tried], candidates[swap] = candidates[swap], candidates[tried]
            _sort(rows, columns[candidates[tried]], ordered, counts)
            purity, level = _best_cut(
                ordered[: len(rows)], columns[candidates[tried]], known, size, totals, left
            )
            if purity > best:
                best, column, threshold = purity, candidates[tried], level

        if column < 0:
            for row in asked[first:last]:
                for label in range(len(totals)):
                    votes[row - len(weights), label] = totals[label] / size
            continue
        middle = start + _partition(rows, columns[column], threshold)
        between = first + _partition(asked[first:last], columns[column], threshold)
        for branch in ((start, middle, first, between), (middle, stop, between, last)):
            if branch[2] < branch[3]:
                stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3] = branch
                depth += 1


@inner
def _sort(rows: np.ndarray, values: np.ndarray, ordered: np.ndarray, counts: np.ndarray) -> None:
    if len(rows) < FEW_ROWS:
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


@inner
def _best_cut(
    ordered: np.ndarray, values: np.ndarray, known: tuple, size: int, totals: np.ndarray, left: np.ndarray
) -> tuple[float, int]:
    """The threshold of least Gini impurity, with the sum of count² / size over both sides, or -1."""
    indptr, labels, weights = known
    left[:] = 0
    left_size = left_squares = right_squares = 0
    for total in totals:
        right_squares += total * total
    best, threshold, level = -1.0, 0, values[ordered[0]]
    for row in ordered:
        if values[row] != level:
            purity = left_squares / left_size + right_squares / (size - left_size)
            if purity > best:
                best, threshold = purity, (level + values[row]) // 2
            level = values[row]
        weight = weights[row]
        left_size += weight
        for entry in range(indptr[row], indptr[row + 1]):
            before = left[labels[entry]]
            left_squares += weight * (2 * before + weight)
            right_squares -= weight * (2 * (totals[labels[entry]] - before) - weight)
            left[labels[entry]] = before + weight
    return best, threshold


@inner
def _partition(rows: np.ndarray, values: np.ndarray, threshold: int) -> int:
    """Move the rows at or below `threshold` to the front, and count them."""
    front = 0
    for place in range(len(rows)):
        row = rows[place]
        rows[place], rows[front] = rows[front], row
        front += values[row] <= threshold
    return front

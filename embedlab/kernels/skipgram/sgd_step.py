"""The micro-kernel: one SGD step on a tile of four centres, their contexts and shared negatives.

A row is named by its flat offset in `rows`, of which `width` entries count. Arrays over pairs hold
`TILE` entries for each target, one per centre. The number of targets, `count`, is even.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import intp, uint64

from embedlab.kernels.runtime.jit import njit_inline, njit_internal
from embedlab.kernels.runtime.simd import (
    AVX512,
    LINE,
    WIDTH,
    aligned_zeros,
    clip,
    fma,
    join,
    load,
    load_lanes,
    prefetch,
    splat_lanes,
    store,
    sums,
)

TILE = 4
MAX_SCORE = 16.0
HASH_SLOTS = 509
PACKED = TILE * WIDTH
"""The lanes that hold eight columns of every centre."""


class Tile(NamedTuple):
    centres: np.ndarray
    packed: np.ndarray
    """The centres' vectors, interleaved eight columns at a time."""
    targets: np.ndarray
    """The distinct contexts, then the negatives."""
    weights: np.ndarray
    """How many times each pair is expected in word2vec's own sampling; negated for a negative."""
    scores: np.ndarray
    positions: np.ndarray
    """A hash table from a row to the position among the targets where it may already be."""
    upcoming: np.ndarray
    """Rows that the next tile needs."""


def new_tile(window: int, shared: int, width: int) -> Tile:
    targets = (2 * window + TILE + shared + 4) // 4 * 4
    return Tile(
        centres=np.zeros(TILE, np.int64),
        packed=aligned_zeros(width * TILE),
        targets=np.zeros(targets, np.int64),
        weights=aligned_zeros(targets * TILE),
        scores=aligned_zeros(targets * TILE),
        positions=np.zeros(HASH_SLOTS, np.int32),
        upcoming=np.zeros(2 * TILE + shared, np.int64),
    )


@njit_inline
def add_context(tile: Tile, count: int, row: int, stride: int, window_weights: np.ndarray, gap: int) -> int:
    """Pair a row with centre i at weight `window_weights[gap + i]`, and return the new number of targets.

    Walks double back often, and a context met twice costs no more than one.
    """
    bucket = uint64(row) % uint64(HASH_SLOTS)
    position = min(tile.positions[bucket], count)
    position = position if tile.targets[uint64(position)] == row * stride else count
    tile.positions[bucket], tile.targets[uint64(position)] = position, row * stride
    weights = load_lanes(tile.weights, position * TILE, TILE) + load_lanes(window_weights, gap, TILE)
    store(tile.weights, position * TILE, weights)
    return count + (position == count)


@njit_inline
def score(tile: Tile, count: int, rows: np.ndarray, width: int) -> None:
    """The dot product of each centre with each target.

    A wider register holds more centres, not more columns, so the order of each sum is the same on all.
    """
    packed, targets = tile.packed, tile.targets
    a, b, c, d = tile.centres[0], tile.centres[1], tile.centres[2], tile.centres[3]
    for k in range(0, width, WIDTH):
        store(
            packed,
            k * TILE,
            join((load(rows, a + k), load(rows, b + k), load(rows, c + k), load(rows, d + k))),
        )
    fours = count // 4 * 4 if AVX512 else 0
    for target in range(0, fours, 4):
        first, second = targets[uint64(target)], targets[uint64(target + 1)]
        third, fourth = targets[uint64(target + 2)], targets[uint64(target + 3)]
        u = v = x = y = splat_lanes(0, PACKED)
        for k in range(0, width, WIDTH):
            z = load_lanes(packed, k * TILE, PACKED)
            u, v = _add_products(u, z, rows, first + k), _add_products(v, z, rows, second + k)
            x, y = _add_products(x, z, rows, third + k), _add_products(y, z, rows, fourth + k)
        store(tile.scores, target * TILE, sums((u, v, x, y)))
    for target in range(fours, count, 2):
        first, second = targets[uint64(target)], targets[uint64(target + 1)]
        x = y = splat_lanes(0, PACKED)
        for k in range(0, width, WIDTH):
            z = load_lanes(packed, k * TILE, PACKED)
            x, y = _add_products(x, z, rows, first + k), _add_products(y, z, rows, second + k)
        store(tile.scores, target * TILE, sums((x, y)))


@njit_inline
def _add_products(totals: Any, centres: Any, rows: np.ndarray, at: int) -> Any:
    target = load(rows, at)
    return fma(centres, join((target, target, target, target)), totals)


@njit_internal
def add_loss(tile: Tile, count: int, totals: np.ndarray) -> None:
    """Add the loss of the scores to `totals[0]`, and the weight of the positive pairs to `totals[1]`."""
    for pair in range(count * TILE):
        weight = tile.weights[pair]
        margin = tile.scores[pair] if weight > 0 else -tile.scores[pair]
        totals[0] += abs(weight) * (math.log1p(math.exp(-abs(margin))) + max(-margin, 0.0))
        totals[1] += max(weight, 0.0)


@njit_inline
def scores_to_steps(tile: Tile, count: int, rate: float) -> None:
    """Replace each score x by its step: rate * weight * sigmoid(-x), or sigmoid(x) for a negative."""
    one, zero, infinity = _line(1.0), _line(0.0), _line(math.inf)
    for pair in range(0, count * TILE, LINE):
        # exp(-x) is the 32nd power of exp(-x / 32), where a short series is exact enough.
        x = clip(load_lanes(tile.scores, pair, LINE), _line(-MAX_SCORE), _line(MAX_SCORE)) * _line(-1 / 32)
        power = fma(fma(fma(fma(_line(1 / 24), x, _line(1 / 6)), x, _line(1 / 2)), x, one), x, one)
        for _ in range(5):
            power = power * power
        weight = load_lanes(tile.weights, pair, LINE) * _line(rate)
        positive, negative = clip(weight, zero, infinity), clip(weight, zero - infinity, zero)
        store(tile.scores, pair, fma(positive, power, negative) / (one + power))


@njit_inline
def _line(number: float) -> Any:
    return splat_lanes(number, LINE)


@njit_inline
def descend(tile: Tile, count: int, rows: np.ndarray, width: int, upcoming: int) -> None:
    """The gradient step: move each centre along its targets, and each target along the centres.

    The first `upcoming` rows are fetched meanwhile, a little at a time, which hides the wait for memory.
    """
    # From a plain 0, numba would compile each callee once more, for that constant.
    k: Any = intp(0)
    if AVX512:
        k = _descend_by_32(tile, count, rows, k, width, upcoming)
        k = _descend_by_16(tile, count, rows, k, width, upcoming)
    _descend_by_8(tile, count, rows, k, width, upcoming)


def _descend_by(lanes: int) -> Callable[..., int]:
    """`descend` from column `k` in whole blocks of `lanes` columns. It returns the first column left."""

    @njit_inline
    def blocks(tile: Tile, count: int, rows: np.ndarray, k: int, width: int, upcoming: int) -> int:
        centres, targets, steps = tile.centres, tile.targets, tile.scores
        a, b, c, d = centres[0], centres[1], centres[2], centres[3]
        while k + lanes <= width:
            za, zb = load_lanes(rows, a + k, lanes), load_lanes(rows, b + k, lanes)
            zc, zd = load_lanes(rows, c + k, lanes), load_lanes(rows, d + k, lanes)
            # Where a cache line spans two blocks, each takes every other row.
            for index in range(k // WIDTH % 2, upcoming, 2 if lanes < LINE else 1):
                for column in range(0, lanes, LINE):
                    prefetch(rows, tile.upcoming[uint64(index)] + k + column, True)
            da = db = dc = dd = splat_lanes(0, lanes)
            for target in range(count):
                at, pair = targets[target] + k, target * TILE
                ga, gb = splat_lanes(steps[uint64(pair)], lanes), splat_lanes(steps[uint64(pair + 1)], lanes)
                gc, gd = (
                    splat_lanes(steps[uint64(pair + 2)], lanes),
                    splat_lanes(steps[uint64(pair + 3)], lanes),
                )
                old = load_lanes(rows, at, lanes)
                da, db, dc, dd = fma(ga, old, da), fma(gb, old, db), fma(gc, old, dc), fma(gd, old, dd)
                store(rows, at, fma(gd, zd, fma(gc, zc, fma(gb, zb, fma(ga, za, old)))))
            # Read again, since two centres may be the same node.
            store(rows, a + k, load_lanes(rows, a + k, lanes) + da)
            store(rows, b + k, load_lanes(rows, b + k, lanes) + db)
            store(rows, c + k, load_lanes(rows, c + k, lanes) + dc)
            store(rows, d + k, load_lanes(rows, d + k, lanes) + dd)
            k += lanes
        return k

    return blocks


_descend_by_8, _descend_by_16, _descend_by_32 = map(_descend_by, (8, 16, 32))

"""One step of skip-gram: four neighbouring centres against their contexts and shared negatives.

A row is named by its offset in the flat array `rows`. Arrays over pairs hold `TILE` entries for
each target, one per centre. The number of targets is even.
"""

import math

import numpy as np
from numba import uint64

from embedlab.kernels.compiling import inner
from embedlab.kernels.simd import WIDTH, clip, fma, load, splat, store, sums

TILE = 4
SATURATED = 16.0


@inner
def score(
    rows: np.ndarray, width: int, centres: np.ndarray, targets: np.ndarray, count: int, scores: np.ndarray
) -> None:
    """The dot product of each centre with each of the first `count` targets."""
    a, b, c, d = centres[0], centres[1], centres[2], centres[3]
    for target in range(0, count, 2):
        x, y = targets[uint64(target)], targets[uint64(target + 1)]
        ax = bx = cx = dx = ay = by = cy = dy = splat(0)
        for k in range(0, width, WIDTH):
            za, zb, zc, zd = load(rows, a + k), load(rows, b + k), load(rows, c + k), load(rows, d + k)
            cx_, cy_ = load(rows, x + k), load(rows, y + k)
            ax, bx, cx, dx = fma(za, cx_, ax), fma(zb, cx_, bx), fma(zc, cx_, cx), fma(zd, cx_, dx)
            ay, by, cy, dy = fma(za, cy_, ay), fma(zb, cy_, by), fma(zc, cy_, cy), fma(zd, cy_, dy)
        store(scores, target * TILE, sums((ax, bx, cx, dx, ay, by, cy, dy)))


@inner
def slopes(scores: np.ndarray, weights: np.ndarray, count: int, rate: float) -> None:
    """Turn scores into steps. A pair's weight is its expected count, negated if it is a negative."""
    one, zero = splat(1), splat(0)
    for pair in range(0, count * TILE, WIDTH):
        # exp(-x) is the 32nd power of exp(-x / 32), where a short series is exact enough.
        x = clip(load(scores, pair), splat(-SATURATED), splat(SATURATED)) * splat(-1 / 32)
        power = fma(fma(fma(fma(splat(1 / 24), x, splat(1 / 6)), x, splat(1 / 2)), x, one), x, one)
        for _ in range(5):
            power = power * power
        weight = load(weights, pair) * splat(rate)
        pull, push = clip(weight, zero, splat(math.inf)), clip(weight, splat(-math.inf), zero)
        store(scores, pair, fma(pull, power, push) / (one + power))


@inner
def descend(
    rows: np.ndarray, width: int, centres: np.ndarray, targets: np.ndarray, count: int, steps: np.ndarray
) -> None:
    """Move each centre along its targets, and each target along the centres."""
    a, b, c, d = centres[0], centres[1], centres[2], centres[3]
    for k in range(0, width, WIDTH):
        za, zb, zc, zd = load(rows, a + k), load(rows, b + k), load(rows, c + k), load(rows, d + k)
        da = db = dc = dd = splat(0)
        for target in range(count):
            at, pair = targets[target] + k, target * TILE
            ga, gb = splat(steps[uint64(pair)]), splat(steps[uint64(pair + 1)])
            gc, gd = splat(steps[uint64(pair + 2)]), splat(steps[uint64(pair + 3)])
            old = load(rows, at)
            da, db, dc, dd = fma(ga, old, da), fma(gb, old, db), fma(gc, old, dc), fma(gd, old, dd)
            store(rows, at, fma(gd, zd, fma(gc, zc, fma(gb, zb, fma(ga, za, old)))))
        # Read again, since two centres may be the same node.
        store(rows, a + k, load(rows, a + k) + da)
        store(rows, b + k, load(rows, b + k) + db)
        store(rows, c + k, load(rows, c + k) + dc)
        store(rows, d + k, load(rows, d + k) + dd)


@inner
def add_loss(scores: np.ndarray, weights: np.ndarray, count: int, totals: np.ndarray) -> None:
    """Add the loss to `totals[0]`, and the expected number of true pairs to `totals[1]`."""
    for pair in range(count * TILE):
        margin = scores[pair] if weights[pair] > 0 else -scores[pair]
        totals[0] += abs(weights[pair]) * (math.log1p(math.exp(-abs(margin))) + max(-margin, 0))
        totals[1] += max(weights[pair], 0)

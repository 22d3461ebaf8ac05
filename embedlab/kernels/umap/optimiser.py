"""Minimising UMAP's cross-entropy by Adam, with negative sampling.

In an epoch every point reads the old layout and writes only its own row of the new one, so the
thread count cannot matter.
"""

import math
from functools import lru_cache, partial

import numpy as np
import scipy
from numba import float32, uint64
from scipy import sparse

from embedlab.kernels.runtime.jit import REASSOCIATE, njit_fastmath
from embedlab.kernels.runtime.threads import map_blocks
from embedlab.progress import Progress

STAGE = "Laying out UMAP"
EPOCHS, SMALL_EPOCHS, MAX_SMALL = 200, 400, 10_000
SPREAD_EXPONENT, MAX_SPREAD = 0.2, 9
"""The first spread is this power of the number of points, up to a limit: clusters grow no further."""
LEARNING_RATE = 32
"""Times the first spread, over the epochs. Longer steps scatter a small map's clusters into dots."""
BETA1, BETA2, EPSILON = np.array([0.8, 0.99, 1e-6], np.float32)
NEGATIVE_SAMPLE_RATE = 5
FIRST_REPULSION, WARM_UP = 0.1, 0.4
"""Repulsion grows to full strength over this share of the epochs, so that clusters gather first."""
NEGATIVES = 64
"""Each point meets so many in an epoch, weighted to stand for `NEGATIVE_SAMPLE_RATE` for each edge."""
POOL = 4096
"""The negatives of an epoch are windows into one random sample of this size, which stays in the cache."""
MAX_ATTRACTION = 4
BLOCK_ROWS = 2048
SHIFT = 18
"""A squared distance without so many of its lowest bits is its place in a table of forces."""


def optimise_layout(
    graph: sparse.csr_array,
    start: np.ndarray,
    min_dist: float,
    random: np.random.Generator,
    progress: Progress,
) -> np.ndarray:
    """The layout of the fuzzy `graph`, from a `start` near unit size. Each epoch is offered as a preview."""
    size = len(start)
    epochs = SMALL_EPOCHS if size <= MAX_SMALL else EPOCHS
    edges = graph.indptr.astype(np.int64), graph.indices.astype(np.int32, copy=False), graph.data
    forces, windows = force_tables(min_dist), random.integers(POOL - NEGATIVES, size=size)
    spread = min(size**SPREAD_EXPONENT, MAX_SPREAD)
    points, moved = (spread * start).astype(np.float32), np.empty((size, 2), np.float32)
    moments = np.zeros((size, 4), np.float32)
    for epoch in range(epochs):
        progress.update(epoch / epochs, STAGE)
        pool = points[random.integers(size, size=POOL)].T.copy()
        bias_correction = np.sqrt(1 - BETA2 ** (epoch + 1)) / (1 - BETA1 ** (epoch + 1))
        rate = np.float32(LEARNING_RATE * spread / epochs * (1 - epoch / epochs) ** 2 * bias_correction)
        strength = np.interp(epoch / epochs, [0, WARM_UP], [FIRST_REPULSION, 1])
        repulsion = np.float32(strength * NEGATIVE_SAMPLE_RATE / NEGATIVES)
        step = partial(_step, *edges, forces, pool, windows, repulsion, rate, points, moments, moved)
        map_blocks(step, size, BLOCK_ROWS)
        points, moved = moved, points
        progress.preview(points.copy)
    return points


def curve_parameters(min_dist: float) -> tuple[float, float]:
    """The a and b with which 1 / (1 + a d^2b) is closest to 1 up to `min_dist`, and to a decay beyond."""
    distances = np.linspace(0, 3, 300)[1:]  # Every curve is 1 at 0.
    target = np.exp(np.minimum(min_dist - distances, 0))
    a, b = scipy.optimize.curve_fit(lambda d, a, b: 1 / (1 + a * d ** (2 * b)), distances, target)[0]
    return a, b


@lru_cache(16)
def force_tables(min_dist: float) -> np.ndarray:
    """Attraction and repulsion, each divided by the distance, for every float32 squared distance."""
    a, b = curve_parameters(min_dist)
    middles = (np.arange(2 ** (32 - SHIFT), dtype=np.uint32) << SHIFT) + 2 ** (SHIFT - 1)
    bounds = np.array([1e-12, 1e12], np.float32).view(np.uint32)
    squares = middles.clip(*bounds).view(np.float32).astype(float)
    distances, similarities = np.sqrt(squares), 1 / (1 + a * squares**b)
    attraction = np.minimum(2 * b * (1 - similarities) / distances, MAX_ATTRACTION)
    repulsion = np.tanh(2 * b * similarities * distances / (0.001 + squares))  # umap-learn's soft clipping.
    return (np.array([attraction, repulsion]) / distances).astype(np.float32)


@njit_fastmath(REASSOCIATE)
def _step(
    starts: np.ndarray,
    neighbours: np.ndarray,
    weights: np.ndarray,
    forces: np.ndarray,
    pool: np.ndarray,
    windows: np.ndarray,
    repulsion: float,
    rate: float,
    points: np.ndarray,
    moments: np.ndarray,
    moved: np.ndarray,
    first: int,
    stop: int,
) -> None:
    # Unsigned indices spare the test for negative ones, which would keep the loops from being vectorised.
    for row in range(first, stop):
        x, y = points[row, 0], points[row, 1]
        pull_x = pull_y = push_x = push_y = degree = float32(0)
        for edge in range(uint64(starts[row]), uint64(starts[row + 1])):
            other = uint64(neighbours[edge])
            dx, dy = points[other, 0] - x, points[other, 1] - y
            force = weights[edge] * forces[0, uint64(np.float32(dx * dx + dy * dy).view(np.uint32) >> SHIFT)]
            pull_x += force * dx
            pull_y += force * dy
            degree += weights[edge]
        for other in range(uint64(windows[row]), uint64(windows[row] + NEGATIVES)):
            dx, dy = x - pool[0, other], y - pool[1, other]
            force = forces[1, uint64(np.float32(dx * dx + dy * dy).view(np.uint32) >> SHIFT)]
            push_x += force * dx
            push_y += force * dy
        scale = degree * repulsion
        for axis in range(2):
            descent = pull_y + scale * push_y if axis else pull_x + scale * push_x
            mean = descent + BETA1 * (moments[row, axis] - descent)
            square = descent * descent + BETA2 * (moments[row, 2 + axis] - descent * descent)
            moments[row, axis], moments[row, 2 + axis] = mean, square
            moved[row, axis] = points[row, axis] + rate * mean / (math.sqrt(square) + EPSILON)

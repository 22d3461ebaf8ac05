"""Approximate nearest neighbours of unit rows, by an inverted file index (IVF).

Spherical k-means cuts the candidates into cells, and a query searches only the cells nearest to it.
"""

import math

import numpy as np
from scipy import sparse

from embedlab.kernels.linalg.knn import (
    CANDIDATE_BLOCK,
    STAGE,
    largest_products,
    no_neighbours,
    update_largest,
)
from embedlab.kernels.runtime.threads import parallel_map, using_threads
from embedlab.progress import SILENT, Progress
from embedlab.spaces import unit_rows

KMEANS_STEPS = 4
SAMPLES_PER_CELL = 40
MIN_PROBES = 12
SEARCHED_PER_NEIGHBOUR = 30
MAX_CELL_SIZE = 16
"""In mean cells. Equal rows cannot be cut apart, and searching all of them would take quadratic time."""


def approximate_largest_products(
    queries: np.ndarray, candidates: np.ndarray, k: int, progress: Progress = SILENT
) -> tuple[np.ndarray, np.ndarray]:
    """As `largest_products`, in time that grows with the square root of the candidates for each query."""
    cell_size = math.isqrt(len(candidates))
    cells = len(candidates) // cell_size
    probes = min(max(MIN_PROBES, SEARCHED_PER_NEIGHBOUR * k // cell_size), cells)
    shuffled = np.random.default_rng(0).permutation(len(candidates))
    found, products = no_neighbours(len(queries), k)

    with using_threads():
        centroids = _centroids(
            candidates[shuffled[: SAMPLES_PER_CELL * cells]], cells, progress.part(0, 0.03)
        )
        probed = largest_products(queries, centroids, probes, progress.part(0.03, 0.1))[0]
        homes = probed if queries is candidates else largest_products(candidates, centroids, 1)[0]
        members = [shuffled[each[: MAX_CELL_SIZE * cell_size]] for each in _by_cell(homes[shuffled, 0])]
        tables = [candidates[each] for each in members]

        def search(job: tuple[float, int, np.ndarray]) -> None:
            fraction, cell, rows = job
            progress.update(0.1 + 0.9 * fraction, STAGE)
            update_largest(queries[rows], rows, tables[cell], members[cell], found, products)

        for probe in range(probes):
            # In one round a query visits one cell, so no two threads write its row.
            jobs = [
                ((probe + cell / cells) / probes, cell, rows[start : start + CANDIDATE_BLOCK])
                for cell, rows in enumerate(_by_cell(probed[:, probe])[: len(members)])
                for start in range(0, len(rows), CANDIDATE_BLOCK)
            ]
            parallel_map(search, jobs)

    short = np.flatnonzero(products[:, -1] == -np.inf)  # Their cells held fewer than k candidates.
    found[short], products[short] = largest_products(queries[short], candidates, k, progress.part(1, 1))
    return found, products


def _centroids(sample: np.ndarray, count: int, progress: Progress) -> np.ndarray:
    centroids, ones = sample[:count], np.ones(len(sample), np.float32)
    for step in range(KMEANS_STEPS):
        cells = largest_products(sample, centroids, 1, progress.step(step, KMEANS_STEPS))[0][:, 0]
        members = sparse.csr_array((ones, (cells, np.arange(len(sample)))), (count, len(sample)))
        centroids = unit_rows(members @ sample)
    return centroids


def _by_cell(cells: np.ndarray) -> list[np.ndarray]:
    """The places at which each cell occurs, up to the last cell that does."""
    order = np.argsort(cells.astype(np.uint16), kind="stable")  # NumPy sorts 16 bits by radix.
    return np.split(order, np.cumsum(np.bincount(cells))[:-1])

"""Exact k nearest neighbours (kNN) by blocked matrix products, in memory linear in the rows."""

import numpy as np

from embedlab.kernels.runtime.jit import njit_internal, njit_noalloc
from embedlab.kernels.runtime.threads import map_blocks, using_threads
from embedlab.progress import SILENT, Progress

# One tile of products stays in the cache while it is searched.
QUERY_BLOCK, CANDIDATE_BLOCK = 256, 1024
STAGE = "Finding neighbours"


def largest_products(
    queries: np.ndarray, candidates: np.ndarray, k: int, progress: Progress = SILENT
) -> tuple[np.ndarray, np.ndarray]:
    """For each query, the `k` candidates with the largest dot product, best first, and the products."""
    found, products = no_neighbours(len(queries), k)
    indices = np.arange(len(candidates))

    def search(start: int, stop: int) -> None:
        progress.update(start / len(queries), STAGE)
        update_largest(queries[start:stop], np.arange(start, stop), candidates, indices, found, products)

    with using_threads():
        map_blocks(search, len(queries), QUERY_BLOCK)
    return found, products


def no_neighbours(count: int, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The indices and products from which a search starts."""
    return np.zeros((count, k), np.int32), np.full((count, k), -np.inf, np.float32)


def update_largest(
    queries: np.ndarray,
    rows: np.ndarray,
    candidates: np.ndarray,
    indices: np.ndarray,
    found: np.ndarray,
    products: np.ndarray,
) -> None:
    """Merge the `candidates`, known by their `indices`, into the queries' `rows` of the results."""
    for first in range(0, len(candidates), CANDIDATE_BLOCK):
        block = slice(first, first + CANDIDATE_BLOCK)
        tile = (queries @ candidates[block].T).astype(np.float32, copy=False)
        _keep_largest(tile, rows, indices[block], found, products)


@njit_noalloc
def _keep_largest(
    tile: np.ndarray, rows: np.ndarray, indices: np.ndarray, found: np.ndarray, products: np.ndarray
) -> None:
    for query in range(tile.shape[0]):
        row = rows[query]
        threshold = products[row, -1]
        for column in range(tile.shape[1]):
            if tile[query, column] > threshold:
                insert_sorted(products[row], found[row], tile[query, column], indices[column])
                threshold = products[row, -1]


@njit_internal
def insert_sorted(values: np.ndarray, indices: np.ndarray, value: float, index: int) -> None:
    """Insert into the descending `values`, after any equal ones, and into `indices`. The last drops out."""
    position = len(values) - 1
    while position > 0 and values[position - 1] < value:
        values[position], indices[position] = values[position - 1], indices[position - 1]
        position -= 1
    values[position], indices[position] = value, index

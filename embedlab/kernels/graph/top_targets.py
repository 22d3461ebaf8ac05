"""The best targets of each source that it has no edge to, and the neighbours that speak for them."""

import numpy as np
from numba import uint64

from embedlab.kernels.linalg.csr import Csr, find_arc
from embedlab.kernels.linalg.knn import insert_sorted
from embedlab.kernels.runtime.jit import REASSOCIATE, njit_fastmath, njit_noalloc


@njit_noalloc
def keep_top_targets(
    scores: np.ndarray, bias: np.ndarray, ends: tuple, edges: Csr, groups: np.ndarray, lists: tuple
) -> None:
    """Merge `scores + bias` into `lists`, the targets and their scores. Of equal ones, the first wins.

    `ends` are the nodes of the rows, each with an edge, and of the columns. Only nodes of one group pair up.
    """
    (sources, targets), (indptr, indices), (found, values) = ends, edges, lists
    for row in range(len(sources)):
        source, threshold = sources[row], values[row, -1]
        for column in range(len(targets)):
            value = scores[row, column] + bias[column]
            if value > threshold:
                target = targets[column]
                is_candidate = target != source and groups[target] == groups[source]
                if is_candidate and find_arc(indptr, indices, source, target) < 0:
                    insert_sorted(values[row], found[row], value, target)
                    threshold = values[row, -1]


@njit_fastmath(REASSOCIATE)
def keep_nearest_neighbours(pairs: np.ndarray, edges: Csr, factors: tuple, found: np.ndarray) -> None:
    """For each source and target, the source's neighbours that are the most similar to the target."""
    (indptr, indices), (left, right) = edges, factors
    products = np.empty(found.shape[1])
    for pair in range(len(pairs)):
        source, target = pairs[pair, 0], pairs[pair, 1]
        products[:] = -np.inf
        for neighbour in indices[indptr[source] : indptr[source + 1]]:
            product = left.dtype.type(0)
            for axis in range(left.shape[1]):
                product += left[uint64(neighbour), uint64(axis)] * right[uint64(target), uint64(axis)]
            if product > products[-1]:
                insert_sorted(products, found[pair], product, neighbour)

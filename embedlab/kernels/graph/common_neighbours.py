"""Weighted counts of common neighbours, as in Adamic-Adar and resource allocation."""

import numpy as np
from numba import uint64
from scipy import sparse

from embedlab.kernels.linalg.csr import Csr
from embedlab.kernels.runtime.jit import njit_noalloc
from embedlab.kernels.runtime.threads import map_blocks


def grouped_by_hub(adjacency: sparse.csr_array, pairs: np.ndarray) -> tuple[tuple, np.ndarray]:
    """Each pair's end of higher degree and its other end, and the order that groups pairs by the first."""
    degrees, (first, second) = np.diff(adjacency.indptr), pairs.T.astype(np.int32)
    swapped = degrees[first] < degrees[second]
    ends = np.where(swapped, second, first), np.where(swapped, first, second)
    return ends, np.argsort(ends[0])


def common_neighbour_sums(adjacency: sparse.csr_array, pairs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each pair of rows, the sum of `weights` over their common neighbours."""
    # A hub's neighbours are marked once for all its pairs, so each pair is as cheap as its other end.
    ends, order = grouped_by_hub(adjacency, pairs)
    weights, sums = weights.astype(np.float64), np.zeros(len(pairs))

    def block(start: int, stop: int) -> None:
        csr, marks = (adjacency.indptr, adjacency.indices), np.full(adjacency.shape[1], -1, np.int32)
        _add_common(csr, weights, ends, order[start:stop], marks, sums)

    map_blocks(block, len(pairs), 20_000)
    return sums


@njit_noalloc
def _add_common(
    csr: Csr, weights: np.ndarray, ends: tuple, order: np.ndarray, marks: np.ndarray, sums: np.ndarray
) -> None:
    (indptr, indices), (longer, shorter), marked = csr, ends, -1
    for pair in order:
        if longer[pair] != marked:
            marked = longer[pair]
            for neighbour in indices[indptr[marked] : indptr[marked + 1]]:
                marks[uint64(neighbour)] = marked
        total = 0.0
        for neighbour in indices[indptr[shorter[pair]] : indptr[shorter[pair] + 1]]:
            weight = weights[uint64(neighbour)]
            total += weight if marks[uint64(neighbour)] == marked else 0.0
        sums[pair] = total

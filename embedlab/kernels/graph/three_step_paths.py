"""Weighted counts of the paths of three steps between nodes: common neighbours for a bipartite graph."""

import numpy as np
from numba import uint64
from scipy import sparse

from embedlab.kernels.graph.common_neighbours import grouped_by_hub
from embedlab.kernels.linalg.csr import Csr
from embedlab.kernels.runtime.jit import njit_noalloc
from embedlab.kernels.runtime.threads import map_blocks


def three_step_sums(adjacency: sparse.csr_array, pairs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each pair of rows, the sum over walks u-a-b-v of `weights[a] * weights[b]`."""
    # The first two steps from a hub are taken once for all its pairs.
    ends, order = grouped_by_hub(adjacency, pairs)
    weights, sums = weights.astype(np.float64), np.zeros(len(pairs))

    def block(start: int, stop: int) -> None:
        csr, size = (adjacency.indptr, adjacency.indices), adjacency.shape[1]
        _add_paths(csr, weights, ends, order[start:stop], (np.full(size, -1, np.int32), np.zeros(size)), sums)

    map_blocks(block, len(pairs), 10_000)
    return sums


@njit_noalloc
def _add_paths(
    csr: Csr, weights: np.ndarray, ends: tuple, order: np.ndarray, scratch: tuple, sums: np.ndarray
) -> None:
    (indptr, indices), (longer, shorter), (marks, reached), start = csr, ends, scratch, -1
    for pair in order:
        if longer[pair] != start:
            start = longer[pair]
            for near in indices[indptr[start] : indptr[start + 1]]:
                for far in indices[indptr[near] : indptr[near + 1]]:
                    so_far = reached[uint64(far)] if marks[uint64(far)] == start else 0.0
                    reached[uint64(far)], marks[uint64(far)] = so_far + weights[near], start
        for far in indices[indptr[shorter[pair]] : indptr[shorter[pair] + 1]]:
            if marks[far] == start:
                sums[pair] += reached[far] * weights[far]

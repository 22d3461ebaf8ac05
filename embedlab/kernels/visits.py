"""Walks ranked by how many nodes they hold, and the nodes that a node's own walks visit."""

import numpy as np
from numba import njit
from scipy import sparse

from embedlab.kernels.compiling import lean
from embedlab.kernels.random import uniform
from embedlab.kernels.threads import map_blocks
from embedlab.kernels.walks import Walker

BLOCK_ENTRIES = 2**19


def richest_walks(walker: Walker, drawn: int, kept: int, length: int, key: int) -> np.ndarray:
    """For each node, the `kept` of its `drawn` walks with the most distinct nodes, ties in draw order."""
    n_nodes = len(walker.indptr) - 1
    best = np.empty((n_nodes, kept, length), np.int32)

    def fill(start: int, stop: int) -> None:
        walks = walker.walk(np.repeat(np.arange(start, stop), drawn), length, key, start * drawn)
        distinct = np.zeros(len(walks), np.int32)
        _count_distinct(walks, np.full(n_nodes, -1, np.int32), distinct)
        ranks = np.argsort(-distinct.reshape(-1, drawn), axis=1, kind="stable")[:, :kept]
        best[start:stop] = walks[ranks + drawn * np.arange(stop - start)[:, None]]

    map_blocks(fill, n_nodes, max(1, BLOCK_ENTRIES // (drawn * length)))
    return best


def visit_counts(walks: np.ndarray) -> sparse.csr_array:
    """Entry v, u is how often u occurs in `walks[v]`."""
    n_nodes, entries = len(walks), walks[0].size

    def count(start: int, stop: int) -> sparse.csr_array:
        visited = np.sort(walks[start:stop].reshape(-1, entries), axis=1)
        real = visited >= 0
        indptr = np.concatenate([[0], np.cumsum(real.sum(axis=1))])
        counts = sparse.csr_array(
            (np.ones(indptr[-1], np.float32), visited[real], indptr), (len(real), n_nodes)
        )
        counts.sum_duplicates()
        return counts

    return sparse.vstack(map_blocks(count, n_nodes, max(1, BLOCK_ENTRIES // entries)), format="csr")


def most_visited(visits: sparse.csr_array, limit: int, key: int) -> sparse.csr_array:
    """`visits` with the `limit` largest counts of each row only, ties broken at random."""
    kept = visits.copy()
    _keep_largest(kept.indptr, kept.data, limit, key)
    kept.eliminate_zeros()
    return kept


@njit(cache=True, nogil=True)
def _keep_largest(indptr: np.ndarray, counts: np.ndarray, limit: int, key: int) -> None:
    for row in range(len(indptr) - 1):
        start, stop = indptr[row], indptr[row + 1]
        if stop - start > limit:
            ranks = np.empty(stop - start)
            for arc in range(start, stop):
                ranks[arc - start] = counts[arc] + uniform(key, arc)
            bar = np.partition(ranks, -limit)[-limit]
            for arc in range(start, stop):
                counts[arc] *= ranks[arc - start] >= bar


@lean
def _count_distinct(walks: np.ndarray, last_seen_in: np.ndarray, distinct: np.ndarray) -> None:
    for row in range(len(walks)):
        count = 0
        for node in walks[row]:
            if node >= 0:
                count += last_seen_in[node] != row
                last_seen_in[node] = row
        distinct[row] = count

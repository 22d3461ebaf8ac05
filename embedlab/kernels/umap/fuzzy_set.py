"""The fuzzy simplicial set: a weighted, symmetric graph of each point's nearest neighbours."""

import numpy as np
from scipy import sparse

from embedlab.kernels.runtime.threads import map_blocks

BLOCK_ENTRIES = 2**16
BISECTIONS = 16
MIN_BANDWIDTH, MAX_BANDWIDTH = 1e-3, 1e3
"""In units of the mean distance to a point's neighbours."""
MIN_MEMBERSHIP = 1e-3
"""Weaker edges move nothing, and must not join two components."""
SAME_POINT = 1e-6
"""The rounding error of a cosine distance in float32."""


def fuzzy_simplicial_set(neighbours: np.ndarray, distances: np.ndarray) -> sparse.csr_array:
    """The fuzzy union of the memberships, from each point's nearest other points, nearest first."""
    size, k = neighbours.shape
    blocks = map_blocks(lambda start, stop: _memberships(distances[start:stop]), size, BLOCK_ENTRIES // k)
    starts = np.arange(0, size * k + 1, k, dtype=np.int32)
    directed = sparse.csr_array((np.vstack(blocks).ravel(), neighbours.flatten(), starts), (size, size))
    directed.data[directed.data < MIN_MEMBERSHIP] = 0
    directed.eliminate_zeros()
    reverse = directed.T.tocsr()
    return directed + reverse - directed * reverse


def _memberships(distances: np.ndarray) -> np.ndarray:
    """exp(-(distance - rho) / sigma), with the sigma at which a row sums to log2 of its neighbourhood."""
    columns = np.ascontiguousarray(distances.T, np.float32)  # NumPy sums long rows faster than short ones.
    rho = np.where(columns > SAME_POINT, columns, np.inf).min(axis=0)
    exponents = np.minimum(rho - columns, 0) / np.maximum(columns.mean(axis=0), SAME_POINT)
    target = np.log2(len(columns) + 1)
    low, high = np.log([MIN_BANDWIDTH, MAX_BANDWIDTH], dtype=np.float32)
    log_sigma, step = np.full(len(rho), (low + high) / 2), (high - low) / 4
    for _ in range(BISECTIONS):
        log_sigma += np.where(np.exp(exponents / np.exp(log_sigma)).sum(axis=0) > target, -step, step)
        step /= 2
    return np.exp(exponents / np.exp(log_sigma)).T

"""Triangle counting."""

import numpy as np

from embedlab.kernels.compiling import kernel


@kernel
def count_triangles(indptr: np.ndarray, indices: np.ndarray) -> int:
    """The triangles of a graph that lists each edge once, pointing up some order of the nodes."""
    seen_from = np.full(len(indptr) - 1, -1)
    triangles = 0
    for node in range(len(indptr) - 1):
        for edge in range(indptr[node], indptr[node + 1]):
            seen_from[indices[edge]] = node
        for edge in range(indptr[node], indptr[node + 1]):
            for onward in range(indptr[indices[edge]], indptr[indices[edge] + 1]):
                triangles += seen_from[indices[onward]] == node
    return triangles

"""Attention over the nodes that a node's walks visit."""

from dataclasses import dataclass

import autograd.numpy as anp
import numpy as np
from scipy import sparse

from embedlab.kernels.sparse import Pattern
from embedlab.nn.layers import Sparse, row_mean
from embedlab.nn.primitives import Tensor, arc_products, softmax

CLUES = ("similarity", "itself", "adjacent", "visits", "degree")
"""What attention knows about an arc from v to u: the cosine of their base vectors (0 for v itself),
whether u is v, whether they share an edge, and the logarithms of u's visits and of its degree."""


@dataclass(frozen=True, eq=False)
class Surroundings:
    """For each row, the nodes visited."""

    arcs: Pattern
    clues: np.ndarray
    """One row for each of `CLUES`, one column for each arc."""

    @classmethod
    def of(cls, visits: sparse.csr_array, edges: sparse.csr_array, base: np.ndarray) -> "Surroundings":
        arcs = Pattern.of(visits)
        itself = arcs.rows == arcs.indices
        clues = np.empty((len(CLUES), visits.nnz), np.float32)
        clues[0] = arc_products(arcs, base, base, 1)[0] * ~itself
        clues[1] = itself
        clues[2] = (visits + visits.multiply(edges > 0)).data > visits.data
        clues[3] = np.log(visits.data)
        clues[4] = np.log1p(np.diff(edges.indptr), dtype=np.float32)[arcs.indices]
        return cls(arcs, clues)

    @property
    def log_visits(self) -> np.ndarray:
        return self.clues[CLUES.index("visits"), None]

    def around(self, nodes: np.ndarray) -> "Surroundings":
        """The rows of `nodes` alone."""
        part = self.arcs.matrix(np.arange(self.clues.shape[1]))[nodes]
        return Surroundings(Pattern.of(part), self.clues.take(part.data, axis=1))

    def plain(self) -> Sparse:
        """The visit-weighted mean."""
        return row_mean(self.arcs, np.exp(self.log_visits[0]))

    def attention(self, trust: Tensor, scores: Tensor = 0) -> Sparse:
        """softmax(ln visits + trust · clues + scores). With both at 0 it is the plain mean."""
        return Sparse(self.arcs, softmax(self.arcs, anp.dot(trust, self.clues) + self.log_visits + scores))


def no_trust() -> np.ndarray:
    return np.zeros((1, len(CLUES)), np.float32)

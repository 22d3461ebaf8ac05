"""Attention over the nodes that a node's walks visit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import autograd.numpy as anp
import numpy as np
from scipy import sparse

from embedlab.kernels.sparse import Pattern
from embedlab.nn.layers import Sparse, row_mean
from embedlab.nn.primitives import Tensor, arc_products, softmax


@dataclass(frozen=True, eq=False)
class Surroundings:
    """The nodes u that each node v visits, and what attention knows about each such arc."""

    arcs: Pattern
    log_visits: np.ndarray
    clues: np.ndarray
    """One row for each kind of clue, one column for each arc."""

    @classmethod
    def of(
        cls,
        nodes: np.ndarray,
        visits: sparse.csr_array,
        edges: sparse.csr_array,
        tables: Sequence[np.ndarray],
        *,
        reach: bool,
    ) -> "Surroundings":
        """Of `nodes`, whose rows `visits` holds.

        The clues are ln(1 + u's degree), and the product of v and u in each table (0 if u is v).
        With `reach` they also say how near u is: ln visits, whether u is v, and whether they share an edge.
        """
        arcs, log_visits = Pattern.of(visits), np.log(visits.data)
        itself = nodes[arcs.rows] == arcs.indices
        clues = [np.log1p(edges.indptr[arcs.indices + 1] - edges.indptr[arcs.indices], dtype=np.float32)]
        clues += [arc_products(arcs, table[nodes], table, 1)[0] * ~itself for table in tables]
        if reach:
            clues += [log_visits, itself, edges[nodes[arcs.rows], arcs.indices] > 0]
        return cls(arcs, log_visits, np.array(clues, np.float32))

    def around(self, rows: np.ndarray) -> "Surroundings":
        """Some of the rows alone."""
        part = self._positions[rows]
        return Surroundings(Pattern.of(part), self.log_visits[part.data], self.clues.take(part.data, axis=1))

    @cached_property
    def _positions(self) -> sparse.csr_array:
        return self.arcs.matrix(np.arange(len(self.log_visits), dtype=np.int32))

    @cached_property
    def plain(self) -> Sparse:
        """The visit-weighted mean."""
        return row_mean(self.arcs, np.exp(self.log_visits))

    def no_trust(self) -> np.ndarray:
        return np.zeros((1, len(self.clues)), np.float32)

    def attention(self, trust: Tensor, scores: Tensor = 0) -> Sparse:
        """softmax(ln visits + trust · clues + scores). With both at 0 it is the plain mean."""
        return Sparse(self.arcs, softmax(self.arcs, anp.dot(trust, self.clues) + self.log_visits + scores))

"""A graph with the earlier versions that it grew from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from embedlab.graph import Graph
from embedlab.io.edge_records import with_fewer_edges
from embedlab.io.shared_ids import shared_ids


@dataclass(frozen=True, eq=False)
class Growth:
    before: Graph
    after: Graph
    earlier: "Growth | None" = None
    """How `before` grew, unless it is the graph to train on."""

    @cached_property
    def rows(self) -> np.ndarray:
        """The row in `before` of each node of `after`, or -1 for a new one."""
        old_ids, ids = shared_ids(self.before, self.after)
        return old_ids.get_indexer(ids)

    @property
    def trained(self) -> Graph:
        return self.earlier.trained if self.earlier else self.before

    @cached_property
    def trained_rows(self) -> np.ndarray:
        """As `rows`, in the graph that is trained on."""
        return np.append(self.earlier.trained_rows, -1)[self.rows] if self.earlier else self.rows

    @property
    def new_rows(self) -> np.ndarray:
        """The nodes of `after` that training has not seen."""
        return np.flatnonzero(self.trained_rows < 0)

    def carried(self, points: np.ndarray) -> np.ndarray:
        """The `points` of `before` in the rows of `after`. New nodes get zeros, which alignment ignores."""
        return np.where(self.rows[:, None] < 0, 0, points[self.rows])

    def before_within(self, visible: Graph) -> Graph:
        """`before` without the edges and labels that a split has held out of `after` to make `visible`."""
        graph, kept = self.before, np.flatnonzero(self.rows >= 0)
        if visible.fingerprint != self.after.fingerprint:
            places = self.rows[kept], kept
            select = sparse.csr_array((np.ones(len(kept)), places), (graph.n_nodes, visible.n_nodes))
            edges = graph.adjacency.minimum(select @ visible.adjacency @ select.T).sorted_indices()
            layout = edges.data, edges.indices.astype(np.int32), edges.indptr.astype(np.int32)
            graph = with_fewer_edges(graph, sparse.csr_array(layout, edges.shape), graph.loops)
        if visible.label_fingerprint == self.after.label_fingerprint:
            return graph
        if visible.labels is None:
            return graph.with_label(None)
        return graph.hiding_labels(np.setdiff1d(np.arange(graph.n_nodes), self.rows[visible.labels.labelled]))

"""Vectors for new nodes by propagation: each is the mean of its neighbours, while known ones stay fixed."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from embedlab.graph import Graph
from embedlab.kernels.runtime.threads import using_threads
from embedlab.spaces import COSINE, Space, unit_rows

ITERATIONS = 10
MAX_EXAMPLES = 20_000
"""A side's regression is fitted to at most this many nodes."""


def propagate(
    graph: Graph, vectors: np.ndarray, known: np.ndarray, new: np.ndarray, space: Space
) -> np.ndarray:
    """The vectors of the nodes marked in `new`. Those that no path joins to a `known` node get zeros.

    Nodes that are neither known nor new take no part.
    """
    from scipy.sparse.csgraph import dijkstra

    edges, new_rows = graph.undirected, np.flatnonzero(new)
    placed = np.zeros((len(new_rows), vectors.shape[1]), np.float32)
    anchors = np.flatnonzero(known & (edges[new_rows].sum(axis=0) > 0))
    if not (fixed := len(anchors)):
        return placed
    order = np.concatenate([anchors, new_rows])
    local = edges[order][:, order]
    # Starting from the nearest known node reaches the end of any chain, whatever the number of iterations.
    nearest = dijkstra(local, indices=range(fixed), unweighted=True, min_only=True, return_predecessors=True)[
        2
    ]
    reached = np.flatnonzero(nearest >= 0)
    moving, mean = reached[fixed:], _averaging(local[reached[fixed:]][:, reached])
    coordinates = space.to_mean_coordinates(vectors[anchors].astype(np.float64))[nearest[reached]]
    with using_threads():
        # The other spaces are trained to keep neighbours close, whichever side they are on.
        regressions = _side_regressions(graph, vectors, known) if space is COSINE else []
        for _ in range(ITERATIONS):
            means = space.from_mean_coordinates(mean @ coordinates)
            for each in regressions:
                on_side = each.members[order[moving]]
                means[on_side] = each.predict(means[on_side])
            coordinates[fixed:] = space.to_mean_coordinates(means)
    placed[moving - fixed] = means
    return placed


@dataclass(frozen=True, eq=False)
class _SideRegression:
    """From the mean of a node's neighbours to its own vector, for one side of a bipartite graph.

    Most methods keep the sides apart, so that the mean alone would put a new user among the items.
    """

    members: np.ndarray
    weights: np.ndarray
    intercept: np.ndarray
    scale: float

    @classmethod
    def fit(cls, members: np.ndarray, means: np.ndarray, own: np.ndarray) -> "_SideRegression":
        """Ridge regression on the directions. It shrinks to the identity, so few examples give a shift."""
        inputs, targets = unit_rows(means), unit_rows(own)
        centred = inputs - inputs.mean(axis=0)
        gram = centred.T @ centred
        penalty = max(np.trace(gram) / len(inputs), 1e-6) * np.eye(len(gram))
        weights = np.linalg.solve(gram + penalty, centred.T @ targets + penalty)
        own_length, mean_length = (np.linalg.norm(each, axis=1).mean() for each in (own, means))
        intercept = targets.mean(axis=0) - inputs.mean(axis=0) @ weights
        return cls(members, weights, intercept, own_length / (mean_length or 1))

    def predict(self, means: np.ndarray) -> np.ndarray:
        lengths = self.scale * np.linalg.norm(means, axis=1, keepdims=True)
        return lengths * unit_rows(unit_rows(means) @ self.weights + self.intercept)


def _side_regressions(graph: Graph, vectors: np.ndarray, known: np.ndarray) -> list[_SideRegression]:
    """One for each side, fitted to the edges between known nodes. Without such edges there is none."""
    if graph.sides is None or not (edges := graph.undirected[known][:, known]).nnz:
        return []
    examples, regressions = vectors[known], []
    coordinates = COSINE.to_mean_coordinates(examples)
    for members in (graph.sides.codes == 0, graph.sides.codes == 1):
        rows = np.flatnonzero(members[known] & (np.diff(edges.indptr) > 0))
        rows = np.random.default_rng(0).permutation(rows)[:MAX_EXAMPLES]
        means = COSINE.from_mean_coordinates(_averaging(edges[rows]) @ coordinates)
        regressions.append(_SideRegression.fit(members, means, examples[rows].astype(np.float64)))
    return regressions


def _averaging(weights: sparse.csr_array) -> sparse.csr_array:
    return sparse.diags_array(1 / weights.sum(axis=1)) @ weights

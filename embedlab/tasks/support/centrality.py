"""How central each node is."""

import numpy as np

from embedlab.graph import Graph

DAMPING = 0.85
TOLERANCE = 1e-8


def pagerank(graph: Graph) -> np.ndarray:
    """PageRank by power iteration, along weights and directions. A dead end leads to any node."""
    out = graph.adjacency.sum(axis=1)
    share = np.divide(DAMPING, out, out=np.zeros(graph.n_nodes), where=out > 0)
    ranks, change = np.full(graph.n_nodes, 1 / graph.n_nodes), 1.0
    while change > TOLERANCE:
        passed = graph.adjacency.T @ (ranks * share)
        passed += (1 - passed.sum()) / graph.n_nodes
        ranks, change = passed, np.abs(passed - ranks).sum()
    return ranks

"""Link prediction heuristics for given pairs of nodes, and negative sampling of unlinked pairs.

The heuristics are the unweighted indices: they count neighbours and ignore the weights of edges.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from embedlab.graph import Graph
from embedlab.kernels.graph.common_neighbours import common_neighbour_sums
from embedlab.kernels.linalg.adjacency import adamic_adar_weights, power


def pair_codes(pairs: np.ndarray) -> np.ndarray:
    """One number for each unordered pair."""
    return np.minimum(*pairs.T).astype(np.int64) << 32 | np.maximum(*pairs.T)


def is_among(pairs: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each unordered pair, whether it is one of `others`. `np.isin` would sort both, and is slower."""
    return pd.Index(pair_codes(pairs)).isin(pair_codes(others))


def coded_pairs(codes: np.ndarray) -> np.ndarray:
    return np.column_stack([codes >> 32, codes & 0xFFFFFFFF]).astype(np.int32)


def count_unlinked(graph: Graph) -> int:
    return graph.n_nodes * (graph.n_nodes - 1) // 2 - graph.n_edges


def unlinked_pairs(graph: Graph, count: int, random: np.random.Generator) -> np.ndarray:
    """`count` distinct pairs without an edge, drawn uniformly; all of them if there are fewer."""
    # Number all pairs along the rows of the upper triangle, draw among the free numbers, and skip the edges.
    rows = np.arange(graph.n_nodes, dtype=np.int64)
    row_starts = rows * graph.n_nodes - rows * (rows + 1) // 2
    lower, upper = graph.pairs.T
    taken = np.sort(row_starts[lower] + upper - lower - 1)
    free = count_unlinked(graph)
    numbers = random.choice(free, min(count, free), replace=False)
    numbers += np.searchsorted(taken - np.arange(len(taken)), numbers, side="right")
    first = np.searchsorted(row_starts, numbers, side="right") - 1
    return np.column_stack([first, numbers - row_starts[first] + first + 1]).astype(np.int32)


def common_neighbours(graph: Graph, pairs: np.ndarray) -> np.ndarray:
    return common_neighbour_sums(graph.undirected, pairs, np.ones(graph.n_nodes))


def jaccard(graph: Graph, pairs: np.ndarray) -> np.ndarray:
    shared = common_neighbours(graph, pairs)
    return shared / np.maximum(graph.degrees[pairs].sum(axis=1) - shared, 1)


def adamic_adar(graph: Graph, pairs: np.ndarray) -> np.ndarray:
    return common_neighbour_sums(graph.undirected, pairs, adamic_adar_weights(graph.degrees))


def resource_allocation(graph: Graph, pairs: np.ndarray) -> np.ndarray:
    return common_neighbour_sums(graph.undirected, pairs, power(graph.degrees, -1))


def preferential_attachment(graph: Graph, pairs: np.ndarray) -> np.ndarray:
    return graph.degrees[pairs].prod(axis=1, dtype=np.float64)


HEURISTICS: dict[str, Callable[[Graph, np.ndarray], np.ndarray]] = {
    "Common neighbours": common_neighbours,
    "Jaccard": jaccard,
    "Adamic-Adar": adamic_adar,
    "Resource allocation": resource_allocation,
    "Preferential attachment": preferential_attachment,
}

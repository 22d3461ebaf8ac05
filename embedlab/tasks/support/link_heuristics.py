"""Link prediction heuristics for given pairs of nodes, and negative sampling of unlinked pairs.

The heuristics are the unweighted indices: they count neighbours and ignore the weights of edges.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from embedlab.graph import Graph
from embedlab.kernels.graph.common_neighbours import common_neighbour_sums
from embedlab.kernels.graph.three_step_paths import three_step_sums
from embedlab.kernels.linalg.adjacency import adamic_adar_weights, power


def pair_codes(pairs: np.ndarray) -> np.ndarray:
    """One number for each unordered pair."""
    return np.minimum(*pairs.T).astype(np.int64) << 32 | np.maximum(*pairs.T)


def is_among(pairs: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each unordered pair, whether it is one of `others`. `np.isin` would sort both, and is slower."""
    return pd.Index(pair_codes(pairs)).isin(pair_codes(others))


def coded_pairs(codes: np.ndarray) -> np.ndarray:
    return np.column_stack([codes >> 32, codes & 0xFFFFFFFF]).astype(np.int32)


def count_unlinked(graph: Graph, among: np.ndarray | None = None) -> int:
    """How many pairs `unlinked_pairs` can draw."""
    return _Numbering(graph, among).n_free


def unlinked_pairs(
    graph: Graph, count: int, random: np.random.Generator, among: np.ndarray | None = None
) -> np.ndarray:
    """`count` distinct pairs without an edge, drawn uniformly; all of them if there are fewer.

    On two sides they run across the sides. `among` marks the nodes that may be drawn.
    """
    # Draw among the free numbers, and skip the edges.
    numbering = _Numbering(graph, among)
    taken = np.sort(numbering.numbers_of_edges())
    numbers = random.choice(numbering.n_free, min(count, numbering.n_free), replace=False)
    numbers += np.searchsorted(taken - np.arange(len(taken)), numbers, side="right")
    return numbering.pairs(numbers)


class _Numbering:
    """Numbers the possible edges along the rows of the upper triangle, or of the table of side by side."""

    def __init__(self, graph: Graph, among: np.ndarray | None) -> None:
        among = np.ones(graph.n_nodes, bool) if among is None else among
        self.edges = graph.pairs[among[graph.pairs].all(axis=1)]
        if graph.sides is None:
            self.rows = self.columns = np.flatnonzero(among)
            self.first_columns = np.arange(len(self.rows)) + 1
        else:
            self.rows, self.columns = (np.flatnonzero(among & (graph.sides.codes == side)) for side in (0, 1))
            self.first_columns = np.zeros(len(self.rows), np.int64)
            self.edges = np.where(graph.sides.codes[self.edges[:, :1]] == 0, self.edges, self.edges[:, ::-1])
        lengths = len(self.columns) - self.first_columns
        self.row_starts, self.n_free = lengths.cumsum() - lengths, int(lengths.sum()) - len(self.edges)

    def numbers_of_edges(self) -> np.ndarray:
        rows, columns = map(np.searchsorted, (self.rows, self.columns), self.edges.T)
        return self.row_starts[rows] + columns - self.first_columns[rows]

    def pairs(self, numbers: np.ndarray) -> np.ndarray:
        rows = np.searchsorted(self.row_starts, numbers, side="right") - 1
        columns = numbers - self.row_starts[rows] + self.first_columns[rows]
        # The lower row comes first, as in `Graph.pairs`.
        return np.sort(np.column_stack([self.rows[rows], self.columns[columns]])).astype(np.int32)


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


def three_step_paths(graph: Graph, pairs: np.ndarray) -> np.ndarray:
    return three_step_sums(graph.undirected, pairs, np.ones(graph.n_nodes))


def three_step_walk(graph: Graph, pairs: np.ndarray) -> np.ndarray:
    """The chance of walking from one end to the other, times the first's degree, which is symmetric."""
    return three_step_sums(graph.undirected, pairs, power(graph.degrees, -1))


Heuristic = Callable[[Graph, np.ndarray], np.ndarray]
HEURISTICS: dict[str, Heuristic] = {
    "Common neighbours": common_neighbours,
    "Jaccard": jaccard,
    "Adamic-Adar": adamic_adar,
    "Resource allocation": resource_allocation,
    "Preferential attachment": preferential_attachment,
}
BIPARTITE_HEURISTICS: dict[str, Heuristic] = {
    "Three-step paths": three_step_paths,
    "Three-step walk": three_step_walk,
    "Preferential attachment": preferential_attachment,
}
"""Nodes on opposite sides have no neighbour in common."""

"""Top-k recommendation: each source's best targets among all candidates, in memory linear in the nodes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import sparse

from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.kernels.graph.top_targets import keep_nearest_neighbours, keep_top_targets
from embedlab.kernels.linalg.adjacency import power
from embedlab.kernels.runtime.threads import map_blocks, row_blocks
from embedlab.progress import SILENT, Progress

SOURCE_BLOCK = 64
MIN_SPREAD = 1e-3
"""Similarities that vary less are not stretched further, or rounding errors would outweigh degrees."""

Scorer = Callable[[np.ndarray], np.ndarray]
"""From some sources to a new table of their scores, with a column for each target."""


@dataclass(frozen=True, eq=False)
class Lists:
    """A row for each source, best first. Where candidates run out, the target is -1."""

    sources: np.ndarray
    targets: np.ndarray
    scores: np.ndarray

    def entries(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The listed pairs, their scores, and their ranks from 1."""
        rows, places = np.nonzero(self.targets >= 0)
        pairs = np.column_stack([self.sources[rows], self.targets[rows, places]])
        return pairs, self.scores[rows, places], places + 1


@dataclass(frozen=True, eq=False)
class Recommender:
    """Ranks the nodes that have an edge; on two sides, those opposite `source_side`."""

    graph: Graph
    source_side: int | None
    seed: int

    @cached_property
    def sources(self) -> np.ndarray:
        return self._linked(self.source_side)

    @cached_property
    def targets(self) -> np.ndarray:
        """Shuffled, so that ties are broken at random and not by id."""
        rows = self._linked(None if self.source_side is None else 1 - self.source_side)
        return np.random.default_rng(self.seed).permutation(rows)

    def _linked(self, side: int | None) -> np.ndarray:
        on_side = True if self.graph.sides is None else self.graph.sides.codes == side
        return np.flatnonzero((self.graph.degrees > 0) & on_side)

    @cached_property
    def degrees(self) -> np.ndarray:
        """Those of all nodes, as targets: in-degrees, where direction tells sources from targets."""
        if is_one_way(self.graph):
            return np.bincount(self.graph.adjacency.indices, minlength=self.graph.n_nodes)
        return self.graph.degrees

    @cached_property
    def _steps(self) -> sparse.csr_array:
        """The transition matrix of an unweighted random walk."""
        edges, degrees = self.graph.undirected, self.graph.degrees
        chances = np.repeat(power(degrees, -1), degrees).astype(np.float32)
        return sparse.csr_array((chances, edges.indices, edges.indptr), shape=edges.shape)

    def popularity(self) -> Scorer:
        return lambda rows: np.tile(self.degrees[self.targets].astype(np.float32), (len(rows), 1))

    def walk(self, length: Literal[2, 3]) -> Scorer:
        """The chance that a random walk of so many steps ends at the target."""
        last_step = sparse.csr_array(self._steps[:, self.targets])

        def scores(rows: np.ndarray) -> np.ndarray:
            if length == 2:
                return (self._steps[rows] @ last_step).toarray()
            # Two steps already reach much of a graph, so the third is a dense product.
            return (last_step.T @ (self._steps[rows] @ self._steps).T.toarray(order="C")).T

        return scores

    def similarity(self, embedding: Embedding) -> Scorer:
        """A target's mean similarity to the source's neighbours, standardised over all targets.

        On two sides this compares items with items, so it serves methods that keep the sides apart.
        """
        left, right = embedding.factors
        right = right[self.targets]

        def scores(rows: np.ndarray) -> np.ndarray:
            table = embedding.space.similarity((self._steps[rows] @ left) @ right.T)
            table -= table.mean(axis=1, keepdims=True)
            spread = np.sqrt(np.einsum("ij,ij->i", table, table) / table.shape[1])
            table /= np.maximum(spread, MIN_SPREAD)[:, None]
            return table

        return scores

    def lists(
        self,
        scorer: Scorer,
        sources: np.ndarray,
        top: int,
        degree_weights: Sequence[float] = (0,),
        groups: np.ndarray | None = None,
        progress: Progress = SILENT,
    ) -> list[Lists]:
        """For each weight, the lists by score + weight * ln(degree), within each source's group."""
        shape = len(degree_weights), len(sources), min(top, len(self.targets))
        found, values = np.full(shape, -1, np.int32), np.full(shape, -np.inf, np.float32)
        log_degrees = np.log(np.maximum(self.degrees[self.targets], 0.5))
        biases = np.outer(degree_weights, log_degrees).astype(np.float32)
        edges = self.graph.undirected.indptr, self.graph.undirected.indices
        groups = np.zeros(self.graph.n_nodes, np.int64) if groups is None else groups.astype(np.int64)
        sources = sources.astype(np.int64)

        def block(places: np.ndarray) -> None:
            part = slice(places[0], places[-1] + 1)
            scores, ends = (
                np.ascontiguousarray(scorer(sources[part]), np.float32),
                (sources[part], self.targets),
            )
            for bias, targets, kept in zip(biases, found, values, strict=True):
                keep_top_targets(scores, bias, ends, edges, groups, (targets[part], kept[part]))

        if len(sources):
            row_blocks(block, len(sources), SOURCE_BLOCK, progress, "Ranking")
        return [Lists(sources, *each) for each in zip(found, values, strict=True)]

    def nearest_neighbours(self, embedding: Embedding, pairs: np.ndarray, count: int) -> np.ndarray:
        """For each source and target, the neighbours that add most to the score; -1 where they run out."""
        found, edges = np.full((len(pairs), count), -1, np.int32), self.graph.undirected
        csr, factors = (edges.indptr, edges.indices), embedding.factors

        def block(start: int, stop: int) -> None:
            keep_nearest_neighbours(pairs[start:stop], csr, factors, found[start:stop])

        map_blocks(block, len(pairs), 10_000)
        return found


def is_one_way(graph: Graph) -> bool:
    """Whether only its direction says which end of an edge is the source."""
    return graph.directed and not graph.bipartite

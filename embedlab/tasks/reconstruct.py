"""Graph reconstruction: are a node's neighbours its nearest vectors? It measures fit, not prediction."""

from collections.abc import Callable, Sequence
from typing import ClassVar

import numpy as np
from scipy import sparse

from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.kernels.runtime.threads import map_blocks
from embedlab.params import param
from embedlab.progress import Progress
from embedlab.tasks.base import Baseline, NestedSplit, Split, SplitResult, Task

MAX_SOURCES = 1000
SCORES_PER_BLOCK = 2_000_000


class Reconstruct(Task):
    name = "reconstruct"
    title = "Reconstruction"
    nesting = "Reconstruction holds nothing out, so for each random seed the search chooses by the others."
    metrics: ClassVar = {"map": "MAP", "mean_rank": "Mean rank"}

    outgoing: bool = param(
        False,
        "Count only the nodes that a node points to, such as its ancestors.",
        title="Out-neighbours only",
    )

    def obstacle(self, graph: Graph) -> str | None:
        return None if graph.n_edges else "A graph without edges has nothing to reconstruct."

    def protocol(self, graph: Graph) -> str:
        sources = "each node" if graph.n_nodes <= MAX_SOURCES else f"up to {MAX_SOURCES:,} sampled nodes"
        others = "all nodes of the other side" if graph.bipartite else "all others"
        return (
            f"For {sources}, {others} are ranked by the method's decoder; a neighbour's rank is 1 plus the "
            f"non-neighbours ahead of it. Both scores are 1 when perfect. The graph is embedded "
            f"{self.splits} times, with different seeds. Nothing is held out: this measures capacity only."
        )

    def split(self, graph: Graph, index: int) -> Split:
        linked = np.flatnonzero(np.diff(self._edges(graph).indptr))
        sources = np.random.default_rng(self.seed_of(index)).permutation(linked)[:MAX_SOURCES]
        return Split(graph, graph, np.sort(sources), self.seed_of(index), reseed=index)

    def nested_split(self, splits: Sequence[Split], index: int) -> NestedSplit:
        return NestedSplit((*splits[:index], *splits[index + 1 :]), splits[index])

    def score(self, split: Split, embedding: Embedding, progress: Progress) -> SplitResult:
        left, right = embedding.factors
        return self._evaluate(split, lambda rows: left[rows] @ right.T, progress)

    def baselines(self, graph: Graph) -> list[Baseline]:
        def by_degree(split: Split, progress: Progress) -> SplitResult:
            degrees = split.visible.degrees
            return self._evaluate(split, lambda rows: np.tile(degrees, (len(rows), 1)), progress)

        def by_paths(split: Split, progress: Progress) -> SplitResult:
            links = split.visible.undirected.astype(bool).astype(np.float32)

            def counts(rows: np.ndarray) -> np.ndarray:
                shared = (links[rows] @ links).toarray()
                return shared @ links if graph.bipartite else shared

            return self._evaluate(split, counts, progress)

        paths = "Three-step paths" if graph.bipartite else "Common neighbours"
        return [Baseline("Degree alone", by_degree), Baseline(paths, by_paths)]

    def _edges(self, graph: Graph) -> sparse.csr_array:
        return graph.adjacency if self.outgoing else graph.undirected

    def _evaluate(
        self, split: Split, scores_of: Callable[[np.ndarray], np.ndarray], progress: Progress
    ) -> SplitResult:
        edges, sources = self._edges(split.whole), split.held_out
        # Ties are broken at random, or a constant embedding would look perfect.
        tiebreak = np.random.default_rng(split.seed).permutation(split.whole.n_nodes)

        def block(start: int, stop: int) -> list[np.ndarray]:
            progress.update(start / len(sources), "Ranking neighbours")
            rows = sources[start:stop]
            table = scores_of(rows)
            if sides := split.whole.sides:
                table = np.where(sides.codes[rows, None] + sides.codes == 1, table, -np.inf)
            return [
                _ranks(scores, tiebreak, row, edges.indices[edges.indptr[row] : edges.indptr[row + 1]])
                for row, scores in zip(rows, table, strict=True)
            ]

        size = int(np.clip(SCORES_PER_BLOCK // split.whole.n_nodes, 1, 100))
        ranks = [each for part in map_blocks(block, len(sources), size) for each in part]
        mean_precision = float(np.mean([_average_precision(each) for each in ranks]))
        return SplitResult({"map": mean_precision, "mean_rank": float(np.concatenate(ranks).mean())})


def _average_precision(ranks: np.ndarray) -> float:
    hits = np.arange(1, len(ranks) + 1)
    return float(np.mean(hits / (ranks + hits - 1)))


def _ranks(scores: np.ndarray, tiebreak: np.ndarray, source: int, neighbours: np.ndarray) -> np.ndarray:
    """1 plus the non-neighbours ahead of each neighbour, in ascending order."""
    contending = scores >= scores[neighbours].min()
    contending[source] = contending[neighbours] = False
    # Complex numbers sort by their real part, then by the imaginary one.
    neighbour_keys = np.sort(scores[neighbours] + 1j * tiebreak[neighbours])
    outranked = np.searchsorted(neighbour_keys, scores[contending] + 1j * tiebreak[contending])
    return 1 + np.cumsum(np.bincount(outranked, minlength=len(neighbour_keys) + 1)[:0:-1])

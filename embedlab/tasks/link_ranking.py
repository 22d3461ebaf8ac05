"""Link recommendation: ranking candidate pairs, without scoring all pairs.

The nearest vectors alone are mostly leaves of one hub, which seldom link. So short walks propose
pairs, and logistic regression weighs their similarity against their degrees and shared neighbours.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

import numpy as np

from embedlab.embedding import Embedding, rounded
from embedlab.graph import Graph
from embedlab.progress import Progress
from embedlab.tasks.base import Baseline, Split, SplitResult
from embedlab.tasks.link import EdgeTask
from embedlab.tasks.support.link_heuristics import (
    HEURISTICS,
    coded_pairs,
    common_neighbours,
    is_among,
    pair_codes,
    resource_allocation,
)

WALKS_PER_EDGE, MAX_WALKS = 30, 600_000
MAX_TRAINING_NEGATIVES = 50_000
TOP = 100


class LinkRanking(EdgeTask):
    name = "suggest"
    title = "Link recommendation"
    metrics: ClassVar = {"precision": "precision of the top suggestions"}

    splits: int = 3

    def protocol(self, graph: Graph) -> str:
        return (
            f"For the score, {self.held_share:.0%} of the edges are hidden before embedding. Half of all "
            "pairs train a logistic model of similarity, shared neighbours and degrees; among the rest, "
            f"its top {TOP} (fewer on a small graph) are checked. This is done {self.splits} times."
        )

    def split(self, graph: Graph, index: int) -> Split:
        hidden = self.hidden_edges(graph, np.random.default_rng(self.seed_of(index)))
        return Split(graph, graph.hiding_edges(hidden), hidden, self.seed_of(index))

    def score(self, split: Split, embedding: Embedding, progress: Progress) -> SplitResult:
        progress.update(0, "Proposing pairs")
        pairs = proposed_pairs(split.visible, split.seed)
        train_pairs = pairs[~_is_test_pair(pairs)]
        weights = _fit_weights(split, embedding, train_pairs)
        precision = _precision_at_k(split, pairs, partial(pair_scores, split.visible, embedding, weights))
        return SplitResult({"precision": precision}, {} if weights is None else {"weights": weights})

    def baselines(self, graph: Graph) -> list[Baseline]:
        titles = "Common neighbours", "Resource allocation"
        return [Baseline(title, partial(_by_heuristic, title)) for title in titles]


def _by_heuristic(title: str, split: Split, _: Progress) -> SplitResult:
    pairs = proposed_pairs(split.visible, split.seed)
    precision = _precision_at_k(split, pairs, partial(HEURISTICS[title], split.visible))
    return SplitResult({"precision": precision})


def proposed_pairs(graph: Graph, seed: int) -> np.ndarray:
    """Unlinked pairs that random walks of two and of three steps join."""
    random, edges = np.random.default_rng(seed), graph.undirected
    n_walks = min(WALKS_PER_EDGE * graph.n_edges, MAX_WALKS)
    starts = ends = edges.indices[random.integers(edges.nnz, size=n_walks)]
    stops = []
    for _ in range(3):
        ends = edges.indices[edges.indptr[ends] + random.integers(graph.degrees[ends])]
        stops.append(np.column_stack([starts, ends]))
    # `np.unique` hashes integers, which is many times slower than sorting them.
    codes = np.sort(pair_codes(np.concatenate(stops[1:])))
    pairs = coded_pairs(codes[np.diff(codes, prepend=-1) > 0])
    return pairs.compress((pairs[:, 0] != pairs[:, 1]) & ~is_among(pairs, graph.pairs), axis=0)


def mean_weights(split_results: Sequence[SplitResult]) -> np.ndarray | None:
    """The mean model of the splits that had something to learn from, if any had."""
    learned = [each.details["weights"] for each in split_results if "weights" in each.details]
    return np.mean(learned, axis=0) if learned else None


def pair_scores(
    graph: Graph, embedding: Embedding, weights: np.ndarray | None, pairs: np.ndarray
) -> np.ndarray:
    """The model's log-odds for each pair or, without a model, the similarity alone."""
    if weights is None:
        return rounded(embedding.pair_similarities(pairs))
    return rounded(pair_features(graph, embedding, pairs) @ weights)


def pair_features(graph: Graph, embedding: Embedding, pairs: np.ndarray) -> np.ndarray:
    """The model's features of each pair, after a column of ones for the intercept."""
    shared, degrees = common_neighbours(graph, pairs), np.log1p(np.sort(graph.degrees[pairs]))
    columns = [np.log1p(shared), shared > 0, np.log(resource_allocation(graph, pairs) + 0.01), *degrees.T]
    return np.column_stack([np.ones(len(pairs)), rounded(embedding.pair_similarities(pairs)), *columns])


def _is_test_pair(pairs: np.ndarray) -> np.ndarray:
    """A fixed pseudo-random half of all pairs, by a multiplicative hash."""
    return (pair_codes(pairs).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(63) == 1


def _fit_weights(split: Split, embedding: Embedding, pairs: np.ndarray) -> np.ndarray | None:
    from sklearn.linear_model import LogisticRegression

    positive = is_among(pairs, split.held_out)
    kept_share = min(MAX_TRAINING_NEGATIVES / max(len(pairs), 1), 1)
    kept = positive | (np.random.default_rng(split.seed).random(len(pairs)) < kept_share)
    if positive[kept].all() or not positive.any():
        return None
    table = pair_features(split.visible, embedding, pairs[kept])
    model = LogisticRegression(solver="newton-cholesky").fit(table[:, 1:], positive[kept])
    return np.append(model.intercept_ + np.log(kept_share), model.coef_)


def _precision_at_k(split: Split, pairs: np.ndarray, scorer: Callable[[np.ndarray], np.ndarray]) -> float:
    tested = pairs[np.random.default_rng(split.seed).permutation(np.flatnonzero(_is_test_pair(pairs)))]
    count = int(np.clip(_is_test_pair(split.held_out).sum(), 1, TOP))
    top = tested[np.argsort(-scorer(tested), kind="stable")[:count]]
    return float(is_among(top, split.held_out).sum() / count)

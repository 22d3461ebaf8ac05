"""Link prediction: hold out edges before embedding, and rank them against sampled non-edges."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np

from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.kernels.runtime.threads import parallel_map
from embedlab.params import param
from embedlab.progress import Progress
from embedlab.tasks.base import Baseline, Split, SplitResult
from embedlab.tasks.edge_task import AUTO, RANDOM, EdgeSplit, EdgeTask
from embedlab.tasks.support.classifiers import logistic
from embedlab.tasks.support.link_heuristics import (
    BIPARTITE_HEURISTICS,
    HEURISTICS,
    Heuristic,
    count_unlinked,
    is_among,
    unlinked_pairs,
)

OPERATORS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "mean": lambda first, second: (first + second) / 2,
    "hadamard": lambda first, second: first * second,
    "l1": lambda first, second: np.abs(first - second),
    "l2": lambda first, second: (first - second) ** 2,
}
DECODER = "decoder"
SCORERS = (DECODER, *OPERATORS)
MAX_TRAINING_EDGES = 20_000


class Link(EdgeTask):
    name = "link"
    title = "Link prediction"
    metrics: ClassVar = {"auc": "AUC", "ap": "Average precision"}

    scoring: str = param(
        AUTO,
        "How a pair is scored: by the method's own decoder, which is cosine for most, or by logistic "
        "regression on a combination of the two vectors. Auto takes what does best on validation edges.",
        choices=(AUTO, *SCORERS),
        main=True,
        title="Edge scorer",
    )

    def protocol(self, graph: Graph) -> str:
        how = {
            AUTO: "the scorer that does best for the method on validation edges among the rest",
            DECODER: "the method's decoder (cosine, unless it has its own)",
        }.get(self.scoring, f"logistic regression on the {self.scoring} operator, fitted to the rest")
        across = " across the sides" if graph.bipartite else ""
        direction = " A pair has no direction here." if graph.directed else ""
        return (
            f"{self.describe_holdout(graph)} Hidden edges are ranked against as many unlinked pairs{across} "
            f"by {how}.{direction}"
        )

    def time_obstacle(self, graph: Graph, holdout: str) -> str | None:
        if reason := super().time_obstacle(graph, holdout):
            return reason
        if count_unlinked(graph, self.in_time(graph, holdout).past.degrees > 0) < 2:
            return "The nodes of the past all end up linked, so there are no pairs to tell edges from."
        return None

    def test_rows(self, split: EdgeSplit, random: np.random.Generator) -> np.ndarray:
        """Each row is two nodes, then 1 if they are linked and 0 if not."""
        hidden, among = self.dealt(split.held_out, split), _known_nodes(split)
        count = min(len(hidden), count_unlinked(split.whole, among) // 2)
        unlinked = unlinked_pairs(split.whole, count, random, among)
        return np.vstack([np.insert(hidden, 2, 1, axis=1), np.insert(unlinked, 2, 0, axis=1)])

    @property
    def validates(self) -> bool:
        return self.scoring == AUTO

    def tuned(self, split: Split, validate: Callable[[Split], SplitResult]) -> "Link":
        if self.scoring != AUTO or split.is_validation:
            return self
        inner = self.validation_split(split)
        return replace(self, scoring=validate(inner).scorer if inner else DECODER)

    def score(self, split: Split, embedding: Embedding, progress: Progress) -> SplitResult:
        if self.scoring == AUTO and not split.is_validation:
            raise RuntimeError("Test edges must not choose the scorer. Call `tuned` first.")
        scorers = SCORERS if self.scoring == AUTO else (self.scoring,)
        return max(_scored_by(scorers, split, embedding, progress), key=lambda result: result.metrics["auc"])

    def baselines(self, graph: Graph) -> list[Baseline]:
        heuristics = BIPARTITE_HEURISTICS if graph.bipartite else HEURISTICS
        return [Baseline(title, partial(_by_heuristic, each)) for title, each in heuristics.items()]


def _known_nodes(split: Split) -> np.ndarray | None:
    """In a temporal split, the nodes that had arrived. A pair with any other is too easy to reject."""
    return split.visible.degrees > 0 if isinstance(split, EdgeSplit) and split.holdout != RANDOM else None


def training_pairs(split: Split) -> tuple[np.ndarray, np.ndarray]:
    """Visible edges and fresh unlinked pairs, and which are the edges.

    A random split keeps its test pairs out of them. A temporal one cannot know which those will be.
    """
    random = np.random.default_rng([split.seed, 1])
    edges = random.permutation(split.visible.pairs)[:MAX_TRAINING_EDGES]
    if (among := _known_nodes(split)) is not None:
        unlinked = unlinked_pairs(split.visible, len(edges), random, among)
    else:
        unlinked = unlinked_pairs(split.visible, len(edges) + len(split.held_out), random)
        unlinked = unlinked[~is_among(unlinked, split.held_out[:, :2])][: len(edges)]
    return np.vstack([edges, unlinked]), np.arange(len(edges) + len(unlinked)) < len(edges)


def ranking_result(truth: np.ndarray, scores: np.ndarray) -> SplitResult:
    from sklearn.metrics import average_precision_score, roc_auc_score

    auc, ap = roc_auc_score(truth, scores), average_precision_score(truth, scores)
    return SplitResult({"auc": float(auc), "ap": float(ap)}, {"truth": truth, "scores": scores})


def _scored_by(
    scorers: Sequence[str], split: Split, embedding: Embedding, progress: Progress
) -> list[SplitResult]:
    """A result for each scorer. The operators learn from the same pairs, which are drawn once."""
    pairs = split.held_out[:, :2]
    training = training_pairs(split) if OPERATORS.keys() & scorers else None

    def combined(operator: str, pairs: np.ndarray) -> np.ndarray:
        return OPERATORS[operator](embedding.euclidean[pairs[:, 0]], embedding.euclidean[pairs[:, 1]])

    def scores(scorer: str) -> np.ndarray:
        progress.update(0, "Scoring pairs")
        if scorer == DECODER or training is None:
            return embedding.pair_similarities(pairs)
        train_pairs, linked = training
        known, members = combined(scorer, train_pairs), np.column_stack([~linked, linked])
        return logistic(known, members, combined(scorer, pairs), split.seed, progress)[:, 1]

    return parallel_map(lambda scorer: replace(_evaluate(split, scores(scorer)), scorer=scorer), scorers)


def _by_heuristic(heuristic: Heuristic, split: Split, _: Progress) -> SplitResult:
    return _evaluate(split, heuristic(split.visible, split.held_out[:, :2]))


def _evaluate(split: Split, scores: np.ndarray) -> SplitResult:
    return ranking_result(split.held_out[:, 2].astype(bool), scores)

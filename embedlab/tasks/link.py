"""Link prediction: hold out edges before embedding, and rank them against sampled non-edges."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree

from embedlab.embedding import Embedding
from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.kernels.runtime.threads import parallel_map
from embedlab.methods.base import Method
from embedlab.params import param
from embedlab.progress import Progress
from embedlab.tasks.base import Baseline, NestedSplit, Split, SplitResult, Task
from embedlab.tasks.support.classifiers import logistic
from embedlab.tasks.support.link_heuristics import HEURISTICS, count_unlinked, is_among, unlinked_pairs

OPERATORS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "mean": lambda first, second: (first + second) / 2,
    "hadamard": lambda first, second: first * second,
    "l1": lambda first, second: np.abs(first - second),
    "l2": lambda first, second: (first - second) ** 2,
}
AUTO, DECODER = "auto", "decoder"
SCORERS = (DECODER, *OPERATORS)
VALIDATION_SHARE = 0.1
MIN_PAIRS = 10
MAX_TRAINING_EDGES = 20_000


class EdgeTask(Task):
    """A task that holds out edges."""

    held_share: float = param(
        0.1,
        "The share of the edges that is hidden before embedding.",
        low=0.001,
        high=0.9,
        stops=(0.05, 0.1, 0.15, 0.2, 0.3, 0.5),
        main=True,
        title="Test fraction",
    )
    keep_connected: bool = param(
        False, "Never hide the last path between two nodes, which makes the test easier."
    )

    def obstacle(self, graph: Graph) -> str | None:
        if min(graph.n_edges, count_unlinked(graph)) < MIN_PAIRS:
            return f"{self.title} needs at least {MIN_PAIRS} edges, and as many pairs of nodes without one."
        if self.keep_connected and len(self.hidden_edges(graph, np.random.default_rng(0))) < 2:
            return "Hardly any edge can be hidden without cutting this graph apart. Turn keep_connected off."
        return None

    def leakage_reason(self, method: Method) -> str | None:
        if method.precomputed:
            return f"What {method.title} was given may have seen every edge, so none can be held out."
        return None

    @property
    def overlap(self) -> float:
        return self.held_share / (1 - self.held_share)

    def hidden_edges(self, graph: Graph, random: np.random.Generator) -> np.ndarray:
        edges = random.permutation(graph.pairs)
        if self.keep_connected:
            ranks = sparse.csr_array((np.arange(1.0, len(edges) + 1), tuple(edges.T)), graph.adjacency.shape)
            edges = random.permutation(np.delete(edges, minimum_spanning_tree(ranks).data.astype(int) - 1, 0))
        return edges[: max(round(self.held_share * graph.n_edges), 2)]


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
        share = len(self.hidden_edges(graph, np.random.default_rng(0))) / graph.n_edges
        how = {
            AUTO: "the scorer that does best for the method on validation edges among the rest",
            DECODER: "the method's decoder (cosine, unless it has its own)",
        }.get(self.scoring, f"logistic regression on the {self.scoring} operator, fitted to the rest")
        return (
            f"{share:.0%} of the edges are hidden before embedding, and ranked against as many unlinked "
            f"pairs by {how}, in {self.splits} splits that all methods share."
        )

    def split(self, graph: Graph, index: int) -> Split:
        """Each held-out row is two nodes, then 1 if they are linked and 0 if not."""
        random = np.random.default_rng(self.seed_of(index))
        hidden = self.hidden_edges(graph, random)
        unlinked = unlinked_pairs(graph, min(len(hidden), count_unlinked(graph) // 2), random)
        held_out = np.vstack([np.insert(hidden, 2, 1, axis=1), np.insert(unlinked, 2, 0, axis=1)])
        return Split(graph, graph.hiding_edges(hidden), held_out, self.seed_of(index))

    def nested_split(self, splits: Sequence[Split], index: int) -> NestedSplit:
        test = splits[index]
        if reason := self._inner.obstacle(test.visible):
            raise EmbedlabError(f"Too little is left for a search once the test edges are hidden. {reason}")
        return NestedSplit((self._validation_split(test),), test)

    def tuned(self, split: Split, validate: Callable[[Split], SplitResult]) -> "Link":
        if self.scoring != AUTO or split.is_validation:
            return self
        if self._inner.obstacle(split.visible):
            return replace(self, scoring=DECODER)
        return replace(self, scoring=validate(self._validation_split(split)).scorer)

    @property
    def _inner(self) -> "Link":
        return replace(self, held_share=VALIDATION_SHARE)

    def _validation_split(self, split: Split) -> Split:
        return replace(self._inner.split(split.visible, 0), is_validation=True)

    def cost(self, method: Method, graph: Graph) -> float:
        return super().cost(method, graph) * (2 if self.scoring == AUTO else 1)

    def validation_cost(self, method: Method, graph: Graph) -> float:
        """Nothing, if choosing the scorer has been through the same validation splits."""
        return 0 if self.scoring == AUTO else self.cost(method, graph)

    def score(self, split: Split, embedding: Embedding, progress: Progress) -> SplitResult:
        if self.scoring == AUTO and not split.is_validation:
            raise RuntimeError("Test edges must not choose the scorer. Call `tuned` first.")
        scorers = SCORERS if self.scoring == AUTO else (self.scoring,)
        return max(_scored_by(scorers, split, embedding, progress), key=lambda result: result.metrics["auc"])

    def baselines(self, graph: Graph) -> list[Baseline]:
        return [Baseline(title, partial(_by_heuristic, title)) for title in HEURISTICS]


def training_pairs(split: Split) -> tuple[np.ndarray, np.ndarray]:
    """Visible edges and fresh unlinked pairs, none of them held out, and which are the edges."""
    random = np.random.default_rng([split.seed, 1])
    edges = random.permutation(split.visible.pairs)[:MAX_TRAINING_EDGES]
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


def _by_heuristic(title: str, split: Split, _: Progress) -> SplitResult:
    return _evaluate(split, HEURISTICS[title](split.visible, split.held_out[:, :2]))


def _evaluate(split: Split, scores: np.ndarray) -> SplitResult:
    return ranking_result(split.held_out[:, 2].astype(bool), scores)

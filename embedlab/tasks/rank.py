"""Top-k recommendation: for each source, the best targets that it has no edge to, among all candidates."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar, Self

import numpy as np

from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.params import as_text, param
from embedlab.progress import Progress
from embedlab.tasks.base import Baseline, Split, SplitResult
from embedlab.tasks.edge_task import AUTO, TIME, TIME_PER_SOURCE, EdgeSplit, EdgeTask
from embedlab.tasks.support.ranking_metrics import list_metrics
from embedlab.tasks.support.top_lists import Lists, Recommender, Scorer, is_one_way

DEGREE_WEIGHTS = (0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 5)
USUAL_WEIGHT = 1
"""Taken where there are no validation edges, and preferred where they show no difference."""
MAX_TESTED_SOURCES = 2000


class Rank(EdgeTask):
    name = "rank"
    title = "Ranking"
    metrics: ClassVar = {"recall": "Recall", "ndcg": "NDCG", "mrr": "MRR"}
    validation_share = 0.2
    tested = "sources"
    chosen_by: ClassVar[str] = "ndcg"
    """The metric by which validation edges choose the weight."""

    held_share: float = 0.2
    top: int = param(
        20, "The length of each list.", low=1, stops=(5, 10, 20, 50, 100), main=True, title="List length"
    )
    degree_weight: str = param(
        AUTO,
        "How much the logarithm of a target's degree counts beside its standardised similarity. Auto "
        "takes what does best on validation edges.",
        choices=(AUTO, *map(as_text, DEGREE_WEIGHTS)),
    )

    def __post_init__(self) -> None:
        object.__setattr__(self, "degree_weight", as_text(self.degree_weight))
        super().__post_init__()

    @property
    def list_length(self) -> int:
        return self.top

    def protocol(self, graph: Graph) -> str:
        who = "For each source, all nodes"
        if graph.sides and (side := self.side(graph)) is not None:
            source, target = graph.sides.classes[side], graph.sides.classes[1 - side]
            who = f"For each {source}, all nodes of the side '{target}'"
        direction = " An edge counts only in its own direction." if is_one_way(graph) else ""
        weight = "chosen on validation edges" if self.degree_weight == AUTO else f"of {self.degree_weight}"
        return (
            f"{self.describe_holdout(graph)} {who} that it has no edge to are ranked by similarity to its "
            f"neighbours and by degree, with a weight {weight}. The top {self.top} are scored.{direction}"
        )

    def usual_temporal_holdout(self, graph: Graph) -> str:
        """One cut through a log leaves few users with both a past and a future."""
        return TIME_PER_SOURCE if graph.bipartite else TIME

    def count_tested(self, graph: Graph, pairs: np.ndarray) -> int:
        return len(np.unique(self._arcs(graph, pairs)[:, 0]))

    def test_rows(self, split: EdgeSplit, random: np.random.Generator) -> np.ndarray:
        """Each row is a source and a target that it should be given."""
        arcs = self._arcs(split.whole, split.held_out[split.visible.degrees[split.held_out].all(axis=1)])
        sources = random.permutation(self.dealt(np.unique(arcs[:, 0]), split))[:MAX_TESTED_SOURCES]
        return arcs[np.isin(arcs[:, 0], sources)]

    def _arcs(self, graph: Graph, pairs: np.ndarray) -> np.ndarray:
        arcs = np.vstack([pairs, pairs[:, ::-1]])
        if graph.sides:
            return arcs[graph.sides.codes[arcs[:, 0]] == self.side(graph)]
        return arcs[graph.adjacency[*arcs.T] > 0] if graph.directed and len(arcs) else arcs

    def obstacle(self, graph: Graph) -> str | None:
        if reason := super().obstacle(graph):
            return reason
        if graph.degrees[graph.pairs].min(axis=1).max() < 2:
            return "Every edge has an end with no other edge, so a hidden one could never be ranked."
        return None

    @property
    def validates(self) -> bool:
        return self.degree_weight == AUTO

    def tuned(self, split: Split, validate: Callable[[Split], SplitResult]) -> Self:
        if not self.validates or split.is_validation:
            return self
        inner = self.validation_split(split)
        return self.fixed_by([validate(inner)] if inner else [])

    def fixed_by(self, results: Sequence[SplitResult]) -> Self:
        """This task with the median of the weights that `results` were scored with."""
        if self.degree_weight != AUTO:
            return self
        weights = sorted(each.details["degree_weight"].item() for each in results) or [USUAL_WEIGHT]
        return replace(self, degree_weight=as_text(weights[len(weights) // 2]))

    def recommender(self, split: Split) -> Recommender:
        return Recommender(split.visible, self.side(split.whole), split.seed)

    def score(self, split: Split, embedding: Embedding, progress: Progress) -> SplitResult:
        if self.validates and not split.is_validation:
            raise RuntimeError("Test edges must not choose the scorer. Call `tuned` first.")
        weights = sorted(DEGREE_WEIGHTS, key=lambda weight: abs(weight - USUAL_WEIGHT))
        weights = weights if self.degree_weight == AUTO else [float(self.degree_weight)]
        recommender, sources = self.recommender(split), self.sources_of(split)
        found = recommender.lists(
            recommender.similarity(embedding), sources, self.list_length, weights, None, progress
        )
        weight, result = max(
            zip(weights, (self.result_of(split, lists, embedding) for lists in found), strict=True),
            key=lambda each: each[1].metrics[self.chosen_by],
        )
        details = {**result.details, "degree_weight": np.array([weight], float)}
        return SplitResult(result.metrics, details, f"degree × {weight:g}")

    def baselines(self, graph: Graph) -> list[Baseline]:
        scorers: dict[str, Callable[[Recommender], Scorer]] = {"Popularity": Recommender.popularity}
        if not graph.bipartite:
            scorers["Two-step walk"] = partial(Recommender.walk, length=2)
        scorers["Three-step walk"] = partial(Recommender.walk, length=3)
        return [Baseline(title, partial(self._by_baseline, scorer)) for title, scorer in scorers.items()]

    def _by_baseline(
        self, scorer: Callable[[Recommender], Scorer], split: Split, progress: Progress
    ) -> SplitResult:
        recommender = self.recommender(split)
        (lists,) = recommender.lists(
            scorer(recommender), self.sources_of(split), self.list_length, progress=progress
        )
        return self.result_of(split, lists, None)

    def sources_of(self, split: Split) -> np.ndarray:
        return np.unique(split.held_out[:, 0])

    def result_of(self, split: Split, lists: Lists, embedding: Embedding | None) -> SplitResult:
        if not len(split.held_out):  # On a tiny graph, every hidden edge may have taken a node's last.
            return SplitResult(dict.fromkeys(self.metrics, 0.0))
        return SplitResult(list_metrics(lists, split.held_out))

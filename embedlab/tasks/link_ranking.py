"""The likeliest missing edges of a whole graph: the lists of `rank`, merged into one.

A list's scores compare only the targets of one source. So logistic regression, fitted to validation
edges, puts all listed pairs on one scale, by their similarity, their degrees and the paths between them.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, Self, cast

import numpy as np

from embedlab.embedding import Embedding, rounded
from embedlab.graph import Graph
from embedlab.params import Value, param
from embedlab.tasks.base import Baseline, Split, SplitResult
from embedlab.tasks.edge_task import EdgeSplit
from embedlab.tasks.rank import Rank
from embedlab.tasks.support.link_heuristics import (
    common_neighbours,
    is_among,
    pair_codes,
    resource_allocation,
    three_step_paths,
    three_step_walk,
)
from embedlab.tasks.support.top_lists import Lists, Recommender

MAX_SOURCES, LIST_LENGTH = 10_000, 50
MAX_TRAINING_NEGATIVES = 50_000
CHECKED = 100


class LinkRanking(Rank):
    name = "suggest"
    title = "Link recommendation"
    metrics: ClassVar = {"precision": "precision of the top suggestions"}
    chosen_by = "precision"
    validation_share = 0.1
    tested = "pairs"
    embeds_once = True

    splits: int = 3
    held_share: float = 0.1
    top: int = param(1000, "How many links to give at most.", low=1)
    degree_weight: str = "1"
    model: tuple[float, ...] | None = None
    """The fitted coefficients: None until they are, and empty if there was nothing to learn from."""

    def values(self) -> dict[str, Value]:
        return super().values() | {"model": repr(self.model)}

    @property
    def list_length(self) -> int:
        return LIST_LENGTH

    def protocol(self, graph: Graph) -> str:
        return (
            f"{self.describe_holdout(graph)} A logistic model of similarity, paths and degrees is fitted to "
            f"validation edges, and its top {CHECKED} in each group (fewer on a small graph) are checked."
        )

    def test_rows(self, split: EdgeSplit, random: np.random.Generator) -> np.ndarray:
        return split.held_out[_is_in_fold(split.held_out, split)]

    def count_tested(self, graph: Graph, pairs: np.ndarray) -> int:
        return len(pairs)

    @property
    def validates(self) -> bool:
        return self.model is None

    def fixed_by(self, results: Sequence[SplitResult]) -> Self:
        models = [each.details["model"] for each in results if len(each.details["model"])]
        model = tuple(np.mean(models, axis=0).tolist()) if models else ()
        return replace(super().fixed_by(results), model=model)

    def baselines(self, graph: Graph) -> list[Baseline]:
        """Popularity, and the shortest walk that can join a pair."""
        return super().baselines(graph)[:2]

    def sources_of(self, split: Split) -> np.ndarray:
        return best_linked(self.recommender(split))

    def result_of(self, split: Split, lists: Lists, embedding: Embedding | None) -> SplitResult:
        pairs, scores = merged(lists)
        tested = _is_in_fold(pairs, cast(EdgeSplit, split))
        pairs, scores, model = pairs[tested], scores[tested], self.model
        if embedding is None:
            scores = scores * split.visible.degrees[pairs[:, 0]]  # The same from either end.
        else:
            model = _fitted(split, embedding, pairs) if model is None else model
            scores = pair_scores(split.visible, embedding, model, pairs)
        count, order = np.clip(len(split.held_out), 1, CHECKED), np.argsort(_hashes(pairs))
        best = pairs[order[np.argsort(-scores[order], kind="stable")[:count]]]
        precision = float(is_among(best, split.held_out).sum() / count)
        return SplitResult({"precision": precision}, {"model": np.array(model or (), float)})


def best_linked(recommender: Recommender) -> np.ndarray:
    """The sources whose lists are merged: on a large graph, those of the highest degree."""
    sources = recommender.sources
    return np.sort(sources[np.argsort(-recommender.graph.degrees[sources], kind="stable")[:MAX_SOURCES]])


def merged(lists: Lists) -> tuple[np.ndarray, np.ndarray]:
    """The listed pairs and their scores, with a pair that is on both its ends' lists once."""
    pairs, scores, _ = lists.entries()
    first = np.unique(pair_codes(pairs), return_index=True)[1]
    return pairs[first], scores[first]


def pair_scores(graph: Graph, embedding: Embedding, model: Sequence[float], pairs: np.ndarray) -> np.ndarray:
    """The model's log-odds for each pair or, without a model, the similarity alone."""
    if not model:
        return rounded(embedding.pair_similarities(pairs))
    return rounded(model[0] + _features(graph, embedding, pairs) @ model[1:])


def _features(graph: Graph, embedding: Embedding, pairs: np.ndarray) -> np.ndarray:
    if graph.bipartite:
        paths, walk = three_step_paths(graph, pairs), three_step_walk(graph, pairs)
    else:
        paths, walk = common_neighbours(graph, pairs), resource_allocation(graph, pairs)
    similarity, degrees = rounded(embedding.pair_similarities(pairs)), np.sort(graph.degrees[pairs])
    return np.column_stack([similarity, np.log1p(paths), paths > 0, np.log(walk + 0.01), np.log1p(degrees)])


def _fitted(split: Split, embedding: Embedding, pairs: np.ndarray) -> tuple[float, ...]:
    from sklearn.linear_model import LogisticRegression

    positive = is_among(pairs, split.held_out)
    kept_share = min(MAX_TRAINING_NEGATIVES / max(len(pairs), 1), 1)
    kept = positive | (np.random.default_rng(split.seed).random(len(pairs)) < kept_share)
    if positive[kept].all() or not positive.any():
        return ()
    table = _features(split.visible, embedding, pairs[kept])
    model = LogisticRegression(solver="newton-cholesky").fit(table, positive[kept])
    return tuple(np.append(model.intercept_ + np.log(kept_share), model.coef_).tolist())


def _hashes(pairs: np.ndarray) -> np.ndarray:
    """A fixed pseudo-random number for each unordered pair, by a multiplicative hash."""
    return (pair_codes(pairs).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(40)


def _is_in_fold(pairs: np.ndarray, split: EdgeSplit) -> np.ndarray:
    index, count = split.fold
    return _hashes(pairs) % count == index

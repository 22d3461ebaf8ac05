"""Node classification: hold out the classes of some nodes, and predict them from the vectors."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from embedlab.embedding import Embedding
from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.labels import Labels
from embedlab.methods.base import Method
from embedlab.params import param
from embedlab.progress import Progress
from embedlab.tasks.base import Baseline, NestedSplit, Split, SplitResult, Task, scoring_seconds
from embedlab.tasks.support.classifiers import CLASSIFIERS, TREES, Table
from embedlab.tasks.support.confusion import Confusion
from embedlab.tasks.support.cross_validation import fold_count, held_out_fold

MAX_CLASSES = 1000
MIN_LABELLED = 4
INNER_FOLDS = 5
ENOUGH_VALIDATION_NODES = 500
CLASSIFIER_TITLES = {
    "forest": f"A random forest of {TREES} trees",
    "sklearn_forest": f"scikit-learn's random forest of {TREES} trees",
    "logistic": "Logistic regression",
}


class Classify(Task):
    name = "classify"
    title = "Node classification"
    metrics: ClassVar = {"micro_f1": "Micro-F1", "macro_f1": "Macro-F1"}

    classifier: str = param(
        "forest",
        "What predicts classes from the vectors: our random forest, scikit-learn's slower one, or logistic "
        "regression, which is linear.",
        choices=tuple(CLASSIFIERS),
        main=True,
    )
    train_share: float = param(
        0.8,
        "The share of the labelled nodes that the classifier learns from.",
        low=0.001,
        high=0.99,
        stops=(0.02, 0.05, 0.1, 0.2, 0.5, 0.8, 0.9),
        main=True,
        title="Training fraction",
    )

    def obstacle(self, graph: Graph) -> str | None:
        labels = graph.labels
        if labels is None:
            return f"{self.title} needs classes, but there are none. Add a node table with a class column."
        if graph.label_obstacle:
            return graph.label_obstacle
        if len(labels.classes) < 2:
            return f"Every labelled node has the same '{graph.label}', so there is nothing to tell apart."
        if len(labels.labelled) < MIN_LABELLED:
            return f"{self.title} needs at least {MIN_LABELLED} labelled nodes."
        if labels.sizes.max() == 1:
            return f"No two nodes share a '{graph.label}', so it is not a class. Choose another class column."
        if len(labels.classes) > MAX_CLASSES:
            return (
                f"'{graph.label}' has {len(labels.classes):,} values, and the limit is {MAX_CLASSES:,} "
                "classes. Choose another class column."
            )
        return None

    def protocol(self, graph: Graph) -> str:
        folds = fold_count(1 - self.train_share, len(labels_of(graph).labelled))
        coverage = (
            "Every labelled node is tested."
            if self.splits >= folds
            else f"Testing every labelled node would take {folds} splits."
        )
        text = (
            f"{CLASSIFIER_TITLES[self.classifier]} learns from {self.train_share * 100:g}% of the labelled "
            f"nodes and is tested on the rest, in {self.splits} stratified splits that all methods share. "
            f"{coverage}"
        )
        if labels_of(graph).multi:
            text += " A node with k classes gets its k likeliest, which reveals k and raises every score."
        return text

    @property
    def overlap(self) -> float:
        return (1 - self.train_share) / self.train_share

    def cost(self, method: Method, graph: Graph) -> float:
        shared = 0 if method.uses_labels else self.splits - 1
        return super().cost(method, graph) - shared * method.cost(graph)

    def validation_cost(self, method: Method, graph: Graph) -> float:
        retraining = method.cost(graph) if method.uses_labels else 0
        return self.splits * self._inner_count(graph) * (retraining + scoring_seconds(graph))

    def split(self, graph: Graph, index: int) -> Split:
        labels = labels_of(graph)
        strata = labels.codes[labels.labelled]
        held_out = held_out_fold(labels.labelled, index, 1 - self.train_share, self.split_seed, strata)
        return Split(graph, graph.hiding_labels(held_out), held_out, self.seed_of(index))

    def nested_split(self, splits: Sequence[Split], index: int) -> NestedSplit:
        test, inner = splits[index], replace(self, train_share=1 - 1 / INNER_FOLDS)
        if len(labels_of(test.visible).labelled) < 2:
            raise EmbedlabError("A search needs at least 2 training nodes. Raise train_share.")
        folds = (inner.split(test.visible, fold) for fold in range(self._inner_count(test.whole)))
        return NestedSplit(tuple(replace(fold, is_validation=True) for fold in folds), test)

    def _inner_count(self, graph: Graph) -> int:
        """All inner folds on a small graph; on a large one, fewer hold enough nodes to choose by."""
        fold_size = self.train_share * len(labels_of(graph).labelled) / INNER_FOLDS
        return min(math.ceil(ENOUGH_VALIDATION_NODES / fold_size), INNER_FOLDS)

    def score(self, split: Split, embedding: Embedding, progress: Progress) -> SplitResult:
        return self._classify(split, embedding.euclidean, progress)

    def baselines(self, graph: Graph) -> list[Baseline]:
        baselines = [
            Baseline("Majority", _majority),
            Baseline("Neighbours' vote", _neighbours_vote),
            Baseline("Degree alone", self._by_degree),
        ]
        if graph.features is not None:
            baselines.append(Baseline("Raw features", self._by_features, uses_features=True))
        return baselines

    def _by_degree(self, split: Split, progress: Progress) -> SplitResult:
        return self._classify(split, np.log1p(split.visible.degrees, dtype=np.float32)[:, None], progress)

    def _by_features(self, split: Split, progress: Progress) -> SplitResult:
        return self._classify(split, split.visible.features, progress)

    def _classify(self, split: Split, table: Table, progress: Progress) -> SplitResult:
        return _evaluate(split, self.votes(split.visible, table, split.held_out, split.seed, progress))

    def votes(
        self, graph: Graph, table: Table, rows: np.ndarray, seed: int, progress: Progress
    ) -> np.ndarray:
        """A score for each of `rows` and each class, learned from all labelled nodes of `graph`."""
        known = labels_of(graph)
        members = known.members[known.labelled].toarray()
        return CLASSIFIERS[self.classifier](table[known.labelled], members, table[rows], seed, progress)


def labels_of(graph: Graph) -> Labels:
    if graph.labels is None:
        raise EmbedlabError("The graph has no classes. Choose a class column.")
    return graph.labels


def _majority(split: Split, progress: Progress) -> SplitResult:
    return _evaluate(split, np.tile(labels_of(split.visible).sizes, (len(split.held_out), 1)))


def _neighbours_vote(split: Split, progress: Progress) -> SplitResult:
    known = labels_of(split.visible)
    votes = (split.visible.undirected[split.held_out] @ known.members).toarray()
    shares = votes / np.maximum(votes.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    # Ties, and nodes with no labelled neighbour, go to the larger class.
    return _evaluate(split, shares + 1e-9 * known.sizes / known.sizes.sum())


def _evaluate(split: Split, scores: np.ndarray) -> SplitResult:
    """Compare scores, one column per visible class, with the held-out classes."""
    truth = labels_of(split.whole)
    column = {name: index for index, name in enumerate(truth.classes)}
    padded = np.full((len(scores), len(truth.classes)), -np.inf)
    padded[:, [column[name] for name in labels_of(split.visible).classes]] = scores
    members = truth.members[split.held_out].toarray()
    result = Confusion.of_scores(truth.classes, split.held_out, members, padded).split_result()
    # The top score and whether its class was correct, on which confidences are calibrated.
    correct = members[np.arange(len(members)), padded.argmax(axis=1)]
    top_predictions = {"tested": split.held_out, "top_score": padded.max(axis=1), "right": correct}
    return SplitResult(result.metrics, {**result.details, **top_predictions})

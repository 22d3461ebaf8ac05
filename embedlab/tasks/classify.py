"""Node classification: hold out the classes of some nodes, and predict them from the vectors."""

from typing import ClassVar

import numpy as np

from embedlab.embedding import Embedding
from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.labels import Labels
from embedlab.params import param
from embedlab.progress import Progress
from embedlab.tasks.base import Baseline, Split, SplitResult
from embedlab.tasks.supervised import SupervisedTask
from embedlab.tasks.support.classifiers import CLASSIFIERS, TREES, Table
from embedlab.tasks.support.confusion import Confusion

MAX_CLASSES = 1000
MIN_LABELLED = 4
CLASSIFIER_TITLES = {
    "forest": f"A random forest of {TREES} trees",
    "sklearn_forest": f"scikit-learn's random forest of {TREES} trees",
    "logistic": "Logistic regression",
}


class Classify(SupervisedTask):
    name = "classify"
    title = "Node classification"
    metrics: ClassVar = {"micro_f1": "Micro-F1", "macro_f1": "Macro-F1"}
    min_to_search: ClassVar = 2

    classifier: str = param(
        "forest",
        "What predicts classes from the vectors: our random forest, scikit-learn's slower one, or logistic "
        "regression, which is linear.",
        choices=tuple(CLASSIFIERS),
        main=True,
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
        text = (
            f"{CLASSIFIER_TITLES[self.classifier]} learns from {self.train_share * 100:g}% of the labelled "
            f"nodes and is tested on the rest, in {self.splits} stratified splits that all methods share. "
            f"{self.coverage(graph)}"
        )
        if labels_of(graph).multi:
            text += " A node with k classes gets its k likeliest, which reveals k and raises every score."
        return text

    def labelled(self, graph: Graph) -> np.ndarray:
        return labels_of(graph).labelled

    def strata(self, graph: Graph) -> np.ndarray:
        return labels_of(graph).codes[self.labelled(graph)]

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

"""Node classification: hide some labels, and read them back from the vectors."""

from typing import ClassVar

import numpy as np

from embedlab.embedding import Embedding
from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.labels import Labels
from embedlab.methods.base import Method
from embedlab.params import param
from embedlab.progress import Progress
from embedlab.tasks.base import Baseline, Outcome, Split, Task
from embedlab.tasks.classifiers import CLASSIFIERS, TREES, Table
from embedlab.tasks.confusion import Confusion

MOST_CLASSES = 1000
FEWEST_LABELLED = 4


class Classify(Task):
    name = "classify"
    title = "Classification"
    metrics: ClassVar = {"micro_f1": "Micro-F1", "macro_f1": "Macro-F1"}

    classifier: str = param(
        "forest",
        "What reads labels from the vectors: a random forest, or logistic regression, which is linear.",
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
    )

    def obstacle(self, graph: Graph) -> str | None:
        labels = graph.labels
        if labels is None:
            return (
                "Classification needs labels, and this graph has none. Add a node table with a label column."
            )
        if len(labels.classes) < 2:
            return f"Every labelled node has the same '{graph.label}', so there is nothing to tell apart."
        if len(labels.labelled) < FEWEST_LABELLED:
            return f"Classification needs at least {FEWEST_LABELLED} labelled nodes."
        if labels.sizes.max() == 1:
            return f"No two nodes share a '{graph.label}', so it is not a class. Choose another label column."
        if len(labels.classes) > MOST_CLASSES:
            return (
                f"'{graph.label}' has {len(labels.classes):,} values, and the limit is {MOST_CLASSES:,} "
                "classes. Choose another label column."
            )
        return None

    def protocol(self, graph: Graph) -> str:
        model = f"A forest of {TREES} trees" if self.classifier == "forest" else "Logistic regression"
        text = (
            f"{model} learns from {self.train_share * 100:g}% of the labelled nodes and is tested on the "
            f"rest, in {self.splits} stratified splits that all methods share."
        )
        if labels_of(graph).multi:
            text += " A node with k labels is given its k likeliest, which reveals k and raises every score."
        return text

    @property
    def overlap(self) -> float:
        return (1 - self.train_share) / self.train_share

    def cost(self, method: Method, graph: Graph) -> float:
        shared = 0 if method.uses_labels else self.splits - 1
        return super().cost(method, graph) - shared * method.cost(graph)

    def split(self, graph: Graph, index: int) -> Split:
        labels, seed = labels_of(graph), self.seed_of(index)
        random = np.random.default_rng(seed)
        # Evenly spaced picks from a queue sorted by class take the same share of every class.
        queue = random.permutation(labels.labelled)
        queue = queue[np.argsort(labels.codes[queue], kind="stable")]
        size = int(np.clip(round(len(queue) * (1 - self.train_share)), 2, len(queue) - 2))
        picks = (np.arange(size) * len(queue) + random.integers(len(queue))) // size
        held_out = np.sort(queue[picks])
        return Split(graph, graph.hiding_labels(held_out), held_out, seed)

    def in_parts(self, outcome: Outcome) -> list[Outcome]:
        rows, truth, predicted = (outcome.details[name] for name in ("rows", "truth", "predicted"))
        classes = tuple(map(str, range(max(truth.max(), predicted.max()) + 1)))
        nodes = np.random.default_rng(0).permutation(outcome.details["tested"])
        parts = [np.isin(rows, part) for part in np.array_split(nodes, min(self.splits, len(nodes)))]
        return [Confusion(classes, rows[part], truth[part], predicted[part]).outcome() for part in parts]

    def score(self, split: Split, embedding: Embedding, progress: Progress) -> Outcome:
        return self._classify(split, embedding.flat, progress)

    def baselines(self, graph: Graph) -> list[Baseline]:
        baselines = [
            Baseline("Majority", _majority),
            Baseline("Neighbours' vote", _neighbours_vote),
            Baseline("Degree alone", self._by_degree),
        ]
        if graph.features is not None:
            baselines.append(Baseline("Raw features", self._by_features, uses_features=True))
        return baselines

    def _by_degree(self, split: Split, progress: Progress) -> Outcome:
        return self._classify(split, np.log1p(split.visible.degrees, dtype=np.float32)[:, None], progress)

    def _by_features(self, split: Split, progress: Progress) -> Outcome:
        return self._classify(split, split.visible.features, progress)

    def _classify(self, split: Split, table: Table, progress: Progress) -> Outcome:
        return _judge(split, self.votes(split.visible, table, split.held_out, split.seed, progress))

    def votes(
        self, graph: Graph, table: Table, rows: np.ndarray, seed: int, progress: Progress
    ) -> np.ndarray:
        """A score for each of `rows` and each class, learned from all labelled nodes of `graph`."""
        known = labels_of(graph)
        members = known.members[known.labelled].toarray()
        return CLASSIFIERS[self.classifier](table[known.labelled], members, table[rows], seed, progress)


def labels_of(graph: Graph) -> Labels:
    if graph.labels is None:
        raise EmbedlabError("The graph has no labels. Choose a label column.")
    return graph.labels


def _majority(split: Split, progress: Progress) -> Outcome:
    return _judge(split, np.tile(labels_of(split.visible).sizes, (len(split.held_out), 1)))


def _neighbours_vote(split: Split, progress: Progress) -> Outcome:
    known = labels_of(split.visible)
    votes = (split.visible.undirected[split.held_out] @ known.members).toarray()
    shares = votes / np.maximum(votes.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    # Ties, and nodes with no labelled neighbour, go to the larger class.
    return _judge(split, shares + 1e-9 * known.sizes / known.sizes.sum())


def _judge(split: Split, scores: np.ndarray) -> Outcome:
    """Compare scores, one column per visible class, with the held-out labels."""
    truth = labels_of(split.whole)
    column = {name: index for index, name in enumerate(truth.classes)}
    widened = np.full((len(scores), len(truth.classes)), -np.inf)
    widened[:, [column[name] for name in labels_of(split.visible).classes]] = scores
    members = truth.members[split.held_out].toarray()
    outcome = Confusion.of_scores(truth.classes, split.held_out, members, widened).outcome()
    # How sure and how right the first choice was, from which predictions get their confidence.
    right = members[np.arange(len(members)), widened.argmax(axis=1)]
    first_choices = {"tested": split.held_out, "sureness": widened.max(axis=1), "right": right}
    return Outcome(outcome.metrics, {**outcome.details, **first_choices})

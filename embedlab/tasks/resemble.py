"""Finding more nodes like a known set: hide part of the set, and see how high it ranks."""

from typing import ClassVar

import numpy as np

from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.kernels.nearest import largest_products
from embedlab.methods.base import Method
from embedlab.params import param
from embedlab.progress import Progress
from embedlab.tasks.base import Baseline, Outcome, Split, Task
from embedlab.tasks.link import ranking_outcome

NEAREST = 3
FEWEST_KNOWN = 3
HELD_SHARE = 0.25


class Resemble(Task):
    name = "resemble"
    title = "Ranking by likeness"
    metrics: ClassVar = {"auc": "AUC", "ap": "Average precision"}

    known: str = param("", "The ids of the known nodes, one a line.")

    def rows(self, graph: Graph) -> np.ndarray:
        return np.unique([graph.row(node) for node in self.known.split("\n") if node]).astype(int)

    def obstacle(self, graph: Graph) -> str | None:
        if not FEWEST_KNOWN <= len(self.rows(graph)) < graph.n_nodes:
            return f"A held-out score needs at least {FEWEST_KNOWN} known nodes, and some that are not known."
        return None

    def unfair_to(self, method: Method) -> str | None:
        if method.uses_labels:
            return (
                f"{method.title} learns from labels here, which may give the known set away. Choose another."
            )
        return None

    def protocol(self, graph: Graph) -> str:
        return (
            f"Nodes are ranked by their mean similarity to the {NEAREST} nearest known ones. For the score, "
            f"a quarter of the known set is hidden and sought among all other nodes, {self.splits} times."
        )

    @property
    def overlap(self) -> float:
        return HELD_SHARE / (1 - HELD_SHARE)

    def split(self, graph: Graph, index: int) -> Split:
        known = np.random.default_rng(self.seed_of(index)).permutation(self.rows(graph))
        return Split(
            graph, graph, np.sort(known[: max(round(HELD_SHARE * len(known)), 1)]), self.seed_of(index)
        )

    def score(self, split: Split, embedding: Embedding, progress: Progress) -> Outcome:
        return self._judge(split, likeness(embedding, self._shown(split), np.arange(len(embedding)))[0])

    def baselines(self, graph: Graph) -> list[Baseline]:
        def known_neighbours(split: Split, _: Progress) -> Outcome:
            return self._judge(split, split.visible.undirected[self._shown(split)].sum(axis=0))

        return [
            Baseline("Known neighbours", known_neighbours),
            Baseline("Degree alone", lambda split, _: self._judge(split, split.visible.degrees)),
        ]

    def _shown(self, split: Split) -> np.ndarray:
        return np.setdiff1d(self.rows(split.whole), split.held_out)

    def _judge(self, split: Split, scores: np.ndarray) -> Outcome:
        others = np.delete(np.arange(len(scores)), self._shown(split))
        return Outcome(ranking_outcome(np.isin(others, split.held_out), scores[others]).metrics)


def likeness(embedding: Embedding, known: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean similarity of each of `rows` to its nearest `known` rows, and those rows."""
    left, right = embedding.factors
    nearest, products = largest_products(left[rows], right[known], min(NEAREST, len(known)))
    scores = embedding.space.similarity(products).mean(axis=1)
    return np.where(embedding.uninformative[rows], scores.min(initial=0), scores), known[nearest]

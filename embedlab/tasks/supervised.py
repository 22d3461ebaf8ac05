"""What classification and regression share: hiding the class column of some nodes, fold by fold."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.methods.base import Method
from embedlab.params import param
from embedlab.tasks.base import NestedSplit, Split, Task, scoring_seconds
from embedlab.tasks.support.cross_validation import fold_count, held_out_fold

INNER_FOLDS = 5
ENOUGH_VALIDATION_NODES = 500


class SupervisedTask(Task):
    """A model learns the class column from the vectors of some nodes, and is tested on the others."""

    min_to_search: ClassVar[int]
    """How many training nodes it takes to divide them again, for validation."""

    train_share: float = param(
        0.8,
        "The share of the labelled nodes that the classifier or regressor learns from.",
        low=0.001,
        high=0.99,
        stops=(0.02, 0.05, 0.1, 0.2, 0.5, 0.8, 0.9),
        main=True,
        title="Training fraction",
    )

    def labelled(self, graph: Graph) -> np.ndarray:
        """The rows of the nodes whose cell in the class column is filled."""
        raise NotImplementedError

    def strata(self, graph: Graph) -> np.ndarray | None:
        """A group for each `labelled` node, if every split is to test the same share of each."""
        return None

    def coverage(self, graph: Graph) -> str:
        """Whether the splits test every node, in a sentence."""
        folds = fold_count(1 - self.train_share, len(self.labelled(graph)))
        if self.splits >= folds:
            return "Every labelled node is tested."
        return f"Testing every labelled node would take {folds} splits."

    @property
    def overlap(self) -> float:
        return (1 - self.train_share) / self.train_share

    def cost(self, method: Method, graph: Graph) -> float:
        shared = 0 if method.uses_labels else self.splits - 1
        return super().cost(method, graph) - shared * method.cost(graph)

    def validation_cost(self, method: Method, graph: Graph) -> float:
        retraining = method.cost(graph) if method.uses_labels else 0
        return self.splits * self._inner_count(graph) * (retraining + scoring_seconds(graph))

    def held_out(self, graph: Graph, index: int) -> np.ndarray:
        rows = self.labelled(graph)
        return held_out_fold(rows, index, 1 - self.train_share, self.split_seed, self.strata(graph))

    def split(self, graph: Graph, index: int) -> Split:
        held_out = self.held_out(graph, index)
        return Split(graph, graph.hiding_labels(held_out), held_out, self.seed_of(index))

    def nested_split(self, splits: Sequence[Split], index: int) -> NestedSplit:
        test, inner = splits[index], replace(self, train_share=1 - 1 / INNER_FOLDS)
        if len(self.labelled(test.visible)) < self.min_to_search:
            raise EmbedlabError(
                f"A search needs at least {self.min_to_search} training nodes. Raise train_share."
            )
        folds = (inner.split(test.visible, fold) for fold in range(self._inner_count(test.whole)))
        return NestedSplit(tuple(replace(fold, is_validation=True) for fold in folds), test)

    def _inner_count(self, graph: Graph) -> int:
        """All inner folds on a small graph; on a large one, fewer hold enough nodes to choose by."""
        fold_size = self.train_share * len(self.labelled(graph)) / INNER_FOLDS
        return min(math.ceil(ENOUGH_VALIDATION_NODES / fold_size), INNER_FOLDS)

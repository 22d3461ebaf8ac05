"""The base of all tasks: train/test splits, baselines, and scores on held-out data."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.hashing import digest
from embedlab.methods.base import Method
from embedlab.params import Settings, param
from embedlab.progress import Progress

LOWER_IS_BETTER = frozenset({"mae", "mean_rank"})
"""Metrics that measure an error, in units of their own. None comes first in a task, so none ranks."""


@dataclass(frozen=True, eq=False)
class Split:
    """Methods and baselines get `visible` only, so what is held out cannot reach them."""

    whole: Graph
    visible: Graph
    held_out: np.ndarray
    seed: int
    reseed: int = 0
    """Added to a run's seed, by tasks whose spread comes from embedding again."""
    is_validation: bool = False
    """True if it lies within another split's training data, so that its scores may guide choices."""

    @property
    def fingerprint(self) -> str:
        """All that a score on this split depends on, besides the task and the candidate."""
        graphs = [(graph.fingerprint, graph.label_fingerprint) for graph in (self.whole, self.visible)]
        features = self.whole.feature_fingerprint
        return digest(graphs, features, self.held_out, self.seed, self.reseed, self.is_validation)


@dataclass(frozen=True, eq=False)
class NestedSplit:
    """An outer split of nested cross-validation: `validation` chooses, and `test` scores the choice."""

    validation: tuple[Split, ...]
    test: Split


@dataclass(frozen=True, eq=False)
class SplitResult:
    """The scores on one split, and the predictions behind them."""

    metrics: Mapping[str, float]
    details: Mapping[str, np.ndarray] = field(default_factory=dict)
    scorer: str = ""
    """What turned vectors into scores, in tasks that choose this for each method."""


def pooled(split_results: Sequence[SplitResult], name: str) -> np.ndarray:
    """One of the `details` of all splits, concatenated."""
    return np.concatenate([each.details[name] for each in split_results])


@dataclass(frozen=True)
class Baseline:
    title: str
    score: Callable[[Split, Progress], SplitResult]
    uses_features: bool = False

    @property
    def name(self) -> str:
        return re.sub(r"\W+", "_", self.title.lower())

    @property
    def uses(self) -> list[str]:
        return ["features"] if self.uses_features else []


class Task(Settings):
    title: ClassVar[str]
    nesting: ClassVar[str] = (
        "The search is repeated within the training data of each split, and what it chooses there is "
        "scored on that split's test data."
    )
    """What `nested_split` does, in words."""
    metrics: ClassVar[Mapping[str, str]]
    """Names and titles. Results are ranked by the first that the graph has."""

    splits: int = param(
        5, "How often to repeat the test, to see its spread.", low=2, high=100, stops=(2, 3, 5, 10, 20)
    )
    split_seed: int = param(0, "Chooses the splits, which all methods share.", high=2**32 - 1)

    def obstacle(self, graph: Graph) -> str | None:
        """Why `graph` cannot be scored in this way, if it cannot."""
        return None

    def leakage_reason(self, method: Method) -> str | None:
        """Why `method` would see the test data of this task, if it would."""
        return None

    def data_key(self, graph: Graph) -> str:
        """A hash of what the scores depend on in `graph`, besides its edges and features."""
        return graph.label_fingerprint

    def split(self, graph: Graph, index: int) -> Split:
        raise NotImplementedError

    def nested_split(self, splits: Sequence[Split], index: int) -> NestedSplit:
        """A test split made of one of all the `splits`, and validation splits with none of its test data."""
        raise NotImplementedError

    def tuned(self, split: Split, validate: Callable[[Split], SplitResult]) -> "Task":
        """This task with any automatic setting fixed, by one run's results on validation splits."""
        return self

    def score(self, split: Split, embedding: Embedding, progress: Progress) -> SplitResult:
        raise NotImplementedError

    def baselines(self, graph: Graph) -> list[Baseline]:
        raise NotImplementedError

    def protocol(self, graph: Graph) -> str:
        """How the scores were made, in a sentence or two."""
        raise NotImplementedError

    @property
    def overlap(self) -> float:
        """Held-out size over training size: how strongly the splits' scores depend on each other."""
        return 0

    def cost(self, method: Method, graph: Graph) -> float:
        """Roughly the seconds that scoring `method` takes."""
        return self.splits * (method.cost(graph) + scoring_seconds(graph))

    def validation_cost(self, method: Method, graph: Graph) -> float:
        """Roughly the further seconds that the validation splits of all nested splits take."""
        return self.splits * scoring_seconds(graph)

    def seed_of(self, index: int) -> int:
        return int(np.random.SeedSequence([self.split_seed, index]).generate_state(1)[0])


def scoring_seconds(graph: Graph) -> float:
    """Roughly what one split takes once the vectors are there."""
    return 0.01 + 5e-5 * graph.n_nodes

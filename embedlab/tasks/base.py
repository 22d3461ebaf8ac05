"""What every task is: a way to hold something out, and to score without having seen it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.params import Settings, param
from embedlab.progress import Progress


@dataclass(frozen=True, eq=False)
class Split:
    """Methods and baselines get `visible` only, so what is held out cannot reach them."""

    whole: Graph
    visible: Graph
    held_out: np.ndarray
    seed: int


@dataclass(frozen=True, eq=False)
class Outcome:
    """The scores on one split, and the predictions behind them."""

    metrics: Mapping[str, float]
    details: Mapping[str, np.ndarray] = field(default_factory=dict)


@dataclass(frozen=True)
class Baseline:
    name: str
    title: str
    score: Callable[[Split, Progress], Outcome]
    uses_features: bool = False


class Task(Settings):
    title: ClassVar[str]
    metrics: ClassVar[Mapping[str, str]]
    """Names and titles. Results are ranked by the first that the graph has."""

    splits: int = param(
        5, "How often to repeat the test, to see its spread.", low=2, high=100, stops=(2, 3, 5, 10, 20)
    )
    split_seed: int = param(0, "Chooses the splits, which all methods share.", high=2**32 - 1)

    def obstacle(self, graph: Graph) -> str | None:
        """Why `graph` cannot be scored in this way, if it cannot."""
        return None

    def split(self, graph: Graph, index: int) -> Split:
        raise NotImplementedError

    def score(self, split: Split, embedding: Embedding, progress: Progress) -> Outcome:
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

    def seed_of(self, index: int) -> int:
        return int(np.random.SeedSequence([self.split_seed, index]).generate_state(1)[0])

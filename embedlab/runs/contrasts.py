"""How runs differ from each other, from themselves under another seed, and with fewer labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from embedlab.embedding import Embedding
from embedlab.progress import SILENT, Progress
from embedlab.projection.fidelity import NEIGHBOURS, nearest_vectors, sample_of, shared_share
from embedlab.runs.run import Run
from embedlab.runs.scoreboard import Scoreboard, Scores
from embedlab.runs.scoring import score
from embedlab.tasks.base import Task
from embedlab.tasks.classify import Classify

SEEDS = 4
SHARES = (0.02, 0.05, 0.1, 0.2, 0.5, 0.8)
MOST_COMPARED_NODES = 25_000


@dataclass(frozen=True, eq=False)
class Stability:
    run: Run
    board: Scoreboard
    """One row for each seed."""
    agreement: float
    """The share of nearest neighbours that two seeds have in common."""

    @property
    def scores(self) -> np.ndarray:
        return np.array([row.mean(self.board.metric) for row in self.board.runs])


def agreement(embeddings: Sequence[Embedding]) -> np.ndarray:
    """For each two embeddings, the mean share of a node's nearest vectors that they have in common."""
    rows = sample_of(~embeddings[0].uninformative)
    nearest = [nearest_vectors(embedding, rows) for embedding in embeddings]
    return np.array([[shared_share(first, second).mean() for second in nearest] for first in nearest])


def movers(first: Embedding, second: Embedding) -> pd.Series:
    """By row, the share of a node's nearest vectors that the two keep; those who moved most come first."""
    rows = sample_of(~(first.uninformative | second.uninformative), MOST_COMPARED_NODES)
    kept = shared_share(nearest_vectors(first, rows), nearest_vectors(second, rows))
    return pd.Series(kept, rows, name=f"share of {NEIGHBOURS} nearest kept").sort_values(kind="stable")


def disputed(first: Scores, second: Scores) -> tuple[np.ndarray, np.ndarray]:
    """The held-out nodes that only `first` classifies rightly, and those that only `second` does."""
    pairs = list(zip(first.outcomes, second.outcomes, strict=False))
    rows = np.concatenate([one.details["tested"] for one, _ in pairs])
    gaps = np.concatenate([one.details["right"].astype(int) - other.details["right"] for one, other in pairs])
    balance = np.bincount(rows, gaps)
    return np.flatnonzero(balance > 0), np.flatnonzero(balance < 0)


def across_seeds(
    runs: Sequence[Run],
    task: Task,
    progress: Progress = SILENT,
    publish: Callable[[list[Stability]], None] = lambda found: None,
) -> list[Stability]:
    found: list[Stability] = []
    for place, run in enumerate(runs):
        part = progress.step(place, len(runs), f"Reseeding {run.title}")
        # Far apart, because some tasks add a split's number to the seed.
        seeded = [replace(run, seed=(run.seed + 1000 * step) % 2**32) for step in range(SEEDS)]
        board = score(run.graph, seeded, task, part.part(0, 0.8), baselines=())
        matrix = agreement([each.embedding(part.part(0.8, 1)) for each in seeded])
        mean = np.mean([matrix[pair] for pair in combinations(range(SEEDS), 2)])
        publish(found := [*found, Stability(run, board, float(mean))])
    return found


def across_shares(
    runs: Sequence[Run],
    task: Classify,
    progress: Progress = SILENT,
    publish: Callable[[dict[float, Scoreboard]], None] = lambda boards: None,
) -> dict[float, Scoreboard]:
    """Scores as the share of labelled nodes that the classifier learns from grows."""
    boards: dict[float, Scoreboard] = {}
    for place, share in enumerate(SHARES):
        part = progress.step(place, len(SHARES), f"Learning from {share:.0%}")
        publish(
            boards := boards | {share: score(runs[0].graph, runs, replace(task, train_share=share), part)}
        )
    return boards

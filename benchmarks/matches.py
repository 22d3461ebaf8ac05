"""Which peer is timed against which method, on which graph and with which settings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from benchmarks.harness import Contender
from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.progress import SILENT
from embedlab.tasks.classify import Classify


def spread(scores: Sequence[float] | np.ndarray) -> str:
    return f"{np.mean(scores):.3f} ± {np.std(scores, ddof=1):.3f}"


def forest_f1(graph: Graph, vectors: np.ndarray) -> str:
    """Micro-F1 on three 80/20 splits."""
    task, embedding = Classify(splits=3), Embedding(graph.ids, vectors.astype(np.float32), graph.degrees == 0)
    outcomes = (task.score(task.split(graph, index), embedding, SILENT) for index in range(task.splits))
    return spread([outcome.metrics["micro_f1"] for outcome in outcomes])


@dataclass(frozen=True)
class Match:
    method: str
    graph: str
    peers: tuple[Contender, ...]
    settings: Mapping[str, object] = field(default_factory=dict)
    """Under our names. A peer's script gets them, with `method`, and translates."""
    quality: Callable[[Graph, np.ndarray], str] = forest_f1


MATCHES: list[Match] = []

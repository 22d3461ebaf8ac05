"""Runs and baselines put through a task, split by split."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.kernels.threads import using_threads
from embedlab.progress import SILENT, Progress
from embedlab.runs import store
from embedlab.runs.run import Run
from embedlab.runs.stopwatch import timed
from embedlab.runs.store import Record
from embedlab.tasks.base import Baseline, Outcome, Split, Task
from embedlab.tasks.noise import within_noise


@dataclass(frozen=True, eq=False)
class Scores:
    """How one run or baseline did, on the splits finished so far."""

    entrant: Run | Baseline
    outcomes: tuple[Outcome, ...] = ()
    seconds: float = 0
    """The time of one embedding, or of one split of a baseline."""

    @property
    def is_baseline(self) -> bool:
        return isinstance(self.entrant, Baseline)

    @property
    def uses(self) -> list[str]:
        """What the vectors or the baseline drew on besides the edges."""
        return (
            self.entrant.uses if isinstance(self.entrant, Run) else ["features"] * self.entrant.uses_features
        )

    @property
    def marked_title(self) -> str:
        return self.entrant.marked_title if isinstance(self.entrant, Run) else self.entrant.title

    def values(self, metric: str) -> np.ndarray:
        return np.array([outcome.metrics[metric] for outcome in self.outcomes])

    def mean(self, metric: str) -> float:
        return float(self.values(metric).mean())

    def std(self, metric: str) -> float:
        return float(self.values(metric).std(ddof=1)) if len(self.outcomes) > 1 else np.nan

    def text(self, metric: str) -> str:
        spread = f" ± {self.std(metric):.3f}" if len(self.outcomes) > 1 else ""
        return f"{self.mean(metric):.3f}{spread}"

    def as_json(self) -> dict[str, object]:
        entrant = self.entrant
        return {
            "method": entrant.method.name if isinstance(entrant, Run) else entrant.name,
            "params": entrant.method.values() if isinstance(entrant, Run) else {},
            "baseline": self.is_baseline,
            "uses_features": "features" in self.uses,
            "uses_labels": "labels" in self.uses,
            "seconds": self.seconds,
            "metrics": {
                metric: {"mean": self.mean(metric), "std": self.std(metric)}
                for metric in self.outcomes[0].metrics
            },
        }


@dataclass(frozen=True, eq=False)
class Scoreboard:
    graph: Graph
    task: Task
    rows: tuple[Scores, ...]
    """Those with at least one finished split: runs in the order given, then baselines."""

    @property
    def runs(self) -> list[Scores]:
        return [row for row in self.rows if not row.is_baseline]

    @property
    def baselines(self) -> list[Scores]:
        return [row for row in self.rows if row.is_baseline]

    @property
    def metrics(self) -> dict[str, str]:
        found = self.rows[0].outcomes[0].metrics
        return {name: title for name, title in self.task.metrics.items() if name in found}

    @property
    def metric(self) -> str:
        """The metric that ranks."""
        return next(iter(self.metrics))

    def best(self, rows: Sequence[Scores]) -> Scores:
        return max(rows, key=lambda row: row.mean(self.metric))

    def tied(self, first: Scores, second: Scores) -> bool | None:
        """Whether the difference is within noise; None until both have finished."""
        if min(len(first.outcomes), len(second.outcomes)) < self.task.splits:
            return None
        return within_noise(first.values(self.metric), second.values(self.metric), self.task.overlap)

    def verdict(self, row: Scores) -> str:
        if len(row.outcomes) < self.task.splits:
            return f"{len(row.outcomes)} of {self.task.splits} splits so far"
        best = self.best([each for each in self.rows if len(each.outcomes) == self.task.splits])
        if row is best:
            return "best"
        return "within noise of the best" if self.tied(row, best) else "below the best"

    def summary(self) -> str:
        """The best run against the best baseline, in a sentence."""
        run, baseline = self.best(self.runs), self.best(self.baselines)
        ahead = run.mean(self.metric) > baseline.mean(self.metric)
        relation = {
            None: "stands so far beside",
            True: "is within noise of",
            False: "beats" if ahead else "is beaten by",
        }[self.tied(run, baseline)]
        return (
            f"{run.entrant.title}, at {run.text(self.metric)}, {relation} the best baseline: "
            f"{baseline.entrant.title.lower()}, at {baseline.text(self.metric)}."
        )

    def to_frame(self) -> pd.DataFrame:
        """One row each, with a mean and a standard deviation over the splits for every metric."""
        return pd.DataFrame(
            {
                "method": row.entrant.title,
                "baseline": row.is_baseline,
                "uses": ", ".join(row.uses),
                **{
                    column: value
                    for metric in self.metrics
                    for column, value in ((metric, row.mean(metric)), (f"{metric}_std", row.std(metric)))
                },
                "seconds": row.seconds,
                "verdict": self.verdict(row),
            }
            for row in self.rows
        )

    def to_text_frame(self) -> pd.DataFrame:
        """The same table, worded for reading."""
        return pd.DataFrame(
            {
                "Method": row.entrant.title + (" (baseline)" if row.is_baseline else ""),
                **{title: row.text(metric) for metric, title in self.metrics.items()},
                "Time": "" if row.is_baseline else f"{row.seconds:.2f} s",
                "Also uses": ", ".join(row.uses),
                "Verdict": self.verdict(row),
            }
            for row in self.rows
        )


def score(
    graph: Graph,
    runs: Sequence[Run],
    task: Task,
    progress: Progress = SILENT,
    publish: Callable[[Scoreboard], None] = lambda board: None,
    baselines: bool = True,
) -> Scoreboard:
    """Score `runs` and the task's baselines on the same splits, publishing each step."""
    if obstacle := task.obstacle(graph):
        raise EmbedlabError(obstacle)
    rows = [Scores(entrant) for entrant in (*runs, *(task.baselines(graph) if baselines else ()))]
    steps = sorted(
        ((index, place) for index in range(task.splits) for place in range(len(rows))),
        key=lambda step: _urgency(step[0], rows[step[1]]),
    )
    costs = np.cumsum([0, *(_cost(rows[place]) for _, place in steps)])
    split_at = cache(lambda index: task.split(graph, index))
    for number, (index, place) in enumerate(steps):
        part = progress.part(*costs[number : number + 2] / costs[-1])
        part.update(0, f"Split {index + 1} of {task.splits}")
        with using_threads():
            outcome, seconds = _attempt(rows[place].entrant, task, split_at(index), part)
        rows[place] = replace(rows[place], outcomes=(*rows[place].outcomes, outcome), seconds=seconds)
        board = Scoreboard(graph, task, tuple(row for row in rows if row.outcomes))
        if board.runs:
            publish(board)
    return board


def _urgency(index: int, row: Scores) -> tuple[bool, int, bool]:
    """A first score soon, never without a baseline; the slow baseline on raw features last."""
    return row.is_baseline and bool(row.uses), index, not row.is_baseline


def _cost(row: Scores) -> float:
    return 0.03 if row.is_baseline and not row.uses else 1


def _attempt(entrant: Run | Baseline, task: Task, split: Split, progress: Progress) -> tuple[Outcome, float]:
    def compute(progress: Progress) -> Record:
        if isinstance(entrant, Baseline):
            outcome, seconds = timed(lambda: entrant.score(split, progress))
        else:
            run = entrant.on(split.visible)
            share = 0 if store.has(run.key) else 0.6
            embedding = run.embedding(progress.part(0, share))
            outcome, seconds = task.score(split, embedding, progress.part(share, 1)), embedding.seconds
        return Record(outcome.details, {"metrics": outcome.metrics, "seconds": seconds})

    graph = split.whole
    who = entrant.key if isinstance(entrant, Run) else entrant.name
    protocol = {name: value for name, value in task.values().items() if name != "splits"}
    data = graph.fingerprint, graph.label_fingerprint, graph.feature_fingerprint
    record = store.cached(
        store.key_of("score", who, data, task.name, protocol, split.seed), compute, progress
    )
    return Outcome(record.facts["metrics"], record.arrays), record.facts["seconds"]

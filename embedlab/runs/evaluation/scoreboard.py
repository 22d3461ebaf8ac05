"""Scores of runs and baselines on the same splits, and whether they differ significantly."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from embedlab.graph import Graph
from embedlab.runs.result_cache import Record
from embedlab.runs.run import Run
from embedlab.tasks.base import LOWER_IS_BETTER, Baseline, SplitResult, Task
from embedlab.tasks.support.significance import is_statistical_tie
from embedlab.text import pluralise


@dataclass(frozen=True, eq=False)
class Search:
    """A model search as one candidate: in each split, the run that it chose on validation data."""

    chosen: tuple[Run, ...]
    name = "search"
    title = "The search's nested estimate"

    @property
    def uses(self) -> list[str]:
        return sorted({each for run in self.chosen for each in run.uses})


def error_decimals(error: float) -> int:
    """Enough to show three digits of an error, whose unit may be as small as it likes."""
    if error >= 10:
        return 0 if error >= 1000 else 1
    return max(3, 2 - math.floor(math.log10(error or 1)))


def score_text(metric: str, mean: float, std: float = np.nan) -> str:
    """A score with its standard deviation, if it has one."""
    digits = f"z,.{error_decimals(mean) if metric in LOWER_IS_BETTER else 3}f"
    return f"{mean:{digits}}" if np.isnan(std) else f"{mean:{digits}} ± {std:{digits}}"


def split_result_of(record: Record) -> SplitResult:
    return SplitResult(record.metadata["metrics"], record.arrays, record.metadata["scorer"])


@dataclass(frozen=True, eq=False)
class Scores:
    """How one run, baseline or search did, on the splits finished so far."""

    candidate: Run | Baseline | Search
    split_results: tuple[SplitResult, ...] = ()
    seconds: float = 0
    """The time of one embedding, or of one split of a baseline."""

    @classmethod
    def of(cls, candidate: Run | Baseline | Search, records: Sequence[Record]) -> "Scores":
        return cls(candidate, tuple(map(split_result_of, records)), records[-1].metadata["seconds"])

    def extended(self, record: Record) -> "Scores":
        return Scores(
            self.candidate, (*self.split_results, split_result_of(record)), record.metadata["seconds"]
        )

    @property
    def run(self) -> Run:
        assert isinstance(self.candidate, Run)
        return self.candidate

    @property
    def name(self) -> str:
        return self.candidate.method.name if isinstance(self.candidate, Run) else self.candidate.name

    @property
    def is_baseline(self) -> bool:
        return isinstance(self.candidate, Baseline)

    @property
    def uses(self) -> list[str]:
        """What the vectors or the baseline drew on besides the edges."""
        return self.candidate.uses

    @property
    def marked_title(self) -> str:
        if isinstance(self.candidate, Search):
            return " + ".join([self.candidate.title, *self.uses])
        return self.candidate.marked_title if isinstance(self.candidate, Run) else self.candidate.title

    @property
    def scorer(self) -> str:
        """What scored the vectors, with the number of splits where they differ; empty in most tasks."""
        counts = Counter(result.scorer for result in self.split_results if result.scorer).most_common()
        if len(counts) == 1:
            return counts[0][0]
        return ", ".join(f"{name} in {pluralise(count, 'split')}" for name, count in counts)

    def values(self, metric: str) -> np.ndarray:
        return np.array([result.metrics[metric] for result in self.split_results])

    def mean(self, metric: str) -> float:
        return float(self.values(metric).mean())

    def std(self, metric: str) -> float:
        return float(self.values(metric).std(ddof=1)) if len(self.split_results) > 1 else np.nan

    def metric_columns(self) -> dict[str, float | str]:
        """Each metric's mean, its standard deviation under `_std`, and any scorer, as columns of a table."""
        pairs = (
            ((name, self.mean(name)), (f"{name}_std", self.std(name)))
            for name in self.split_results[0].metrics
        )
        return dict(chain.from_iterable(pairs)) | self._named_scorer()

    def _named_scorer(self) -> dict[str, str]:
        return {"scorer": self.scorer} if self.scorer else {}

    def text(self, metric: str) -> str:
        return score_text(metric, self.mean(metric), self.std(metric))

    def as_json(self) -> dict[str, object]:
        candidate = self.candidate
        return {
            "method": self.name,
            "params": candidate.method.values() if isinstance(candidate, Run) else {},
            "baseline": self.is_baseline,
            "uses_features": "features" in self.uses,
            "uses_labels": "labels" in self.uses,
            "seconds": self.seconds,
            "splits": len(self.split_results),
            **self._named_scorer(),
            "metrics": {
                metric: {
                    "mean": self.mean(metric),
                    "std": self.std(metric) if len(self.split_results) > 1 else None,
                }
                for metric in self.split_results[0].metrics
            },
        }


@dataclass(frozen=True, eq=False)
class Scoreboard:
    graph: Graph
    task: Task
    rows: tuple[Scores, ...]
    """Those with at least one finished split: runs in the order given, then baselines."""
    splits: int

    @property
    def runs(self) -> list[Scores]:
        return [row for row in self.rows if not row.is_baseline]

    @property
    def baselines(self) -> list[Scores]:
        return [row for row in self.rows if row.is_baseline]

    @property
    def metrics(self) -> dict[str, str]:
        found = self.rows[0].split_results[0].metrics
        return {name: title for name, title in self.task.metrics.items() if name in found}

    @property
    def metric(self) -> str:
        """The metric by which rows are ranked."""
        return next(iter(self.metrics))

    def best(self, rows: Sequence[Scores]) -> Scores:
        return max(rows, key=lambda row: row.mean(self.metric))

    def tied(self, first: Scores, second: Scores) -> bool | None:
        """Whether a paired t-test finds no significant difference; None until both have finished."""
        if min(len(first.split_results), len(second.split_results)) < self.splits:
            return None
        return is_statistical_tie(first.values(self.metric), second.values(self.metric), self.task.overlap)

    def verdict(self, row: Scores) -> str:
        if len(row.split_results) < self.splits:
            return f"{len(row.split_results)} of {self.splits} splits so far"
        best = self.best([each for each in self.rows if len(each.split_results) == self.splits])
        if row is best:
            return "best"
        return "no significant difference from the best" if self.tied(row, best) else "below the best"

    def summary(self) -> str:
        """The best run against the best baseline, in a sentence."""
        run, baseline = self.best(self.runs), self.best(self.baselines)
        ahead = run.mean(self.metric) > baseline.mean(self.metric)
        relation = {
            None: "is so far compared with",
            True: "does not differ significantly from",
            False: "beats" if ahead else "is beaten by",
        }[self.tied(run, baseline)]
        return (
            f"{run.candidate.title}, at {run.text(self.metric)}, {relation} the best baseline: "
            f"{baseline.candidate.title}, at {baseline.text(self.metric)}."
        )

    def to_frame(self) -> pd.DataFrame:
        """One row each, with a mean and a standard deviation over the splits for every metric."""
        return pd.DataFrame(
            {
                "method": row.candidate.title,
                "baseline": row.is_baseline,
                "uses": ", ".join(row.uses),
                **row.metric_columns(),
                "seconds": row.seconds,
                "verdict": self.verdict(row),
            }
            for row in self.rows
        )

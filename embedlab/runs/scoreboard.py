"""Scores of runs and baselines on the same splits, and what can be said about them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from embedlab.graph import Graph
from embedlab.runs.run import Run
from embedlab.runs.store import Record
from embedlab.tasks import TASKS
from embedlab.tasks.base import Baseline, Outcome, Task
from embedlab.tasks.noise import within_noise


@dataclass(frozen=True, eq=False)
class Scores:
    """How one run or baseline did, on the splits finished so far."""

    entrant: Run | Baseline
    outcomes: tuple[Outcome, ...] = ()
    seconds: float = 0
    """The time of one embedding, or of one split of a baseline."""

    def extended(self, attempt: Record) -> "Scores":
        outcome = Outcome(attempt.facts["metrics"], attempt.arrays)
        return Scores(self.entrant, (*self.outcomes, outcome), attempt.facts["seconds"])

    @property
    def run(self) -> Run:
        assert isinstance(self.entrant, Run)
        return self.entrant

    @property
    def name(self) -> str:
        return self.entrant.method.name if isinstance(self.entrant, Run) else self.entrant.name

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

    def figures(self) -> dict[str, float]:
        """Each metric's mean, and its standard deviation under `_std`, as the columns of a table."""
        pairs = (
            ((name, self.mean(name)), (f"{name}_std", self.std(name))) for name in self.outcomes[0].metrics
        )
        return dict(chain.from_iterable(pairs))

    def text(self, metric: str) -> str:
        digits = ",.1f" if self.mean(metric) >= 10 else ".3f"
        spread = f" ± {self.std(metric):{digits}}" if len(self.outcomes) > 1 else ""
        return f"{self.mean(metric):{digits}}{spread}"

    def as_json(self) -> dict[str, object]:
        entrant = self.entrant
        return {
            "method": self.name,
            "params": entrant.method.values() if isinstance(entrant, Run) else {},
            "baseline": self.is_baseline,
            "uses_features": "features" in self.uses,
            "uses_labels": "labels" in self.uses,
            "seconds": self.seconds,
            "metrics": {
                metric: {
                    "mean": self.mean(metric),
                    "std": self.std(metric) if len(self.outcomes) > 1 else None,
                }
                for metric in self.outcomes[0].metrics
            },
        }


@dataclass(frozen=True, eq=False)
class Scoreboard:
    graph: Graph
    task: Task
    rows: tuple[Scores, ...]
    """Those with at least one finished split: runs in the order given, then baselines."""
    splits: int
    overlap: float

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
        if min(len(first.outcomes), len(second.outcomes)) < self.splits:
            return None
        return within_noise(first.values(self.metric), second.values(self.metric), self.overlap)

    def verdict(self, row: Scores) -> str:
        if len(row.outcomes) < self.splits:
            return f"{len(row.outcomes)} of {self.splits} splits so far"
        best = self.best([each for each in self.rows if len(each.outcomes) == self.splits])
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
            f"{baseline.entrant.title}, at {baseline.text(self.metric)}."
        )

    def to_frame(self) -> pd.DataFrame:
        """One row each, with a mean and a standard deviation over the splits for every metric."""
        return pd.DataFrame(
            {
                "method": row.entrant.title,
                "baseline": row.is_baseline,
                "uses": ", ".join(row.uses),
                **row.figures(),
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


def with_spreads(table: pd.DataFrame) -> pd.DataFrame:
    """A table worded for reading: each `_std` column joins its mean, and numbers are rounded."""
    worded = table.drop(columns=[name for name in table if name.endswith("_std") or name == "baseline"])
    for name in worded:
        if worded[name].dtype.kind in "fi":
            worded[name] = _texts(table[name], _FORMATS.get(name, _number))
        if f"{name}_std" in table:
            worded[name] += _texts(table[f"{name}_std"], " ± {:.3f}".format)
    return worded.fillna("").rename(
        columns=lambda name: _TITLES.get(name, name.replace("_", " ").capitalize())
    )


def _texts(numbers: pd.Series, worded: Callable[[float], str]) -> list[str]:
    return ["" if pd.isna(number) else worded(number) for number in numbers.tolist()]


def _number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"


_TITLES = {name: title for task in TASKS.values() for name, title in task.metrics.items()}
_FORMATS = {
    "seconds": "{:.2f}".format,
    "level": "{:g}".format,
    "change": "{:+.3f}".format,
    "density": "{:.5f}".format,
    "transitivity": "{:.4f}".format,
}

"""Find the best method for a task within a time budget, by successive halving on validation data."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.methods import registry
from embedlab.params import Param
from embedlab.progress import SILENT, Progress, Relay
from embedlab.runs.run import Run
from embedlab.runs.scoreboard import Scoreboard, Scores
from embedlab.runs.scoring import attempt, check, final_test, obstacle, score
from embedlab.runs.sweep import tuning_graph
from embedlab.tasks.base import Task
from embedlab.tasks.noise import within_noise

BUDGET = Param(
    60.0,
    "About how many seconds to search.",
    low=1,
    high=86_400,
    stops=(10, 30, 60, 120, 300, 900),
    name="budget",
)
# Shares of the budget by which each stage ends: every method once, the leaders' settings, the halving.
METHODS_END, SETTINGS_END, HALVING_END = 0.62, 0.72, 0.95
LEADERS = 2


@dataclass(frozen=True, eq=False)
class Race:
    """Validation scores, best first; those who went furthest come before those dropped earlier."""

    standings: tuple[Scores, ...]
    metric: str
    untried: tuple[Run, ...] = ()
    test: Scoreboard | None = None

    @property
    def runs(self) -> list[Run]:
        return [row.run for row in self.standings]

    @property
    def winner(self) -> Run:
        return self.runs[0]

    def recommendation(self) -> str:
        if self.test is None:
            return f"{self.winner.marked_title} leads so far."
        run, baseline = self.test.runs[0], self.test.best(self.test.baselines)
        name, rival = run.marked_title, baseline.entrant.title
        figures = (
            f"{self.test.metrics[self.metric]} {run.text(self.metric)} against {baseline.text(self.metric)}"
        )
        if self.test.tied(run, baseline):
            return f"{name} is best, but the baseline {rival} is within noise: {figures} on test data."
        if run.mean(self.metric) < baseline.mean(self.metric):
            return f"A simple baseline wins: {rival}. The best method is {name}, with {figures} on test data."
        return f"Use {name}. It beats the best baseline, {rival}, with {figures} on test data."

    def as_json(self) -> dict[str, object]:
        return {
            "recommendation": self.recommendation(),
            "method": self.winner.method.name,
            "params": self.winner.method.values(),
            "test": [row.as_json() for row in (self.test.rows if self.test else ())],
            "validation": [row.as_json() for row in self.standings],
        }

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "method": row.marked_title,
                "splits": len(row.outcomes),
                **row.figures(),
                "seconds": row.seconds,
            }
            for row in self.standings
        )


def race(
    graph: Graph,
    task: Task,
    budget: float,
    seed: int = 0,
    progress: Progress = SILENT,
    publish: Callable[[Race], None] = lambda result: None,
) -> Race:
    check(graph, [], task)
    clock = _Clock(float(BUDGET.parse(budget)), progress)
    track = _Track(tuning_graph(graph, task), task, clock, publish)
    # The baselines take the test now, so that the budget covers them. Nothing reads their scores yet.
    score(graph, [], task, clock, splits=task.seal(graph)[1])

    defaults = [Run(graph, method(), seed) for method in registry().values()]
    entrants = [each for run in defaults for each in (run, *_with_more_data(run)) if not obstacle(each, task)]
    untried = track.try_each(entrants, METHODS_END)
    if not track.scores:
        raise EmbedlabError("No method can embed this graph.")
    leaders = [row.run for row in track.standings()[:LEADERS]]
    varied = {each: run for run in leaders for each in _nearby(run) if not obstacle(each, task)}
    track.try_each(list(varied), SETTINGS_END)
    track.halve(HALVING_END)

    result = Race(track.final_standings(varied), track.metric, tuple(untried))
    clock.deadline = np.inf
    return replace(result, test=final_test(graph, [result.winner], task, clock))


def _with_more_data(run: Run) -> list[Run]:
    """The method with features, and with labels as well, where it can take them and does not already."""
    offered = {"use_features": run.graph.features is not None, "use_labels": run.graph.labels is not None}
    switches = [name for name, there in offered.items() if there and run.method.values().get(name) is False]
    return [run.varied(dict.fromkeys(switches[:count], True)) for count in range(1, len(switches) + 1)]


def _nearby(run: Run) -> list[Run]:
    """The method with one main parameter moved two slider positions."""
    moved = []
    for name, value in run.method.values().items():
        declared = run.method.params()[name]
        if declared.main and value in declared.stops:
            place = declared.stops.index(value)
            ends = {
                declared.stops[max(place - 2, 0)],
                declared.stops[min(place + 2, len(declared.stops) - 1)],
            }
            moved += [run.varied({name: end}) for end in sorted(ends - {value})]
    return moved


class _OutOfTime(Exception):
    pass


class _Clock(Relay):
    """Shows the share of the budget that is spent, and stops work that runs past `deadline`."""

    def __init__(self, budget: float, listener: Progress) -> None:
        self.budget, self.listener, self.started = budget, listener, time.monotonic()
        self.deadline, self.stage = np.inf, "Scoring the baselines"

    @property
    def spent(self) -> float:
        return (time.monotonic() - self.started) / self.budget

    def update(self, fraction: float, stage: str) -> None:
        super().update(min(self.spent, 1), self.stage)
        if self.spent > self.deadline:
            raise _OutOfTime


@dataclass
class _Track:
    graph: Graph
    task: Task
    clock: _Clock
    publish: Callable[[Race], None]
    scores: dict[str, Scores] = field(default_factory=dict)
    slowness: list[float] = field(default_factory=lambda: [1.0])
    """Measured over estimated times, which fits the estimates to this machine."""

    @property
    def metric(self) -> str:
        found = next(iter(self.scores.values())).outcomes[0].metrics
        return next(name for name in self.task.metrics if name in found)

    def standings(self) -> tuple[Scores, ...]:
        return tuple(
            sorted(self.scores.values(), key=lambda row: (-len(row.outcomes), -row.mean(self.metric)))
        )

    def final_standings(self, origins: dict[Run, Run]) -> tuple[Scores, ...]:
        """Among many settings one wins by luck, so a changed one must beat its origin beyond noise."""
        best = self.standings()[0]
        if (origin := origins.get(best.run)) is None:
            return self.standings()
        self._extend(origin, len(best.outcomes), np.inf)
        plain = self.scores[origin.key]
        both = best.values(self.metric), plain.values(self.metric)
        if len(both[0]) == len(both[1]) > 1 and not within_noise(*both, self.task.overlap):
            return self.standings()
        return (plain, *(row for row in self.standings() if row is not plain))

    def try_each(self, runs: list[Run], end: float) -> list[Run]:
        """Give each run one split, the most promising first, and return those there was no time for."""
        waiting = sorted(runs, key=self._price)
        untried = []
        while waiting:
            run = waiting.pop(waiting.index(min(waiting, key=self._price)))
            share = run.method.cost(self.graph) * float(np.median(self.slowness)) / self.clock.budget
            if (self.scores and self.clock.spent + share > end) or not self._extend(run, 1, end + 0.05):
                untried.append(run)
        return untried

    def halve(self, end: float) -> None:
        """Keep the better half and give it twice the splits, until one is left or time is up."""
        runners, splits = self.standings(), 1
        while splits < self.task.splits:
            runners, splits = runners[: max(len(runners) // 2, 2)], min(2 * splits, self.task.splits)
            # A round has half of the time left. It starts with the leaders, and drops whom it does not reach.
            round_end = end if splits == self.task.splits else (self.clock.spent + end) / 2
            for place, row in enumerate(runners):
                if not self._extend(row.run, splits, end if place < 2 else round_end):
                    break
            runners = tuple(row for row in self.standings() if len(row.outcomes) == splits)

    def _price(self, run: Run) -> float:
        """Its time, made dearer by how far its family lags. A family not yet seen comes cheap."""
        firsts = [(row.values(self.metric)[0], row.run.method.family) for row in self.scores.values()]
        kin = [value for value, family in firsts if family == run.method.family]
        return run.method.cost(self.graph) * (1 + 60 * (max(firsts)[0] - max(kin)) if kin else 0.3)

    def _extend(self, run: Run, splits: int, deadline: float) -> bool:
        """Score `run` on the first `splits` splits, unless that fails or takes too long."""
        self.clock.stage, self.clock.deadline = f"Trying {run.title}", deadline if self.scores else np.inf
        row = Scores(run)
        with suppress(_OutOfTime, EmbedlabError):
            for index in range(splits):
                row = row.extended(attempt(run, self.task, self.task.split(self.graph, index), self.clock))
            self.scores[run.key] = row
            self.slowness.append(row.seconds / run.method.cost(self.graph))
            self.publish(Race(self.standings(), self.metric))
            return True
        return False

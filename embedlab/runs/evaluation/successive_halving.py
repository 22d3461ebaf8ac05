"""Find the best method for a task within a time budget, by successive halving."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.methods import registry
from embedlab.params import Param
from embedlab.progress import SILENT, Progress, ProgressWrapper
from embedlab.runs.evaluation.nested_cv import nested_estimate
from embedlab.runs.evaluation.scoreboard import Scoreboard, Scores
from embedlab.runs.evaluation.scoring import check, evaluate_split, obstacle, run_in, score
from embedlab.runs.run import Run
from embedlab.tasks.base import Split, Task
from embedlab.tasks.support.significance import is_statistical_tie

BUDGET = Param(
    60.0,
    "About how many seconds to search.",
    low=1,
    high=86_400,
    stops=(10, 30, 60, 120, 300, 900),
    name="budget",
)
# Shares of the budget by which the search ends, and its repeats within the nested splits.
SEARCH_END, NESTED_END = 0.72, 0.95
# Shares of one search's time: for halving, and of the rest for giving every method one split.
HALVING_SHARE, METHODS_SHARE = 0.22, 0.86
LEADERS = 2


@dataclass(frozen=True, eq=False)
class Race:
    """The result of `recommend`: a search over methods by successive halving.

    Attributes
    ----------
    standings : tuple of Scores
        Each run's scores, best first. Runs that finished more splits come before those dropped earlier.
    metric : str
        The name of the metric that ranks.
    splits : int
        The number of splits. A run with fewer was dropped, and has only a partial score.
    untried : tuple of Run
        The runs for which there was no time.
    baselines : tuple of Scores
        The task's baselines on the same splits.
    nested : Scoreboard or None
        The search's nested cross-validation estimate beside the baselines; None until it is finished.

    Examples
    --------
    >>> import embedlab as el
    >>> race = el.recommend(el.load_dataset("karate"), budget=1, splits=2)
    >>> race.metric, race.splits, race.winner is race.runs[0]
    ('micro_f1', 2, True)
    """

    standings: tuple[Scores, ...]
    metric: str
    splits: int
    untried: tuple[Run, ...] = ()
    baselines: tuple[Scores, ...] = ()
    nested: Scoreboard | None = None

    @property
    def runs(self) -> list[Run]:
        """The runs that were scored, best first."""
        return [row.run for row in self.standings]

    @property
    def winner(self) -> Run:
        """The best run. Its `method` holds the parameters, and `embedding()` gives the vectors."""
        return self.runs[0]

    def recommendation(self) -> str:
        """Say which method to use.

        Returns
        -------
        str
            The winner with its score. The nested estimate decides whether it beats the best baseline.

        Examples
        --------
        >>> import embedlab as el
        >>> race = el.recommend(el.load_dataset("karate"), budget=1, splits=2)
        >>> race.winner.method.title in race.recommendation()
        True
        """
        name, nested = self.winner.marked_title, self.nested
        if nested is None:
            return f"{name} leads so far."
        estimate, baseline = nested.runs[0], nested.best(nested.baselines)
        scored = f"{nested.metrics[self.metric]} {self.standings[0].text(self.metric)}"
        if nested.tied(estimate, baseline):
            advice = f"{name} is best, at {scored}, but a simple baseline may do as well."
        elif estimate.mean(self.metric) < baseline.mean(self.metric):
            advice = f"A simple baseline wins. The best method is {name}, at {scored}."
        else:
            advice = f"Use {name}, at {scored}."
        return f"{advice} {nested.summary()}"

    def as_json(self) -> dict[str, object]:
        """The result as plain data, as `embedlab recommend --json` prints it.

        Returns
        -------
        dict
            The recommendation, the winner's method and parameters, and the test and validation scores.

        Examples
        --------
        >>> import embedlab as el
        >>> race = el.recommend(el.load_dataset("karate"), budget=1, splits=2)
        >>> list(race.as_json())
        ['recommendation', 'method', 'params', 'test', 'validation']
        """
        return {
            "recommendation": self.recommendation(),
            "method": self.winner.method.name,
            "params": self.winner.method.values(),
            "test": [row.as_json() for row in (self.nested.rows if self.nested else ())],
            "validation": [row.as_json() for row in self.standings],
        }

    def to_frame(self) -> pd.DataFrame:
        """The standings as a table.

        Returns
        -------
        DataFrame
            Runs, best first, then baselines. A dropped run has only `partial`: the mean of its splits.

        Examples
        --------
        >>> import embedlab as el
        >>> race = el.recommend(el.load_dataset("karate"), budget=1, splits=2)
        >>> race.to_frame().query("baseline")["method"].tolist()
        ['Majority', "Neighbours' vote", 'Degree alone']
        """

        def metric_columns(row: Scores) -> Mapping[str, object]:
            finished = len(row.split_results) == self.splits
            return row.metric_columns() if finished else {"partial": row.mean(self.metric)}

        table = pd.DataFrame(
            {
                "method": row.marked_title,
                "baseline": row.is_baseline,
                "splits": len(row.split_results),
                **metric_columns(row),
                "seconds": row.seconds,
            }
            for row in (*self.standings, *self.baselines)
        )
        return table[[*table.columns.drop("seconds"), "seconds"]]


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
    splits = [task.split(graph, index) for index in range(task.splits)]
    nested = [task.nested_split(splits, index) for index in range(task.splits)]
    baselines = score(graph, [], task, clock, splits=splits).rows

    defaults = [Run(graph, method(), seed) for method in registry().values()]
    candidates = [
        each for run in defaults for each in (run, *_with_more_data(run)) if not obstacle(each, task)
    ]
    search = _Search(task, splits, clock, "Trying", lambda race: publish(replace(race, baselines=baselines)))
    result = replace(search.run(candidates, SEARCH_END), baselines=baselines)
    publish(result)

    chosen = []
    for index, each in enumerate(nested):
        end = clock.spent + (NESTED_END - clock.spent) / (len(nested) - index)
        stage = f"Nested split {index + 1}:"
        repeat = _Search(task, each.validation, clock, stage, time_ratios=search.time_ratios)
        chosen.append(repeat.run(candidates, end).winner)
    clock.deadline = np.inf
    return replace(result, nested=nested_estimate(graph, task, nested, chosen, clock))


def _with_more_data(run: Run) -> list[Run]:
    """The method with features, and with labels as well, where it can take them and does not already."""
    available = {"use_features": run.graph.features is not None, "use_labels": run.graph.labels is not None}
    values = run.method.values()
    switches = [name for name, present in available.items() if present and values.get(name) is False]
    return [run.varied(dict.fromkeys(switches[:count], True)) for count in range(1, len(switches) + 1)]


def _variants(run: Run) -> list[Run]:
    """The method with one main parameter moved two slider positions."""
    moved = []
    for name, value in run.method.values().items():
        declared = run.method.declared[name]
        if declared.main and value in (stops := declared.stops):
            index = stops.index(value)
            ends = {stops[max(index - 2, 0)], stops[min(index + 2, len(stops) - 1)]}
            moved += [run.varied({name: end}) for end in sorted(ends - {value})]
    return moved


class _OutOfTime(Exception):
    pass


class _Clock(ProgressWrapper):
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
class _Search:
    """One search by successive halving, which sees nothing but `splits`."""

    task: Task
    splits: Sequence[Split]
    clock: _Clock
    verb: str
    publish: Callable[[Race], None] = lambda result: None
    scores: dict[str, Scores] = field(default_factory=dict)
    time_ratios: list[float] = field(default_factory=lambda: [1.0])
    """Measured over estimated times, which fits the estimates to this machine."""

    @property
    def metric(self) -> str:
        found = next(iter(self.scores.values())).split_results[0].metrics
        return next(name for name in self.task.metrics if name in found)

    def run(self, candidates: list[Run], end: float) -> Race:
        """Every candidate once, nearby settings of the leaders, and halving, until `end` of the budget."""
        start = self.clock.spent
        settings_end = end - (HALVING_SHARE * (end - start) if len(self.splits) > 1 else 0)
        untried = self.try_each(candidates, start + METHODS_SHARE * (settings_end - start), settings_end)
        if not self.scores:
            raise EmbedlabError("No method can embed this graph.")
        leaders = [row.run for row in self.standings()[:LEADERS]]
        varied = {each: run for run in leaders for each in _variants(run) if not obstacle(each, self.task)}
        self.try_each(list(varied), settings_end, end)
        self.halve(end)
        # The winner's score must cover all splits, even past the budget.
        if not any(self._extend(row.run, len(self.splits), np.inf) for row in self.standings()):
            raise EmbedlabError("No method can embed every split of this graph.")
        return Race(self.final_standings(varied), self.metric, len(self.splits), tuple(untried))

    def standings(self) -> tuple[Scores, ...]:
        rows = self.scores.values()
        return tuple(sorted(rows, key=lambda row: (-len(row.split_results), -row.mean(self.metric))))

    def final_standings(self, origins: dict[Run, Run]) -> tuple[Scores, ...]:
        """One of many settings wins by chance, so it must beat the run it varies by a significant margin."""
        best = self.standings()[0]
        if (origin := origins.get(best.run)) is None:
            return self.standings()
        self._extend(origin, len(best.split_results), np.inf)
        original = self.scores[origin.key]
        both = best.values(self.metric), original.values(self.metric)
        if len(both[0]) == len(both[1]) > 1 and not is_statistical_tie(*both, self.task.overlap):
            return self.standings()
        return (original, *(row for row in self.standings() if row is not original))

    def try_each(self, runs: list[Run], end: float, deadline: float) -> list[Run]:
        """Give each run one split, the most promising first, and return those there was no time for.

        A run starts only if it should finish by `end`, and is stopped at `deadline`.
        """
        waiting = sorted(runs, key=self._priority)
        untried = []
        while waiting:
            run = waiting.pop(waiting.index(min(waiting, key=self._priority)))
            seconds = 0 if run_in(run, self.splits[0]).is_ready else run.method.cost(run.graph)
            share = seconds * float(np.median(self.time_ratios)) / self.clock.budget
            if (self.scores and self.clock.spent + share > end) or not self._extend(run, 1, deadline):
                untried.append(run)
        return untried

    def halve(self, end: float) -> None:
        """Keep the better half and give it twice the splits, until one is left or time is up."""
        survivors, splits = self.standings(), 1
        while splits < len(self.splits):
            survivors, splits = survivors[: max(len(survivors) // 2, 2)], min(2 * splits, len(self.splits))
            # A round has half of the time left. It starts with the leaders, and drops those not reached.
            round_end = end if splits == len(self.splits) else (self.clock.spent + end) / 2
            for rank, row in enumerate(survivors):
                if not self._extend(row.run, splits, end if rank < 2 else round_end):
                    break
            survivors = tuple(row for row in self.standings() if len(row.split_results) == splits)

    def _priority(self, run: Run) -> float:
        """Lower goes first: estimated time, scaled up if its family scores badly and down if untried."""
        first_scores = [(row.values(self.metric)[0], row.run.method.family) for row in self.scores.values()]
        same_family = [value for value, family in first_scores if family == run.method.family]
        return run.method.cost(run.graph) * (
            1 + 60 * (max(first_scores)[0] - max(same_family)) if same_family else 0.3
        )

    def _extend(self, run: Run, splits: int, deadline: float) -> bool:
        """Score `run` on the first `splits` splits, unless that fails or takes too long."""
        self.clock.stage = f"{self.verb} {run.title}"
        self.clock.deadline = deadline if self.scores else np.inf
        row = Scores(run)
        with suppress(_OutOfTime, EmbedlabError):
            for split in self.splits[:splits]:
                row = row.extended(evaluate_split(run, self.task, split, self.clock))
            self.scores[run.key] = row
            self.time_ratios.append(row.seconds / run.method.cost(run.graph))
            self.publish(Race(self.standings(), self.metric, len(self.splits)))
            return True
        return False

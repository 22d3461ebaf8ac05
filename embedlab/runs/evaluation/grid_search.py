"""Grid search (a sweep): one method scored over a grid of settings, with a nested estimate of that search."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, product

import numpy as np
import pandas as pd

from embedlab.errors import EmbedlabError
from embedlab.params import Value
from embedlab.progress import SILENT, Progress
from embedlab.runs.evaluation.dask_backend import evaluate_on_dask
from embedlab.runs.evaluation.nested_cv import nested_estimate
from embedlab.runs.evaluation.scoreboard import Scoreboard, Scores
from embedlab.runs.evaluation.scoring import check, evaluate_split, score
from embedlab.runs.precomputed import Imported
from embedlab.runs.result_cache import Record
from embedlab.runs.run import Run
from embedlab.tasks.base import NestedSplit, Split, Task

MAX_CELLS = 2000


@dataclass(frozen=True, eq=False)
class Sweep:
    """A sweep, and as much of its result as there is."""

    cells: tuple[Run, ...]
    varied: tuple[str, ...]
    task: Task
    scores: Mapping[int, Scores]
    """By position in `cells`: the same scores that each run gets on its own."""
    baselines: tuple[Scores, ...] = ()
    nested: Scoreboard | None = None
    """The search's nested estimate, and the baselines on the same splits."""

    @cached_property
    def board(self) -> Scoreboard:
        """The finished cells and the baselines."""
        rows = (*(self.scores[position] for position in sorted(self.scores)), *self.baselines)
        return Scoreboard(self.cells[0].graph, self.task, rows, self.task.splits)

    @property
    def is_scored(self) -> bool:
        return len(self.scores) == len(self.cells)

    @property
    def winner(self) -> int:
        return max(sorted(self.scores), key=lambda position: self.scores[position].mean(self.board.metric))

    @property
    def cost(self) -> float:
        """Roughly the seconds that the whole sweep takes."""
        costs = (self.task.cost, self.task.validation_cost)
        return sum(cost(cell.method, cell.graph) for cell in self.cells for cost in costs)

    def summary(self) -> str:
        if not self.is_scored:
            return f"{len(self.scores)} of {len(self.cells)} settings are scored."
        best, metric = self.scores[self.winner], self.board.metric
        ties = sum(bool(self.board.tied(row, best)) for row in self.scores.values()) - 1
        estimate = self.nested.summary() if self.nested else "The search's nested estimate is still to come."
        return (
            f"{best.marked_title} scores best, at {best.text(metric)}, with no significant difference from "
            f"{ties} of {len(self.cells) - 1} other settings. {estimate}"
        )

    def values_of(self, name: str) -> list[Value]:
        return list(dict.fromkeys(cell.method.values()[name] for cell in self.cells))

    def to_frame(self) -> pd.DataFrame:
        """Every score and, under `test_`, the nested estimate in the winner's row and the baselines'."""
        table = self.board.to_frame()
        settings = pd.DataFrame([self.cells[position].method.values() for position in sorted(self.scores)])
        tested = pd.DataFrame([row.metric_columns() if row else {} for row in self._nested_rows()])
        parts = [
            table[["method"]],
            settings[list(self.varied)],
            table.drop(columns="method"),
            tested.drop(columns="scorer", errors="ignore").add_prefix("test_"),
        ]
        return pd.concat(parts, axis=1)

    def as_json(self) -> list[dict[str, object]]:
        winner = self.scores[self.winner]
        return [
            row.as_json() | {"winner": row is winner, "test_metrics": tested and tested.as_json()["metrics"]}
            for row, tested in zip(self.board.rows, self._nested_rows(), strict=True)
        ]

    def _nested_rows(self) -> list[Scores | None]:
        """The row of `nested` that goes with each row of `board`."""
        if self.nested is None:
            return [None] * len(self.board.rows)
        estimate, *baselines = self.nested.rows
        return [
            *(estimate if position == self.winner else None for position in sorted(self.scores)),
            *baselines,
        ]


def plan_sweep(base: Run, grid: Mapping[str, Sequence[object]], task: Task) -> Sweep:
    if isinstance(base.method, Imported):
        raise EmbedlabError("Vectors made elsewhere have no settings to tune. Choose a method.")
    cells = _cells(base, grid)
    check(base.graph, cells, task)
    return Sweep(cells, tuple(grid), task, {})


def run_sweep(
    plan: Sweep,
    progress: Progress = SILENT,
    publish: Callable[[Sweep], None] = lambda result: None,
    scheduler: str | None = None,
) -> Sweep:
    """Finished cells are in the cache, so a sweep that was interrupted resumes where it stopped."""
    cells, task, graph = plan.cells, plan.task, plan.cells[0].graph
    splits = [task.split(graph, index) for index in range(task.splits)]
    nested = [task.nested_split(splits, index) for index in range(task.splits)]
    validation = [split for each in nested for split in each.validation]
    result = replace(plan, baselines=score(graph, [], task, progress.part(0, 0.04), splits=splits).rows)

    validated: dict[int, Scores] = {}
    searching = progress.part(0.04, 0.96)
    for position, group, records in _evaluate_cells(cells, task, [splits, validation], scheduler, searching):
        if group is validation:
            validated[position] = Scores.of(cells[position], records)
        else:
            result = replace(result, scores={**result.scores, position: Scores.of(cells[position], records)})
            publish(result)

    values = np.array([validated[position].values(result.board.metric) for position in range(len(cells))])
    chosen = [cells[position] for position in _best_in_each(nested, values)]
    return replace(result, nested=nested_estimate(graph, task, nested, chosen, progress.part(0.96, 1)))


def _best_in_each(nested: Sequence[NestedSplit], values: np.ndarray) -> list[int]:
    """For each nested split, the row of `values` with the best mean on its validation splits."""
    ends = np.cumsum([len(each.validation) for each in nested])
    return [int(part.mean(axis=1).argmax()) for part in np.split(values, ends[:-1], axis=1)]


def _cells(base: Run, grid: Mapping[str, Sequence[object]]) -> tuple[Run, ...]:
    count = math.prod(map(len, grid.values()))
    if not grid or not count:
        raise EmbedlabError("A sweep needs a parameter and values to try, such as p=0.25,1,4.")
    if count > MAX_CELLS:
        raise EmbedlabError(
            f"This grid has {count:,} cells, and the limit is {MAX_CELLS:,}. Try fewer values."
        )
    cells = (base.varied(dict(zip(grid, values, strict=True))) for values in product(*grid.values()))
    return tuple({cell.key: cell for cell in cells}.values())


def _evaluate_cells(
    cells: Sequence[Run],
    task: Task,
    groups: Sequence[Sequence[Split]],
    scheduler: str | None,
    progress: Progress,
) -> Iterator[tuple[int, Sequence[Split], list[Record]]]:
    """Each cell's position and its records on each group of splits.

    Locally, all cells finish a group before the next begins. On a cluster, one worker takes all groups
    of a cell, because only that worker has the cell's vectors.
    """
    if scheduler:
        for position, records in evaluate_on_dask(cells, task, list(chain(*groups)), scheduler, progress):
            remaining = iter(records)
            for group in groups:
                yield position, group, list(islice(remaining, len(group)))
        return
    for step, (group, (position, cell)) in enumerate(product(groups, enumerate(cells))):
        verb = "Scoring" if group is groups[0] else "Validating"
        part = progress.step(step, len(groups) * len(cells), f"{verb} cell {position + 1} of {len(cells)}")
        parts = (part.step(index, len(group)) for index in range(len(group)))
        yield position, group, [evaluate_split(cell, task, *each) for each in zip(group, parts, strict=True)]

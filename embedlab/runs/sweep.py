"""Sweeps: one method over a grid of settings, chosen on validation data and reported on test data."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import pandas as pd

from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.params import Value
from embedlab.progress import SILENT, Progress
from embedlab.runs.cluster import attempts_on_cluster
from embedlab.runs.imported import Imported
from embedlab.runs.run import Run
from embedlab.runs.scoreboard import Scoreboard, Scores
from embedlab.runs.scoring import attempt, check, final_test, score
from embedlab.runs.store import Record
from embedlab.tasks.base import Split, Task

MOST_CELLS = 2000


@dataclass(frozen=True, eq=False)
class Sweep:
    """A sweep, and as much of its result as there is."""

    cells: tuple[Run, ...]
    varied: tuple[str, ...]
    task: Task
    validation: Mapping[int, Scores]
    """By place in `cells`."""
    baselines: tuple[Scores, ...] = ()
    test: Scoreboard | None = None

    @cached_property
    def board(self) -> Scoreboard:
        """The finished cells and the baselines, on validation data."""
        rows = (*(self.validation[place] for place in sorted(self.validation)), *self.baselines)
        return Scoreboard(self.cells[0].graph, self.task, rows, self.task.splits, self.task.overlap)

    @property
    def winner(self) -> int:
        return max(sorted(self.validation), key=lambda place: self.validation[place].mean(self.board.metric))

    @property
    def cost(self) -> float:
        """Roughly the seconds that the whole sweep takes."""
        return sum(self.task.cost(cell.method, cell.graph) for cell in self.cells)

    def summary(self) -> str:
        if self.test is None:
            return f"{len(self.validation)} of {len(self.cells)} settings are scored."
        best, metric = self.validation[self.winner], self.board.metric
        ties = sum(bool(self.board.tied(row, best)) for row in self.validation.values()) - 1
        return (
            f"Best on validation data, at {best.text(metric)}, with {ties} of {len(self.cells) - 1} other "
            f"settings within noise. On test data, {self.test.summary()}"
        )

    def values_of(self, name: str) -> list[Value]:
        return list(dict.fromkeys(cell.method.values()[name] for cell in self.cells))

    def to_frame(self) -> pd.DataFrame:
        """Validation scores, and under `test_` those of the winner and the baselines."""
        table = self.board.to_frame()
        settings = pd.DataFrame([self.cells[place].method.values() for place in sorted(self.validation)])
        table = pd.concat(
            [table[["method"]], settings[list(self.varied)], table.drop(columns="method")], axis=1
        )
        if self.test is None:
            return table
        tested = self.test.to_frame().set_index("method").filter(regex=f"^({'|'.join(self.test.metrics)})")
        return table.join(tested.add_prefix("test_"), on="method")

    def as_json(self) -> list[dict[str, object]]:
        tested = {
            row.entrant.title: row.as_json()["metrics"] for row in (self.test.rows if self.test else ())
        }
        winner = self.validation[self.winner]
        return [
            row.as_json() | {"winner": row is winner, "test_metrics": tested.get(row.entrant.title)}
            for row in self.board.rows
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
    result, cells, task, graph = plan, plan.cells, plan.task, plan.cells[0].graph
    tuning = tuning_graph(graph, task)
    splits = [task.split(tuning, index) for index in range(task.splits)]

    searching = progress.part(0, 1 - 2 / (len(cells) + 2))
    if scheduler:
        finished = attempts_on_cluster(cells, task, splits, scheduler, searching)
    else:
        finished = _attempts_here(cells, task, splits, searching)
    for place, records in finished:
        scores = Scores(cells[place])
        for record in records:
            scores = scores.extended(record)
        result = replace(result, validation={**result.validation, place: scores})
        publish(result)

    closing = progress.part(1 - 2 / (len(cells) + 2), 1)
    result = replace(result, baselines=score(tuning, [], task, closing.part(0, 0.5), splits=splits).rows)
    return replace(result, test=final_test(graph, [cells[result.winner]], task, closing.part(0.5, 1)))


def tuning_graph(graph: Graph, task: Task) -> Graph:
    tuning = task.seal(graph)[0]
    if reason := task.obstacle(tuning):
        raise EmbedlabError(f"Too little is left to tune on once the test data is set aside. {reason}")
    return tuning


def _cells(base: Run, grid: Mapping[str, Sequence[object]]) -> tuple[Run, ...]:
    count = math.prod(map(len, grid.values()))
    if not grid or not count:
        raise EmbedlabError("A sweep needs a parameter and values to try, such as p=0.25,1,4.")
    if count > MOST_CELLS:
        raise EmbedlabError(
            f"This grid has {count:,} cells, and the limit is {MOST_CELLS:,}. Try fewer values."
        )
    cells = (base.varied(dict(zip(grid, values, strict=True))) for values in product(*grid.values()))
    return tuple({cell.key: cell for cell in cells}.values())


def _attempts_here(
    cells: Sequence[Run], task: Task, splits: Sequence[Split], progress: Progress
) -> Iterator[tuple[int, list[Record]]]:
    for place, cell in enumerate(cells):
        part = progress.step(place, len(cells), f"Cell {place + 1} of {len(cells)}")
        yield (
            place,
            [attempt(cell, task, split, part.step(index, len(splits))) for index, split in enumerate(splits)],
        )

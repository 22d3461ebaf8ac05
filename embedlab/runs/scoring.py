"""Runs and baselines put through a task, split by split."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.kernels.threads import using_threads
from embedlab.progress import SILENT, Progress
from embedlab.runs import store
from embedlab.runs.run import Run
from embedlab.runs.scoreboard import Scoreboard, Scores
from embedlab.runs.stopwatch import timed
from embedlab.runs.store import Record
from embedlab.tasks.base import Baseline, Outcome, Split, Task


def score(
    graph: Graph,
    runs: Sequence[Run],
    task: Task,
    progress: Progress = SILENT,
    publish: Callable[[Scoreboard], None] = lambda board: None,
    *,
    baselines: Collection[str] | None = None,
    splits: Sequence[Split] | None = None,
) -> Scoreboard:
    """Score `runs` and baselines, publishing each step. `baselines` and `splits` default to the task's."""
    check(graph, runs, task)
    count = task.splits if splits is None else len(splits)
    split_at = splits.__getitem__ if splits else cache(lambda index: task.split(graph, index))
    rivals = [each for each in task.baselines(graph) if baselines is None or each.name in baselines]
    rows = [*map(Scores, runs), *map(Scores, rivals)]
    steps = sorted(
        ((index, place) for index in range(count) for place in range(len(rows))),
        key=lambda step: _urgency(step[0], rows[step[1]]),
    )
    costs = np.cumsum([0, *(_cost(rows[place]) for _, place in steps)])
    for number, (index, place) in enumerate(steps):
        part = progress.part(*costs[number : number + 2] / costs[-1])
        part.update(0, f"Split {index + 1} of {count}")
        rows[place] = rows[place].extended(attempt(rows[place].entrant, task, split_at(index), part))
        board = Scoreboard(graph, task, tuple(row for row in rows if row.outcomes), count, task.overlap)
        if board.runs:
            publish(board)
    return board


def final_test(graph: Graph, runs: Sequence[Run], task: Task, progress: Progress = SILENT) -> Scoreboard:
    """Score `runs` and the baselines on what `task.seal` keeps from tuning."""
    board = score(graph, runs, task, progress, splits=task.seal(graph)[1])
    rows = tuple(
        replace(row, outcomes=tuple(part for outcome in row.outcomes for part in task.in_parts(outcome)))
        for row in board.rows
    )
    return Scoreboard(graph, task, rows, len(rows[0].outcomes), overlap=0)


def check(graph: Graph, runs: Sequence[Run], task: Task) -> None:
    for reason in (task.obstacle(graph), *(obstacle(run, task) for run in runs)):
        if reason:
            raise EmbedlabError(reason)


def obstacle(run: Run, task: Task) -> str | None:
    """Why `run` cannot be scored by `task`, if it cannot."""
    return task.unfair_to(run.method) or run.method.obstacle(run.graph)


def attempt(entrant: Run | Baseline, task: Task, split: Split, progress: Progress = SILENT) -> Record:
    """One entrant's outcome on one split, from the cache if it is there."""

    def compute(progress: Progress) -> Record:
        with using_threads():
            outcome, seconds = _attempt(entrant, task, split, progress)
        return Record(outcome.details, {"metrics": outcome.metrics, "seconds": seconds})

    return store.cached(attempt_key(entrant, task, split), compute, progress)


def attempt_key(entrant: Run | Baseline, task: Task, split: Split) -> str:
    who = entrant.on(split.visible).key if isinstance(entrant, Run) else entrant.name
    protocol = {name: value for name, value in task.values().items() if name != "splits"}
    return store.key_of("score", who, task.name, protocol, split.fingerprint)


def _attempt(entrant: Run | Baseline, task: Task, split: Split, progress: Progress) -> tuple[Outcome, float]:
    if isinstance(entrant, Baseline):
        return timed(lambda: entrant.score(split, progress))
    run = replace(entrant, graph=split.visible, seed=(entrant.seed + split.reseed) % 2**32)
    share = 0 if run.is_ready else 0.75
    embedding = run.embedding(progress.part(0, share))
    return task.score(split, embedding, progress.part(share, 1)), embedding.seconds


def _urgency(index: int, row: Scores) -> tuple[bool, int, bool]:
    """A first score soon, never without a baseline; the slow baseline on raw features last."""
    return row.is_baseline and bool(row.uses), index, not row.is_baseline


def _cost(row: Scores) -> float:
    return 0.03 if row.is_baseline and not row.uses else 1

"""Scoring runs and baselines on a task, split by split."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.kernels.runtime.threads import using_threads
from embedlab.progress import SILENT, Progress
from embedlab.runs import result_cache
from embedlab.runs.evaluation.scoreboard import Scoreboard, Scores, split_result_of
from embedlab.runs.result_cache import Record
from embedlab.runs.run import Run
from embedlab.runs.timing import timed
from embedlab.tasks.base import Baseline, Split, SplitResult, Task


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
    chosen_baselines = [each for each in task.baselines(graph) if baselines is None or each.name in baselines]
    candidates: list[Run | Baseline] = [*runs, *chosen_baselines]
    rows = list(map(Scores, candidates))
    steps = list(product(range(count), range(len(rows))))
    steps.sort(key=lambda step: _priority(step[0], rows[step[1]]))
    costs = np.cumsum([0, *(_cost(rows[position]) for _, position in steps)])
    for number, (index, position) in enumerate(steps):
        part = progress.part(*costs[number : number + 2] / costs[-1])
        part.update(0, f"Split {index + 1} of {count}")
        record = evaluate_split(candidates[position], task, split_at(index), part)
        rows[position] = rows[position].extended(record)
        board = Scoreboard(graph, task, tuple(row for row in rows if row.split_results), count)
        if board.runs:
            publish(board)
    return board


def check(graph: Graph, runs: Sequence[Run], task: Task) -> None:
    for reason in (task.obstacle(graph), *(obstacle(run, task) for run in runs)):
        if reason:
            raise EmbedlabError(reason)


def obstacle(run: Run, task: Task) -> str | None:
    """Why `run` cannot be scored by `task`, if it cannot."""
    return task.leakage_reason(run.method) or run.method.obstacle(run.graph)


def evaluate_split(
    candidate: Run | Baseline, task: Task, split: Split, progress: Progress = SILENT
) -> Record:
    """One candidate's result on one split, from the cache if it is there."""

    def compute(progress: Progress) -> Record:
        with using_threads():
            return _evaluate(candidate, task, split, progress)

    return result_cache.cached(split_key(candidate, task, split), compute, progress)


def split_key(candidate: Run | Baseline, task: Task, split: Split) -> str:
    candidate_key = candidate.on(split.visible).result_key if isinstance(candidate, Run) else candidate.name
    protocol = {name: value for name, value in task.values().items() if name != "splits"}
    return result_cache.key_of("score", candidate_key, task.name, protocol, split.fingerprint)


def _evaluate(candidate: Run | Baseline, task: Task, split: Split, progress: Progress) -> Record:
    if isinstance(candidate, Baseline):
        return _record(*timed(lambda: candidate.score(split, progress)))
    tuned = task.tuned(
        split, lambda inner: split_result_of(evaluate_split(candidate, task, inner, progress.part(0, 0.5)))
    )
    if tuned != task:
        return evaluate_split(candidate, tuned, split, progress.part(0.5, 1))
    run = run_in(candidate, split)
    share = 0 if run.is_ready else 0.75
    embedding = run.embedding(progress.part(0, share))
    return _record(task.score(split, embedding, progress.part(share, 1)), embedding.seconds)


def run_in(run: Run, split: Split) -> Run:
    """`run` on the training graph of `split`."""
    return replace(run, graph=split.visible, seed=(run.seed + split.reseed) % 2**32)


def _record(result: SplitResult, seconds: float) -> Record:
    return Record(result.details, {"metrics": result.metrics, "scorer": result.scorer, "seconds": seconds})


def _priority(index: int, row: Scores) -> tuple[bool, int, bool]:
    """Sort key: split by split, baselines before runs, but the slow baseline on raw features last."""
    return row.is_baseline and bool(row.uses), index, not row.is_baseline


def _cost(row: Scores) -> float:
    return 0.03 if row.is_baseline and not row.uses else 1

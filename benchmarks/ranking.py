"""Ranking on MovieLens beside its baselines and `implicit`'s ALS, and the time of 50,000 lists."""

import argparse
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Contender, print_rows
from embedlab import load_dataset, read_graph
from embedlab.graph import Graph
from embedlab.kernels.runtime.threads import using_threads
from embedlab.methods import configure
from embedlab.progress import SILENT
from embedlab.runs import result_cache
from embedlab.runs.evaluation.prediction.lists import fitted_ranker, listed, predict_lists
from embedlab.runs.evaluation.scoreboard import Scores
from embedlab.runs.evaluation.scoring import score
from embedlab.runs.run import Run
from embedlab.tasks.base import Split, SplitResult
from embedlab.tasks.rank import Rank
from embedlab.tasks.support.ranking_metrics import list_metrics
from embedlab.tasks.support.top_lists import Lists

Rows = Iterator[dict[str, object]]
ALS = Contender("implicit", "implicit_als.py", ("implicit==0.7.3",))
ALS_GRID = [
    {"factors": factors, "regularization": regularization, "alpha": alpha}
    for factors, regularization, alpha in product((32, 100), (10, 50), (1, 5))
]


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    with using_threads():
        return work(), time.perf_counter() - start


def als(
    task: Rank, splits: Sequence[Split], settings: Mapping[str, object]
) -> tuple[list[SplitResult], float]:
    """One fit, scored on `splits`, which share their training graph."""
    recommender = task.recommender(splits[0])
    users, items = recommender.sources, recommender.targets
    done = ALS.measure(splits[0].visible, {**settings, "top": task.top}, users=users, items=items)
    results = []
    for split in splits:
        targets = done.output[np.searchsorted(users, sources := task.sources_of(split))]
        results.append(SplitResult(list_metrics(Lists(sources, targets, np.zeros(0)), split.held_out)))
    return results, done.seconds


def seconds_to_list(task: Rank, split: Split, row: Scores) -> float:
    """From the training graph to everybody's list, with the settings already chosen."""
    recommender = task.recommender(split)

    def work() -> None:
        if row.is_baseline:
            scorer = recommender.popularity() if row.name == "popularity" else recommender.walk(3)
        else:
            scorer = recommender.similarity(row.run.on(split.visible).embedding())
        recommender.lists(scorer, recommender.sources, task.top)

    with result_cache.caching(False):
        return timed(work)[1]


def movielens(graph: Graph, task: Rank, seeds: int) -> Rows:
    runs = [Run(graph, configure("deepwalk"), seed) for seed in range(seeds)] + [
        Run(graph, configure("prone"))
    ]
    board, splits = score(graph, runs, task), [task.split(graph, index) for index in range(task.splits)]
    popularity, validation = board.baselines[0], task.validation_split(splits[0])
    assert validation is not None
    rows = [(row.candidate.title, row, seconds_to_list(task, splits[0], row)) for row in board.rows]
    best = max(ALS_GRID, key=lambda settings: als(task, [validation], settings)[0][0].metrics["ndcg"])
    for title, settings in (("ALS, its defaults", {}), (f"ALS, tuned on validation edges: {best}", best)):
        results, seconds = als(task, splits, settings)
        rows.append((title, replace(popularity, split_results=tuple(results)), seconds))
    for title, row, seconds in rows:
        yield {
            "ranked by": title,
            **{name: row.text(metric) for metric, name in task.metrics.items()},
            "recall over popularity's": f"{row.mean('recall') / popularity.mean('recall'):.2f}",
            "scorer": row.scorer,
            "seconds": f"{seconds:.2f}",
        }


def scale(readers: int) -> Rows:
    graph = load_dataset("ratings", readers=readers, books=readers // 5)
    predict_lists(Run(load_dataset("ratings"), configure("deepwalk")), Rank())  # Compiles the kernels.
    run = Run(graph, configure("deepwalk"))
    embedding = timed(run.embedding)[1]
    ranker, scoring = timed(lambda: fitted_ranker(run, Rank(), None, SILENT))
    found, listing = timed(lambda: listed(ranker))
    yield {
        "ratings": f"{graph.n_edges:,}",
        "lists": f"{found.table['source'].nunique():,}",
        "embedding, s": f"{embedding:.1f}",
        "lists with names and reasons, s": f"{listing:.1f}",
        "choosing the weight and the held-out score, s": f"{scoring:.1f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratings", type=Path, help="ratings.csv of MovieLens ml-latest-small")
    parser.add_argument("--seeds", type=int, default=3, help="of DeepWalk")
    parser.add_argument("--readers", type=int, default=50_000, help="of the generated graph")
    options = parser.parse_args()
    graph = read_graph(options.ratings)
    with result_cache.caching(False):
        for task, seeds in ((Rank(), options.seeds), (Rank(holdout="time"), 1)):
            print(f"\n{task.protocol(graph)}\n")
            print_rows(movielens(graph, task, seeds))
        print()
        print_rows(scale(options.readers))


if __name__ == "__main__":
    main()

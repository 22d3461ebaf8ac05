"""The tables that compare runs: stability over seeds, learning curves, and neighbour agreement."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from embedlab.embedding import Embedding
from embedlab.errors import EmbedlabError
from embedlab.progress import SILENT, Progress
from embedlab.projection.neighbour_preservation import (
    NEIGHBOURS,
    SAMPLE,
    nearest_vectors,
    neighbour_overlap,
    sample_of,
)
from embedlab.runs.evaluation.scoreboard import Scoreboard, Scores
from embedlab.runs.evaluation.scoring import score
from embedlab.runs.run import Run
from embedlab.tasks.base import Task
from embedlab.tasks.link import SCORERS, Link
from embedlab.tasks.supervised import SupervisedTask

Publish = Callable[[pd.DataFrame], None]
Tables = dict[str, pd.DataFrame]

SEEDS, MAX_MOVERS = 4, 50
SHARES = (0.02, 0.05, 0.1, 0.2, 0.5, 0.8)
MAX_COMPARED_NODES = 25_000
SHARE = "share of labels learned from"


def agreement(embeddings: Sequence[Embedding]) -> np.ndarray:
    """For each two embeddings, the mean share of a node's nearest vectors that they have in common."""
    _, nearest = _nearest_in_each(embeddings, SAMPLE)
    return np.array([[neighbour_overlap(first, second).mean() for second in nearest] for first in nearest])


def movers(first: Embedding, second: Embedding) -> pd.Series:
    """By row, the share of a node's nearest vectors that the two have in common, lowest first."""
    rows, nearest = _nearest_in_each([first, second], MAX_COMPARED_NODES)
    kept = neighbour_overlap(*nearest)
    return pd.Series(kept, rows, name=f"share of {NEIGHBOURS} nearest kept").sort_values(kind="stable")


def _nearest_in_each(embeddings: Sequence[Embedding], max_rows: int) -> tuple[np.ndarray, list[np.ndarray]]:
    """A sample of rows and their nearest vectors, both from the nodes that all the embeddings know."""
    common = np.flatnonzero(~np.any([each.uninformative for each in embeddings], axis=0))
    if len(common) < 2:
        raise EmbedlabError("These runs have vectors for different nodes, so they cannot be compared.")
    places = sample_of(np.ones(len(common), bool), max_rows)
    return common[places], [nearest_vectors(each.subset(common), places) for each in embeddings]


def disputed(first: Scores, second: Scores) -> tuple[np.ndarray, np.ndarray]:
    """The held-out nodes that only `first` classifies correctly, and those that only `second` does.

    A correct prediction from an uninformative vector is chance, and is not counted.
    """
    pairs = list(zip(first.split_results, second.split_results, strict=False))
    rows = np.concatenate([one.details["tested"] for one, _ in pairs])
    gaps = np.concatenate([one.details["right"].astype(int) - other.details["right"] for one, other in pairs])
    balance = np.bincount(rows, gaps, first.run.graph.n_nodes)
    known = [~each.run.embedding().uninformative for each in (first, second)]
    return np.flatnonzero((balance > 0) & known[0]), np.flatnonzero((balance < 0) & known[1])


def neighbour_tables(runs: Sequence[Run], second: Run, progress: Progress = SILENT) -> Tables:
    """The agreement of all `runs`, and the nodes that moved most between the first and `second`."""
    shares = agreement([run.embedding(progress.step(place, len(runs))) for place, run in enumerate(runs)])
    numbers = [str(place + 1) for place in range(len(runs))]
    names = [f"{number}. {run.marked_title}" for number, run in zip(numbers, runs, strict=True)]
    moved = movers(runs[0].embedding(), second.embedding()).iloc[:MAX_MOVERS]
    return {
        "agreement": pd.DataFrame(shares, names, numbers).reset_index(names="agreement"),
        "moved most": moved.set_axis(second.graph.ids[moved.index]).reset_index(),
    }


def disputed_table(board: Scoreboard, first: Run, second: Run) -> Tables:
    """The nodes that only one of two runs gets right; nothing unless both have predictions for nodes."""
    scored = {row.run.key: row for row in board.runs if "right" in row.split_results[0].details}
    if first.key not in scored or second.key not in scored:
        return {}
    sides = zip((first, second), disputed(scored[first.key], scored[second.key]), strict=True)
    rows = [(node, run.title) for run, nodes in sides for node in board.graph.ids[nodes]]
    return {"disputed": pd.DataFrame(rows, columns=["id", "right only in"])}


def across_seeds(
    runs: Sequence[Run], task: Task, progress: Progress = SILENT, publish: Publish = lambda table: None
) -> pd.DataFrame:
    """Each run's score over `SEEDS` seeds on the same splits, and how many neighbours two seeds share."""
    rows = []
    for place, run in enumerate(runs):
        part = progress.step(place, len(runs), f"Reseeding {run.title}")
        # Far apart, because some tasks add a split's number to the seed.
        seeded = [replace(run, seed=(run.seed + 1000 * step) % 2**32) for step in range(SEEDS)]
        board = score(run.graph, seeded, task, part.part(0, 0.8), baselines=())
        means = np.array([row.mean(board.metric) for row in board.runs])
        shares = agreement([each.embedding(part.part(0.8, 1)) for each in seeded])
        columns = {board.metric: means.mean(), f"{board.metric}_std": means.std(ddof=1)}
        columns |= {"lowest": means.min(), "highest": means.max()}
        rows.append(
            {"method": run.marked_title, **columns, "agreement": shares[np.triu_indices(SEEDS, 1)].mean()}
        )
        publish(pd.DataFrame(rows))
    return pd.DataFrame(rows)


def across_shares(
    runs: Sequence[Run],
    task: SupervisedTask,
    progress: Progress = SILENT,
    publish: Publish = lambda table: None,
) -> pd.DataFrame:
    """The learning curve: scores for each share of labelled nodes that the model is trained on."""
    tables = []
    shares = [share for share in SHARES if not replace(task, train_share=share).obstacle(runs[0].graph)]
    for place, share in enumerate(shares):
        part = progress.step(place, len(shares), f"Learning from {share:.0%}")
        tables.append(score(runs[0].graph, runs, replace(task, train_share=share), part).to_frame())
        tables[-1].insert(0, SHARE, share)
        publish(pd.concat(tables, ignore_index=True))
    return pd.concat(tables, ignore_index=True)


def across_scorers(run: Run, task: Link, progress: Progress = SILENT) -> pd.DataFrame:
    """The link prediction scores of `run` with the decoder, and with each edge operator."""
    rows = []
    for place, scorer in enumerate(SCORERS):
        part = progress.step(place, len(SCORERS))
        board = score(run.graph, [run], replace(task, scoring=scorer), part, baselines=())
        rows.append({"scorer": scorer} | board.runs[0].metric_columns())
    return pd.DataFrame(rows)


def comparison(runs: Sequence[Run], task: Task, progress: Progress = SILENT) -> Tables:
    """Every table of the Compare page. Those about nodes set the first run against the second."""
    board = score(runs[0].graph, runs, task, progress.part(0, 0.2))
    tables = {"scores": board.to_frame(), "stability": across_seeds(runs, task, progress.part(0.2, 0.8))}
    if isinstance(task, SupervisedTask):
        tables["fewer labels"] = across_shares(runs, task, progress.part(0.8, 1))
    if len(runs) > 1:
        tables |= neighbour_tables(runs, runs[1]) | disputed_table(board, runs[0], runs[1])
    return tables

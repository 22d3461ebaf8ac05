"""Predicted numbers for the nodes that have none."""

import math

import numpy as np
import pandas as pd

from embedlab.errors import EmbedlabError
from embedlab.kernels.runtime.threads import using_threads
from embedlab.progress import SILENT, Progress
from embedlab.runs.evaluation.prediction.evidence import (
    best_first,
    blank_notes,
    comparable_rows,
    cross_validated,
    groups_of,
    joined_names,
    name_columns,
)
from embedlab.runs.evaluation.prediction.result import Prediction
from embedlab.runs.evaluation.scoreboard import error_decimals
from embedlab.runs.evaluation.scoring import check, score
from embedlab.runs.run import Run
from embedlab.tasks.node_ranking import similarity_to_known
from embedlab.tasks.regress import Regress, labelled_side, out_of_fold, values_of

TAIL = 0.05
"""The share of true values that may lie below an interval, and again above it."""
MIN_FOR_INTERVAL = math.ceil(1 / TAIL) - 1


def predict_values(run: Run, task: Regress, progress: Progress = SILENT) -> Prediction:
    """A number for each node that lacks one, highest first, within an interval from the held-out errors."""
    graph = run.graph
    task, notes = cross_validated(task)
    check(graph, [run], task)
    values, labelled, side = values_of(graph), task.labelled(graph), labelled_side(graph)
    missing = np.flatnonzero(np.isnan(values) & (True if side is None else side))
    if not len(missing):
        who = "node" if side is None else "node on its side"
        raise EmbedlabError(
            f"Every {who} already has a '{graph.label}'. Leave it blank for the nodes to predict."
        )
    if side is not None:
        notes.append(f"Left out: the other side, where no node has a '{graph.label}'.")
    embedding = run.embedding(progress.part(0, 0.4))
    board = score(graph, [run], task, progress.part(0.4, 0.9))
    with using_threads():
        predicted = task.predict(graph, embedding, missing, task.split_seed, progress.part(0.9, 1))
    groups = groups_of(run, embedding)
    similarities, nearest = similarity_to_known(embedding, groups, labelled, missing)
    predicted[np.isnan(similarities)] = np.nan
    notes += blank_notes(embedding, missing[np.isnan(predicted)], "labelled")

    comparable = comparable_rows(groups, labelled)
    errors = out_of_fold(graph, board.runs[0].split_results)["error"].reindex(comparable).dropna().to_numpy()
    if len(errors) < MIN_FOR_INTERVAL:
        notes.append(f"An interval needs {MIN_FOR_INTERVAL} held-out nodes, so there is none.")
    floor = 0 if np.nanmin(values) >= 0 else -np.inf
    low, high = (np.maximum(predicted - error, floor) for error in _error_bounds(errors))
    decimals = error_decimals(board.runs[0].mean("mae"))
    numbers = {"value": predicted, "low": low, "high": high}
    columns = {"id": graph.ids[missing]} | {name: each.round(decimals) for name, each in numbers.items()}
    captions = graph.names + pd.Index([f" ({value:.7g})" for value in values])
    reasons = name_columns(graph, name=missing) | {"nearest labelled nodes": joined_names(captions, nearest)}
    table, evidence = best_first(predicted, columns, reasons)
    preface = (
        f"From low to high is a {1 - 2 * TAIL:.0%} prediction interval, by the held-out errors. The "
        "predictions learn from all labelled nodes. For the score: "
    )
    return Prediction(table, evidence, board, tuple(notes), preface=preface)


def _error_bounds(errors: np.ndarray) -> tuple[float, float]:
    """The highest and the lowest error that a further node is likely to have, as in conformal prediction."""
    if len(errors) < MIN_FOR_INTERVAL:
        return np.nan, np.nan
    ordered, rank = np.sort(errors), int((len(errors) + 1) * TAIL)
    return ordered[-rank], ordered[rank - 1]

"""Predicted classes for the nodes that have none."""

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
from embedlab.runs.evaluation.scoring import check, score
from embedlab.runs.run import Run
from embedlab.tasks.classify import Classify, labels_of
from embedlab.tasks.node_ranking import similarity_to_known
from embedlab.tasks.support.calibration import calibrator, reliability, top_predictions


def predict_labels(run: Run, task: Classify, progress: Progress = SILENT) -> Prediction:
    """The likeliest class of each unlabelled node, with its calibrated probability as the confidence."""
    graph = run.graph
    task, notes = cross_validated(task)
    check(graph, [run], task)
    labels = labels_of(graph)
    unlabelled = np.flatnonzero(labels.counts == 0)
    if not len(unlabelled):
        raise EmbedlabError(
            f"Every node already has a '{graph.label}'. Leave it blank for the nodes to predict."
        )
    embedding = run.embedding(progress.part(0, 0.4))
    board = score(graph, [run], task, progress.part(0.4, 0.9))
    with using_threads():
        votes = task.votes(graph, embedding.euclidean, unlabelled, task.split_seed, progress.part(0.9, 1))
    groups = groups_of(run, embedding)
    similarities, nearest = similarity_to_known(embedding, groups, labels.labelled, unlabelled)
    blank = np.isnan(similarities)
    notes += blank_notes(embedding, unlabelled[blank], "labelled")

    held_out = top_predictions(board.runs[0].split_results)
    comparable = comparable_rows(groups, labels.labelled)
    held_out = held_out[held_out["tested"].isin(comparable)]
    if labels.multi and len(held_out):
        accuracy = held_out["right"].mean()
        notes.append(f"Only the likeliest class is given. It was right for {accuracy:.0%} of held-out nodes.")
    top_scores = np.where(blank, np.nan, votes.max(axis=1))
    classes = pd.Series(np.array(labels.classes)[votes.argmax(axis=1)]).mask(blank)
    columns = {"id": graph.ids[unlabelled], "label": classes, "confidence": calibrator(held_out)(top_scores)}
    captions = graph.names + " (" + graph.nodes[graph.label].astype("str").fillna("").to_numpy() + ")"
    reasons = name_columns(graph, name=unlabelled) | {
        "nearest labelled nodes": joined_names(captions, nearest)
    }
    table, evidence = best_first(top_scores, columns, reasons)
    preface = "The predictions learn from all labelled nodes. For the score: "
    curve = reliability(held_out)
    return Prediction(table, evidence, board, tuple(notes), reliability=curve, preface=preface)

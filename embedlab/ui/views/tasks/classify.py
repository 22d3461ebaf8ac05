"""Node classification: confusion matrices, scores per class and per node, and the learning curve."""

from collections.abc import Sequence
from typing import cast

import numpy as np
import streamlit as st

from embedlab.figures.colour_choices import label_colouring
from embedlab.figures.confusion import confusion_figure, confusion_grid, grouped_confusion
from embedlab.figures.curves import curves_figure
from embedlab.figures.maps import Highlight
from embedlab.runs.evaluation.comparison import SHARE, across_shares
from embedlab.runs.evaluation.scoreboard import Scoreboard
from embedlab.runs.run import Run
from embedlab.tasks.classify import labels_of
from embedlab.tasks.supervised import SupervisedTask
from embedlab.tasks.support.confusion import Confusion
from embedlab.text import pluralise
from embedlab.ui.state import session
from embedlab.ui.views.tasks.base import HEIGHT, TaskViews
from embedlab.ui.widgets.controls import switch
from embedlab.ui.widgets.downloads import table_downloads
from embedlab.ui.widgets.jobs import partial_result
from embedlab.ui.widgets.maps import show_run_map
from embedlab.ui.widgets.node_panel import selection_table
from embedlab.ui.widgets.plot import plot
from embedlab.ui.widgets.text import small_print

OUT_OF_FOLD = "Each node counts once, as predicted by a classifier that had not seen its label."
PAIRING = "Where a node has several labels, each missed one is set against a wrongly given one."


def confusion_matrices(board: Scoreboard) -> None:
    plot(confusion_grid(board, _shares_switch()), "confusion-matrices", shows=f"{len(board.runs)} matrices")


def _shares_switch() -> bool:
    titles = {"shares": "Row-normalised", "counts": "Counts"}
    return switch("Cells show", "cells", titles, label_visibility="collapsed") == "shares"


def _confusion(board: Scoreboard) -> None:
    """The matrix, and the map on which a chosen cell's nodes are highlighted."""
    graph, choices = board.graph, session.current().workspace.choices
    labels, scores = labels_of(graph), board.runs[0]
    confusion, colouring = grouped_confusion(labels, scores), label_colouring(graph)
    name = f"cell {graph.label_fingerprint}"
    cell = int(choices[name]) if name in choices else None

    def pick(_: str, cells: list[int]) -> None:
        if choices.pop(name, None) != cells[0]:
            choices[name] = cells[0]

    rows, sentence = np.empty(0, int), "Choose a cell to highlight its nodes on the map."
    if cell is not None:
        codes = divmod(cell, len(confusion.classes))
        rows, (true, predicted) = confusion.nodes_in(*codes), (confusion.classes[code] for code in codes)
        sentence = f"Highlighted: {pluralise(len(rows), 'node')} of “{true}”, predicted as “{predicted}”."

    tested, labelled = len(np.unique(confusion.rows)), len(labels.labelled)
    coverage = "All" if tested == labelled else f"{tested:,} of"
    title = f"{coverage} {pluralise(labelled, 'labelled node')}, out of fold"
    left, right = st.columns(2)
    with left:
        above, figure = st.container(), confusion_figure([(title, confusion)], _shares_switch(), cell)
        with above:
            plot(figure, "confusion-matrix", HEIGHT, pick, title)
    with right:
        show_run_map(scores.run, colouring, HEIGHT, Highlight(rows))
        small_print([sentence, PAIRING if labels.multi else ""])
    if len(rows):
        selection_table(graph, rows, colouring)


def _per_class(board: Scoreboard) -> None:
    classes = _out_of_fold(board).per_class().reset_index()
    st.dataframe(classes.round(3), hide_index=True)
    small_print([OUT_OF_FOLD])
    table_downloads(classes, "classes")


def _per_node(board: Scoreboard) -> None:
    nodes = _out_of_fold(board).to_frame(board.graph)
    st.dataframe(nodes, hide_index=True)
    small_print([OUT_OF_FOLD, PAIRING] if labels_of(board.graph).multi else [OUT_OF_FOLD])
    table_downloads(nodes, "out-of-fold")


def _out_of_fold(board: Scoreboard) -> Confusion:
    return Confusion.out_of_fold(labels_of(board.graph).classes, board.runs[0].split_results)


def learning_curve(board: Scoreboard, runs: Sequence[Run]) -> None:
    task = cast(SupervisedTask, board.task)
    key = ("shares", [run.key for run in runs], task)
    rows = partial_result(
        "view", key, "Learning curve", lambda job: across_shares(runs, task, job, job.publish)
    )
    if rows is not None:
        plot(curves_figure(rows, SHARE, board.metric, board.metrics[board.metric], log="x"), "fewer-labels")
        table_downloads(rows, "fewer-labels")


VIEWS = TaskViews(
    evaluate={"Confusion matrix": _confusion, "Per class": _per_class, "Per node": _per_node},
    compare={
        "Confusion matrices": lambda board, _: confusion_matrices(board),
        "Fewer labels": learning_curve,
    },
    report={"Confusion matrices": confusion_grid},
    reuses_embedding=True,
)

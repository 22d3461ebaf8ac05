"""Node regression: predicted against true numbers, and each node's error."""

import numpy as np
import pandas as pd
import streamlit as st

from embedlab.figures.colours import Colouring
from embedlab.figures.maps import Highlight
from embedlab.figures.regression import MAX_POINTS, regression_figure, regression_grid
from embedlab.runs.evaluation.scoreboard import Scoreboard, error_decimals
from embedlab.tasks.regress import error_table, out_of_fold, values_of
from embedlab.text import pluralise
from embedlab.ui.state import session
from embedlab.ui.views.tasks.base import HEIGHT, TaskViews
from embedlab.ui.views.tasks.classify import learning_curve
from embedlab.ui.widgets.downloads import table_downloads
from embedlab.ui.widgets.maps import show_run_map
from embedlab.ui.widgets.node_panel import selection_table
from embedlab.ui.widgets.plot import plot
from embedlab.ui.widgets.text import small_print

OUT_OF_FOLD = "Each node counts once, as predicted by a regressor that had not seen its number."


def predicted_against_true(board: Scoreboard, height: str, pick_as: str = "") -> None:
    """The first run's figure. With `pick_as`, a click keeps the node's id as that choice, or clears it."""
    graph, choices = board.graph, session.current().workspace.choices

    def pick(_: str, rows: list[int]) -> None:
        if pick_as and rows and choices.pop(pick_as, None) != graph.ids[rows[0]]:
            choices[pick_as] = graph.ids[rows[0]]

    table = _out_of_fold(board)
    sample = f"{MAX_POINTS:,} of " if len(table) > MAX_POINTS else ""
    title = f"{sample}{pluralise(len(table), 'held-out node')}\nOn the diagonal, a prediction is exact"
    plot(regression_figure(graph, [(title, table)]), "predicted-against-true", height, pick, board.task.name)


def _beside_map(board: Scoreboard) -> None:
    graph, name = board.graph, f"point {board.graph.label_fingerprint}"
    rows = np.flatnonzero(graph.ids == session.current().workspace.choices.get(name))
    colouring = Colouring.of_values(str(graph.label), values_of(graph))
    left, right = st.columns(2)
    with left:
        predicted_against_true(board, HEIGHT, name)
    with right:
        show_run_map(board.runs[0].run, colouring, HEIGHT, Highlight(rows))
        chosen = [f"Highlighted: {each}." for each in graph.names[rows]]
        small_print(chosen or ["Choose a point to highlight its node on the map."])
    if len(rows):
        selection_table(graph, rows, colouring)


def _per_node(board: Scoreboard) -> None:
    nodes = error_table(board.graph, board.runs[0].split_results)
    decimals = error_decimals(board.runs[0].mean("mae"))
    st.dataframe(nodes.round({"predicted": decimals, "error": decimals}), hide_index=True)
    small_print([OUT_OF_FOLD, "The largest errors come first."])
    table_downloads(nodes, "out-of-fold")


def _side_by_side(board: Scoreboard) -> None:
    plot(regression_grid(board), "predicted-against-true", shows=f"{len(board.runs)} panels")
    is_sampled = len(_out_of_fold(board)) > MAX_POINTS
    small_print([OUT_OF_FOLD, f"A random {MAX_POINTS:,} are drawn." if is_sampled else ""])


def _out_of_fold(board: Scoreboard) -> pd.DataFrame:
    return out_of_fold(board.graph, board.runs[0].split_results)


VIEWS = TaskViews(
    evaluate={"Predicted against true": _beside_map, "Per node": _per_node},
    compare={"Predicted against true": lambda board, _: _side_by_side(board), "Fewer labels": learning_curve},
    report={"Predicted against true": regression_grid},
    reuses_embedding=True,
)

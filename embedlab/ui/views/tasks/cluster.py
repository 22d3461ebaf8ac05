"""Community detection: the k-means clusters on the map, and against the classes."""

import streamlit as st

from embedlab.figures.colour_choices import label_colouring
from embedlab.figures.colours import Colouring
from embedlab.figures.maps import Highlight
from embedlab.figures.sankey import sankey_figure
from embedlab.labels import Labels
from embedlab.runs.evaluation.scoreboard import Scoreboard
from embedlab.ui.views.tasks.base import HEIGHT, TaskViews
from embedlab.ui.widgets.maps import show_run_map
from embedlab.ui.widgets.plot import plot
from embedlab.ui.widgets.text import small_print


def _clusters(board: Scoreboard) -> None:
    graph, scores = board.graph, board.runs[0]
    clusters = Colouring.of_labels("Cluster", Labels.numbered(scores.split_results[0].details["groups"]))
    with st.container(horizontal=True, wrap=False):
        if "nmi" in board.metrics:
            with st.container():
                plot(sankey_figure(label_colouring(graph), clusters), "flows", HEIGHT)
        with st.container():
            show_run_map(scores.run, clusters, HEIGHT, Highlight())
    small_print(["The clusters are those of the first seed.", board.task.protocol(graph)])


VIEWS = TaskViews(evaluate={"Clusters": _clusters})

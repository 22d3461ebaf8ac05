"""Predict: one node's ranked list with its reasons, and everybody's as a file."""

import numpy as np
import pandas as pd
import streamlit as st

from embedlab.figures.colour_choices import label_colouring
from embedlab.figures.maps import Highlight
from embedlab.io.node_data.node_lists import named_rows
from embedlab.runs.evaluation.prediction import Prediction, predict_lists
from embedlab.runs.evaluation.prediction.lists import example_source
from embedlab.runs.run import Run
from embedlab.tasks.rank import Rank
from embedlab.ui.state import session
from embedlab.ui.widgets.controls import bind_choice
from embedlab.ui.widgets.downloads import TABLE_BUTTONS, download_button, file_stem
from embedlab.ui.widgets.jobs import final_result
from embedlab.ui.widgets.maps import show_run_map
from embedlab.ui.widgets.text import lead, small_print, table

HEIGHT = 370


def recommendations_view(run: Run) -> None:
    graph, task = run.graph, session.current().workspace.settings(Rank)
    example = example_source(graph, task)
    row_of_controls = st.container(horizontal=True, vertical_alignment="bottom")
    binding = bind_choice(f"list of {graph.fingerprint}", "")
    query = row_of_controls.text_input(
        "Recommend to (name or id)", placeholder=graph.names[example], width=320, **binding
    )
    row = named_rows(graph, [query])[0] if query.strip() else example
    key = run.key, task, row
    found = final_result("predict", key, "Ranking", lambda job: predict_lists(run, task, graph.ids[row], job))
    if found is None:
        return
    with row_of_controls:
        _download_all(run, task)
    lead(f"The top {len(found.table)} for {graph.names[row]}. {found.held_out_score()}")
    targets = graph.ids.get_indexer(found.table["target"])
    left, right = st.columns([2, 1])
    with left:
        with st.container(height=HEIGHT, border=False):
            table(_for_reading(found, graph.names[targets]))
        small_print(
            [f"The reasons are the most similar of {graph.names[row]}'s links. A high degree helps too."]
        )
    with right:
        show_run_map(run, label_colouring(graph), f"{HEIGHT}px", Highlight(np.append(row, targets)))
        small_print([f"Highlighted: {graph.names[row]}, and the list."])
    small_print([found.protocol()])


def _for_reading(found: Prediction, names: pd.Index) -> pd.DataFrame:
    reasons = {"Because of": found.reasons["because of"], "Degree": found.reasons["target degree"]}
    return pd.DataFrame({"Rank": found.table["rank"], "Recommended": names, **reasons})


def _download_all(run: Run, task: Rank) -> None:
    """As CSV only: everybody's lists soon outgrow a worksheet."""
    csv = TABLE_BUTTONS["csv"]
    name = file_stem(run.graph, "recommendations") + csv.extension
    download_button("All lists", name, lambda: csv.encode(predict_lists(run, task).to_frame()), csv.mime)

"""Predict: labels for unlabelled nodes, nodes like a known set, and missing links."""

from collections.abc import Callable
from contextlib import AbstractContextManager

import numpy as np
import streamlit as st

from embedlab.figures.colour_choices import label_colouring
from embedlab.figures.curves import reliability_figure
from embedlab.figures.maps import Highlight
from embedlab.graph import Graph
from embedlab.io.node_data.node_lists import listed_rows, named_rows
from embedlab.progress import Progress
from embedlab.runs.evaluation.prediction import (
    Prediction,
    predict_alike,
    predict_labels,
    predict_links,
    predict_values,
)
from embedlab.runs.run import Run
from embedlab.tasks.classify import Classify
from embedlab.tasks.link_ranking import LinkRanking
from embedlab.tasks.regress import Regress
from embedlab.text import pluralise
from embedlab.ui.state import session
from embedlab.ui.views.tasks.regress import predicted_against_true
from embedlab.ui.widgets.controls import bind_choice
from embedlab.ui.widgets.downloads import table_downloads
from embedlab.ui.widgets.jobs import final_result
from embedlab.ui.widgets.maps import show_run_map
from embedlab.ui.widgets.plot import plot
from embedlab.ui.widgets.scores import chosen_task
from embedlab.ui.widgets.text import lead, small_print

HEIGHT = 390
MAX_HIGHLIGHTED, MAX_LISTED = 25, 5000


def usual_prediction(graph: Graph) -> str:
    if graph.bipartite:
        return "lists"
    return "labels" if graph.labels and not graph.labels.counts.all() else "links"


def labels_view(run: Run) -> None:
    task = session.current().workspace.settings(Classify)
    if found := _predicted(run, task, lambda job: predict_labels(run, task, job)):
        count = found.table["label"].count()
        with _table_beside(found, "predicted-labels", f"Labels for {pluralise(count, 'unlabelled node')}."):
            plot(reliability_figure(found.reliability), "reliability", f"{HEIGHT}px")
            small_print(
                ["Confidence is the probability of being right. The diagonal is perfect calibration."]
            )


def predicts_numbers(graph: Graph) -> bool:
    """Whole numbers that repeat may be classes, and count as numbers once regression is the chosen task."""
    return bool(graph.label_obstacle) or (
        isinstance(task := chosen_task(), Regress) and not task.obstacle(graph)
    )


def values_view(run: Run) -> None:
    task = session.current().workspace.settings(Regress)
    if (found := _predicted(run, task, lambda job: predict_values(run, task, job))) and found.board:
        count = pluralise(found.table["value"].count(), "node")
        with _table_beside(found, "predicted-values", f"Values of '{run.graph.label}' for {count}."):
            predicted_against_true(found.board, f"{HEIGHT}px")


def alike_view(run: Run) -> None:
    graph = run.graph
    example = ", ".join(graph.names[np.argsort(-graph.degrees)[:3]])
    binding = bind_choice(f"known {graph.fingerprint}", "")
    text = st.text_area(
        "Nodes that you know belong together: ids or names", placeholder=example, height=70, **binding
    )
    if not text.strip():
        lead("Paste some nodes, such as the genes of a pathway, to rank all others by similarity to them.")
        return
    known, _ = listed_rows(graph, text)
    if found := _predicted(run, text, lambda job: predict_alike(run, text, progress=job)):
        with _table_beside(
            found, "similar-nodes", f"Ranked by similarity to {pluralise(len(known), 'known node')}."
        ):
            top = graph.ids.get_indexer(found.table.dropna()["id"][:MAX_HIGHLIGHTED])
            caption = f"Highlighted: the known nodes, and the {len(top)} most similar."
            _map(run, np.concatenate([known, top]), caption)


def links_view(run: Run) -> None:
    graph = run.graph
    binding = bind_choice(f"links of {graph.fingerprint}", "")
    query = st.text_input(
        "For one node", placeholder="Name or id; empty for the whole graph", width=320, **binding
    )
    rows = named_rows(graph, [query] if query.strip() else [])
    node = graph.ids[rows[0]] if len(rows) else None
    if found := _predicted(
        run, ("links", node), lambda job: predict_links(run, LinkRanking(), node, progress=job)
    ):
        of_whom = f" of {graph.names[rows[0]]}" if len(rows) else ""
        with _table_beside(found, "predicted-links", f"The likeliest missing links{of_whom}."):
            ends = graph.ids.get_indexer(
                found.table[["source", "target"]][:MAX_HIGHLIGHTED].to_numpy().ravel()
            )
            _map(run, ends, f"Highlighted: the ends of the first {len(ends) // 2}.")


def _predicted(run: Run, question: object, work: Callable[[Progress], Prediction]) -> Prediction | None:
    return final_result("predict", (run.key, run.graph.label_fingerprint, question), "Predicting", work)


def _table_beside(found: Prediction, name: str, heading: str) -> AbstractContextManager[object]:
    """Show a prediction with its held-out score, and return the place beside it for a picture."""
    lead(f"{heading} {found.held_out_score()}")
    small_print(found.notes)
    left, right = st.columns([3, 2])
    with left:
        frame = found.to_frame()
        bar = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1)
        shown = frame[:MAX_LISTED].round(dict.fromkeys(frame.columns.difference(["value", "low", "high"]), 3))
        st.dataframe(shown, hide_index=True, height=HEIGHT, column_config={"confidence": bar}, placeholder="")
        table_downloads(frame, name)
        small_print([found.protocol()])
    return right


def _map(run: Run, rows: np.ndarray, caption: str) -> None:
    show_run_map(run, label_colouring(run.graph), f"{HEIGHT}px", Highlight(rows))
    small_print([caption])

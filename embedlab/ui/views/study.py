"""Study: one tab for each experiment."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from embedlab.figures.colour_choices import label_colouring
from embedlab.figures.curves import curves_figure
from embedlab.figures.maps import Highlight
from embedlab.figures.scores import ablation_figure
from embedlab.runs.study import PARTS, run_study
from embedlab.runs.study.datasets import EDITIONS, Edition
from embedlab.runs.study.experiments import ExperimentResult
from embedlab.ui.state.session import STUDY
from embedlab.ui.views.tasks.classify import confusion_matrices
from embedlab.ui.widgets.controls import switch
from embedlab.ui.widgets.downloads import result_table
from embedlab.ui.widgets.jobs import asked_for, partial_result, waiting_space
from embedlab.ui.widgets.maps import show_pictures
from embedlab.ui.widgets.plot import plot
from embedlab.ui.widgets.text import lead, small_print


def edition_picker() -> Edition:
    st.markdown(
        "A published study compares DeepWalk, node2vec and GraphSAGE on Facebook pages, and proposes a "
        "fourth method: walks of at most *h* hops, ranked, then graph attention. It gives no code. We call "
        "the method **HopGAT**, and compute everything here."
    )
    edition = EDITIONS[switch("Edition", "edition", {name: each.title for name, each in EDITIONS.items()})]
    small_print([edition.description])
    return edition


def study_views(edition: Edition) -> dict[str, Callable[[], None]]:
    """The quick edition starts by itself; the full one waits to be asked."""
    slot, results = f"{STUDY} {edition.name}", None
    if edition.name == "quick" or asked_for(slot, edition.name, "Run the full study"):
        results = partial_result(
            slot, edition.name, "Study", lambda job: run_study(edition, progress=job, publish=job.publish)
        )
    return {part.title: partial(_part, name, (results or {}).get(name)) for name, part in PARTS.items()}


def _part(name: str, result: ExperimentResult | None) -> None:
    lead(PARTS[name].question)
    if result is None:
        waiting_space("50vh", "This part appears here when its turn comes.")
        return
    first = next(iter(result.tables.values()))
    match name:
        case "maps":
            graph = result.pictures[0].run.graph
            show_pictures(result.pictures, label_colouring(graph), total=4, highlight=Highlight())
        case "ablations":
            plot(ablation_figure(first[~first["baseline"]]), name)
        case "scaling":
            plot(curves_figure(first, "edges", "seconds", "Seconds", log="xy"), name)
        case "robustness":
            plot(curves_figure(first, "level", "micro_f1", "Micro-F1", panels="stress"), name)
    for title, frame in result.tables.items():
        result_table(frame, title.lower().replace(" ", "-").replace(",", ""))
    small_print(result.notes)
    if result.board:
        confusion_matrices(result.board)

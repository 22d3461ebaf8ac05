"""Explore: the map, with the network beside it and a score beneath."""

from functools import partial
from html import escape

import streamlit as st

from embedlab.figures.colours import Colouring
from embedlab.figures.maps import Panel, Scene
from embedlab.figures.scores import loss_figure
from embedlab.graph import Graph
from embedlab.runs.evaluation.scoring import obstacle
from embedlab.runs.results.maps import Picture, layout_and_reference
from embedlab.runs.run import Run
from embedlab.ui.app_shell import page_link
from embedlab.ui.state import session
from embedlab.ui.views.new_nodes import with_new_nodes_marked
from embedlab.ui.views.tasks import views_of
from embedlab.ui.widgets.downloads import table_downloads
from embedlab.ui.widgets.jobs import job_outcome
from embedlab.ui.widgets.map_options import pinned_rows, with_options
from embedlab.ui.widgets.maps import NETWORK, is_small, keep_aligned
from embedlab.ui.widgets.plot import plot
from embedlab.ui.widgets.scene import show_scene
from embedlab.ui.widgets.scores import chosen_task, current_scores, was_asked_to_score
from embedlab.ui.widgets.text import plain, small_print

# A score that needs a new embedding for each split starts by itself only up to this cost.
MAX_AUTOSTART_SECONDS = 5


def explore_map(graph: Graph, picture: Picture, colouring: Colouring, height: str) -> None:
    highlight = session.current().highlight
    colouring = with_new_nodes_marked(colouring, picture.run)
    scene = Scene(graph, _panels(graph, picture), colouring, highlight, pinned=pinned_rows(graph))
    show_scene(with_options(scene), height)


def _panels(graph: Graph, picture: Picture) -> list[Panel]:
    """The map; on a small graph with the network beside it, and on a large one in its place if asked."""
    here, panel = session.current(), Panel.of(picture)
    if not is_small(graph) and here.workspace.choices.get("projection") != NETWORK:
        return [panel]
    growth = picture.run.growth
    key = graph.fingerprint, growth and growth.trained.fingerprint
    job = here.job("layouts", key, "Network", partial(layout_and_reference, graph, growth), 1.0)
    job_outcome(job)
    if job.result is None:
        return [panel]
    layout, reference = job.result
    network = Panel("The network", layout, edges=True)
    if not is_small(graph):
        return [network]
    # The network's layout is fixed, so the map is aligned to it.
    return [network, Panel.of(keep_aligned(picture, reference))]


def score_line(run: Run, ready: bool) -> None:
    """The held-out score beside the best baseline. Scoring waits until the map is `ready` and drawn."""
    task = chosen_task()
    if reason := task.obstacle(run.graph) or obstacle(run, task):
        if "task" in session.current().workspace.choices:
            small_print([reason])
        return
    retrains = not views_of(task).reuses_embedding or run.method.uses_labels
    slow = retrains and task.cost(run.method, run.graph) > MAX_AUTOSTART_SECONDS
    if slow and not was_asked_to_score(run, task):
        page_link("evaluate", "Score it on held-out data", ":material/fact_check:")
        return
    board = current_scores([run], task, patience=0, asked=False) if ready else None
    text, beside = "<b>…</b>", ""
    if board is not None:
        scores, baseline = board.runs[0], board.best(board.baselines)
        done = len(scores.split_results)
        splits = f"({done} of {task.splits} splits)" if done < task.splits else ""
        scorer = f"<small>Scorer: {scores.scorer}</small>" if scores.scorer else ""
        text = f"{board.metrics[board.metric]} <b>{scores.text(board.metric)}</b> {splits or scorer}"
        beside = (
            f"<span><small>Best baseline: {escape(baseline.candidate.title)}</small> "
            f"<b>{baseline.text(board.metric)}</b></span>"
        )
    st.html(f'<p class="score-line"><span>{task.title}: {text}</span>{beside}</p>')


def method_details(picture: Picture) -> None:
    """Folded beneath the map: the training loss, open while it falls, and whatever the method adds."""
    if picture.losses:
        fold = st.expander("Training loss", expanded=picture.embedding is None, on_change="rerun")
        if fold.open:
            with fold:
                plot(loss_figure(picture.losses), "loss")
    if picture.embedding is not None and picture.run.growth is None:
        tables = picture.run.method.tables(picture.run.graph, picture.embedding)
        for place, (title, table) in enumerate(tables.items()):
            with st.expander(plain(title)):
                st.dataframe(table.round(2))
                table_downloads(table, f"findings-{place + 1}")

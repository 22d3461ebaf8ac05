"""The map of the current run: choosing a projection, getting the picture, and drawing it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from embedlab.figures.colours import Colouring
from embedlab.figures.maps import Highlight, Panel, Scene, columns_for, rows_for
from embedlab.graph import Graph
from embedlab.projection import PROJECTIONS, Projection, Umap
from embedlab.runs.execution.jobs import Job
from embedlab.runs.results.maps import Picture, picture_of
from embedlab.runs.run import Run
from embedlab.ui.state import session
from embedlab.ui.state.prefetch import prefetch_around
from embedlab.ui.widgets.controls import settings_popover, switch
from embedlab.ui.widgets.jobs import job_outcome
from embedlab.ui.widgets.map_options import pinned_rows
from embedlab.ui.widgets.scene import show_scene
from embedlab.ui.widgets.text import small_print

NETWORK = "network"
SEEN_LABELS = "A map marked “+ labels” has seen the labels, so neat classes in it prove nothing."
NETWORK_BESIDE_NODES, NETWORK_BESIDE_EDGES = 600, 6000
# Up to this size a changed setting's map arrives in the same rerun, with no preview flashing by.
INSTANT_NODES, INSTANT_SECONDS = 4000, 2.5
PREVIEW_SECONDS = 1.5


def projection_picker(offer_network: bool = False) -> Projection:
    titles = {name: projection.title for name, projection in PROJECTIONS.items()}
    if offer_network and not is_small(session.current().graph):
        titles[NETWORK] = "Network"
    switch(
        "Projection", "projection", titles, width="content", help="How the vectors are mapped to the plane."
    )
    kind = type(chosen_projection())
    settings_popover(kind, kind.params(), "Projection settings")
    return chosen_projection()


def chosen_projection() -> Projection:
    workspace = session.current().workspace
    return workspace.settings(PROJECTIONS.get(str(workspace.choices.get("projection")), Umap))


def is_small(graph: Graph) -> bool:
    return graph.n_nodes <= NETWORK_BESIDE_NODES and graph.n_edges <= NETWORK_BESIDE_EDGES


def start_picture() -> None:
    """Set the current run going, so that it does not wait for the widgets to be drawn."""
    here = session.current()
    if here.shown and here.run_key != here.workspace.run.key:
        prefetch_around(here.shown.run, here.workspace.run, chosen_projection())
    here.cancel_stale_jobs(here.workspace.run)
    _picture_job(here.workspace.run, chosen_projection(), patience=0)


def _picture_job(
    run: Run, projection: Projection, patience: float, wait_for_end: bool = False
) -> Job[Picture]:
    def work(job: Job[Picture]) -> Picture:
        return picture_of(run, projection, job, job.publish)

    return session.current().job("map", (run.key, projection), run.title, work, patience, wait_for_end)


def current_picture(run: Run, projection: Projection) -> Picture | None:
    """The best picture of `run` so far, aligned to the one before; or that one, until there is any."""
    here = session.current()
    instant = run.graph.n_nodes <= INSTANT_NODES and here.shown is not None and here.shown.finished
    job = _picture_job(run, projection, INSTANT_SECONDS if instant else PREVIEW_SECONDS, wait_for_end=instant)
    job_outcome(job)
    if job.result is not None:
        reference = here.shown.points if here.anchors is None and here.shown else here.anchors
        keep_aligned(_halted(job.result) if job.cancelled else job.result, reference)
        here.anchors = None if job.result.finished else here.anchors
        if job.result.embedding is not None:
            here.workspace.remember(run)
    return here.shown if job.running or job.result is not None else None


def keep_aligned(picture: Picture, reference: np.ndarray | None) -> Picture:
    """Make `picture`, turned to match `reference`, the one that is shown."""
    here = session.current()
    picture, before = picture.aligned_to(reference), here.shown.points if here.shown else None
    # Aligning the same map again changes only its rounding, for which it must not be sent again.
    if (
        before is not None
        and before.shape == picture.points.shape
        and np.allclose(before, picture.points, atol=1e-4)
    ):
        picture = replace(picture, points=before)
    here.shown = picture
    return picture


def _halted(picture: Picture) -> Picture:
    """The last picture of a cancelled job, whose title must not promise more."""
    return (
        picture if picture.finished else replace(picture, title=f"{picture.title.split(',')[0]}, cancelled")
    )


def show_maps(
    panels: Sequence[Panel],
    colouring: Colouring,
    height: str,
    highlight: Highlight | None = None,
    *,
    graph: Graph,
) -> None:
    """Draw linked maps. Unless `highlight` is given, they show and change the session's selection."""
    scene = Scene(
        graph, panels, colouring, highlight or session.current().highlight, pinned=pinned_rows(graph)
    )
    show_scene(scene, height, selects=highlight is None)


def show_run_map(run: Run, colouring: Colouring, height: str, highlight: Highlight) -> None:
    """The map of the current run, as a second picture on a page."""
    if picture := current_picture(run, chosen_projection()):
        show_maps([Panel.of(picture)], colouring, height, highlight, graph=run.graph)


def show_pictures(
    pictures: Sequence[Picture], colouring: Colouring, total: int, highlight: Highlight | None = None
) -> None:
    """Several runs' maps, in a figure with space for `total` of them."""
    is_cancelled = (job := session.current().jobs.get("maps")) and job.cancelled
    panels = [Panel.of(_halted(each) if is_cancelled else each, brief=True) for each in pictures]
    height = f"max({250 * rows_for(total) + 50}px, min(100vh - 420px, {60 // columns_for(total) + 6}vw))"
    show_maps(panels, colouring, height, highlight, graph=pictures[0].run.graph)
    if any(each.run.method.uses_labels for each in pictures):
        small_print([SEEN_LABELS])


def map_notes(picture: Picture) -> None:
    small_print([SEEN_LABELS if picture.run.method.uses_labels else "", *picture.notes])

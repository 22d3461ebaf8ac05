"""Choosing what colours the map."""

from functools import partial

import streamlit as st

from embedlab.figures.colour_choices import colour_titles, colouring_of, needs_vectors
from embedlab.figures.colours import Colouring
from embedlab.runs.results.communities import MAX_CLUSTERS, usual_cluster_count
from embedlab.runs.results.groups.choices import group_choices
from embedlab.runs.run import Run
from embedlab.ui.state import session
from embedlab.ui.widgets.controls import bind_choice, choose
from embedlab.ui.widgets.jobs import job_outcome
from embedlab.ui.widgets.maps import chosen_projection


def colour_picker(run: Run) -> Colouring:
    graph = run.graph
    kind = choose(
        "Colour by", "colour", colour_titles(run), width=175, help="A node's class is its known label."
    )
    if kind == "cluster":
        binding = bind_choice("clusters", usual_cluster_count(graph))
        st.number_input("Clusters", 2, MAX_CLUSTERS, width=125, **binding)
    return _current_colouring(kind, run)


def _current_colouring(kind: str, run: Run) -> Colouring:
    """The colouring once it is ready, and plain grey until then."""
    here = session.current()
    # One that needs the vectors is cancelled with their map, and so must start again with another map.
    of_run = needs_vectors(kind) and (run.key, chosen_projection())
    choices = group_choices(here.workspace.choices)
    key = (kind, run.graph.fingerprint, run.graph.label_fingerprint, of_run, choices)
    job = here.job("colour", key, "Colouring", partial(colouring_of, run, kind, choices), 1.0)
    maps = [here.jobs[slot] for slot in ("map", "maps") if slot in here.jobs]
    if not any(each.cancelled or each.error for each in maps):  # Otherwise the page says so already.
        job_outcome(job)
    return job.result or Colouring.plain(run.graph.n_nodes)

"""Choosing what colours the map."""

import streamlit as st

from embedlab.figures.colours import Colouring
from embedlab.graph import Graph
from embedlab.labels import Labels
from embedlab.progress import Progress
from embedlab.runs.results.communities import MAX_CLUSTERS, clusters_of, communities_of, usual_cluster_count
from embedlab.runs.results.groups.choices import chosen_resolution, group_choices
from embedlab.runs.run import Run
from embedlab.ui.state import session
from embedlab.ui.widgets.controls import bind_choice, choose
from embedlab.ui.widgets.groupings import with_grouping
from embedlab.ui.widgets.jobs import job_outcome
from embedlab.ui.widgets.maps import chosen_projection

COLUMN, LEARNED = "column ", "learned "


def colour_picker(run: Run) -> Colouring:
    graph = run.graph
    columns = [name for name in graph.nodes if name not in (graph.label, graph.name_column)]
    titles = {
        **({"label": f"Class ({graph.label})"} if graph.labels else {}),
        **{f"{LEARNED}{name}": f"{name} ({run.method.title})" for name in run.method.colourings},
        "community": "Louvain community",
        "cluster": "k-means cluster",
        "degree": "Degree",
        **{f"{COLUMN}{name}": name for name in columns},
    }
    kind = choose("Colour by", "colour", titles, width=175, help="A node's class is its known label.")
    clusters = 0
    if kind == "cluster":
        binding = bind_choice("clusters", usual_cluster_count(graph))
        clusters = st.number_input("Clusters", 2, MAX_CLUSTERS, width=125, **binding)
    return _current_colouring(kind, run, clusters)


def _current_colouring(kind: str, run: Run, clusters: int = 0) -> Colouring:
    """The colouring once it is ready, and plain grey until then."""
    here = session.current()
    # One that needs the vectors is cancelled with their map, and so must start again with another map.
    of_run = (clusters or kind.startswith(LEARNED)) and (clusters, run.key, chosen_projection())
    choices = group_choices(here.workspace.choices)

    def colour(progress: Progress) -> Colouring:
        colouring = _colouring(kind, run, clusters, chosen_resolution(choices), progress)
        return with_grouping(colouring, kind, run, choices, progress)

    key = (kind, run.graph.fingerprint, run.graph.label_fingerprint, of_run, choices)
    job = here.job("colour", key, "Colouring", colour, 1.0)
    maps = [here.jobs[slot] for slot in ("map", "maps") if slot in here.jobs]
    if not any(each.cancelled or each.error for each in maps):  # Otherwise the page says so already.
        job_outcome(job)
    return job.result or Colouring.plain(run.graph.n_nodes)


def label_colouring(graph: Graph) -> Colouring:
    if graph.label_obstacle:
        return Colouring.of_values(str(graph.label), graph.nodes[graph.label].to_numpy(float))
    if graph.labels:
        return Colouring.of_labels(str(graph.label), graph.labels)
    return Colouring.plain(graph.n_nodes)


def _colouring(kind: str, run: Run, clusters: int, resolution: float, progress: Progress) -> Colouring:
    graph = run.graph
    match kind:
        case "label":
            return label_colouring(graph)
        case "community":
            progress.update(0, "Finding communities")
            return Colouring.of_labels("Community", communities_of(graph, progress, resolution))
        case "cluster":
            progress.update(0, "Clustering")
            return Colouring.of_labels("Cluster", clusters_of(run, clusters, progress))
        case "degree":
            return Colouring.of_degrees(graph)
    if kind.startswith(LEARNED):
        name = kind.removeprefix(LEARNED)
        values = run.embedding(progress).named("colour")[name]
        if values.dtype.kind == "f":
            return Colouring.of_values(name, values)
        return Colouring.of_labels(name, Labels.numbered(values))
    column = kind.removeprefix(COLUMN)
    return Colouring.of_column(column, graph.nodes[column])

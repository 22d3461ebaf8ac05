"""Graph: the open graph's statistics and nodes, its class column and filters, and importing vectors."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from embedlab.datasets import datasets
from embedlab.errors import EmbedlabError
from embedlab.figures.colour_choices import label_colouring
from embedlab.figures.distributions import class_size_figure, degree_figure
from embedlab.figures.maps import Highlight, Panel
from embedlab.graph import Graph
from embedlab.io import Upload
from embedlab.io.node_data.roles_column import with_roles_column
from embedlab.runs.results.maps import layout_of
from embedlab.runs.results.node_search import node_table
from embedlab.runs.workspace.edge_summary import EdgeSummary
from embedlab.runs.workspace.imports import import_file
from embedlab.runs.workspace.origin_preview import has_edge_file
from embedlab.tasks.support.graph_statistics import statistics
from embedlab.ui.app_shell import go_to
from embedlab.ui.state import session
from embedlab.ui.state.pending_files import Opening
from embedlab.ui.views.adjustments import adjustments
from embedlab.ui.views.edit_history import edit_list, undo_buttons
from embedlab.ui.views.file_preview import change_reading_button
from embedlab.ui.views.new_nodes import more_edges
from embedlab.ui.views.saved_work import saved_work
from embedlab.ui.widgets.controls import Store, tabs
from embedlab.ui.widgets.downloads import table_downloads, workspace_download
from embedlab.ui.widgets.jobs import partial_result
from embedlab.ui.widgets.maps import is_small, show_maps
from embedlab.ui.widgets.option_names import name_controls, without_options
from embedlab.ui.widgets.plot import plot
from embedlab.ui.widgets.text import bullets, facts, heading, small_print
from embedlab.ui.widgets.uploads import uploader

MAX_LISTED = 5000
MAX_LISTED_TYPES = 8


def graph_overview(graph: Graph) -> None:
    origin = session.current().workspace.origin
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        heading(
            graph.title,
            datasets()[str(origin.source)].description if origin.is_dataset and not origin.parent else "",
        )
        undo_buttons()
        workspace_download()
        if st.button("Explore it", type="primary"):
            go_to("explore")
    key = (graph.fingerprint, graph.label_fingerprint, graph.feature_fingerprint)
    if found := partial_result("statistics", key, "Counting", lambda job: statistics(graph), patience=1.0):
        facts(found.formatted())
    _sides_types_and_times(graph)
    views: dict[str, Callable[[Graph], None]] = {
        "Overview": _overview,
        "Nodes": _nodes,
        "Labels and trimming": adjustments,
        "More edges": lambda graph: more_edges(),
        "Vectors from elsewhere": _import_vectors,
        "Saved work": lambda graph: saved_work(),
    }
    tabs(
        "graph view",
        {title: partial(view, graph) for title, view in views.items()},
        Store(session.current().choices),
    )


def _sides_types_and_times(graph: Graph) -> None:
    def counted(counts: list[tuple[str, int]]) -> str:
        more = [f"{len(counts) - MAX_LISTED_TYPES:,} more"] if len(counts) > MAX_LISTED_TYPES else []
        return ", ".join([*(f"{name} ({count:,})" for name, count in counts[:MAX_LISTED_TYPES]), *more])

    edges, sides = EdgeSummary.of(graph), graph.sides
    values = {
        "Sides": counted(list(zip(sides.classes, sides.sizes, strict=True))) if sides else "",
        "Edge types": counted(list(edges.types.items())),
        "Times": edges.times,
    }
    if any(values.values()):
        facts({title: text for title, text in values.items() if text}, wordy=True)


def _overview(graph: Graph) -> None:
    with st.container(horizontal=True, wrap=False):
        if is_small(graph):
            with st.container():
                points = partial_result(
                    "layout", graph.fingerprint, "Network", partial(layout_of, graph), 1.0
                )
                if points is not None:
                    panels = [Panel("", points, edges=True)]
                    show_maps(panels, label_colouring(graph), "320px", Highlight(), graph=graph)
        with st.container():
            plot(degree_figure(graph), "degrees")
        if graph.labels:
            with st.container():
                plot(class_size_figure(graph.labels), "class-sizes")
    edit_list()
    _report(graph)


def _report(graph: Graph) -> None:
    origin = session.current().workspace.origin
    can_change = has_edge_file(origin) or bool(origin.nodes or origin.features)
    if graph.report:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown("**What was read**", width="content")
            if can_change:
                change_reading_button(Opening(origin, is_edit=True), "open")
        bullets(map(name_controls if can_change else without_options, graph.report))


def _nodes(graph: Graph) -> None:
    nodes = node_table(graph, np.arange(graph.n_nodes))
    st.dataframe(nodes.nlargest(MAX_LISTED, "degree") if len(nodes) > MAX_LISTED else nodes, hide_index=True)
    if len(nodes) > MAX_LISTED:
        small_print([f"These are the {MAX_LISTED:,} of highest degree; the files have all."])
    table_downloads(with_roles_column(nodes, graph.label, graph.name_column), "nodes")


def _import_vectors(graph: Graph) -> None:
    here = session.current()

    def take(files: list[Upload]) -> None:
        try:
            here.workspace.switch_to(here.workspace.run_of(import_file(files[0], graph)))
        except EmbedlabError as error:
            raise EmbedlabError(without_options(str(error))) from None  # Vectors take no reading options.
        st.session_state["imported"] = True

    if st.session_state.pop("imported", False):
        go_to("explore")
    uploader("Vectors (word2vec, CSV, Parquet, npz), or a trained model that embedlab saved", "vectors", take)
    small_print(["They are joined to the nodes by id, and then mapped, scored and compared like any method."])

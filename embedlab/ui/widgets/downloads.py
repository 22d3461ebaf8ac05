"""Buttons that give results back as files. A file is made only when its button is pressed."""

import re
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Literal

import pandas as pd
import streamlit as st

from embedlab.figures.tables import format_table
from embedlab.graph import Graph
from embedlab.io.archive import WORKSPACE_EXTENSION
from embedlab.io.writers.tables_and_graphs import GRAPH_FORMATS, TABLE_FORMATS, Format, edge_table
from embedlab.io.writers.vectors import VECTOR_FORMATS, projector_files
from embedlab.runs import trained_model
from embedlab.runs.results.maps import Picture
from embedlab.runs.results.node_export import node_results
from embedlab.runs.workspace import file_format
from embedlab.runs.workspace.snippets import command_for, python_for
from embedlab.ui.state import session
from embedlab.ui.widgets.scene import request_export
from embedlab.ui.widgets.text import table

TABLE_BUTTONS = {kind: TABLE_FORMATS[kind] for kind in ("csv", "xlsx")}


def table_downloads(rows: pd.DataFrame, name: str) -> None:
    with st.container(horizontal=True, gap="small"):
        _buttons(TABLE_BUTTONS, name, lambda: (rows,))


def result_table(rows: pd.DataFrame, name: str) -> None:
    """A short table of results, formatted for reading, with its unrounded numbers to download."""
    table(format_table(rows))
    table_downloads(rows, name)


def run_downloads(picture: Picture | None) -> None:
    """Everything about the current run that can be taken away."""
    menu = st.popover(
        "Export", icon=":material/download:", disabled=picture is None, key="export", on_change="rerun"
    )
    if not menu.open or picture is None or picture.embedding is None:
        return
    workspace = session.current().workspace
    run, frame, origin = picture.run, picture.embedding.to_frame, workspace.origin
    graph, stem = run.graph, file_stem(run.graph, run.method.title)
    with_names = partial(projector_files, metadata=graph.nodes)
    vector_formats = VECTOR_FORMATS | {"projector": replace(VECTOR_FORMATS["projector"], encode=with_names)}
    with menu, st.container(width=560, gap="xsmall"):
        with _row("The map, with a methods paragraph and references"):
            st.button("Figure for a paper", icon=":material/image:", type="primary", on_click=_open_figure)
        with _row("Vectors"):
            _buttons(vector_formats, f"{stem}-vectors", lambda: (frame(),))
        with _row("Edges, with weights, types and times"):
            _buttons(TABLE_BUTTONS, f"{stem}-edges", lambda: (edge_table(graph),))
        with _row("Nodes, with positions, communities and predictions"):
            _buttons(GRAPH_FORMATS, stem, lambda: (graph, node_results(picture, workspace)))
            _buttons(
                TABLE_BUTTONS, f"{stem}-nodes", lambda: (node_results(picture, workspace, with_columns=True),)
            )
        with _row("To go on with later"):
            workspace_download("tertiary")
            if run.method.inductive():
                name = stem + trained_model.EXTENSION
                download_button("Trained model", name, lambda: trained_model.Model.of(run).to_bytes())
        if not run.method.precomputed:
            st.markdown("**Make these vectors again**")
            st.code(python_for(run, origin), wrap_lines=True)
            if command := command_for(run, origin):
                st.code(command, "bash", wrap_lines=True)


def _open_figure() -> None:
    st.session_state["export"] = False
    request_export()


def workspace_download(kind: Literal["secondary", "tertiary"] = "secondary") -> None:
    workspace, max_bytes = session.current().workspace, session.current().library.max_bytes
    name = file_stem(workspace.graph) + WORKSPACE_EXTENSION
    download_button("Workspace", name, partial(file_format.workspace_bytes, workspace, max_bytes), kind=kind)


def _row(title: str) -> AbstractContextManager[object]:
    st.markdown(f"**{title}**")
    return st.container(horizontal=True, gap="small", key=f"exports {title}")


def _buttons(formats: Mapping[str, Format], stem: str, arguments: Callable[[], tuple[object, ...]]) -> None:
    def encode(chosen: Format) -> bytes:
        return chosen.encode(*arguments())

    for each in formats.values():
        download_button(each.title, stem + each.extension, partial(encode, each), each.mime)


def download_button(
    label: str,
    name: str,
    make: Callable[[], bytes | str],
    mime: str = "application/octet-stream",
    kind: Literal["secondary", "tertiary"] = "tertiary",
) -> None:
    icon = ":material/download:"
    st.download_button(label, make, name, mime, key=f"save {name}", on_click="ignore", type=kind, icon=icon)


def file_stem(graph: Graph, *more: str) -> str:
    return re.sub(r"\W+", "-", " ".join([graph.title, *more])).strip("-").lower() or "graph"

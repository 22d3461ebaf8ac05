"""The dialog that turns a map into a figure for a paper, with its methods paragraph and references."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from embedlab.figures.map_files import MIME_TYPES, map_file
from embedlab.figures.maps import Scene
from embedlab.figures.paper.methods_text import methods_text
from embedlab.figures.paper.settings import Paper
from embedlab.ui.state import session
from embedlab.ui.widgets.controls import knob, widget_state
from embedlab.ui.widgets.downloads import download_button, file_stem
from embedlab.ui.widgets.map_options import MAX_NAMES
from embedlab.ui.widgets.scene import requested_scene
from embedlab.ui.widgets.text import notice, small_print

_OPEN, _PREVIEW = "scene to export", "preview of the figure"
PREVIEW_PIXELS, MAX_PIXELS_PER_MM = 760, 5.5
"""The preview's width. A narrow figure is shown smaller, so that its type does not look larger than it is."""
MM_PER_INCH = 25.4


def figure_dialog() -> None:
    """Open from a request until it is dismissed. It keeps the map as it was, whatever jobs finish."""
    if scene := requested_scene():
        st.session_state[_OPEN] = scene
    if _OPEN in st.session_state:
        st.dialog("Export the figure", width="large", on_dismiss=_close)(_dialog)(st.session_state[_OPEN])


def _close() -> None:
    for key in (_OPEN, _PREVIEW):
        st.session_state.pop(key, None)


def _dialog(shown: Scene) -> None:
    preview, controls = st.columns([2, 1], gap="medium")
    with controls:
        paper, options = _controls(shown)
        scene = replace(shown, **options)
        with st.container(horizontal=True, gap="small", key="figure-downloads"):
            for kind, mime in MIME_TYPES.items():
                make = partial(lambda kind: map_file(scene, paper, kind).data, kind)
                download_button(
                    kind.upper(), f"{file_stem(scene.graph, 'map')}.{kind}", make, mime, "secondary"
                )
        small_print(
            [f"PDF and SVG have real text. PNG has {paper.dpi} dpi. HTML is interactive and works offline."]
        )
        _methods(scene)
    with preview:
        # Here, so that the app starts without matplotlib.
        from embedlab.figures.paper.render import render

        pixels = int(min(PREVIEW_PIXELS, MAX_PIXELS_PER_MM * paper.width))
        dpi = round(2 * pixels / paper.width * MM_PER_INCH)
        key = (paper, *options.items())
        if st.session_state.get(_PREVIEW, (None,))[:2] != (shown, key):
            st.session_state[_PREVIEW] = shown, key, render(scene, replace(paper, dpi=dpi), "png")
        image = st.session_state[_PREVIEW][2]
        for sentence in image.warnings:
            notice(sentence)
        with st.container(key="figure-preview", horizontal_alignment="center"):
            st.image(
                image.data, f"{paper.width:g} × {image.height:.0f} mm", width=pixels, output_format="PNG"
            )


def _controls(scene: Scene) -> tuple[Paper, dict[str, Any]]:
    """The paper's settings, which the workspace keeps, and changes to `scene` for this figure alone."""
    declared, workspace = Paper.params(), session.current().workspace
    knob(f"{Paper.name}.title", replace(declared["title"], help=""), explained=False)
    width, name = declared["width"], f"{Paper.name}.width"
    binding = widget_state(
        name, workspace.settings(Paper).width, partial(workspace.choices.__setitem__, name)
    )
    limits = float(width.low), float(width.high)
    st.number_input(width.label, *limits, step=5.0, format="%g", help=width.help, **binding)
    shown = next((key for key, count in MAX_NAMES.items() if count == scene.max_names), "some")
    names = st.segmented_control(
        "Node names", list(MAX_NAMES), default=shown, format_func=str.capitalize, required=True
    )
    with st.container(horizontal=True):
        regions = st.toggle("Group names", scene.region_names)
        knob(f"{Paper.name}.legend", replace(declared["legend"], help=""), explained=False)
        edges = st.toggle("Edges", scene.edges)
    options = {"max_names": MAX_NAMES[names], "region_names": regions, "edges": edges}
    return workspace.settings(Paper), options


def _methods(scene: Scene) -> None:
    workspace = session.current().workspace
    text = methods_text(scene, workspace.origin if scene.graph is workspace.graph else None)
    paragraph, bibtex = st.tabs(["Methods paragraph", "BibTeX"])
    with paragraph, st.container(key="figure-methods"):
        st.code(text.paragraph, None, wrap_lines=True, height=230)
    with bibtex:
        st.code(text.bibtex, None, wrap_lines=True, height=190)
        download_button("References", f"{file_stem(scene.graph)}.bib", lambda: text.bibtex, "text/plain")
    small_print(text.warnings)

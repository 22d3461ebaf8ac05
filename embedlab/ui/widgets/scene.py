"""Drawing a scene, and learning what the user has done to it in the browser."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from embedlab.figures.maps import Box, Scene, View
from embedlab.figures.maps.browser_figure import browser_figure
from embedlab.figures.style import Figure
from embedlab.ui.server.shared_arrays import shared
from embedlab.ui.state import session
from embedlab.ui.widgets.plot import EXPORT_REQUEST, plot

_SHOWN, _DRAWN, _HELD = "scene on screen", "scene drawn last", "arrays of the map"


def shown_scene() -> Scene | None:
    """The map that this tab drew last in Explore or Compare, with its zoom and its hidden classes.

    The browser reports the zoom when the pointer or the focus leaves the map, so before a button is pressed.
    """
    return st.session_state.get(_SHOWN)


def show_scene(scene: Scene, height: str, selects: bool = True) -> None:
    """If it `selects`, the map is drawn as the user left it, and picks change the session's selection."""
    if selects:
        scene = st.session_state[_SHOWN] = replace(scene, view=_carried_over(shown_scene(), scene))
    shows = " | ".join([*(panel.title for panel in scene.panels), scene.colouring.title]).replace("\n", " ")
    plot(
        scene_figure(scene, "lasso" if selects else "pan"), "map", height, _picked if selects else None, shows
    )


def scene_figure(scene: Scene, dragmode: str | bool) -> Figure:
    """What `plot` draws `scene` from. A page has one scene, whose arrays are served until the next."""
    held: list[np.ndarray] = []
    figure = shared(browser_figure(scene, dragmode), held)
    st.session_state[_DRAWN], st.session_state[_HELD] = scene, held
    return figure


def request_export() -> None:
    st.session_state[EXPORT_REQUEST] = {}


def requested_scene() -> Scene | None:
    """The page's map as the browser shows it, if the user has just asked to export it."""
    view, scene = st.session_state.pop(EXPORT_REQUEST, None), st.session_state.get(_DRAWN)
    if view is None or scene is None:
        return None
    return replace(scene, view=View(_boxes(view["zoom"]), frozenset(view["hidden"]))) if view else scene


def _boxes(values: list[Any]) -> dict[int, Box]:
    return {int(values[at]): Box(*values[at + 1 : at + 5]) for at in range(0, len(values), 5)}


def _carried_over(before: Scene | None, scene: Scene) -> View:
    """The zoom lasts as long as the graph and its panels do, and hidden classes as long as the colouring."""
    if before is None or before.frame_key != scene.frame_key:
        return View()
    return before.view if before.colouring.title == scene.colouring.title else View(before.view.zoomed)


def _picked(how: str, values: list[Any]) -> None:
    """Nodes come by row and groups by index. A zoom is the index and the box of each zoomed panel."""
    here, scene = session.current(), st.session_state[_SHOWN]
    match how:
        case "click":
            here.select([], values[0])
        case "lasso":
            here.pick(values)
        case "group" | "add group":
            parts = [group.rows for place, group in enumerate(scene.colouring.groups) if place in values]
            kept = here.highlight.rows if how == "add group" else np.empty(0, int)
            rows = np.unique(np.concatenate([kept, *parts]))
            if how == "add group":
                here.select(rows)
            else:
                here.pick([] if np.array_equal(rows, here.highlight.rows) else rows)
        case "zoom":
            st.session_state[_SHOWN] = replace(scene, view=replace(scene.view, zoomed=_boxes(values)))
        case "hide":
            hidden = frozenset(
                each.name for place, each in enumerate(scene.colouring.groups) if place in values
            )
            st.session_state[_SHOWN] = replace(scene, view=replace(scene.view, hidden=hidden))

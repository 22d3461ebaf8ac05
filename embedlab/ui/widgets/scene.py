"""Drawing a scene, and learning what the user has done to it in the browser."""

from dataclasses import replace

import streamlit as st

from embedlab.figures.maps import Box, Scene, View, map_figure
from embedlab.ui.state import session
from embedlab.ui.widgets.plot import plot

_SHOWN = "scene on screen"


def shown_scene() -> Scene | None:
    """The map that this tab drew last, with the zoom and the hidden classes that the browser has reported.

    The browser reports when the pointer or the focus leaves the map, so before any button can be pressed.
    """
    return st.session_state.get(_SHOWN)


def show_scene(scene: Scene, height: str, selects: bool = True) -> None:
    """Draw `scene` as the user left it. If it `selects`, picks change the session's selection."""
    here = session.current()
    scene = st.session_state[_SHOWN] = replace(scene, view=_carried_over(shown_scene(), scene))

    def pick(how: str, values: list[int]) -> None:
        if how in ("zoom", "hide"):
            st.session_state[_SHOWN] = _reported(st.session_state[_SHOWN], how, values)
        elif selects:
            here.select(*(([], values[0]) if how == "click" and values else (values, None)))

    figure = map_figure(scene)
    figure["layout"]["dragmode"] = "lasso"
    shows = " | ".join([*(panel.title for panel in scene.panels), scene.colouring.title]).replace("\n", " ")
    plot(figure, "map", height, pick, shows)


def _carried_over(before: Scene | None, scene: Scene) -> View:
    """The zoom lasts as long as the graph and its panels do, and hidden classes as long as the colouring."""
    if before is None or before.graph.fingerprint != scene.graph.fingerprint:
        return View()
    return View(
        before.view.zoomed if len(before.panels) == len(scene.panels) else {},
        before.view.hidden if before.colouring.title == scene.colouring.title else frozenset(),
    )


def _reported(scene: Scene, how: str, values: list[int]) -> Scene:
    """A zoom is a panel's index and box for each zoomed panel; hidden groups come by their index."""
    if how == "zoom":
        zoomed = {int(values[at]): Box(*values[at + 1 : at + 5]) for at in range(0, len(values), 5)}
        return replace(scene, view=replace(scene.view, zoomed=zoomed))
    hidden = frozenset(group.name for place, group in enumerate(scene.colouring.groups) if place in values)
    return replace(scene, view=replace(scene.view, hidden=hidden))

"""The component that draws every figure. Unlike `st.plotly_chart`, it keeps its zoom and links panels."""

from collections.abc import Callable

import streamlit as st

from embedlab.figures.style import Figure, to_json
from embedlab.ui.server.assets import LIBRARY, PLOT_SCRIPT, read_static

EXPORT_REQUEST = "request to export the map"
"""The session's key for it. It holds the map's zoom and hidden groups, if the browser has sent them."""
_HTML = read_static("plot.html")
# Every rerun sends this with every figure, so it only names the script.
_SCRIPT = f'export default (await import(new URL("{PLOT_SCRIPT}", location))).default;'


def plot(
    figure: Figure,
    name: str,
    height: str | None = None,
    on_pick: Callable[[str, list[int]], None] | None = None,
    shows: str = "",
) -> list[int]:
    """Draw `figure`, and return the `customdata` of what was just picked in it.

    `on_pick` gets the same, after "click" or "lasso", before the page is drawn again.
    `name` is unique on its page and names saved files; `height` is CSS. `shows` is put on the
    element once the figure is drawn, so that tests and benchmarks can wait for it.
    """

    def picked() -> None:
        if on_pick and (event := st.session_state[name].get("picked")):
            on_pick(event["how"], event["values"])

    def exported() -> None:
        if view := st.session_state[name].get("exported"):
            st.session_state[EXPORT_REQUEST] = view

    data = {
        "figure": to_json(figure),
        "height": height or f"{figure['layout']['height']}px",
        "name": name,
        "shows": shows,
        "library": LIBRARY,
    }
    component = st.components.v2.component("plot", html=_HTML, js=_SCRIPT, isolate_styles=False)
    event = component(data=data, key=name, on_picked_change=picked, on_exported_change=exported).get("picked")
    return event["values"] if event else []

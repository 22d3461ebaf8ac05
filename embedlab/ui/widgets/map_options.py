"""How the map is drawn: sizes, names, edges and pinned nodes."""

import json
from dataclasses import replace

import streamlit as st

from embedlab.figures.maps import Scene, Sizing
from embedlab.figures.maps.memo import memoised
from embedlab.figures.maps.sizes import MEASURES, numeric_columns
from embedlab.graph import Graph
from embedlab.ui.state import session
from embedlab.ui.widgets.controls import bind_choice, choose, switch

COLUMN, SAME = "column ", "same"
MAX_NAMES = {"none": 0, "some": None, "many": 150}


def map_options(graph: Graph) -> None:
    """A small button that opens them."""
    menu = st.popover("", icon=":material/label:", help="Names, sizes and edges", key="map-options")
    with menu, st.container(width=260):
        choose("Size by", "size", _size_titles(graph))
        switch("Node names", "node names", {key: key.capitalize() for key in MAX_NAMES}, "some")
        st.toggle("Group names", **bind_choice("group names", True))
        st.toggle("All edges", **bind_choice("all edges", False))


def with_options(scene: Scene) -> Scene:
    """`scene`, drawn as `map_options` is set."""
    choices = session.current().workspace.choices
    return replace(
        scene,
        sizing=_sizing(scene.graph, str(choices.get("size", "degree"))),
        max_names=MAX_NAMES.get(str(choices.get("node names"))),
        region_names=bool(choices.get("group names", True)),
        edges=bool(choices.get("all edges")),
    )


def pinned_rows(graph: Graph) -> tuple[int, ...]:
    rows = graph.ids.get_indexer(_pinned_ids())
    return tuple(rows[rows >= 0].tolist())


def pin_button(graph: Graph, row: int) -> None:
    node, pinned = graph.ids[row], _pinned_ids()
    toggled = [each for each in pinned if each != node] if node in pinned else [*pinned, node]
    st.button(
        "Unpin" if node in pinned else "Pin",
        icon=":material/keep_off:" if node in pinned else ":material/keep:",
        help="A pinned node is always named on the map.",
        type="tertiary",
        on_click=session.current().workspace.choices.update,
        args=[{"pinned": json.dumps(toggled)}],
    )


def _pinned_ids() -> list[str]:
    """Choices are scalars, so the ids are a list in JSON. A link may hold anything in its place."""
    try:
        return [
            str(node) for node in json.loads(str(session.current().workspace.choices.get("pinned", "[]")))
        ]
    except (ValueError, TypeError):
        return []


def _size_titles(graph: Graph) -> dict[str, str]:
    return {**MEASURES, **{f"{COLUMN}{name}": name for name in numeric_columns(graph)}, SAME: "Nothing"}


def _sizing(graph: Graph, kind: str) -> Sizing | None:
    def size() -> Sizing:
        if kind in MEASURES:
            return Sizing.of_measure(graph, kind)
        return Sizing.of(graph, kind.removeprefix(COLUMN))

    if kind == SAME or kind not in _size_titles(graph):
        return None
    return memoised(graph, ("size", kind), size)

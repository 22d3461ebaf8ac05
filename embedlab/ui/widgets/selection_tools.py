"""Selecting nodes by a column or a list, and what can be done with a selection."""

import numpy as np
import streamlit as st

from embedlab.graph import Graph
from embedlab.io.node_data.node_lists import listed_rows
from embedlab.runs.results import selection
from embedlab.runs.results.selection import COMBINATIONS, DEGREE
from embedlab.runs.workspace.edits import selection_as_graph, tagged, untagged
from embedlab.text import pluralise
from embedlab.ui.state import session
from embedlab.ui.state.pending_files import Opening
from embedlab.ui.widgets.controls import Store, choose, switch
from embedlab.ui.widgets.text import heading, plain, small_print

MAX_VALUES = 1000


def selection_menu(graph: Graph) -> None:
    """A small button for the toolbar."""
    menu = st.popover(
        "", icon=":material/highlight_alt:", help="Select nodes", key="select", on_change="rerun"
    )
    if not menu.open:
        return
    here = session.current()
    ways = {"column": "Column", "list": "List"} | ({"tags": "Tags"} if here.workspace.origin.tags else {})
    with menu, st.container(width=340):
        way = switch("Select by", "select by", ways, store=Store(here.choices), width="stretch")
        {"column": _by_column, "list": _by_list, "tags": _by_tag}[way](graph)
        small_print(["On the map, drag a lasso or use the legend."])


def _select(rows: np.ndarray) -> None:
    st.session_state["select"] = False
    session.current().pick(rows)


def _by_column(graph: Graph) -> None:
    titles = {name: name for name in (*graph.nodes, DEGREE)}
    name = choose("Column", "select column", titles, graph.label or DEGREE, Store(session.current().choices))
    column = selection.column_of(graph, name)
    if column.dtype.kind in "iuf" and column.count() and (name != graph.label or graph.label_obstacle):
        left, right = st.columns(2)
        low = left.number_input(
            "From", value=float(column.min()), format="%g", key=f"from {name} {id(graph)}"
        )
        high = right.number_input("To", value=float(column.max()), format="%g", key=f"to {name} {id(graph)}")
        rows = selection.in_range(column, low, high)
    else:
        counts = selection.value_counts(column)
        label = "Values" if len(counts) <= MAX_VALUES else f"Values (the commonest {MAX_VALUES:,})"
        values = st.multiselect(
            label, list(counts)[:MAX_VALUES], format_func=lambda each: f"{each} ({counts[each]:,})"
        )
        rows = selection.with_values(column, values)
    label = f"Select {pluralise(len(rows), 'node')}"
    st.button(label, "select these", on_click=_select, args=[rows], type="primary", disabled=not len(rows))


def _by_list(graph: Graph) -> None:
    here = session.current()

    def select() -> None:
        rows, notes = listed_rows(graph, st.session_state["listed nodes"])
        here.problem = " ".join(notes)
        _select(rows)

    with st.form("select listed", border=False):
        st.text_area("Ids or names", key="listed nodes")
        st.form_submit_button("Select these", on_click=here.attempt, args=[select], type="primary")


def _by_tag(graph: Graph) -> None:
    here = session.current()
    origin = here.workspace.origin
    for tag in origin.tags:
        rows = np.flatnonzero(graph.ids.isin(tag.ids))
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            heading(tag.name, " · ".join(filter(None, [pluralise(len(rows), "node"), tag.note])))
            st.button("Select", f"select tag {tag.name}", on_click=_select, args=[rows], type="tertiary")
            without = untagged(origin, tag.name)
            st.button(
                "Delete",
                f"delete tag {tag.name}",
                on_click=here.start_editing,
                args=[without],
                type="tertiary",
            )


def selection_actions(graph: Graph, rows: np.ndarray) -> None:
    here = session.current()

    def open_as_graph() -> None:
        here.start_opening(Opening(selection_as_graph(graph, here.workspace.origin, rows)))

    with st.container(horizontal=True, gap="small", vertical_alignment="center", key="selection-actions"):
        _tag_menu(graph, rows)
        st.button("Open as a graph", on_click=here.attempt, args=[open_as_graph], type="tertiary")
        grow, invert = selection.with_neighbours, selection.all_others
        st.button("Add neighbours", on_click=lambda: here.select(grow(graph, rows)), type="tertiary")
        st.button("Invert", on_click=lambda: here.select(invert(graph, rows)), type="tertiary")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="combining"):
        small_print(["Next selection"])
        titles = {name: name.capitalize() for name in COMBINATIONS}
        switch(
            "Next selection",
            session.COMBINATION,
            titles,
            store=Store(here.choices),
            label_visibility="collapsed",
        )


def _tag_menu(graph: Graph, rows: np.ndarray) -> None:
    here = session.current()

    def save() -> None:
        st.session_state["tag"] = False
        name, note = st.session_state["tag name"], st.session_state["tag note"]
        here.start_editing(tagged(graph, here.workspace.origin, rows, name, note))

    menu = st.popover("Tag", icon=":material/sell:", type="tertiary", key="tag", on_change="rerun")
    if menu.open:
        with menu, st.form("new tag", border=False, width=300):
            st.text_input(
                "Tag name", key="tag name", help="With the name of an earlier tag, these nodes join it."
            )
            st.text_area("Note", key="tag note", height=68)
            st.form_submit_button("Save tag", on_click=here.attempt, args=[save], type="primary")
            small_print(
                ["The tag becomes a node column. Colour by it, export it, or make it the class column."]
            )


def parent_button() -> None:
    """On a graph that was opened from a selection, the way back."""
    here = session.current()
    if parent := here.workspace.origin.parent:
        entry = here.library.holding(parent)
        label = f"Back to {plain(entry.summary.title) if entry else 'the whole graph'}"
        action = (here.show, entry) if entry else (here.start_opening, Opening(parent))
        st.button(label, on_click=here.attempt, args=action, type="tertiary", icon=":material/arrow_back:")

"""The sidebar's name of the open graph, and the menu that switches between graphs or closes one."""

from html import escape

import streamlit as st

from embedlab.runs.workspace.library import Entry
from embedlab.text import pluralise
from embedlab.ui.state.session import Session
from embedlab.ui.widgets.links import link_button
from embedlab.ui.widgets.selection_tools import parent_button
from embedlab.ui.widgets.text import plain, small_print

_MENU = "graphs"


def graph_switcher(here: Session) -> None:
    entries = here.library.open_entries
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        graph_name(here.entry.summary.title, size_text(here.graph.n_nodes, here.graph.n_edges))
        if len(entries) > 1:
            icon = ":material/swap_horiz:"
            menu = st.popover(str(len(entries)), type="tertiary", icon=icon, key=_MENU, on_change="rerun")
            if menu.open:
                with menu, st.container(width=360):
                    for entry in entries:
                        _row(here, entry)
                    small_print(["The Graph page opens more, and lists those that you closed."])
        link_button(here)
    parent_button()


def graph_name(title: str, detail: str, kind: str = "open-graph") -> None:
    st.html(f'<div class="{kind}"><b>{escape(title)}</b><span>{escape(detail)}</span></div>')


def size_text(nodes: int, edges: int) -> str:
    return f"{pluralise(nodes, 'node')} · {pluralise(edges, 'edge')}"


def _row(here: Session, entry: Entry) -> None:
    def switch() -> None:
        st.session_state[_MENU] = False
        here.attempt(here.show, entry)

    summary = entry.summary
    with st.container(key=f"graph-{entry.name}", horizontal=True, vertical_alignment="center", wrap=False):
        label = f"**{plain(summary.title)}** :small[{size_text(summary.nodes, summary.edges)}]"
        icon = ":material/check:" if entry is here.entry else ":material/hub:"
        st.button(label, f"show {entry.name}", on_click=switch, type="tertiary", icon=icon, width="stretch")
        close_button(here, entry, "menu")


def close_button(here: Session, entry: Entry, place: str) -> None:
    """It asks first if closing would lose something."""
    key, arguments = f"close {entry.name} in {place}", [here.close, entry]
    if entry.workspace is None or here.library.keeps(entry.workspace):
        st.button("Close", key, on_click=here.attempt, args=arguments, type="tertiary")
        return
    with st.popover("Close", type="tertiary", key=f"ask to {key}"), st.container(width=260):
        small_print(
            ["This server keeps no files, so closing deletes them. Save the workspace first to keep it."]
        )
        st.button("Close and delete", key, on_click=here.attempt, args=arguments)

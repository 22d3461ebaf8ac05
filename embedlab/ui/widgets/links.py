"""Links that reopen a view of a catalogue or generated graph, on any embedlab."""

from urllib.parse import urlencode

import streamlit as st

from embedlab.runs.workspace.share_link import MAX_CHARACTERS, Link, can_link
from embedlab.text import pluralise
from embedlab.ui.state.address import GRAPH, VIEW
from embedlab.ui.state.session import Session
from embedlab.ui.widgets.text import small_print


def link_button(here: Session) -> None:
    menu = st.popover("Link", type="tertiary", icon=":material/link:", key="link", on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(width=420):
        if not can_link(here.workspace):
            small_print(
                ["Your own files cannot travel in a link. Save the workspace on the Graph page instead."]
            )
            return
        whole = Link(here.workspace, here.shown.points if here.shown else None)
        if len((link := whole.shortened()).to_text()) > MAX_CHARACTERS:
            small_print(["This is too much for a link. Save the workspace on the Graph page instead."])
            return
        if link is whole:
            small_print(["This address reopens the page with the same graph, settings and selection."])
        else:
            count = pluralise(len(here.workspace.selected), "selected node")
            small_print([f"This address has the same graph and settings. The {count} do not fit in it."])
        query = {name: value for name, value in st.query_params.items() if name != GRAPH} | {
            VIEW: link.to_text()
        }
        st.code(f"{st.context.url}?{urlencode(query)}", None, wrap_lines=True, height=130)

"""What surrounds every page: the style, the open graph, the running job, and errors as sentences."""

from html import escape

import streamlit as st

from embedlab import paths
from embedlab.errors import EXPECTED, format_error
from embedlab.runs.run import Run
from embedlab.text import pluralise
from embedlab.ui.server.assets import STATIC
from embedlab.ui.state import session
from embedlab.ui.widgets.job_status import job_status
from embedlab.ui.widgets.links import follow_link, link_button
from embedlab.ui.widgets.text import notice

SIDEBAR_PIXELS = 310
MENU = {
    "Work": ["explore", "graph", "evaluate", "compare", "tune", "predict"],
    "Understand": ["learn", "study", "methods"],
}


def page_path(name: str) -> str:
    return str(paths.APP / "pages" / f"{name}.py")


def show() -> None:
    """Draw the menu's groups of pages, and the page that the address names; the first is the landing page."""
    names = [name for group in MENU.values() for name in group]
    # Pages get no icons: the browser would fetch them from Google.
    pages = {
        name: st.Page(page_path(name), title=name.capitalize(), default=name == names[0]) for name in names
    }
    chosen = st.navigation(list(pages.values()), position="hidden")
    st.set_page_config(f"{chosen.title} · embedlab", str(STATIC / "icon.svg"), "wide", SIDEBAR_PIXELS)
    st.logo(str(STATIC / "logo.svg"), icon_image=str(STATIC / "icon.svg"), size="large")
    # Streamlit's own menu would fold each group into a drop-down list, or take half of the sidebar.
    with st.container(key="menu", horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False):
        for title, group in MENU.items():
            st.html(f"<small>{title}</small>", width="content")
            for name in group:
                key = "current-page" if pages[name] is chosen else f"to-{name}"
                with st.container(key=key, width="content"):
                    st.page_link(pages[name])
    here = session.begin_page()
    status = st.sidebar.container(key="status")
    follow_link(here)
    try:
        chosen.run()
    except EXPECTED as error:
        notice(format_error(error))
    with status:
        _open_graph(here)
        job_status()


def open_in_explore(run: Run) -> None:
    session.current().workspace.switch_to(run)
    st.switch_page(page_path("explore"))


def _open_graph(here: session.Session) -> None:
    graph = here.graph
    size = f"{pluralise(graph.n_nodes, 'node')} · {pluralise(graph.n_edges, 'edge')}"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.html(f'<div class="open-graph"><b>{escape(graph.title)}</b><span>{size}</span></div>')
        link_button(here)

"""What surrounds every page: the style, the open graph, the running job, and errors as sentences."""

import streamlit as st

from embedlab import paths
from embedlab.errors import EXPECTED, format_error
from embedlab.runs.run import Run
from embedlab.ui.server.assets import STATIC
from embedlab.ui.state import address, session
from embedlab.ui.widgets.figure_export import figure_dialog
from embedlab.ui.widgets.graph_switcher import graph_switcher
from embedlab.ui.widgets.job_status import job_status
from embedlab.ui.widgets.jobs import job_outcome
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
    here, menu = (
        session.current(),
        st.container(key="menu", horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False),
    )
    address.follow(here)
    here.begin_page(chosen.title)
    if chosen is not pages["learn"]:  # A lesson adds its number in the same step.
        address.update(here)
    # Streamlit's own menu would fold each group into a drop-down list, or take half of the sidebar.
    with menu:
        for title, group in MENU.items():
            st.html(f"<small>{title}</small>", width="content")
            for name in group:
                with st.container(
                    key="current-page" if pages[name] is chosen else f"to-{name}", width="content"
                ):
                    st.page_link(pages[name], query_params=address.query_of(here, name))
    status = st.sidebar.container(key="status")
    with st.container(key="problems"):
        if chosen is not pages["graph"] and (job := here.jobs.get(session.OPENING)):
            job_outcome(job)
        for problem in filter(None, (here.problem, here.library.problem)):
            notice(problem)
    try:
        chosen.run()
        figure_dialog()
    except EXPECTED as error:
        notice(format_error(error))
    finally:
        here.library.save(here.entry)
    with status:
        graph_switcher(here)
        job_status()
    here.end_page()


def page_link(name: str, label: str, icon: str) -> None:
    st.page_link(
        page_path(name), label=label, icon=icon, query_params=address.query_of(session.current(), name)
    )


def go_to(name: str) -> None:
    st.switch_page(page_path(name), query_params=address.query_of(session.current(), name))


def open_in_explore(run: Run) -> None:
    session.current().workspace.switch_to(run)
    go_to("explore")

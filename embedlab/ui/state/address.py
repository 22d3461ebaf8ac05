"""The address of a tab, which names its workspace: `?graph=NAME`. A link, `?view=TEXT`, adds one.

static/address.js keeps addresses that name none out of the browser's history.
"""

import streamlit as st

from embedlab.errors import EmbedlabError
from embedlab.runs.workspace.share_link import Link
from embedlab.ui.server.streamlit_internals import is_history_navigation
from embedlab.ui.state.session import Session

GRAPH, VIEW, LESSON = "graph", "view", "lesson"
UNKNOWN = (
    "This address names a graph that was deleted, or that is open in another browser. To hand a graph to "
    "somebody, send its Link or its workspace file."
)
LOST_FILES = "This server does not keep files over a restart. Your settings are kept: upload the files again."


def named_workspace() -> str | None:
    return st.query_params.get(GRAPH)


def follow(here: Session) -> None:
    """Show what the address names, if the user has just gone there.

    Other reruns carry an address too, but that may be from before the tab moved to another graph.
    """
    if here.page and not is_history_navigation():
        return
    here.stray_from, here.problem = None, ""
    try:
        if (text := st.query_params.get(VIEW)) is not None:
            with st.spinner("Opening the link…"):
                link = Link.read(text)
            here.show(here.library.add(link.workspace))
            here.anchors = link.anchors
        elif name := named_workspace():
            if (entry := here.library.entries.get(name)) is None:
                raise EmbedlabError(UNKNOWN)
            here.problem = LOST_FILES if entry.summary.lost_files else ""
            here.show(entry)
    except EmbedlabError as error:
        here.problem, here.stray_from = str(error), here.entry


def update(here: Session, **more: str) -> None:
    """Make the address name the tab's workspace. One that led nowhere stays, so that Back can pass it."""
    if here.stray_from is here.entry:
        return
    wanted = (
        query_of(here)
        | {name: each for name, each in st.query_params.items() if name not in (GRAPH, VIEW)}
        | more
    )
    if wanted != st.query_params.to_dict():
        st.query_params.from_dict(wanted)


def query_of(here: Session, page: str = "") -> dict[str, str]:
    lesson = {LESSON: str(here.workspace.choices.get(LESSON, "1"))} if page == "learn" else {}
    return {GRAPH: here.entry.name} | lesson

"""Graph: what is autosaved and where, with the buttons that open or delete it."""

import time

import streamlit as st

from embedlab.limits import megabytes
from embedlab.runs.workspace import autosave
from embedlab.runs.workspace.library import Entry
from embedlab.ui.server.hosting import HOSTING
from embedlab.ui.state import session
from embedlab.ui.state.session import Session
from embedlab.ui.state.visitors import KEPT_DAYS
from embedlab.ui.widgets.graph_switcher import close_button, graph_name, size_text
from embedlab.ui.widgets.text import duration, small_print


def storage_note() -> str:
    """What this server does with a visitor's work."""
    if not HOSTING.shared:
        return f"Your work is autosaved in {autosave.root()}, which only your account can read."
    if HOSTING.keeps_uploads:
        return (
            f"This server keeps your files and choices on disk for {KEPT_DAYS} days. Its host can read them."
        )
    return (
        "This server holds your files and their results in memory only, so a restart loses them. "
        f"It keeps your choices on disk for {KEPT_DAYS} days."
    )


def saved_work() -> None:
    here = session.current()
    library = here.library
    if HOSTING.shared:
        more = f"You are using {megabytes(library.nbytes)} of your {megabytes(library.max_bytes)} of memory."
    else:
        more = "This is the work of this browser. The command “embedlab workspaces” lists that of all."
    small_print([storage_note(), more])
    for entry in sorted(library.entries.values(), key=lambda each: (not each.summary.is_open, -each.used)):
        if not entry.summary.lost_files:
            _row(here, entry)


def _row(here: Session, entry: Entry) -> None:
    summary, key = entry.summary, f"saved-{entry.name}"
    state = "open" if summary.is_open else f"last used {duration(time.time() - entry.used)} ago"
    size = megabytes(autosave.size_of(here.library.folder(entry)))
    with st.container(key=key, horizontal=True, vertical_alignment="center", wrap=False):
        graph_name(
            summary.title, f"{size_text(summary.nodes, summary.edges)} · {size} on disk · {state}", "heading"
        )
        if entry is not here.entry:
            st.button("Open", f"open {key}", on_click=here.attempt, args=[here.show, entry], type="tertiary")
        if summary.is_open:
            close_button(here, entry, "list")
        with st.popover("Delete", type="tertiary", key=f"ask to delete {key}"), st.container(width=260):
            small_print(["This deletes embedlab's copy of the files, with the edits and runs."])
            st.button(
                "Delete for good", f"delete {key}", on_click=here.attempt, args=[here.close, entry, True]
            )

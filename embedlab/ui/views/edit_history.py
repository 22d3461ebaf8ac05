"""Graph: the edits made to the open graph, and undoing them."""

from itertools import pairwise

import streamlit as st

from embedlab.runs.workspace.edits import edit_title
from embedlab.ui.state import session
from embedlab.ui.widgets.text import bullets, plain


def undo_buttons() -> None:
    """Draws into a row, once there is an edit."""
    here = session.current()
    now, before, after = here.workspace.origin, here.workspace.earlier[-1:], here.workspace.undone[:1]
    steps = [("Undo", each, edit_title(each, now)) for each in before]
    for name, origin, title in (*steps, *(("Redo", each, edit_title(now, each)) for each in after)):
        icon = f":material/{name.lower()}:"
        st.button(
            name, help=plain(title), on_click=here.start_returning, args=[origin], type="tertiary", icon=icon
        )


def edit_list() -> None:
    workspace = session.current().workspace
    if workspace.earlier:
        st.markdown("**Edits, in order**")
        bullets(edit_title(*pair) for pair in pairwise((*workspace.earlier, workspace.origin)))

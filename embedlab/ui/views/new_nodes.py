"""Adding edges to the open graph, and what can be done about the new nodes that they bring."""

from dataclasses import replace
from functools import partial

import streamlit as st

from embedlab.figures.colours import Colouring
from embedlab.figures.maps.memo import memoised
from embedlab.hashing import digest
from embedlab.io import Upload
from embedlab.runs.evaluation.extension_loss import DRAWS, extension_loss
from embedlab.runs.run import Run
from embedlab.runs.workspace.edits import with_added_edges
from embedlab.text import pluralise
from embedlab.ui.app_shell import go_to
from embedlab.ui.state import session
from embedlab.ui.state.pending_files import Opening
from embedlab.ui.widgets.controls import bind_choice
from embedlab.ui.widgets.jobs import partial_result
from embedlab.ui.widgets.text import small_print
from embedlab.ui.widgets.uploads import uploader

_LAST_MAP, _LOSS, _MARKED = "map before more edges", "extension loss", "mark new nodes"
_HOW_TO_ADD = (
    "Its new nodes appear on the map as it stands, without training again. It may repeat the old edges. "
    "For the new nodes' names and classes, add a node table under Your files afterwards."
)
_WHAT_IS_MEASURED = f"Holds back some nodes and scores them both ways. This trains up to {2 * DRAWS} times."


def more_edges() -> None:
    """Takes a file and, once it is read, shows its nodes on the map."""
    here = session.current()

    def take(files: list[Upload]) -> None:
        origin, shown = with_added_edges(here.workspace.origin, files[0]), here.shown
        here.start_opening(Opening(origin, is_edit=True), lambda: st.session_state.update({_LAST_MAP: shown}))

    if _LAST_MAP in st.session_state:
        shown, growth = st.session_state.pop(_LAST_MAP), here.workspace.growth
        if growth:
            here.workspace.choices[_MARKED] = True
            # The next map is turned as the last one was.
            here.anchors = shown and growth.carried(shown.points)
            go_to("explore")
    uploader("A file of further edges", "more edges", take)
    small_print([_HOW_TO_ADD])
    new_nodes_box(here.workspace.run, beside_map=False)


def new_nodes_box(run: Run, beside_map: bool = True) -> None:
    """For an extended run: says so, and offers to train again or to measure what that would gain."""
    here = session.current()
    if run.growth is None:
        return
    rows, workspace = run.growth.new_rows, here.workspace
    how = "by the trained model" if run.method.inductive() else "from their neighbours"
    with st.container(border=True, gap="xsmall", key="new-nodes"):
        title = f"**{pluralise(len(rows), 'new node')}**"
        if beside_map and len(rows):
            st.toggle(f"Mark {title}", **bind_choice(_MARKED, True))
        else:
            st.markdown(title)
        small_print([f"Placed {how}." if len(rows) else "", "The old vectors are as they were."])
        if run.method.precomputed:
            return
        key, job = (run.key, run.graph.label_fingerprint), here.jobs.get(_LOSS)
        is_asked = job is not None and job.key == key
        with st.container(horizontal=True, gap="xsmall"):
            whole = replace(workspace.origin, extends=None)
            st.button("Train again", on_click=workspace.edit, args=[workspace.graph, whole])
            is_asked |= st.button("Is it worth it?", type="tertiary", help=_WHAT_IS_MEASURED)
        if is_asked:
            loss = partial_result(_LOSS, key, "Holding back nodes", partial(extension_loss, run))
            small_print([loss.sentence if loss else ""])


def with_new_nodes_marked(colouring: Colouring, run: Run) -> Colouring:
    if run.growth is None or not session.current().workspace.choices.get(_MARKED, True):
        return colouring
    rows = run.growth.new_rows
    return memoised(colouring, ("new nodes", digest(rows)), lambda: colouring.marking("new nodes", rows))

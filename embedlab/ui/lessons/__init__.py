"""The lessons, in order, and what surrounds each on the Learn page."""

from html import escape

import streamlit as st

from embedlab.ui.app_shell import open_in_explore
from embedlab.ui.lessons.aggregation import Aggregation
from embedlab.ui.lessons.base import GraphEditor, Lesson
from embedlab.ui.lessons.encoding import Encoding
from embedlab.ui.lessons.factorisation import Factorisation
from embedlab.ui.lessons.hierarchies import Hierarchies
from embedlab.ui.lessons.pitfalls import Pitfalls
from embedlab.ui.lessons.roles import Roles
from embedlab.ui.lessons.skipgram import SkipGram
from embedlab.ui.lessons.walks import Walks
from embedlab.ui.state import address, session
from embedlab.ui.widgets.controls import bind_choice, knob, widget_state
from embedlab.ui.widgets.text import small_print

LESSONS = (Encoding, Walks, SkipGram, Factorisation, Roles, Aggregation, Hierarchies, Pitfalls)
NUMBERS = [str(place + 1) for place in range(len(LESSONS))]


def lesson_controls() -> tuple[Lesson, GraphEditor]:
    """The sidebar. The lesson's number is in the address, or else is the one last seen."""
    workspace = session.current().workspace
    number = st.query_params.get("lesson", str(workspace.choices.get("lesson")))
    workspace.choices["lesson"] = number = number if number in NUMBERS else NUMBERS[0]
    address.update(session.current(), lesson=number)
    binding = widget_state("lesson", number, _go_to)
    place = NUMBERS.index(binding.pop("value"))
    st.selectbox("Lesson", NUMBERS, place, lambda each: f"{each}. {LESSONS[int(each) - 1].title}", **binding)

    kind = LESSONS[place]
    for name, declared in kind.params().items():
        knob(f"{kind.name}.{name}", declared, in_view=True)
    lesson = workspace.settings(kind)
    editor = GraphEditor(lesson.origin, workspace.choices)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle("Edit edges", **bind_choice("editing", False))
        if editor.origin.toggled:
            st.button("Undo all", on_click=editor.reset, type="tertiary")
    if editor.pending:
        small_print([f"Now click the other end of {editor.graph.names[editor.pending[0]]}'s edge."])
    elif editor.editing:
        small_print(["Click two nodes to add the edge between them, or to remove it."])
    return lesson, editor


def show_lesson(lesson: Lesson, editor: GraphEditor) -> None:
    place = LESSONS.index(type(lesson))
    st.html(f'<div class="lesson"><b>{escape(lesson.title)}</b><p>{escape(lesson.idea)}</p></div>')
    with st.container(key=f"lesson-{place + 1}"):
        lesson.draw(editor)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.html(f'<p class="exercise"><b>Try this.</b> {escape(lesson.exercise)}</p>')
        if st.button("Open in Explore"):
            _open_in_explore(lesson, editor)
        if place + 1 < len(LESSONS):
            st.button("Next", type="primary", on_click=_go_to, args=[NUMBERS[place + 1]])


def _open_in_explore(lesson: Lesson, editor: GraphEditor) -> None:
    """The lesson's graph opens beside the others, and Learn goes on there as it was left."""
    here = session.current()
    prefixes = ("lesson", "editing", "edits of", "picked of", *(f"{each.name}." for each in LESSONS))
    progress = {name: value for name, value in editor.choices.items() if name.startswith(prefixes)}
    here.open(editor.graph, editor.origin)
    here.workspace.choices.update(progress)
    open_in_explore(here.workspace.run_of(lesson.method))


def _go_to(number: str) -> None:
    session.current().stray_from = None
    address.update(session.current(), lesson=number)

"""Choosing a method and its parameters."""

from functools import partial
from html import escape

import streamlit as st

from embedlab.methods import configure, registry
from embedlab.methods.base import Method
from embedlab.runs.run import SEED, Run
from embedlab.runs.workspace.state import FIRST_METHOD
from embedlab.ui.state import session
from embedlab.ui.widgets.controls import choose, knob, settings_form
from embedlab.ui.widgets.text import duration, small_print

NEIGHBOURHOODS = "Neighbourhoods, "


def run_picker() -> Run:
    """The controls of the current run, which every page shares."""
    workspace = session.current().workspace
    graph = workspace.graph
    session.current().cancel_stale_jobs(workspace.run)
    methods: dict[str, Method | type[Method]] = {**registry(), **workspace.imported}
    titles = {
        name: f"{method.title} · {method.family.removeprefix(NEIGHBOURHOODS)}"
        for name, method in methods.items()
    }
    choose("Method", "method", titles, FIRST_METHOD, label_visibility="collapsed")
    method = workspace.run.method
    if method.precomputed:
        small_print([method.idea])
        return workspace.run
    uses = f"Uses {' and '.join(workspace.run.uses)}. " if workspace.run.uses else ""
    status = (
        "Does not apply here."
        if method.obstacle(graph)
        else f"{uses}Takes about {duration(method.cost(graph))}."
    )
    st.html(f'<p class="param-help">{escape(method.idea)} <b>{status}</b></p>')

    def seed_and_presets() -> None:
        knob("seed", SEED, explained=False)
        with st.container(horizontal=True):
            for title, preset in (("Defaults", "default"), ("As in the paper", "paper")):
                st.button(title, on_click=workspace.choose, args=[configure(method.name, preset=preset)])

    settings_form(registry()[method.name], seed_and_presets, partial(method.suggestions, graph))
    return workspace.run


def seed_picker() -> Run:
    """For a page that tries every method, on which the current one's knobs would do nothing."""
    small_print(["The search chooses the methods and their settings."])
    knob("seed", SEED)
    return session.current().workspace.run

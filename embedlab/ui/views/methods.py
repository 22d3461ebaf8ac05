"""Methods: a guide generated from the registry."""

from typing import Literal

import pandas as pd
import streamlit as st

from embedlab.methods import registry
from embedlab.methods.base import Method
from embedlab.params import as_text
from embedlab.ui.app_shell import open_in_explore
from embedlab.ui.state import session
from embedlab.ui.widgets.controls import bind_choice
from embedlab.ui.widgets.text import duration, heading, lead, plain, small_print, table


def guide_picker() -> type[Method]:
    """Every method, under its family."""
    workspace = session.current().workspace
    current = workspace.run.method.name
    default = current if current in registry() else next(iter(registry()))
    chosen = bind_choice("guide", default, registry())["value"]
    for family in dict.fromkeys(method.family for method in registry().values()):
        small_print([family])
        with st.container(horizontal=True, gap="xsmall", key=f"family {family}"):
            for name, method in registry().items():
                if method.family == family:
                    style: Literal["primary", "secondary"] = "primary" if name == chosen else "secondary"
                    st.button(
                        method.title, type=style, on_click=workspace.choices.update, args=[{"guide": name}]
                    )
    return registry()[chosen]


def guide_entry(kind: type[Method]) -> None:
    workspace, method, guide = session.current().workspace, kind(), kind.guide
    obstacle = method.obstacle(workspace.graph)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        heading(" + ".join([kind.title, *method.uses]), kind.paper)
        if st.button("Try it in Explore", type="primary", disabled=bool(obstacle)):
            open_in_explore(workspace.run_of(method))
    lead(kind.idea)
    st.latex(guide.objective)
    estimate = obstacle or f"On the open graph, about {duration(method.cost(workspace.graph))}."
    parts = {
        "Strengths": guide.strengths,
        "Weaknesses": guide.weaknesses,
        "Uses": guide.uses,
        "Cost": f"{guide.cost} {estimate}",
    }
    for column, (title, text) in zip(st.columns(len(parts), gap="medium"), parts.items(), strict=True):
        column.markdown(f"**{title}**  \n{plain(text)}")
    if guide.departures:
        st.markdown(f"**Departures from the paper**  \n{plain(guide.departures)}")
    table(
        pd.DataFrame(
            {
                "Parameter": declared.label,
                "Name in code": name,
                "Default": as_text(declared.default),
                "Paper, if different": as_text(method.paper_settings.get(name, "")),
                "What it does": declared.help,
                "Allowed": declared.allowed,
            }
            for name, declared in method.params().items()
        )
    )


def guide_overview() -> None:
    table(
        pd.DataFrame(
            {
                "Method": " + ".join([kind.title, *kind().uses]),
                "Strengths": kind.guide.strengths,
                "Weaknesses": kind.guide.weaknesses,
                "Uses": kind.guide.uses,
            }
            for kind in registry().values()
        )
    )

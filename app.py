"""Navigation."""

import streamlit as st

from embedlab.ui.frame import page, show

WORK = [
    page("explore", "scatter_plot", default=True),
    page("graph", "hub"),
    page("evaluate", "fact_check"),
    page("compare", "compare"),
    page("tune", "tune"),
    page("predict", "lightbulb"),
]
UNDERSTAND = [page("learn", "school"), page("study", "science"), page("methods", "menu_book")]

# Work goes without a heading, which would fold its pages into a drop-down list.
show(st.navigation({"": WORK, "Understand": UNDERSTAND}, position="top"))

"""What do the vectors say about what is not known yet?"""

import streamlit as st

from embedlab.ui.views.predict import (
    alike_view,
    labels_view,
    links_view,
    predicts_numbers,
    usual_prediction,
    values_view,
)
from embedlab.ui.views.recommendations import recommendations_view
from embedlab.ui.widgets.controls import switch
from embedlab.ui.widgets.method_picker import run_picker

with st.sidebar:
    run = run_picker()

title, missing_view = (
    ("Missing values", values_view) if predicts_numbers(run.graph) else ("Missing labels", labels_view)
)
kinds = {"labels": title, "alike": "Nodes like these", "links": "Missing links", "lists": "Recommendations"}
kind = switch("Predict", "prediction", kinds, usual_prediction(run.graph), label_visibility="collapsed")

{"labels": missing_view, "alike": alike_view, "links": links_view, "lists": recommendations_view}[kind](run)

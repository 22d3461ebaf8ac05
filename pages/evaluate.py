"""How good are the vectors?"""

import streamlit as st

from embedlab.figures.scores import score_figure
from embedlab.ui.controls import tabs
from embedlab.ui.jobs import waiting_space
from embedlab.ui.methods import run_picker
from embedlab.ui.plot import plot
from embedlab.ui.scores import current_scores, task_picker
from embedlab.ui.text import lead
from embedlab.ui.views.evaluate import evaluate_views

with st.sidebar:
    run = run_picker()

with st.container(horizontal=True):
    task = task_picker()

if board := current_scores([run], task, patience=0.8):
    lead(board.summary())
    plot(score_figure(board), "scores", shows=task.name)
    tabs(f"{task.name} view", evaluate_views(board, run))
else:
    waiting_space("60vh", "Scoring the first split…")

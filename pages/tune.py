"""Which settings, or which method, suit this graph best?"""

import streamlit as st

from embedlab.ui.views.tune import recommend_view, sweep_view
from embedlab.ui.widgets.controls import switch
from embedlab.ui.widgets.method_picker import run_picker, seed_picker
from embedlab.ui.widgets.scores import task_picker

with st.container(horizontal=True):
    searches = {"sweep": "Sweep", "race": "Find the best for me"}
    search = switch("Search", "tuning", searches, label_visibility="collapsed", width="content")
    st.space("stretch")
    task = task_picker()

with st.sidebar:
    run = run_picker() if search == "sweep" else seed_picker()

{"sweep": sweep_view, "race": recommend_view}[search](run, task)

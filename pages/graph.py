"""Which graph, and what is it like?"""

import streamlit as st

from embedlab.ui import session
from embedlab.ui.jobs import opening_outcome
from embedlab.ui.views.graph import graph_overview
from embedlab.ui.views.opening import file_preview, source_picker

with st.sidebar:
    files = source_picker()

opening_outcome()
if files:
    file_preview(files)
else:
    graph_overview(session.current().graph)

"""For `streamlit run app.py`. The `embedlab` command serves the same app."""

import streamlit as st

from embedlab.ui.hosted import app_arguments

app = st.App(**app_arguments())

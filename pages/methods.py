"""What does each method do, and what can be set?"""

import streamlit as st

from embedlab.ui.methods import guide_entry, guide_picker

with st.sidebar:
    method = guide_picker()
guide_entry(method)

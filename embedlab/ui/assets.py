"""The style sheet and Plotly's script. This module is light, so the browser gets them while we import."""

from importlib.resources import files

import streamlit as st
from streamlit.components.v1 import declare_component

STATIC = files("embedlab.ui") / "static"
SIDEBAR_PIXELS = 310


def send_assets() -> None:
    st.set_page_config(
        page_icon=str(STATIC / "icon.svg"), layout="wide", initial_sidebar_state=SIDEBAR_PIXELS
    )
    st.html(f"<style>{(STATIC / 'app.css').read_text('utf-8')}</style>")
    run_script(f"({(STATIC / 'load.js').read_text('utf-8')})({library_address()!r})")


def run_script(code: str) -> None:
    st.html(f"<script>{code}</script>", unsafe_allow_javascript=True)


def library_address() -> str:
    """Declaring Plotly's own folder as a component has the server hand out its script, offline."""
    folder = declare_component("plotly", path=str(files("plotly") / "package_data"))
    return f"component/{folder.name}/plotly.min.js"

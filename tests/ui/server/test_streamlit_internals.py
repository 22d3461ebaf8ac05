"""What streamlit_internals.py and streamlit_internals.css assume about Streamlit."""

import re
import subprocess
import sys
from importlib.resources import files

import pytest
from streamlit import config, delta_generator

from embedlab.ui.application import OPTIONS
from embedlab.ui.server.assets import read_static
from embedlab.ui.server.streamlit_internals import HIDDEN_OPTIONS, index_page

HOOK = re.compile(r"\bst[A-Z]\w+|data-stale")


@pytest.fixture(scope="module")
def frontend():
    scripts = (files("streamlit") / "static" / "static" / "js").iterdir()
    return {
        name
        for each in scripts
        if each.name.endswith(".js")
        for name in HOOK.findall(each.read_text("utf-8"))
    }


@pytest.mark.parametrize("name", sorted(set(HOOK.findall(read_static("streamlit_internals.css")))))
def test_the_frontend_still_has_the_name_that_our_style_selects(frontend, name):
    assert name in frontend


def test_no_other_static_file_selects_streamlits_elements():
    assert HOOK.findall(read_static("app.css", "plot.js", "plot.html")) == []


def test_the_index_page_is_a_file_with_one_body_to_add_to():
    assert index_page("<p>ours</p>").count("<p>ours</p></body>") == 1


@pytest.mark.parametrize("name", [*OPTIONS, *HIDDEN_OPTIONS])
def test_the_option_still_exists(name):
    assert name in config.get_config_options()


def test_options_are_set_and_outlast_a_new_reading_of_the_users_file():
    code = (
        "import streamlit as st; from embedlab.ui.server.streamlit_internals import configure;"
        "configure({'server.port': 4321}); st.config.get_config_options(force_reparse=True);"
        "print(*map(st.get_option, ['server.port', 'runner.postScriptGC']))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["4321", "False"]


def test_a_private_flag_skips_the_search_for_a_repl(monkeypatch):
    searches = []
    monkeypatch.setattr("streamlit.env_util.is_repl", lambda: searches.append("searched"))
    for flag in (True, False):
        monkeypatch.setattr(delta_generator, "_use_warning_has_been_displayed", flag)
        delta_generator._maybe_print_use_warning()
        assert bool(searches) != flag

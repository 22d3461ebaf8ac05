"""Showing users' text, which Streamlit would otherwise read as Markdown or HTML."""

import re
from collections.abc import Iterable
from html import escape

import pandas as pd
import streamlit as st

from embedlab.ui.widgets.option_names import name_controls


def plain(text: object) -> str:
    """`text` for a Markdown label. Word joiners keep links and emoji from forming."""
    joined = re.sub(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)", "\u2060", " ".join(str(text).split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined)


def lead(sentence: str) -> None:
    """The sentence that answers a page's question."""
    st.html(f'<p class="lead">{escape(sentence)}</p>')


def small_print(sentences: Iterable[str]) -> None:
    """Notes in one paragraph. Empty ones are left out."""
    if text := " ".join(filter(None, sentences)):
        st.html(f'<p class="small-print">{escape(text)}</p>')


def notice(sentence: object) -> None:
    """Why something cannot be done."""
    st.html(f'<p class="notice" role="alert">{escape(name_controls(str(sentence)))}</p>')


def heading(title: str, detail: str = "") -> None:
    st.html(f'<div class="heading"><b>{escape(title)}</b><span>{escape(detail)}</span></div>')


def bullets(sentences: Iterable[str]) -> None:
    st.html(f'<ul class="bullets">{"".join(f"<li>{escape(each)}</li>" for each in sentences)}</ul>')


def facts(values: dict[str, str], wordy: bool = False) -> None:
    cells = "".join(
        f"<div><dt>{escape(name)}</dt><dd>{escape(value)}</dd></div>" for name, value in values.items()
    )
    st.html(f'<dl class="facts{" wordy" if wordy else ""}">{cells}</dl>')


def table(frame: pd.DataFrame) -> None:
    """A short table, whole, as real text."""
    cells = frame.astype(object).fillna("").map(lambda cell: f"<td>{escape(str(cell))}</td>")
    head = "".join(f"<th>{escape(str(name))}</th>" for name in frame.columns)
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in cells.to_numpy())
    st.html(f'<div class="reading"><table><tr>{head}</tr>{body}</table></div>')


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds > 1.5 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"

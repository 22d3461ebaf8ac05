"""What the selected nodes are: their name, traits, hubs, cohesion and links."""

from html import escape

import numpy as np
import streamlit as st

from embedlab.figures.colours import Colouring
from embedlab.graph import Graph
from embedlab.hashing import digest
from embedlab.progress import Progress
from embedlab.runs.results.groups.choices import MAX_NAME_LENGTH, rename
from embedlab.runs.results.groups.grouping import Grouping
from embedlab.runs.results.groups.summaries import Summary, selection_summary
from embedlab.runs.results.groups.tables import link_texts, percentage
from embedlab.runs.results.groups.traits import FALSE_DISCOVERY_RATE, Trait
from embedlab.text import pluralise
from embedlab.ui.server.assets import read_static
from embedlab.ui.state import session
from embedlab.ui.widgets.controls import widget_state
from embedlab.ui.widgets.groupings import current_grouping
from embedlab.ui.widgets.jobs import final_result

_STYLE = f"<style>{read_static('groups.css')}</style>"


def group_summary(graph: Graph, rows: np.ndarray, colouring: Colouring) -> None:
    """If the nodes are one of the map's groups, they are described as in its table, and can be renamed."""
    if (grouping := current_grouping(colouring)) is None:
        return
    group = grouping.index_of(rows)

    def summarise(progress: Progress) -> Summary:
        return selection_summary(graph, rows, grouping.groups) if group is None else grouping.summaries[group]

    if (summary := final_result("summary", (grouping, digest(rows)), "Summarising", summarise)) is None:
        return
    if group is not None:
        _name_box(grouping, group)
    facts = {
        "In short": summary.name if group is None and summary.traits else "",
        "Hubs": " · ".join(graph.names[summary.hubs]),
        "Cohesion": _cohesion(summary),
        "Links": " · ".join(link_texts(summary, grouping)),
    }
    cells = "".join(
        f'<dt>{title}</dt><dd title="{escape(text)}">{escape(text)}</dd>'
        for title, text in facts.items()
        if text
    )
    st.html(_STYLE)
    st.html(f'<div class="summary"><dl>{cells}</dl>{_traits(summary.traits)}</div>')


def _name_box(grouping: Grouping, group: int) -> None:
    here = session.current()

    def save(name: str) -> None:
        here.attempt(rename, here.workspace.choices, grouping, group, name)

    # A box for each group, so that text that is sent as the selection changes cannot name the next one.
    binding = widget_state(f"box of group {grouping.fingerprint(group)}", grouping.names[group], save)
    st.text_input(
        "Group name",
        max_chars=MAX_NAME_LENGTH,
        placeholder="Leave empty for the suggested name",
        icon=":material/edit:",
        label_visibility="collapsed",
        **binding,
    )


def _cohesion(summary: Summary) -> str:
    if not summary.internal_edges:
        return "No edge joins two of them."
    return (
        f"{percentage(summary.cohesion)} of their links stay inside ({percentage(summary.expected_cohesion)} "
        f"by chance). {pluralise(summary.internal_edges, 'edge')}, density {summary.density:.2g}."
    )


def _traits(traits: list[Trait]) -> str:
    rate = f"a false discovery rate of {FALSE_DISCOVERY_RATE:.0%}"
    if not traits:
        return f'<p class="small-print">No value, number or word sets them apart, at {rate}.</p>'
    head = f'<th title="By an exact test, at {rate}">What sets them apart</th><th>Here</th><th>Graph</th>'
    body = "".join(map(_trait, traits))
    return f'<div class="traits" tabindex="0"><table><tr>{head}</tr>{body}</table></div>'


def _trait(trait: Trait) -> str:
    text, q = escape(trait.text), f"q = {trait.q:.1g}" if trait.q > 1e-99 else "q &lt; 1e-99"
    shares = "".join(f"<td>{escape(percentage(share))}</td>" for share in (trait.share, trait.overall))
    bar = f'<td style="--share: {trait.share:.1%}">{text}</td>'
    return f'<tr title="{text}: {pluralise(trait.count, "node")}, {q}">{bar}{shares}</tr>'

"""Beneath the map, and computed when opened: the table of groups, and the nodes worth a look."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import pandas as pd
import streamlit as st

from embedlab.figures.colours import Colouring
from embedlab.runs.results.audit.ranking import NOUNS, audit_of
from embedlab.runs.results.communities import RESOLUTION
from embedlab.runs.results.groups.grouping import COMMUNITY
from embedlab.runs.results.groups.tables import group_table
from embedlab.runs.run import Run
from embedlab.text import pluralise
from embedlab.ui.state import session
from embedlab.ui.widgets.audit_note import AUDIT
from embedlab.ui.widgets.controls import bind_choice, choose, knob
from embedlab.ui.widgets.downloads import file_stem, table_downloads
from embedlab.ui.widgets.groupings import current_communities, current_grouping
from embedlab.ui.widgets.jobs import final_result
from embedlab.ui.widgets.text import small_print

VIEWS = {"groups": "Groups", "audit": "Nodes worth a look"}
MAX_ROWS, ROW_HEIGHT, SHOWN_ROWS = 5000, 28, 6
SHORT_MAP = "max(320px, 100vh - 430px)"


def map_height(usual: str) -> str:
    """An open table takes its space from the map, so that a click on a row is seen to act."""
    return SHORT_MAP if session.current().workspace.choices.get("findings") in VIEWS else usual


def findings(run: Run, colouring: Colouring, otherwise: Callable[[], None]) -> None:
    """Two buttons that open the tables. Beside them stand the open table's controls, or `otherwise`."""
    bar = st.container(horizontal=True, vertical_alignment="center")
    binding = bind_choice("findings", "", VIEWS)
    opened = binding.pop("value") or None
    bar.segmented_control(
        "Tables",
        list(VIEWS),
        default=opened,
        format_func=VIEWS.__getitem__,
        label_visibility="collapsed",
        **binding,
    )
    if opened != "audit":
        session.current().drop(AUDIT)
    match opened:
        case "groups":
            _groups(colouring, bar)
        case "audit":
            _audit(run, bar)
        case _:
            with bar:
                otherwise()


def _groups(colouring: Colouring, bar: AbstractContextManager[object]) -> None:
    here = session.current()
    with bar:
        if here.workspace.choices.get("colour") == "community" or colouring.title == COMMUNITY:
            with st.popover("Resolution", type="tertiary"), st.container(width=280):
                knob(RESOLUTION.name, RESOLUTION)
        else:
            colour = here.workspace.choices.update
            st.button("Colour by community", on_click=colour, args=[{"colour": "community"}], type="tertiary")
    if (grouping := current_grouping(colouring)) is None:
        return
    table = final_result("groups", grouping, "Describing groups", lambda _: group_table(grouping))
    if table is None:
        return
    columns = {
        "name": st.column_config.TextColumn(grouping.title, width=200),
        "size": st.column_config.NumberColumn("Size", format="localized"),
        "cohesion": st.column_config.ProgressColumn(
            "Cohesion", format="percent", width=110, help="The share of its nodes' links that stay inside."
        ),
        "traits": st.column_config.TextColumn("Traits (here vs whole graph)", width=420),
        "hubs": st.column_config.TextColumn("Hubs", width=300),
        "links": st.column_config.TextColumn("Edges to other groups", width=420),
    }
    if not table["traits"].any():
        del columns["traits"]
    shown, selected = table[list(columns)].round({"cohesion": 2}), grouping.index_of(here.highlight.rows)
    _linked_table("group table", shown, columns, selected, lambda group: here.pick(grouping.rows[group]))
    small_print([f"{pluralise(len(table), 'group')}. Click one to see and rename it.", _cut(table)])
    table_downloads(table, file_stem(grouping.graph, "groups"))


def _audit(run: Run, bar: AbstractContextManager[object]) -> None:
    here, graph = session.current(), run.graph
    if (grouping := current_communities()) is None:
        return
    audit = final_result(
        AUDIT, (run.key, grouping), "Checking the nodes", lambda job: audit_of(run, grouping.labels, job)
    )
    if audit is None:
        return
    counts = {kind: len(found) for kind, found in audit.findings.items() if len(found)}
    if not counts:
        small_print(["No node stands out.", *audit.notes])
        return
    titles = {"all": "All kinds"} | {kind: pluralise(count, NOUNS[kind]) for kind, count in counts.items()}
    with bar:
        kind = choose("Kind of finding", "finding", titles, width=185, label_visibility="collapsed")
    reasons = audit.reasons(None if kind == "all" else kind)
    rows = reasons.index.tolist()
    table = pd.DataFrame({"node": graph.names[rows], "reason": reasons.array})
    columns = {
        "node": st.column_config.TextColumn("Node", width=170),
        "reason": st.column_config.TextColumn("Reason", width=7 * int(reasons.str.len().max())),
    }
    focus = rows.index(here.highlight.focus) if here.highlight.focus in rows else None
    _linked_table("audit table", table, columns, focus, lambda place: here.select([], rows[place]))
    st.button("Select the listed nodes", on_click=here.pick, args=[rows], type="tertiary")
    small_print([_cut(table), *audit.notes, "The downloads score every node."])
    table_downloads(audit.to_frame(), file_stem(graph, run.method.title, "audit"))


def _linked_table(
    key: str, table: pd.DataFrame, columns: dict[str, Any], selected: int | None, pick: Callable[[int], None]
) -> None:
    """A table whose marked row follows the map. A click anywhere in a row picks it."""

    def clicked() -> None:
        selection = st.session_state[key]["selection"]
        if places := [place for place, _ in selection["cells"]] or selection["rows"]:
            pick(places[0])
        else:
            session.current().select([])

    rows = [] if selected is None or selected >= MAX_ROWS else [selected]
    # Setting it anew on every redraw would undo a click that is still on its way.
    shown = st.session_state.get(key, {}).get("selection", {})
    if shown.get("rows", []) != rows or shown.get("cells"):
        st.session_state[key] = {"selection": {"rows": rows, "cells": []}}
    st.dataframe(
        table[:MAX_ROWS],
        height=ROW_HEIGHT * min(len(table), SHOWN_ROWS) + 37,
        row_height=ROW_HEIGHT,
        hide_index=True,
        column_config=columns,
        key=key,
        on_select=clicked,
        selection_mode=["single-row", "single-cell"],
    )


def _cut(table: pd.DataFrame) -> str:
    return f"The first {MAX_ROWS:,} are shown. The downloads have all." if len(table) > MAX_ROWS else ""

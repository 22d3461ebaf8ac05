"""Graph: how files will be read, before they are opened."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from embedlab.io import Preview, ReadOptions
from embedlab.io.ambiguity import Reading
from embedlab.io.options import NONE
from embedlab.io.preview import Question
from embedlab.io.table_head import EDGE_ROLES, NODE_ROLES, TableHead
from embedlab.runs.execution.jobs import Job
from embedlab.runs.workspace.edge_summary import FILTERS
from embedlab.runs.workspace.edits import with_options
from embedlab.runs.workspace.origin_preview import is_saved_workspace, preview_of, without_table
from embedlab.ui.state import session
from embedlab.ui.state.pending_files import Opening, choice_key
from embedlab.ui.widgets.controls import Store, knob, widget_state
from embedlab.ui.widgets.jobs import job_outcome, waiting_space
from embedlab.ui.widgets.option_names import CONTROLS, name_controls, without_options
from embedlab.ui.widgets.readings import reading_cards, sketch
from embedlab.ui.widgets.role_table import as_edited, role_table
from embedlab.ui.widgets.text import lead, notice, plain, small_print

SKETCH_PIXELS = 250
_PATIENCE_SECONDS = 2.0
_SHEETS = ("sheet", "node_sheet")


def file_preview(files: Opening) -> None:
    """The first rows with their roles, the graph that they give, and the button that opens it."""
    here = session.current()
    origin = here.pending.with_choices(files.origin)
    chosen = replace(files, origin=origin)
    if (opening := here.jobs.get(session.OPENING)) and opening.key != chosen:
        here.drop(session.OPENING)
        opening = None
    if opening and opening.running:
        here.drop(session.PREVIEW)
        _opening_progress()
        return
    if is_saved_workspace(origin) and not files.is_edit:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            lead("This workspace opens beside your other graphs, with its edits, runs and settings.")
            st.button("Discard", type="tertiary", on_click=here.discard_files)
            st.button("Open workspace", type="primary", on_click=_open, args=[chosen])
        if opening and opening.error:
            notice(without_options(opening.error))
        return
    job = here.job(session.PREVIEW, origin, "The preview", partial(preview_of, origin), _PATIENCE_SECONDS)
    seen = job.result or Preview()
    late_question = opening.result if opening and isinstance(opening.result, Question) else None
    _buttons(chosen, seen, bool(late_question or seen.question), origin.options != files.origin.options)
    # Each part has a container of its own, so that the parts below it stay as they are when it changes.
    with st.container():
        job_outcome(job)
        if opening:
            _outcome(opening)
        if not late_question and seen.question:
            reading_cards(seen.question, "preview", lambda reading: here.pending.choose(reading.options))
        elif seen.problem and not (opening and (opening.error or late_question)):
            notice(f"In the first rows: {seen.problem}" if seen.partial else seen.problem)
        if job.running:
            waiting_space("240px", "Reading the first rows…")
        _sheets(seen)
        _edges(seen, drawn=not late_question)
        _node_tables(files, seen)
    _more_options(seen, expanded=bool(seen.problem or (opening and opening.error)))


def opening_outcome() -> None:
    """What became of a graph that was opened without a preview, if it is not open yet."""
    if job := session.current().jobs.get(session.OPENING):
        _outcome(job)
        if job.error and name_controls(job.error) != job.error:
            change_reading_button(job.key, "failed")


def change_reading_button(opening: object, name: str) -> None:
    st.button("Change how it is read", f"amend {name}", on_click=session.current().amend, args=[opening])


def _outcome(job: Job[Any]) -> None:
    if job.error:
        notice(job.error)
    elif job.cancelled:
        small_print(["Opening was cancelled, so the graph that was open stays open."])
    elif isinstance(job.result, Question):
        reading_cards(job.result, "opening", partial(_open_as, job.key))


def _opening_progress() -> None:
    """The sidebar shows how far it is, and has the button that cancels."""
    lead("Opening the graph. Until it is read, the one that is open stays open.")
    waiting_space("240px", "Reading the whole file…")


def _open(opening: Opening) -> None:
    here = session.current()
    here.start_opening(opening, then=here.discard_files)


def _open_as(opening: Any, reading: Reading) -> None:
    session.current().pending.choose(reading.options)
    _open(replace(opening, origin=with_options(opening.origin, reading.options)))


def _buttons(opening: Opening, seen: Preview, is_asking: bool, has_choices: bool) -> None:
    tables = [(seen.edges, "edges"), *((table, f"nodes-{place}") for place, table in enumerate(seen.nodes))]
    is_unfinished = any(
        table and (edited := as_edited(table, name)) is not table and edited.missing for table, name in tables
    )
    # The rest of the file may cure what is wrong with its first rows, such as ids that match no node yet.
    is_blocked = is_unfinished or (not seen.partial and bool(is_asking or seen.problem))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        lead("Choose how to read this file." if is_asking else "Check how the files will be read.")
        if has_choices:
            st.button("Undo my choices", type="tertiary", on_click=session.current().pending.choices.clear)
        st.button("Discard", type="tertiary", on_click=session.current().discard_files)
        st.button("Open graph", type="primary", on_click=_open, args=[opening], disabled=is_blocked)


def _sheets(seen: Preview) -> None:
    def chosen(option: str, name: str) -> None:
        # Another sheet has other columns.
        session.current().pending.reset(
            (*EDGE_ROLES, *NODE_ROLES, *_SHEETS) if option == "sheet" else NODE_ROLES
        )
        session.current().pending.choose({option: name})

    if not seen.sheets:
        return
    others = [name for name in seen.sheets if name != seen.sheet]
    menus = {"sheet": (seen.sheets, seen.sheet), "node_sheet": ((NONE, *others), seen.node_sheet or NONE)}
    with st.container(horizontal=True):
        for option, (names, now) in menus.items():
            binding = widget_state(f"list of {option}", now, partial(chosen, option))
            place = names.index(now) if binding.pop("value") in names else None
            help = ReadOptions.params()[option].help
            st.selectbox(CONTROLS[option], names, place, help=help, width=250, **binding)


def _edges(seen: Preview, drawn: bool) -> None:
    with st.container(horizontal=True, wrap=False, gap="medium"):
        with st.container():
            if seen.edges:
                _role_table(seen, seen.edges, "edges")
            small_print(map(name_controls, seen.notes))
        if seen.graph and drawn:
            with st.container(width=SKETCH_PIXELS, border=True, gap="xsmall"):
                sketch(seen.graph, "result", seen.partial)


def _node_tables(files: Opening, seen: Preview) -> None:
    here = session.current()
    for place, table in enumerate(seen.nodes):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**Nodes** from {plain(table.name)}", width="content")
            if place < len(files.origin.nodes):
                without = replace(files, origin=without_table(here.pending.with_choices(files.origin), place))
                st.button("Remove", f"remove {place}", type="tertiary", on_click=here.amend, args=[without])
        _role_table(seen, table, f"nodes-{place}")


def _role_table(seen: Preview, table: TableHead, name: str) -> None:
    role_table(table, name, lambda edited: session.current().pending.choose(seen.options(table, edited)))


def _more_options(seen: Preview, expanded: bool) -> None:
    """Every option has a control here, unless it has a list above: a message may name any of them."""
    declared = {
        name: each for name, each in ReadOptions.params().items() if not (seen.sheets and name in _SHEETS)
    }
    columns = (*EDGE_ROLES, *NODE_ROLES, "feature_columns")
    store = Store(session.current().pending.choices)
    groups = {
        "The file": [name for name in declared if name not in (*columns, *FILTERS)],
        "Columns, by name or number": columns,
        "Filters": FILTERS,
    }
    with st.expander("More ways to read", expanded=expanded):
        for column, (title, names) in zip(st.columns(len(groups), gap="medium"), groups.items(), strict=True):
            with column:
                st.markdown(f"**{title}**")
                for name in names:
                    knob(choice_key(name), declared[name], explained=False, store=store)

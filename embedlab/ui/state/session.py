"""What one browser tab holds between reruns: which workspace it shows, its jobs, and its pending files."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from embedlab.errors import EmbedlabError
from embedlab.figures.maps import Highlight
from embedlab.graph import Graph
from embedlab.io.preview import Question
from embedlab.params import Value
from embedlab.runs import result_cache
from embedlab.runs.execution.jobs import Job
from embedlab.runs.results.maps import Picture
from embedlab.runs.results.selection import COMBINATIONS
from embedlab.runs.run import Run
from embedlab.runs.workspace.file_format import read_workspace
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.library import Entry, Library
from embedlab.runs.workspace.origin_preview import is_saved_workspace, load_or_ask
from embedlab.runs.workspace.state import Workspace
from embedlab.ui.server.assets import VISITOR_COOKIE
from embedlab.ui.server.streamlit_internals import connection_probe
from embedlab.ui.state.job_slots import JobSlots
from embedlab.ui.state.pending_files import Opening, PendingFiles
from embedlab.ui.state.visitors import visitor_of

OPENING, PREVIEW, UNFILTERED, STUDY, SEARCH = "opening", "preview", "unfiltered", "study", "search"
COMBINATION = "combination"
SOURCE, FILES = "source", "files"
"""The choice of how to open a graph, and its value that shows the uploaders."""


@dataclass(kw_only=True, eq=False)
class Session(JobSlots):
    library: Library
    entry: Entry
    workspace: Workspace
    pending: PendingFiles = field(default_factory=PendingFiles)
    choices: dict[str, Value] = field(default_factory=dict)
    """What the controls that belong to no workspace are set to, such as those that open a graph."""
    shown: Picture | None = None
    """The last map of the current run, to which the next is aligned."""
    anchors: np.ndarray | None = None
    """Where a link had the first few points, to which the first map is aligned in place of `shown`."""
    problem: str = ""
    """Why the last action failed."""
    stray_from: Entry | None = None
    """What is shown in place of an address that led nowhere."""
    run_key: str = ""
    page: str = ""
    _drawn: Graph | None = None
    _on_loaded: Callable[[Any], None] = field(default=lambda loaded: None)

    @property
    def graph(self) -> Graph:
        return self.workspace.graph

    @property
    def highlight(self) -> Highlight:
        return Highlight(self.workspace.selected, self.workspace.focus)

    def select(self, rows: ArrayLike, focus: int | None = None) -> None:
        self.workspace.select(rows, focus)

    def pick(self, rows: ArrayLike) -> None:
        """Select `rows`, or combine them with the selection as the user has chosen."""
        if not len(selected := self.workspace.selected):
            self.choices.pop(COMBINATION, None)
        combine = COMBINATIONS[str(self.choices.get(COMBINATION, "replace"))]
        self.select(combine(selected, np.asarray(rows, int)))

    def prepared(self, work: Callable[[Job[Any]], Any]) -> Callable[[Job[Any]], Any]:
        return result_cache.public(self.workspace.is_public)(work)

    def attempt(self, action: Callable[..., object], *arguments: object) -> None:
        """For a widget's callback, where an error would end the page."""
        try:
            action(*arguments)
        except EmbedlabError as error:
            self.problem = str(error)

    def show(self, entry: Entry) -> None:
        workspace = self.library.load(entry)
        if entry is not self.entry:
            self.library.save(self.entry)
        self.entry, self.workspace = entry, workspace
        self._follow_graph()

    def _follow_graph(self) -> None:
        """Let go of all that was made for another graph, or for another version of this one."""
        if self.workspace.graph is self._drawn:
            return
        if self._drawn is None or self._drawn.fingerprint != self.graph.fingerprint:
            self.shown, self.anchors = None, None
        self._drawn = self.graph
        self.drop(*(slot for slot in self.jobs if not slot.startswith((STUDY, UNFILTERED, SEARCH))))
        if not self.pending.source:
            self.pending.forget_choices()

    def open(self, graph: Graph, origin: Origin) -> None:
        """Show the workspace that is open on this graph, or else a new one with the same settings."""
        self.show(
            self.library.with_origin(origin) or self.library.add(self.workspace.successor(graph, origin))
        )

    def close(self, entry: Entry, delete: bool = False) -> None:
        (self.library.delete if delete else self.library.close)(entry)
        self.drop(UNFILTERED, *(slot for slot in self.jobs if slot.startswith(f"{SEARCH} {entry.name}")))
        self._leave_if_closed()

    def _leave_if_closed(self) -> None:
        if self.entry.workspace is None:
            self.show(self.library.latest(Workspace.first))

    def start_opening(self, opening: Opening, then: Callable[[], None] = lambda: None) -> None:
        """Load a graph or a workspace. Until that has succeeded, nothing changes.

        Where reading asks a question, that is the result of the job in the slot `OPENING`.
        """
        workspace, origin = self.workspace, opening.origin

        def apply(loaded: Workspace | Graph) -> None:
            if isinstance(loaded, Workspace):
                self.show(self.library.add(loaded))
            elif opening.is_edit:
                self.library.edit(workspace, loaded, origin)
            else:
                self.open(loaded, origin)
            then()

        self._load(opening, apply)

    def start_editing(self, origin: Origin) -> None:
        self.start_opening(Opening(origin, is_edit=True))

    def start_returning(self, origin: Origin) -> None:
        """Undo or redo edits, until the graph is that of `origin`, one of the workspace's own."""
        workspace = self.workspace
        self._load(Opening(origin, is_edit=True), lambda graph: workspace.return_to(graph, origin))

    def _load(self, opening: Opening, on_loaded: Callable[[Any], None]) -> None:
        def load(job: Job[Any]) -> Workspace | Graph | Question:
            job.update(0, "Opening the graph")
            if is_saved_workspace(opening.origin) and not opening.is_edit:
                return read_workspace(opening.origin.source)
            return load_or_ask(opening.origin, job)

        self.drop(OPENING, PREVIEW)
        self._on_loaded = on_loaded
        self.job(OPENING, opening, "Opening the graph", load, patience=1.5)
        self._finish_opening()

    def _finish_opening(self) -> None:
        if (job := self.jobs.get(OPENING)) is None:
            return
        self.seen[job] = job.state
        if job.succeeded and not isinstance(job.result, Question):
            self.drop(OPENING)
            on_loaded, self._on_loaded = self._on_loaded, lambda loaded: None
            self.attempt(on_loaded, job.result)
            self._follow_graph()

    def discard_files(self) -> None:
        self.drop(OPENING, PREVIEW)
        self.pending = PendingFiles()

    def amend(self, opening: Opening) -> None:
        """Preview what is open, or failed to open, so that it can be read in another way."""
        self.discard_files()
        self.pending.amended, self.choices[SOURCE] = opening, FILES

    def cancel_stale_jobs(self, run: Run) -> None:
        """If `run` is new, cancel the jobs of the previous run, which would only slow it."""
        if self.run_key != run.key:
            self.run_key = run.key
            self.drop("map", "maps", "scores", "view", "predict")

    def begin_page(self, page: str) -> None:
        self.seen = {}
        self._leave_if_closed()
        self._follow_graph()
        self._finish_opening()
        if page != self.page and (job := self.jobs.get(OPENING)) and job.error:
            self.drop(OPENING)
        if self.page not in ("", page):
            self.stray_from = None
        self.page, self.entry.used = page, time.time()

    def end_page(self) -> None:
        """A problem stays on screen while jobs redraw the page, and goes with the user's next step."""
        if not (self.running or self.outdated):
            self.problem = ""

    def end(self) -> None:
        super().end()
        self.pending, self.shown, self._on_loaded = PendingFiles(), None, lambda loaded: None


def start(first: Workspace | None, named: str | None) -> None:
    """Give a new tab its session. After a reload that is the closed tab's own, with its running jobs.

    `named` is the workspace that the address names. `first` is the one that the server was started on.
    """
    own: Session | None = st.session_state.get("session")
    cookie = own.visitor if own else str(st.context.cookies.get(VISITOR_COOKIE) or secrets.token_hex(16))
    visitor = visitor_of(cookie)
    if own is None or own.library is not visitor.library:
        closed = [
            tab for tab in visitor.closed_tabs() if isinstance(tab, Session) and tab.entry.name == named
        ]
        if closed:
            own, closed[-1].page = closed[-1], ""
        else:
            library = visitor.library
            entry = (
                library.add_first(first)
                if first and not visitor.has_come
                else library.latest(Workspace.first)
            )
            own = Session(cookie, library=library, entry=entry, workspace=library.load(entry))
        st.session_state["session"], visitor.has_come = own, True
    visitor.tabs[own] = connection_probe()


def current() -> Session:
    return st.session_state["session"]

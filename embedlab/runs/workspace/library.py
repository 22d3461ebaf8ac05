"""All the workspaces of one visitor: those that are open, and those that were closed but are still saved."""

import math
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.limits import megabytes
from embedlab.runs.workspace import autosave
from embedlab.runs.workspace.autosave import Summary
from embedlab.runs.workspace.description import Description, describe
from embedlab.runs.workspace.file_format import computed_runs
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.state import FIRST_DATASET, Workspace

MAX_OPEN = 50


@dataclass(eq=False)
class Entry:
    name: str
    """Random, and all that an address says of the workspace."""
    summary: Summary
    used: float = field(default_factory=time.time)
    workspace: Workspace | None = None
    """None while it is only on disk."""
    results: dict[object, Any] = field(default_factory=dict)
    """What long searches found, by their key."""


@dataclass(eq=False)
class Library:
    owner: str
    """The name of its folder."""
    writes_files: bool = True
    """Whether users' files, graphs and vectors may be written to disk. Choices always are."""
    max_bytes: float = math.inf
    make_room: Callable[[int], None] = field(default=lambda size: None)
    """Raises unless the server has room for so many more bytes."""
    first: Workspace | None = None
    """The one that the server was started on."""
    entries: dict[str, Entry] = field(default_factory=dict)
    problem: str = ""
    """Why the last autosave failed."""

    def __post_init__(self) -> None:
        autosave.flush()
        for folder, summary, changed in sorted(autosave.listing(self.owner), key=lambda each: each[0]):
            self.entries[folder.stem] = Entry(folder.stem, summary, changed)

    @property
    def open_entries(self) -> list[Entry]:
        """In the order in which they were added."""
        return [entry for entry in list(self.entries.values()) if entry.summary.is_open]

    @property
    def nbytes(self) -> int:
        return sum(each.nbytes for entry in list(self.entries.values()) if (each := entry.workspace))

    def folder(self, entry: Entry) -> Path:
        return autosave.folder_of(self.owner, entry.name)

    def check_room(self, size: int) -> None:
        """Raise unless `size` more bytes fit in the budget."""
        if size <= 0:
            return
        if (total := self.nbytes + size) > self.max_bytes:
            raise EmbedlabError(
                f"With this, your graphs would take {megabytes(total)}, and this server gives each visitor "
                f"{megabytes(self.max_bytes)}. Close another graph, or run embedlab on your own computer."
            )
        self.make_room(size)

    def add(self, workspace: Workspace) -> Entry:
        """The entry of `workspace`: a new one, unless an open one is the same in everything."""
        fields = _work_fields(workspace)
        for entry in self.open_entries:
            if entry.workspace and _work_fields(entry.workspace) == fields:
                return entry
        if len(self.open_entries) >= MAX_OPEN:
            raise EmbedlabError(f"{MAX_OPEN} graphs are open, which is the limit. Close one of them first.")
        self.check_room(workspace.nbytes)
        return self._entry_for(workspace)

    def _entry_for(self, workspace: Workspace) -> Entry:
        taken, title = {entry.summary.title for entry in self.open_entries}, workspace.graph.title
        title = next(
            each
            for each in (title, *(f"{title} ({n})" for n in range(2, len(taken) + 3)))
            if each not in taken
        )
        # Names sort by age.
        name = f"{time.time_ns() // 10**6:x}{secrets.token_hex(2)}"
        entry = self.entries[name] = Entry(name, Summary(title, 0, 0), workspace=workspace)
        self.save(entry)
        return entry

    def add_first(self, first: Workspace) -> Entry:
        """The graph that the server was started on. Work on it from an earlier start goes on."""
        self.first = first
        for entry in self.open_entries:
            if entry.summary.title == first.graph.title and not first.saved:
                with suppress(EmbedlabError):
                    if first.origin in self.load(entry).origins:
                        return entry
        return self._entry_for(first.copy())

    def latest(self, first: Callable[[], Workspace]) -> Entry:
        """The open workspace that was used last and still loads, or else a new one."""
        for entry in sorted(self.open_entries, key=lambda each: -each.used):
            with suppress(EmbedlabError):
                self.load(entry)
                return entry
        return self._entry_for(first())

    def edit(self, workspace: Workspace, graph: Graph, origin: Origin) -> None:
        (edited := workspace.copy()).edit(graph, origin)
        self.check_room(edited.nbytes - workspace.nbytes)
        workspace.edit(graph, origin)

    def with_origin(self, origin: Origin) -> Entry | None:
        """An open workspace that is on this very graph."""
        return next(
            (each for each in self.open_entries if each.workspace and each.workspace.origin == origin), None
        )

    def holding(self, origin: Origin) -> Entry | None:
        """An open workspace of which this is some version."""
        loaded = ((each, each.workspace) for each in self.open_entries if each.workspace)
        return next((entry for entry, workspace in loaded if origin in workspace.origins), None)

    def load(self, entry: Entry) -> Workspace:
        """Its workspace, which is read from disk and opened if need be."""
        if entry.workspace is None:
            autosave.flush()
            workspace = autosave.read(self.folder(entry))
            if self.first and entry.summary.is_first:
                workspace = workspace.successor(self.first.graph, self.first.origin)
            self.check_room(workspace.nbytes)
            entry.workspace, entry.summary = (
                workspace,
                replace(entry.summary, is_open=True, lost_files=False, is_first=False),
            )
        entry.used = time.time()
        return entry.workspace

    def keeps(self, workspace: Workspace) -> bool:
        """Whether all of it is on disk, and so outlasts closing it and a restart."""
        return self.writes_files or workspace.is_public

    def save(self, entry: Entry) -> None:
        """Write it in the background."""
        if entry.workspace is None:
            return
        workspace, folder = entry.workspace.copy(), self.folder(entry)
        entry.summary = summary = replace(
            entry.summary, nodes=workspace.graph.n_nodes, edges=workspace.graph.n_edges
        )

        def write() -> None:
            try:
                autosave.write(folder, self._description(workspace, summary))
                self.problem = ""
            except (OSError, EmbedlabError) as error:
                self.problem = f"Your work is not being autosaved. {error}"

        autosave.later(folder, write)

    def _description(self, workspace: Workspace, summary: Summary) -> Description:
        if self.writes_files:
            runs = [workspace.run, *(workspace.compared or ()), *workspace.saved_runs]
            described = describe(workspace, with_graph=True, with_vectors=computed_runs(runs))
        elif workspace.is_public:
            described = describe(workspace)
        else:
            origin = next(
                (each for each in reversed(workspace.origins) if each.is_public), Origin(FIRST_DATASET)
            )
            stand_in = workspace.successor(workspace.graph, origin)
            described = describe(stand_in)
            if self.first and workspace.origin == self.first.origin:
                summary = replace(summary, is_first=True)
            else:
                summary = Summary(str(origin.source), 0, 0, is_open=False, lost_files=True)
        described.fields["summary"] = asdict(summary)
        return described

    def close(self, entry: Entry) -> None:
        """Free its memory. It stays on disk, unless nothing was done in it or it cannot be kept."""
        workspace = entry.workspace or self.load(entry)
        if _is_untouched(workspace) or not self.keeps(workspace):
            self.delete(entry)
            return
        entry.summary = replace(entry.summary, is_open=False)
        self.save(entry)
        autosave.flush()
        if self.problem:
            entry.summary = replace(entry.summary, is_open=True)
        else:
            entry.workspace, entry.results = None, {}

    def delete(self, entry: Entry) -> None:
        self.entries.pop(entry.name, None)
        entry.workspace, entry.results, folder = None, {}, self.folder(entry)
        autosave.later(folder, lambda: autosave.delete(folder))


def _is_untouched(workspace: Workspace) -> bool:
    """Whether opening its dataset again gives all but the settings."""
    origin = workspace.origin
    has_work = workspace.compared or workspace.saved or workspace.origins != (Origin(origin.source),)
    has_choices = workspace.choices != workspace.successor(workspace.graph, origin).choices
    return workspace.is_public and not (has_work or has_choices)


def _work_fields(workspace: Workspace) -> dict[str, Any]:
    """What tells two workspaces apart. Merely looking at one adds to the runs tried."""
    fields = describe(workspace, with_vectors=workspace.saved_runs).fields
    return fields | {"tried": [run for run in fields["tried"] if "vectors" in run]}

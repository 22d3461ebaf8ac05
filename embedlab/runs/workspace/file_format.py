"""A workspace as one file: a zip of its description, its files, its graph and the vectors of its runs."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.io import Upload
from embedlab.io.archive import MANIFEST, read_members, zipped
from embedlab.io.files import Source, parsing
from embedlab.io.tables.cells import distinct_names
from embedlab.runs.run import Run
from embedlab.runs.workspace.description import describe, restore
from embedlab.runs.workspace.migration import migrated_file
from embedlab.runs.workspace.state import Workspace


def workspace_bytes(workspace: Workspace, max_bytes: float = math.inf) -> bytes:
    described = describe(workspace, with_graph=True, with_vectors=runs_that_fit(workspace, max_bytes))
    return zipped(
        {MANIFEST: described.to_json(), **{name: make() for name, make in described.members.items()}}
    )


def computed_runs(runs: Iterable[Run]) -> list[Run]:
    return [run for run in runs if run.is_ready and not run.method.precomputed]


def runs_that_fit(workspace: Workspace, max_bytes: float) -> list[Run]:
    """Those whose vectors are saved, so that the workspace takes at most `max_bytes` once it is open again.

    The others, like those not yet computed, are saved as their settings.
    """
    fitting, room = [], max_bytes - workspace.nbytes
    for run in computed_runs(workspace.runs):
        unsaved = [each for each in run.lineage if each.fingerprint not in workspace.saved]
        size = 0 if room == math.inf else sum(each.record().nbytes for each in unsaved)
        if size <= max(room, 0):
            fitting.append(run)
            room -= size
    return fitting


def read_workspace(source: Source) -> Workspace:
    name = (source if isinstance(source, Upload) else Path(source)).name
    members = read_members(source)
    with parsing(name, "a workspace"):
        return restore(migrated_file(json.loads(members[MANIFEST]), members, name), members)


@dataclass(frozen=True, eq=False)
class SavedWorkspace:
    """What `load_workspace` returns.

    Attributes
    ----------
    graph : Graph
        The graph, with all edits applied.
    embeddings : dict of str to Embedding
        The saved runs and the imported vectors, by title.
    """

    graph: Graph
    embeddings: dict[str, Embedding]


def load_workspace(path: str | PathLike[str]) -> SavedWorkspace:
    """Open a workspace that the app saved or autosaved. Nothing is trained again.

    Parameters
    ----------
    path : str or path-like
        An `.embedlab` file, or a folder that `embedlab workspaces` lists.

    Returns
    -------
    SavedWorkspace
        Its `graph`, and its `embeddings`: the saved runs and the imported vectors, by title.

    Examples
    --------
    >>> import embedlab as el
    >>> from pathlib import Path
    >>> for path in Path().glob("*.embedlab"):
    ...     work = el.load_workspace(path)
    ...     print(work.graph, list(work.embeddings))
    """
    workspace = read_workspace(path)
    runs = [*workspace.saved_runs, *workspace.imported_runs]
    titles = distinct_names([run.title for run in runs])
    return SavedWorkspace(
        workspace.graph, {title: run.embedding() for title, run in zip(titles, runs, strict=True)}
    )

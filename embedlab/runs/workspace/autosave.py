"""Autosave: each workspace as a folder of its members, of which only the new ones are written."""

import json
import shutil
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from embedlab import paths
from embedlab.io.archive import MANIFEST, WORKSPACE_EXTENSION
from embedlab.runs import result_cache
from embedlab.runs.workspace.description import Description, vectors_member
from embedlab.runs.workspace.file_format import read_workspace
from embedlab.runs.workspace.state import Workspace

# One thread, so that writes keep their order. Python waits for it before it exits.
_writer = ThreadPoolExecutor(1, "autosave")
_lock = threading.Lock()
_due: dict[Path, Callable[[], None]] = {}


@dataclass(frozen=True)
class Summary:
    """What lists show of a workspace without loading it."""

    title: str
    nodes: int
    edges: int
    is_open: bool = True
    lost_files: bool = False
    """Whether only the settings were kept, of a workspace on files that the server does not write."""
    is_first: bool = False
    """The same, where the files are those that the server is started on, and so come back with it."""


def root() -> Path:
    return paths.data_folder() / "workspaces"


def folder_of(owner: str, name: str) -> Path:
    return root() / owner / f"{name}{WORKSPACE_EXTENSION}"


def listing(owner: str = "*") -> Iterator[tuple[Path, Summary, float]]:
    """Each saved folder, with its summary and when it last changed."""
    for manifest in root().glob(f"{owner}/*{WORKSPACE_EXTENSION}/{MANIFEST}"):
        with suppress(OSError, ValueError, TypeError, KeyError):
            summary = Summary(**json.loads(manifest.read_bytes())["summary"])
            yield manifest.parent, summary, manifest.stat().st_mtime


def size_of(folder: Path) -> int:
    with suppress(OSError):  # It may be being written.
        return sum(file.stat().st_size for file in folder.iterdir())
    return 0


def later(folder: Path, task: Callable[[], None]) -> None:
    """Run `task` in the background, in place of any that still waits for the same folder."""

    def run() -> None:
        with _lock:
            latest = _due.pop(folder, None)
        if latest:
            latest()

    with _lock:
        _due[folder] = task
    _writer.submit(run)


def flush() -> None:
    _writer.submit(lambda: None).result()


def write(folder: Path, described: Description) -> None:
    """Members first and the description last, so that a kill at any moment leaves a whole workspace."""
    manifest, text = folder / MANIFEST, described.to_json()
    for each in (folder.parents[1], folder.parent, folder):
        each.mkdir(0o700, parents=True, exist_ok=True)
    present = {each.name for each in folder.iterdir()}
    for name in described.members.keys() - present:
        _write_private(folder / name, described.members[name]())
    if MANIFEST not in present or manifest.read_bytes() != text:
        _write_private(manifest, text)
    for name in present - {MANIFEST, *described.members}:
        if name.startswith(paths.DRAFT):
            shutil.rmtree(folder / name, ignore_errors=True)
        else:
            (folder / name).unlink()


def read(folder: Path) -> Workspace:
    """Vectors that this very code computed go back to the cache, where their maps and scores still are."""
    workspace = read_workspace(folder)
    runs = [each for run in workspace.runs for each in run.lineage]
    for run in (run for run in runs if run.fingerprint in workspace.saved):
        computed = replace(run, saved={})
        if (folder / vectors_member(computed)).exists():
            result_cache.keep(computed.key, workspace.saved.pop(run.fingerprint))
    return workspace


def delete(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):  # Unless it holds others.
        folder.parent.rmdir()


def _write_private(path: Path, data: bytes) -> None:
    with paths.replacing(path) as draft:
        draft.touch(0o600)
        draft.write_bytes(data)

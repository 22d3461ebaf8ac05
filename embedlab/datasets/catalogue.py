"""The public graphs of data/catalogue.toml, downloaded on first use."""

import errno
import os
import shutil
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import pandas as pd

from embedlab import paths
from embedlab.datasets.base import Dataset
from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.io import read_graph
from embedlab.io.cells import as_text
from embedlab.progress import Progress

HOST = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 15
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@dataclass(frozen=True)
class Remote:
    path: str
    bytes: int
    sha256: str

    @property
    def local(self) -> Path:
        return paths.home() / "downloads" / self.sha256[:16] / Path(self.path).name

    def fetch(self, progress: Progress) -> None:
        """Bring the file into the cache, unless it is there and sound."""
        if self.local.is_file() and sha256(self.local.read_bytes()).hexdigest() == self.sha256:
            return
        try:
            self.local.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise EmbedlabError(
                f"Cannot keep downloads in {paths.home()}: {error.strerror}. Set EMBEDLAB_HOME to a folder "
                "that can be written."
            ) from error
        paths.clear_old_drafts(self.local.parent)
        with paths.replacing(self.local) as draft:
            self._download(draft, progress)

    def _download(self, target: Path, progress: Progress) -> None:
        import pooch

        origin = (os.environ.get("EMBEDLAB_MIRROR") or HOST).rstrip("/")
        pooch.get_logger().setLevel("WARNING")
        if "://" in origin:
            meter = _Meter(progress, self.bytes)
            downloader: Any = pooch.HTTPDownloader(meter, chunk_size=2**16, timeout=_TIMEOUT_SECONDS)
        else:
            downloader = _copy
        url = f"{origin}/{self.path}"
        try:
            progress.update(0, "Downloading")
            pooch.retrieve(url, self.sha256, target.name, target.parent, downloader=downloader)
        except OSError as error:
            if error.errno in _DISK_FULL:
                raise
            raise EmbedlabError(
                f"Could not download {url} ({type(error).__name__}). A dataset's first use needs the "
                "network, or EMBEDLAB_MIRROR set to a folder or address with a copy. Built-in and "
                "generated graphs need neither."
            ) from error
        except ValueError as error:
            raise EmbedlabError(
                f"The download of {url} does not match its checksum, and was discarded. Try again."
            ) from error


def _copy(url: str, output: str, _: object) -> None:
    shutil.copyfile(Path(url).expanduser(), output)


@dataclass
class _Meter:
    """A `Progress` in the shape of the progress bar that pooch expects."""

    progress: Progress
    expected: int
    total: int = 0
    done: int = 0

    def update(self, count: int) -> None:
        self.done += count
        self.progress.update(min(self.done / self.expected, 1), "Downloading")

    def reset(self) -> None: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Download(Dataset):
    kind = "download"
    nodes: int
    edges: int
    files: Mapping[str, Remote]
    """By role: `edges`, and perhaps `nodes`, `features` or `groups` (a class's members on each line)."""
    options: Mapping[str, str] = field(default_factory=dict)
    classes: Mapping[str, str] = field(default_factory=dict)
    """Names for the codes that the file uses."""

    @property
    def bytes(self) -> int:
        return sum(file.bytes for file in self.files.values())

    @property
    def is_downloaded(self) -> bool:
        return all(file.local.is_file() for file in self.files.values())

    def load(self, progress: Progress, settings: Mapping[str, object]) -> Graph:
        done = 0
        for file in self.files.values():
            file.fetch(progress.part(0.9 * done / self.bytes, 0.9 * (done + file.bytes) / self.bytes))
            done += file.bytes
        progress.update(0.9, "Reading")
        local = {role: file.local for role, file in self.files.items()}
        nodes = _memberships(local["groups"]) if "groups" in local else local.get("nodes")
        graph = read_graph(local["edges"], nodes=nodes, features=local.get("features"), **self.options)
        if self.classes:
            named = as_text(graph.nodes[graph.label]).map(self.classes)
            graph = replace(graph, nodes=graph.nodes.assign(**{str(graph.label): named}))
        return replace(graph, title=self.name)


def _memberships(path: Path) -> pd.DataFrame:
    groups: dict[str, list[int]] = {}
    for group, line in enumerate(path.read_text().splitlines()):
        for node in line.split():
            groups.setdefault(node, []).append(group)
    return pd.DataFrame({"id": list(groups), "label": list(groups.values())})


def downloads() -> list[Download]:
    entries = tomllib.loads((paths.APP / "data" / "catalogue.toml").read_text(encoding="utf-8"))
    return [
        Download(name, **entry | {"files": {role: Remote(**file) for role, file in entry["files"].items()}})
        for name, entry in entries.items()
    ]

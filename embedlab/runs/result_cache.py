"""The cache of results: one npz file each, under a hash of everything that they depend on."""

import json
import logging
import re
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np

from embedlab import limits, paths, source_code
from embedlab.errors import EmbedlabError
from embedlab.hashing import digest
from embedlab.progress import Progress, ProgressWrapper

FORMAT = 1
MEMORY_BYTES = 256 * 2**20
PRESENTATION = ("ui", "cli", "figures", "_app")
"""The sub-packages whose code shapes no result. A wheel keeps the app's pages in `_app`."""
LIBRARIES = (
    "autograd",
    "gensim",
    "llvmlite",
    "networkx",
    "numba",
    "numpy",
    "openTSNE",
    "pandas",
    "scikit-learn",
    "scipy",
    "umap-learn",
)
"""Those that shape a result. Readers of files do not: a key holds the graph that they read."""


@dataclass(frozen=True, eq=False)
class Record:
    """Arrays, and metadata that JSON can hold."""

    arrays: Mapping[str, np.ndarray] = field(default_factory=dict)
    metadata: Mapping[str, Any] = field(default_factory=dict)

    @property
    def nbytes(self) -> int:
        return 1024 + sum(array.nbytes for array in self.arrays.values())

    def write(self, file: Path | IO[Any]) -> None:
        header = json.dumps({"format": FORMAT, "facts": self.metadata}).encode()
        np.savez(file, allow_pickle=False, header=np.frombuffer(header, np.uint8), **self.arrays)

    def to_bytes(self) -> bytes:
        self.write(stream := BytesIO())
        return stream.getvalue()

    @classmethod
    def read(cls, file: IO[Any]) -> "Record":
        with np.lib.npyio.NpzFile(file, allow_pickle=False) as members:
            arrays = dict(members)
        header = json.loads(arrays.pop("header").tobytes())
        if header["format"] != FORMAT:
            raise EmbedlabError("This was saved by a newer embedlab. Upgrade to open it.")
        return cls(arrays, header["facts"])


def key_of(*parts: Any) -> str:
    """A key that also changes with our code and libraries, so that no result outlives what made it."""
    return digest(_CODE_FINGERPRINT, *parts)


def cached(key: str, compute: Callable[[Progress], Record], progress: Progress) -> Record:
    """The record under `key`, computed at most once however many threads ask for it."""
    if (scratch := _scratch.get()) is not None:
        return scratch[key] if key in scratch else scratch.setdefault(key, compute(progress))
    with _lock:
        computation = _in_progress.setdefault(key, _Computation())
    while not computation.lock.acquire(timeout=0.05):
        progress.update(*computation.state)
    try:
        if (record := find(key)) is None:
            computation.listener = progress
            record = compute(computation)
            keep(key, record)
        with _lock:
            _in_progress.pop(key, None)
        return record
    finally:
        computation.lock.release()


def has(key: str) -> bool:
    scratch = _scratch.get()
    return key in scratch if scratch is not None else _path(key) in _recent or _path(key).exists()


def find(key: str) -> Record | None:
    path = _path(key)
    with _lock:
        record = _recent.get(path)
    if record is None:
        try:
            with path.open("rb") as file:
                record = Record.read(file)
            with suppress(OSError):
                path.touch()
        except Exception:  # Missing, or damaged in any of many ways: it is computed again.
            return None
    _remember(path, record)
    return record


def keep(key: str, record: Record) -> None:
    path = _path(key)
    _remember(path, record)
    if _memory_only.is_set() and not _is_public.get():
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with paths.replacing(path) as draft:
            record.write(draft)
    except (OSError, EmbedlabError):
        _warn_unwritable(path.parent)
    _evict(path.parent, record.nbytes)


@contextmanager
def caching(enabled: bool) -> Iterator[None]:
    """With False, nothing from before the block is reused, and nothing outlasts it."""
    token = _scratch.set(None if enabled else {})
    try:
        yield
    finally:
        _scratch.reset(token)


def keep_private_results_in_memory() -> None:
    """From now on, only what is computed within `public` is written to disk."""
    _memory_only.set()


@contextmanager
def public(is_public: bool) -> Iterator[None]:
    """Says whether the block computes on public data alone."""
    token = _is_public.set(is_public)
    try:
        yield
    finally:
        _is_public.reset(token)


class _Computation(ProgressWrapper):
    """A computation under way. Threads that wait for it report its progress as their own."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.state = (0.0, "Starting")

    def update(self, fraction: float, stage: str) -> None:
        self.state = (fraction, stage)
        self.listener.update(fraction, stage)


_scratch: ContextVar[dict[str, Record] | None] = ContextVar("scratch", default=None)
_is_public = ContextVar("is_public", default=False)
_memory_only = threading.Event()
_lock = threading.Lock()
_bytes_since_eviction: dict[Path, float] = {}
_in_progress: dict[str, _Computation] = {}
_recent: OrderedDict[Path, Record] = OrderedDict()


def _path(key: str) -> Path:
    return paths.home() / "cache" / f"{key}.npz"


def _remember(path: Path, record: Record) -> None:
    with _lock:
        is_new = path not in _recent
        _recent[path] = record
        _recent.move_to_end(path)
        total = sum(each.nbytes for each in _recent.values()) if is_new else 0
        while total > MEMORY_BYTES and len(_recent) > 1:
            total -= _recent.popitem(last=False)[1].nbytes


def _evict(folder: Path, added: int) -> None:
    """Delete the least recently used entries until the cache fits. Most calls skip listing the folder."""
    limit = limits.cache_bytes()
    _bytes_since_eviction[folder] = _bytes_since_eviction.get(folder, limit) + added
    if _bytes_since_eviction[folder] < limit / 20:
        return
    _bytes_since_eviction[folder] = total = 0
    paths.clear_old_drafts(folder)
    with suppress(OSError):  # Another process may be trimming too.
        # Any other file is the user's.
        files = (each for each in folder.iterdir() if re.fullmatch(r"[0-9a-f]{32}\.npz", each.name))
        entries = [(file.stat(), file) for file in files]
        for status, entry in sorted(entries, key=lambda pair: -pair[0].st_mtime_ns):
            if (total := total + status.st_size) > limit:
                entry.unlink()


@cache
def _warn_unwritable(folder: Path) -> None:
    logging.getLogger("embedlab").warning(
        "Results are not cached, because %s cannot be written. Set EMBEDLAB_HOME to another folder.", folder
    )


def library_versions() -> dict[str, str]:
    return {name: each.version for name in LIBRARIES for each in islice(metadata.distributions(name=name), 1)}


def _code_fingerprint() -> str:
    computing = [name for name in source_code.modules() if set(name.split(".")[1:2]).isdisjoint(PRESENTATION)]
    return digest(source_code.source_hash(computing), library_versions())


# Taken now: by the first key, an update may have replaced the files of the code that is running.
_CODE_FINGERPRINT = _code_fingerprint()

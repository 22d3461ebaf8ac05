"""Calls into umap-learn, which compiles for over a minute on first use and is not thread-safe."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numba
import numpy as np

from embedlab.graph import digest
from embedlab.kernels.forces import repulsion
from embedlab.kernels.threads import CORES, thread_count
from embedlab.progress import SILENT, Progress

held_back = threading.Event()
"""Set by the app while its first page loads, with which importing UMAP would compete."""
_one_at_a_time = threading.Lock()


def run_umap(
    neighbours: np.ndarray, distances: np.ndarray, start: np.ndarray, min_dist: float, seed: int
) -> np.ndarray:
    """UMAP from each point's nearest other points. The result is the same on any number of threads."""
    from umap import umap_

    size = len(start)
    neighbours = np.column_stack([np.arange(size, dtype=np.int32), neighbours])
    distances = np.column_stack([np.zeros(size, np.float32), distances])
    random = np.random.RandomState(seed)
    a, b = umap_.find_ab_params(1.0, min_dist)
    with _one_at_a_time:
        # Its threads spin while they wait for each other, which pays on large inputs only.
        numba.set_num_threads(min(thread_count(), CORES) if size > 5000 else 1)
        fuzzy = umap_.fuzzy_simplicial_set(
            start,
            neighbours.shape[1],
            random,
            "cosine",
            knn_indices=neighbours,
            knn_dists=distances,
            compatibility_layout=False,
        )[0]
        return umap_.simplicial_set_embedding(
            start,
            fuzzy,
            n_components=2,
            initial_alpha=1.0,
            a=a,
            b=b,
            gamma=1.0,
            negative_sample_rate=5,
            n_epochs=100 if 500 < size <= 1024 else 250,  # Its kernel for up to 1,024 points is slower.
            init=start,
            random_state=random,
            metric="cosine",
            metric_kwds={},
            densmap=False,
            densmap_kwds={},
            output_dens=False,
            compatibility_layout=False,
            optimizer="adam",
            good_initialization=True,
        )[0]


def wait_until_compiled(progress: Progress) -> None:
    """Compile in another process: in this one it would stall every page and every other kernel."""
    while held_back.is_set():
        progress.update(0, "Loading UMAP")
        time.sleep(0.05)
    if _compiled_marker().exists():
        return
    while _compiler().poll() is None:
        progress.update(0, "Compiling UMAP, once, for a minute or two")
        with suppress(subprocess.TimeoutExpired):
            _compiler().wait(0.2)


def load_umap() -> None:
    """Get UMAP ready, so that the first map that needs it does not wait."""
    wait_until_compiled(SILENT)
    _exercise(50, 1100)


@cache
def _compiled_marker() -> Path:
    """Kept among numba's own cache files, so that it goes when they do."""
    spec = find_spec("umap")
    source = Path(spec.origin if spec and spec.origin else "")
    name = f"umap-{digest(str(source), source.stat().st_mtime, numba.__version__)}.compiled"
    return Path(str(repulsion.stats.cache_path), name)


@cache
def _compiler() -> subprocess.Popen[bytes]:
    # If it fails, the same error comes up here when UMAP is first used.
    return subprocess.Popen([sys.executable, "-P", "-m", __name__], stderr=subprocess.DEVNULL)


def _exercise(*sizes: int) -> None:
    """Run on made-up points. Small, middling and large inputs each take their own kernels."""
    random = np.random.default_rng(0)
    for size in sizes:
        ring = (np.arange(size)[:, None] + np.arange(1, 4)) % size
        start = random.standard_normal((size, 2), np.float32)
        run_umap(ring.astype(np.int32), np.sort(random.random(ring.shape, np.float32)), start, 0.1, 0)


if __name__ == "__main__":
    _exercise(50, 1100, 21_000)
    with suppress(OSError):
        _compiled_marker().parent.mkdir(parents=True, exist_ok=True)
        _compiled_marker().touch()

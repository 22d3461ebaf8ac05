"""The reference engine: umap-learn, through its public interface."""

import threading

import numpy as np

from embedlab.kernels.runtime.global_state import after_fork
from embedlab.progress import Progress

POLL_SECONDS = 0.1

# numba's default thread pool, which umap-learn uses, aborts the process when two threads enter it.
_turn = threading.Lock()


def _renew_lock() -> None:
    global _turn
    _turn = threading.Lock()


after_fork(_renew_lock)


def lay_out(
    vectors: np.ndarray, neighbours: int, min_dist: float, seed: int, progress: Progress
) -> np.ndarray:
    """It compiles for a minute or two on first use, and reports nothing, so it cannot be cancelled midway."""
    while not _turn.acquire(timeout=POLL_SECONDS):
        progress.update(0, "Waiting for umap-learn")
    try:
        progress.update(0, "Laying out with umap-learn")
        from umap import UMAP

        model = UMAP(
            neighbours,
            metric="cosine",
            min_dist=min_dist,
            random_state=seed,
            n_jobs=1,
            compatibility_layout=False,
        )
        return model.fit_transform(vectors)
    finally:
        _turn.release()

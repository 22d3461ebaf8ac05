"""What UMAP and t-SNE both start from: each vector's neighbours, and a first layout."""

import numpy as np

from embedlab.kernels.nearest import largest_products
from embedlab.progress import Progress
from embedlab.projection.fidelity import others_in
from embedlab.projection.geometry import principal_plane

SMOOTHING_STEPS = 20


def nearest_others(directions: np.ndarray, k: int, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """The `k` nearest other rows of each unit row, and their cosine distances."""
    found, cosines = largest_products(directions, directions, k + 1, progress)
    others = others_in(found, np.arange(len(found)))
    return found[others].reshape(-1, k), np.maximum(1 - cosines[others], 0).reshape(-1, k)


def first_layout(directions: np.ndarray, neighbours: np.ndarray, seed: int) -> np.ndarray:
    """Principal components, smoothed over neighbours so that each cluster starts in one piece."""
    points = principal_plane(directions)[0]
    for _ in range(min(SMOOTHING_STEPS, len(points) // 50)):
        points = (points + points[neighbours[:, :10]].mean(axis=1)) / 2
    noise = np.random.default_rng(seed).standard_normal(points.shape, np.float32)
    return points / (points.std() or 1) + 0.01 * noise

"""Nearest neighbours for UMAP and t-SNE, and t-SNE's initialisation and interpolation from landmarks."""

import numpy as np

from embedlab.kernels.linalg.approximate_knn import approximate_largest_products
from embedlab.kernels.linalg.knn import largest_products
from embedlab.kernels.linalg.pca import plane_coordinates
from embedlab.progress import Progress
from embedlab.projection.neighbour_preservation import others_in
from embedlab.spaces import unit_rows

MAX_EXACT = 10_000
"""Exact neighbours take quadratic time."""
SMOOTHING_STEPS = 20
# Mostly the nearest, so that a node does not fall into the gap between two clusters.
LANDMARK_WEIGHTS = np.array([0.8, 0.15, 0.05], np.float32)


def nearest_others(directions: np.ndarray, k: int, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """The `k` nearest other rows of each unit row, and their cosine distances."""
    search = largest_products if len(directions) <= MAX_EXACT else approximate_largest_products
    neighbours, cosines = search(directions, directions, k + 1, progress)
    others = others_in(neighbours, np.arange(len(neighbours)))
    return neighbours[others].reshape(-1, k), np.maximum(1 - cosines[others], 0).reshape(-1, k)


def smoothed_pca(directions: np.ndarray, neighbours: np.ndarray, seed: int) -> np.ndarray:
    """Principal components, smoothed over neighbours so that each cluster starts in one piece."""
    points = plane_coordinates(directions)
    for _ in range(min(SMOOTHING_STEPS, len(points) // 50)):
        points = (points + points[neighbours[:, :10]].mean(axis=1)) / 2
    noise = np.random.default_rng(seed).standard_normal(points.shape, np.float32)
    return points / (points.std() or 1) + 0.01 * noise


def interpolate_from_landmarks(
    vectors: np.ndarray, rows: np.ndarray, landmarks: np.ndarray, progress: Progress
) -> np.ndarray:
    """Points for all `vectors`, of which those at `rows` are at `landmarks`."""
    # A query's own length does not change which landmarks are nearest by cosine.
    directions = unit_rows(vectors[rows])
    nearest = approximate_largest_products(vectors, directions, len(LANDMARK_WEIGHTS), progress)[0]
    points = LANDMARK_WEIGHTS @ landmarks[nearest]
    points[rows] = landmarks
    return points

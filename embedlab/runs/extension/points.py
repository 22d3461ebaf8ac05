"""New nodes on a map that stays as it is."""

import numpy as np

from embedlab.embedding import Embedding
from embedlab.kernels.linalg.approximate_knn import approximate_largest_products
from embedlab.kernels.linalg.knn import largest_products
from embedlab.kernels.runtime.threads import using_threads
from embedlab.projection import Pca, Projection
from embedlab.projection.neighbours import LANDMARK_WEIGHTS, MAX_EXACT
from embedlab.spaces import unit_rows

RING = 1.1
"""The radius of the ring of uninformative new nodes, as a multiple of the old map's."""


def with_new_points(
    points: np.ndarray, is_new: np.ndarray, embedding: Embedding, projection: Projection
) -> np.ndarray:
    """`points`, with those of the new nodes filled in: exactly for PCA, or else by their nearest vectors."""
    points, blank = points.copy(), embedding.uninformative
    old, new, ring = ~is_new & ~blank, is_new & ~blank, is_new & blank
    if old.any() and new.any():
        place = _linear if isinstance(projection, Pca) else _beside_nearest
        with using_threads():
            points[new] = place(embedding.euclidean[new], embedding.euclidean[old], points[old])
    angles = np.linspace(0, 2 * np.pi, ring.sum(), endpoint=False)
    radius = RING * np.linalg.norm(points, axis=1).max(initial=1)
    points[ring] = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return points


def _linear(new: np.ndarray, old: np.ndarray, points: np.ndarray) -> np.ndarray:
    centre, middle = old.mean(axis=0, dtype=np.float64), points.mean(axis=0)
    # Directions in which the old vectors differ only by rounding must get no weight.
    return (new - centre) @ np.linalg.lstsq(old - centre, points - middle, rcond=1e-5)[0] + middle


def _beside_nearest(new: np.ndarray, old: np.ndarray, points: np.ndarray) -> np.ndarray:
    search = largest_products if min(len(new), len(old)) <= MAX_EXACT else approximate_largest_products
    weights = LANDMARK_WEIGHTS[: len(old)]
    return weights / weights.sum() @ points[search(unit_rows(new), unit_rows(old), len(weights))[0]]

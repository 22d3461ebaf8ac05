"""Linear steps that every map shares: PCA, framing and Procrustes alignment."""

import numpy as np

from embedlab.kernels.linalg.pca import plane_coordinates


def principal_plane(vectors: np.ndarray) -> tuple[np.ndarray, float]:
    """The first two principal components, and their explained variance ratio."""
    if not len(vectors):
        return np.empty((0, 2), np.float32), 1.0
    points, centred = plane_coordinates(vectors), vectors - vectors.mean(axis=0)
    explained, total = (np.einsum("ij,ij->", each, each, dtype=np.float64) for each in (points, centred))
    return points, float(explained / total) if total else 1.0


def framed(points: np.ndarray, placed: np.ndarray) -> np.ndarray:
    """`points`, of the nodes marked in `placed`, at a standard size, with all others in a ring."""
    if len(points):
        points = points - points.mean(axis=0)
        points = points / (np.sqrt((points**2).sum(axis=1).mean()) or 1)
    angles = np.linspace(0, 2 * np.pi, int((~placed).sum()), endpoint=False)
    radius = 1.1 * np.linalg.norm(points, axis=1).max(initial=1)
    frame = np.empty((len(placed), 2), np.float32)
    frame[placed], frame[~placed] = points, radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return frame


def aligned(points: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Orthogonal Procrustes: `points`, rotated or reflected so that its first rows match `reference`."""
    left, _, right = np.linalg.svd(points[: len(reference)].T @ reference[: len(points)])
    return (points @ (left @ right)).astype(np.float32)

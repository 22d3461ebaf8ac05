"""Principal component analysis (PCA) down to the plane."""

import numpy as np

from embedlab.kernels.linalg.dense import principal_axes


def plane_coordinates(vectors: np.ndarray) -> np.ndarray:
    """The first two principal components. The second is zero if the vectors have one dimension."""
    points = np.zeros((len(vectors), 2), np.float32)
    if len(vectors):
        centred = vectors - vectors.mean(axis=0)
        points[:, : vectors.shape[1]] = centred @ principal_axes(centred)[:, :2]
    return points

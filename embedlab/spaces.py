"""Embedding spaces and their similarity measures: cosine, dot product and hyperbolic distance."""

import numpy as np

from embedlab.errors import EmbedlabError

MAX_RADIUS = 1 - 1e-6
"""Beyond it, rounding to float32 could put a point on the rim of the Poincaré ball."""


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1; rows of zeros stay zero."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


class Space:
    """Similarity is an inner product of `factors`, so one nearest-neighbour search serves every space."""

    name = "cosine"
    measure = "cosine similarity"

    def check(self, vectors: np.ndarray) -> None:
        """Raise unless all of them are points of this space."""

    def factors(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Two matrices whose rows u and v have a larger inner product the nearer v is to u."""
        return (unit_rows(vectors),) * 2

    def similarity(self, products: np.ndarray) -> np.ndarray:
        """Products of factors, in the same order, on the scale that `measure` names."""
        return products

    def euclidean(self, vectors: np.ndarray) -> np.ndarray:
        """Coordinates for tools that assume a Euclidean space: classifiers, k-means and maps."""
        return vectors

    def to_mean_coordinates(self, vectors: np.ndarray) -> np.ndarray:
        """Coordinates whose weighted average `from_mean_coordinates` turns into this space's mean.

        Here direction and length are averaged apart. A plain mean would be shorter than the vectors that it
        comes from, and classifiers see lengths.
        """
        return np.column_stack([unit_rows(vectors), np.linalg.norm(vectors, axis=1)])

    def from_mean_coordinates(self, coordinates: np.ndarray) -> np.ndarray:
        return unit_rows(coordinates[:, :-1]) * coordinates[:, -1:]


class DotProduct(Space):
    """For methods that are trained to decode edges from the plain product."""

    name = "dot"
    measure = "dot product"

    def factors(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return vectors, vectors

    def to_mean_coordinates(self, vectors: np.ndarray) -> np.ndarray:
        """The plain mean, whose product with any vector is the mean of the products."""
        return vectors

    def from_mean_coordinates(self, coordinates: np.ndarray) -> np.ndarray:
        return coordinates


class PoincareBall(Space):
    name = "hyperbolic"
    measure = "negative hyperbolic distance"

    def check(self, vectors: np.ndarray) -> None:
        if (np.linalg.norm(vectors.astype(np.float64), axis=1) >= 1).any():
            raise EmbedlabError(
                "Some vectors have a length of 1 or more, so they are not in the Poincaré ball."
            )

    def factors(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """On the hyperboloid, minus the cosh of the distance is a product."""
        points = vectors.astype(np.float64)
        squares = (points**2).sum(axis=1, keepdims=True)
        height, rest = (1 + squares) / (1 - squares), 2 * points / (1 - squares)
        return np.hstack([-height, rest]), np.hstack([height, rest])

    def similarity(self, products: np.ndarray) -> np.ndarray:
        return -np.arccosh(np.maximum(-products, 1))

    def euclidean(self, vectors: np.ndarray) -> np.ndarray:
        return unit_rows(vectors) * np.arctanh(np.linalg.norm(vectors, axis=1, keepdims=True))

    def to_mean_coordinates(self, vectors: np.ndarray) -> np.ndarray:
        """Points of the hyperboloid, for the Lorentzian centroid: the least mean cosh of the distance."""
        return self.factors(vectors)[1]

    def from_mean_coordinates(self, coordinates: np.ndarray) -> np.ndarray:
        height, rest = coordinates[:, :1], coordinates[:, 1:]
        length = np.linalg.norm(rest, axis=1, keepdims=True)
        # An average of points of the hyperboloid has a Lorentzian norm of 1 or more, but for rounding.
        norm = np.sqrt(np.maximum((height - length) * (height + length), 1))
        return unit_rows(rest) * np.minimum(length / (height + norm), MAX_RADIUS)


COSINE, DOT_PRODUCT, POINCARE_BALL = Space(), DotProduct(), PoincareBall()
SPACES = {each.name: each for each in (COSINE, DOT_PRODUCT, POINCARE_BALL)}

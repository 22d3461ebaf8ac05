"""The top eigenvectors of a large sparse matrix, by Chebyshev-filtered subspace iteration.

Unlike Lanczos it finds every copy of a repeated eigenvalue, which graphs are full of, and it
splits over threads, reports as it goes and has an answer to show at any time.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from embedlab.kernels.threads import map_blocks

TOLERANCE = 1e-5
MOST_ROUNDS = 40
MOST_DEGREE = 100
GAIN = 1e4
"""How much one filter may favour eigenvalue 1 over its cut; more would drown the other directions."""
COLUMNS = 16


@dataclass(frozen=True)
class Eigenpairs:
    values: np.ndarray
    """Largest first."""
    vectors: np.ndarray
    convergence: float = 1
    """The share of the wanted digits of accuracy that has been reached."""


def top_eigenpairs(
    matrix: sparse.csr_array, count: int, random: np.random.Generator, report: Callable[[Eigenpairs], None]
) -> Eigenpairs:
    """Of a symmetric matrix with eigenvalues in [-1, 1] and at least `2 * count + COLUMNS` rows."""
    basis = random.standard_normal((matrix.shape[0], count + max(COLUMNS, count // 2)))
    cut, convergence = 0.0, 0.0
    for _ in range(MOST_ROUNDS):
        basis = _filtered(matrix, basis, cut)
        image = matrix @ basis
        values, rotation = linalg.eigh(basis.T @ image, basis.T @ basis)
        values, rotation = values[::-1], np.ascontiguousarray(rotation[:, ::-1])
        basis = basis @ rotation
        errors = image @ rotation[:, :count] - basis[:, :count] * values[:count]
        residual = max(np.linalg.norm(errors, axis=0).max(), TOLERANCE)
        convergence = max(convergence, math.log(residual) / math.log(TOLERANCE))
        found = Eigenpairs(values[:count], basis[:, :count], convergence)
        report(found)
        if convergence == 1:
            break
        # The margin keeps the cut below the wanted values even when the whole basis shares one.
        cut = max(-0.5, min(values[-1], 1 - 1.2 * (1 - values[count - 1])) - TOLERANCE)
    return found


def _filtered(matrix: sparse.csr_array, basis: np.ndarray, cut: float) -> np.ndarray:
    """A polynomial of `matrix`, small up to `cut` and steep above it, times `basis`."""
    centre, radius = (cut - 1) / 2, (cut + 1) / 2
    degree = min(MOST_DEGREE, math.ceil(math.acosh(GAIN) / math.acosh((1 - centre) / radius)))
    doubled = (matrix - centre * sparse.eye_array(matrix.shape[0])) * (2 / radius)

    def columns(start: int, stop: int) -> np.ndarray:
        before = np.ascontiguousarray(basis[:, start:stop])
        current = doubled @ before / 2
        for _ in range(degree - 1):
            following = doubled @ current
            following -= before
            before, current = current, following
        return current / np.linalg.norm(current, axis=0)

    return np.hstack(map_blocks(columns, basis.shape[1], COLUMNS))

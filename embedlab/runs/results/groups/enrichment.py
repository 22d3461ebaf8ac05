"""Fisher's exact test for over-representation, and the false discovery rate of many such tests."""

import numpy as np
from scipy.special import gammaln


def log_p_values(count: np.ndarray, size: np.ndarray, total: np.ndarray, population: int) -> np.ndarray:
    """The log of the chance that `size` random nodes include `count` or more of `total` marked ones.

    Each count must be above its expectation. Unlike SciPy's, these tails do not underflow, so strong traits
    can be ranked, and a hundred thousand take milliseconds.
    """
    count, size, total = (np.asarray(each, float) for each in (count, size, total))
    log_first = (
        _log_choose(total, count)
        + _log_choose(population - total, size - count)
        - _log_choose(population, size)
    )
    sums, term, places = np.ones(len(count)), np.ones(len(count)), np.arange(len(count))
    while len(places):
        term = (
            term * (total - count) * (size - count) / ((count + 1) * (population - total - size + count + 1))
        )
        sums[places] += term
        matters = term > 1e-15 * sums[places]
        places, term, count, size, total = (each[matters] for each in (places, term, count + 1, size, total))
    return np.minimum(log_first + np.log(sums), 0)


def q_values(p_values: np.ndarray, tests: int) -> np.ndarray:
    """Benjamini and Hochberg's adjusted p-values among `tests` tests, of which those not given have p = 1."""
    order = np.argsort(-p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum.accumulate(p_values[order] * tests / np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def _log_choose(n: np.ndarray | int, k: np.ndarray) -> np.ndarray:
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)

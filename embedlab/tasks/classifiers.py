"""The classifiers that read labels from vectors."""

import warnings
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy import sparse

from embedlab.kernels.threads import parallel_map
from embedlab.kernels.trees import quantised, tree_votes
from embedlab.progress import Progress

Table: TypeAlias = np.ndarray | sparse.csr_array
Grove = Callable[[np.random.Generator], np.ndarray]
TREES = 100
# Growing the forest in groves lets it report and stop, and adds its votes in a fixed order.
GROVES = 10


def forest(known: Table, members: np.ndarray, unknown: Table, seed: int, progress: Progress) -> np.ndarray:
    """Each unknown row's share of the votes for each class, from a random forest.

    It is scikit-learn's default forest, on values cut into 256 steps, which is many times faster.
    """
    vote = _dense_grove if isinstance(known, np.ndarray) else _sparse_grove
    grove = vote(known, members, unknown)

    def watched(index: int) -> np.ndarray:
        progress.update(index / GROVES, "Growing the forest")
        return grove(np.random.default_rng([seed, index]))

    return np.array(parallel_map(watched, range(GROVES)), np.float64).mean(axis=0)


def _dense_grove(known: np.ndarray, members: np.ndarray, unknown: np.ndarray) -> Grove:
    columns = np.array(parallel_map(lambda pair: quantised(*pair), zip(known.T, unknown.T, strict=True)))
    labels = sparse.csr_array(members)
    targets = labels.indptr.astype(np.uint32), labels.indices.astype(np.uint32), members.shape[1]
    return lambda random: np.mean([tree_votes(columns, *targets, random) for _ in range(TREES // GROVES)], 0)


def _sparse_grove(known: sparse.csr_array, members: np.ndarray, unknown: sparse.csr_array) -> Grove:
    """scikit-learn's trees, which skip zeros. Squared error on 0/1 columns is the Gini criterion."""
    from sklearn.ensemble import RandomForestRegressor

    by_column = known.tocsc()

    def grove(random: np.random.Generator) -> np.ndarray:
        model = RandomForestRegressor(
            TREES // GROVES, max_features="sqrt", random_state=random.integers(2**32)
        )
        return model.fit(by_column, members.squeeze()).predict(unknown).reshape(-1, members.shape[1])

    return grove


def logistic(known: Table, members: np.ndarray, unknown: Table, seed: int, progress: Progress) -> np.ndarray:
    """Each unknown row's probability of each class, from L2 logistic regression with C = 1."""
    from sklearn.linear_model import LogisticRegression

    if isinstance(known, np.ndarray):
        known, unknown = _standardised(known, np.asarray(unknown))

    def probabilities(targets: np.ndarray, classes: int) -> np.ndarray:
        if (targets == targets[0]).all():
            return np.tile(np.arange(classes) == targets[0], (unknown.shape[0], 1)).astype(float)
        model = LogisticRegression(max_iter=300, random_state=seed).fit(known, targets)
        found = np.zeros((unknown.shape[0], classes))
        found[:, model.classes_] = model.predict_proba(unknown)
        return found

    def one_against_rest(column: int) -> np.ndarray:
        progress.update(column / members.shape[1], "Fitting logistic regression")
        return probabilities(members[:, column].astype(int), 2)[:, 1]

    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about the iteration limit
        if (members.sum(axis=1) > 1).any():
            return np.column_stack(parallel_map(one_against_rest, range(members.shape[1])))
        return probabilities(members.argmax(axis=1), members.shape[1])


CLASSIFIERS = {"forest": forest, "logistic": logistic}


def _standardised(known: np.ndarray, unknown: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Centred and brought to mean length 1 by the training rows, so C suits any method's scale."""
    centre = known.mean(axis=0)
    scale = float(np.sqrt(known.var(axis=0).sum())) or 1.0
    return (known - centre) / scale, (unknown - centre) / scale

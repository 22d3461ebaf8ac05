"""The classifiers that read labels from vectors."""

import warnings
from typing import TypeAlias

import numpy as np
from scipy import sparse

from embedlab.kernels.threads import parallel_map
from embedlab.kernels.trees import Columns, tree_votes
from embedlab.progress import Progress

Table: TypeAlias = np.ndarray | sparse.csr_array
TREES = 100
# Growing the forest in groves adds its votes in a fixed order, and holds few of them at once.
GROVES = 10


def forest(known: Table, members: np.ndarray, unknown: Table, seed: int, progress: Progress) -> np.ndarray:
    """Each unknown row's share of the votes for each class, from a random forest.

    It is scikit-learn's default forest, on values cut into 256 steps, which is many times faster.
    """
    columns, labels = Columns.of(known, unknown), sparse.csr_array(members)
    targets = labels.indptr.astype(np.uint32), labels.indices.astype(np.uint32), members.shape[1]

    def grove(index: int) -> np.ndarray:
        random, votes = np.random.default_rng([seed, index]), np.zeros((unknown.shape[0], members.shape[1]))
        for _ in range(TREES // GROVES):
            progress.update(index / GROVES, "Growing the forest")
            votes += tree_votes(columns, *targets, random)
        return votes

    return np.sum(parallel_map(grove, range(GROVES)), axis=0) / TREES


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

"""The classifiers that read labels from vectors."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse

from embedlab.kernels.threads import parallel_map
from embedlab.progress import Progress

Table = np.ndarray | sparse.csr_array
TREES = 100
# Growing the forest in groves lets it report, stop, and free its trees as it goes.
GROVES = 10


def forest(known: Table, members: np.ndarray, unknown: Table, seed: int, progress: Progress) -> np.ndarray:
    """Each unknown row's share of the votes for each class, from a random forest."""
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    by_column = known.tocsc() if isinstance(known, sparse.csr_array) else np.asfortranarray(known)

    def grove(index: int) -> np.ndarray:
        progress.update(index / GROVES, "Growing the forest")
        options: dict[str, Any] = {
            "n_estimators": TREES // GROVES,
            "max_features": "sqrt",
            "random_state": (seed + index) % 2**32,
        }
        if _several_each(members):
            # Squared error on 0/1 columns is the Gini criterion, at a fraction of its cost here.
            return RandomForestRegressor(**options).fit(by_column, members).predict(unknown)
        model = RandomForestClassifier(**options).fit(by_column, members.argmax(axis=1))
        return _by_class(model, unknown, members.shape[1])

    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about many small classes
        return np.mean(parallel_map(grove, range(GROVES)), axis=0)


def logistic(known: Table, members: np.ndarray, unknown: Table, seed: int, progress: Progress) -> np.ndarray:
    """Each unknown row's probability of each class, from L2 logistic regression with C = 1."""
    from sklearn.linear_model import LogisticRegression

    if isinstance(known, np.ndarray):
        known, unknown = _standardised(known, np.asarray(unknown))

    def probabilities(targets: np.ndarray, classes: int) -> np.ndarray:
        if (targets == targets[0]).all():
            return np.tile(np.arange(classes) == targets[0], (unknown.shape[0], 1)).astype(float)
        model = LogisticRegression(max_iter=300, random_state=seed).fit(known, targets)
        return _by_class(model, unknown, classes)

    def one_against_rest(column: int) -> np.ndarray:
        progress.update(column / members.shape[1], "Fitting logistic regression")
        return probabilities(members[:, column].astype(int), 2)[:, 1]

    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about the iteration limit
        if _several_each(members):
            return np.column_stack(parallel_map(one_against_rest, range(members.shape[1])))
        return probabilities(members.argmax(axis=1), members.shape[1])


CLASSIFIERS = {"forest": forest, "logistic": logistic}


def _several_each(members: np.ndarray) -> bool:
    return bool((members.sum(axis=1) > 1).any())


def _by_class(model: Any, rows: Table, classes: int) -> np.ndarray:
    """Probabilities with a column for every class, even those absent from training."""
    probabilities = np.zeros((rows.shape[0], classes))
    probabilities[:, model.classes_] = model.predict_proba(rows)
    return probabilities


def _standardised(known: np.ndarray, unknown: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Centred and brought to mean length 1 by the training rows, so C suits any method's scale."""
    centre = known.mean(axis=0)
    scale = float(np.sqrt(known.var(axis=0).sum())) or 1.0
    return (known - centre) / scale, (unknown - centre) / scale

"""The regressors of node regression: ridge regression and a random forest.

Call them within `using_threads`, which guards the warning filters against scikit-learn.
"""

import numpy as np

from embedlab.progress import Progress
from embedlab.tasks.support.classifiers import TREES, Table, for_sklearn_trees, mean_votes, standardised

PENALTIES = np.logspace(-3, 5, 17)
SPARSE_FOLDS = 3
MIN_LEAF = 5


def ridge(train: Table, values: np.ndarray, test: Table, seed: int, progress: Progress) -> np.ndarray:
    """Linear regression, with the L2 penalty that cross-validation on the training rows chooses."""
    from sklearn.linear_model import RidgeCV
    from sklearn.model_selection import KFold

    progress.update(0, "Fitting ridge regression")
    train, test = train.astype(np.float64), test.astype(np.float64)
    if isinstance(train, np.ndarray):
        train, test = standardised(train, np.asarray(test))
        model = RidgeCV(PENALTIES)
    else:
        # Leave-one-out would take memory quadratic in the columns.
        folds = KFold(min(SPARSE_FOLDS, len(values)), shuffle=True, random_state=seed)
        model = RidgeCV(PENALTIES[4::3], cv=folds, scoring="neg_mean_squared_error")
    # A line goes on for ever, and one odd vector would get an impossible value.
    return model.fit(train, values).predict(test).clip(values.min(), values.max())


def forest(train: Table, values: np.ndarray, test: Table, seed: int, progress: Progress) -> np.ndarray:
    """The mean of scikit-learn's regression trees on bootstrap samples, grown here as in `sklearn_forest`."""
    from sklearn.tree import DecisionTreeRegressor

    train, test, size = for_sklearn_trees(train, "csc"), for_sklearn_trees(test, "csr"), len(values)
    seeds = np.random.RandomState(seed).randint(np.iinfo(np.int32).max, size=TREES)

    def predictions(tree: int) -> np.ndarray:
        weights = np.bincount(np.random.RandomState(seeds[tree]).randint(size, size=size), minlength=size)
        model = DecisionTreeRegressor(
            max_features="sqrt", min_samples_leaf=MIN_LEAF, random_state=seeds[tree]
        )
        return model.fit(train, values, weights).predict(test)

    return mean_votes(predictions, progress)


REGRESSORS = {"ridge": ridge, "forest": forest}

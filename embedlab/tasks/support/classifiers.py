"""The classifiers of node classification: random forests and logistic regression.

Call them within `using_threads`, which guards the warning filters against scikit-learn.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy import sparse

from embedlab.kernels.models.random_forest import Columns, tree_votes
from embedlab.kernels.runtime.threads import parallel_map
from embedlab.progress import Progress

Table: TypeAlias = np.ndarray | sparse.csr_array
TREES = 100
# Growing the forest in batches adds its votes in a fixed order, and holds few of them at once.
BATCHES = 10


def forest(train: Table, members: np.ndarray, test: Table, seed: int, progress: Progress) -> np.ndarray:
    """Each test row's share of the votes for each class, from a random forest.

    It is scikit-learn's default forest, on values quantised into 256 bins, which is many times faster.
    """
    columns, labels = Columns.of(train, test), sparse.csr_array(members)
    targets = labels.indptr.astype(np.uint32), labels.indices.astype(np.uint32), members.shape[1]
    return mean_votes(
        lambda tree: tree_votes(columns, *targets, np.random.default_rng([seed, tree])), progress
    )


def sklearn_forest(
    train: Table, members: np.ndarray, test: Table, seed: int, progress: Progress
) -> np.ndarray:
    """What scikit-learn's `RandomForestClassifier(random_state=seed)` predicts, from the same trees.

    They are grown here one by one, because that class keeps them all in memory, cannot be cancelled, and
    resets the warning filters of the whole process for each tree.
    """
    from sklearn.tree import DecisionTreeClassifier

    train, test = for_sklearn_trees(train, "csc"), for_sklearn_trees(test, "csr")
    size, multi = len(members), _is_multi_label(members)
    targets = members if multi else members.argmax(axis=1)
    seeds = np.random.RandomState(seed % 2**32).randint(np.iinfo(np.int32).max, size=TREES)

    def votes(tree: int) -> np.ndarray:
        weights = np.bincount(np.random.RandomState(seeds[tree]).randint(size, size=size), minlength=size)
        model = DecisionTreeClassifier(max_features="sqrt", random_state=seeds[tree])
        shares = model.fit(train, targets, weights).predict_proba(test)
        if multi:
            return np.column_stack([each @ seen for each, seen in zip(shares, model.classes_, strict=True)])
        return _pad_classes(shares, model.classes_, members.shape[1])

    return mean_votes(votes, progress)


def logistic(train: Table, members: np.ndarray, test: Table, seed: int, progress: Progress) -> np.ndarray:
    """Each test row's probability of each class, from L2 logistic regression with C = 1."""
    from sklearn.linear_model import LogisticRegression

    if isinstance(train, np.ndarray):
        train, test = standardised(train, np.asarray(test))

    def probabilities(targets: np.ndarray, classes: int) -> np.ndarray:
        if (targets == targets[0]).all():
            return np.tile(np.arange(classes) == targets[0], (test.shape[0], 1)).astype(float)
        model = LogisticRegression(max_iter=300, random_state=seed).fit(train, targets)
        return _pad_classes(model.predict_proba(test), model.classes_, classes)

    def one_vs_rest(column: int) -> np.ndarray:
        progress.update(column / members.shape[1], "Fitting logistic regression")
        return probabilities(members[:, column].astype(int), 2)[:, 1]

    if _is_multi_label(members):
        return np.column_stack(parallel_map(one_vs_rest, range(members.shape[1])))
    return probabilities(members.argmax(axis=1), members.shape[1])


CLASSIFIERS = {"forest": forest, "logistic": logistic, "sklearn_forest": sklearn_forest}


def mean_votes(votes: Callable[[int], np.ndarray], progress: Progress) -> np.ndarray:
    """The mean of `votes` over the numbers of all trees."""

    def batch(trees: np.ndarray) -> np.ndarray:
        total = np.zeros(())
        for tree in trees.tolist():
            progress.update(tree / TREES, "Fitting the random forest")
            total = total + votes(tree)
        return total

    return np.sum(parallel_map(batch, np.split(np.arange(TREES), BATCHES)), axis=0) / TREES


def _is_multi_label(members: np.ndarray) -> bool:
    return bool((members.sum(axis=1) > 1).any())


def _pad_classes(probabilities: np.ndarray, seen: np.ndarray, classes: int) -> np.ndarray:
    """With a column of zeros for each class that was not `seen` in training."""
    padded = np.zeros((len(probabilities), classes))
    padded[:, seen] = probabilities
    return padded


def for_sklearn_trees(table: Table, layout: str) -> Table:
    """In float32, and if sparse with sorted 32-bit indices, so that no tree has to convert it."""
    if isinstance(table, np.ndarray):
        return table.astype(np.float32, copy=False)
    table = table.asformat(layout).astype(np.float32).sorted_indices()
    table.indices, table.indptr = sparse.safely_cast_index_arrays(table)
    return table


def standardised(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Centred and brought to mean length 1 by the training rows, so C suits any method's scale."""
    centre = train.mean(axis=0)
    scale = float(np.sqrt(train.var(axis=0).sum())) or 1.0
    return (train - centre) / scale, (test - centre) / scale

import numpy as np
import pytest
from numba import njit
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier

from embedlab.kernels.models.gini_split import COLUMNS, best_split, group_by_class, new_node


@njit
def _search(node, rows, train, totals, places, size, levels, columns):
    groups = group_by_class(node, rows, train, totals, places)
    return best_split(node, (np.count_nonzero(totals), groups, size), rows, levels, columns)


def search(node, levels, members, weights, columns):
    labels, rows = sparse.csr_array(members), np.flatnonzero(weights).astype(np.uint32)
    train = labels.indptr, labels.indices, weights
    totals, places = weights @ members, members[rows].sum(axis=0)
    return _search(node, rows, train, totals, places, weights.sum(), levels, columns)


def problem(size, multi, distinct):
    """No row has the second of the five classes, and about a third have no weight."""
    random = np.random.default_rng(size)
    levels = (255 - random.integers(distinct, size=(20, size))).astype(np.uint8)
    scores = levels[:5].T / distinct + random.random((size, 5)) - [0, np.inf, 0, 0, 0]
    members = scores == scores.max(axis=1, keepdims=True)
    members[:, 2:] |= multi & (random.random((size, 3)) < 0.3)
    return levels, members, random.poisson(1, size)


def purity(members, weights, left):
    return sum(((weights[side] @ members[side]) ** 2).sum() / weights[side].sum() for side in (left, ~left))


@pytest.mark.parametrize("size", [12, 60, 3000], ids=["tiny", "by pairs", "by histogram"])
@pytest.mark.parametrize("multi", [False, True])
@pytest.mark.parametrize("distinct", [3, 256])
def test_no_split_is_purer_than_the_one_found(size, multi, distinct):
    levels, members, weights = problem(size, multi, distinct)
    node = new_node(members.sum() + size, 5)
    for columns in (np.arange(COLUMNS)[::-1].copy(), np.array([19, 3, 7]), np.array([2])):
        found, column, (level, above) = search(node, levels, members, weights, columns)
        every = [
            purity(members, weights, levels[each] <= threshold)
            for each in columns
            for threshold in np.unique(levels[each, weights > 0])[:-1]
        ]
        assert found == pytest.approx(max(every), rel=1e-6)
        assert found == pytest.approx(purity(members, weights, levels[column] <= level), rel=1e-6)
        seen = np.unique(levels[column, weights > 0]).tolist()
        assert column in columns
        assert above == seen[seen.index(level) + 1]


@pytest.mark.parametrize("size", [60, 3000])
def test_the_split_is_that_of_scikit_learns_stump(size):
    levels, members, weights = problem(size, False, 256)
    _, column, gap = search(new_node(2 * size, 5), levels, members, weights, np.arange(COLUMNS))
    stump = DecisionTreeClassifier(max_depth=1).fit(levels[:COLUMNS].T, members.argmax(axis=1), weights).tree_
    assert (column, np.mean(gap)) == (stump.feature[0], stump.threshold[0])


@pytest.mark.parametrize("size", [60, 3000])
def test_constant_columns_have_no_split(size):
    levels, members, weights = problem(size, False, 1)
    assert search(new_node(2 * size, 5), levels, members, weights, np.arange(3))[0] == -1

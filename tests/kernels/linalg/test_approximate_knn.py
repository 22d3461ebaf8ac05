import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from embedlab.kernels.linalg import approximate_knn
from embedlab.kernels.linalg.approximate_knn import approximate_largest_products
from embedlab.kernels.runtime.threads import using_threads
from embedlab.spaces import unit_rows


def directions(size, intrinsic=8, seed=0):
    """A continuum without clusters, so that many neighbours lie across the border of a cell."""
    mixing = np.random.default_rng(1).normal(size=(intrinsic, 32))
    return unit_rows((np.random.default_rng(seed).normal(size=(size, intrinsic)) @ mixing).astype(np.float32))


@pytest.mark.parametrize(("k", "own"), [(15, True), (200, True), (3, False)])
def test_nearly_all_true_neighbours_are_found(k, own):
    candidates = directions(12_000)
    queries = candidates if own else directions(500, seed=2)
    found, products = (each[:500] for each in approximate_largest_products(queries, candidates, k))
    exact = NearestNeighbors(n_neighbors=k).fit(candidates).kneighbors(queries[:500])[1]
    assert np.mean([len(set(a) & set(b)) for a, b in zip(found, exact, strict=True)]) > 0.98 * k
    assert products == pytest.approx(np.einsum("id,ikd->ik", queries[:500], candidates[found]), abs=1e-5)
    assert (np.diff(products) <= 0).all()


def test_the_result_is_the_same_on_any_number_of_threads():
    rows, results = directions(6000, intrinsic=32), set()
    for threads in (1, 2, 5):
        with using_threads(threads):
            results.add(approximate_largest_products(rows, rows, 10)[0].tobytes())
    assert len(results) == 1


def test_equal_rows_are_not_all_compared_with_each_other(monkeypatch):
    rows, compared, search = directions(3)[np.arange(30_000) % 3], [], approximate_knn.update_largest

    def counting(queries, rows, candidates, *more):
        compared.append(len(queries) * len(candidates))
        search(queries, rows, candidates, *more)

    monkeypatch.setattr(approximate_knn, "update_largest", counting)
    found = approximate_largest_products(rows, rows, 5)[0]
    assert (found % 3 == np.arange(len(rows))[:, None] % 3).all()
    assert sum(compared) < len(rows) ** 2 / 3


def test_a_query_whose_cells_are_too_small_still_gets_distinct_neighbours(monkeypatch):
    monkeypatch.setattr(approximate_knn, "MIN_PROBES", 1)
    monkeypatch.setattr(approximate_knn, "SEARCHED_PER_NEIGHBOUR", 0)
    rows = directions(400)
    found, products = approximate_largest_products(rows, rows, 60)
    assert products == pytest.approx(-np.sort(-rows @ rows.T)[:, :60], abs=1e-5)
    assert all(len(set(each)) == 60 for each in found)

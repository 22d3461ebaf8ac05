import numpy as np
import pytest
from numba import njit

from embedlab.kernels.runtime.numba_internals import NO_RUNTIME
from embedlab.kernels.runtime.simd import (
    WIDTH,
    clip,
    fma,
    if_at_most,
    join,
    load,
    load_lanes,
    prefetch,
    splat,
    splat_lanes,
    store,
    sums,
)


@njit(boundscheck=True, **NO_RUNTIME)
def copy(table, source, target):
    prefetch(table, source + 1000, False)
    store(table, target, load(table, source))


def test_arithmetic_is_that_of_numpy():
    @njit
    def compute(table, out):
        a, b, c = load(table, 0), load(table, WIDTH), load(table, 2 * WIDTH)
        store(out, 0, (a + b) * c - a / b)
        store(out, WIDTH, clip(fma(a, b, c), splat(-1), splat(0.5)))
        store(out, 2 * WIDTH, sums((a, b, c, a * a, b * b, c * c, a * b, a * c)))

    a, b, c = table = np.random.default_rng(0).normal(size=(3, WIDTH)).astype(np.float32)
    compute(table, out := np.zeros_like(table))
    totals = np.sum([a, b, c, a * a, b * b, c * c, a * b, a * c], axis=1)
    expected = np.array([(a + b) * c - a / b, np.clip(a * b + c, -1, 0.5), totals])
    assert out == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("lanes", [4, 16, 32])
def test_any_number_of_lanes_computes_as_numpy_does(lanes):
    @njit
    def compute(table, out):
        a, b = load_lanes(table, 0, lanes), load_lanes(table, lanes, lanes)
        store(out, 0, join((fma(a, b, splat_lanes(2, lanes)), if_at_most(a, b, a - b, a * b))))

    a, b = table = np.random.default_rng(0).integers(-2, 3, size=(2, lanes)).astype(np.float32)
    compute(table, out := np.zeros_like(table))
    assert np.array_equal(out, [a * b + 2, np.where(a <= b, a - b, a * b)])


def test_sums_add_in_one_order_however_the_lanes_are_packed():
    @njit
    def compute(table, out):
        a, b = load_lanes(table, 0, 32), load_lanes(table, 32, 32)
        c, d = load_lanes(table, 64, 32), load_lanes(table, 96, 32)
        store(out, 0, sums((a, b, c, d)))
        store(out, 16, join((sums((a, b)), sums((c, d)))))

    expected = table = np.random.default_rng(0).normal(size=128).astype(np.float32)
    compute(table, out := np.zeros((2, 16), np.float32))
    for _ in range(3):
        expected = expected[::2] + expected[1::2]
    assert np.array_equal(out, [expected, expected])


def test_bounds_checks_allow_the_first_and_last_vector_and_any_prefetch():
    table = np.arange(2 * WIDTH, dtype=np.float32).reshape(2, WIDTH)
    copy(table, WIDTH, 0)
    assert table.tolist() == [list(range(WIDTH, 2 * WIDTH))] * 2


@pytest.mark.parametrize(("source", "target"), [(WIDTH + 1, 0), (0, WIDTH + 1), (-1, 0), (0, -1)])
def test_bounds_checks_catch_a_vector_that_is_partly_outside(source, target):
    with pytest.raises(IndexError):
        copy(np.zeros((4, WIDTH), np.float32)[1:3], source, target)

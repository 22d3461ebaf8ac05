"""The library in a forked pool, whose processes inherit pools and locks but no threads."""

import multiprocessing
import os
import threading

import networkx as nx
import numpy as np
import pytest

import embedlab as el
from embedlab.kernels.runtime import threads
from embedlab.tasks.support.clustering import kmeans
from tests.factories import embedding_of, graph_of
from tests.server_fixture import PATIENCE_SECONDS

pytestmark = pytest.mark.slow

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

VECTORS = np.random.default_rng(0).normal(size=(300, 8)).astype(np.float32)


def forked_pool():
    return multiprocessing.get_context("fork").Pool(1)


def result(pool, function, *arguments):
    with pool:
        return pool.apply_async(function, arguments).get(PATIENCE_SECONDS)


def mapped(projection):
    with threads.using_threads(2):
        return el.project(embedding_of(graph_of(nx.path_graph(300)), VECTORS), projection).points


def clustered(count):
    with threads.using_threads(2):
        return kmeans(VECTORS, count)


def thread_count():
    barrier = threading.Barrier(2, timeout=PATIENCE_SECONDS / 2)
    with threads.using_threads(2):
        return len(set(threads.parallel_map(lambda _: barrier.wait(), range(2))))


@pytest.mark.parametrize(("work", "argument"), [(mapped, "tsne"), (mapped, "umap"), (clustered, 4)])
@pytest.mark.slow
def test_a_child_repeats_what_its_parent_did_and_the_parent_goes_on(work, argument):
    expected = work(argument)
    assert np.array_equal(result(forked_pool(), work, argument), expected)
    assert np.array_equal(work(argument), expected)


def test_a_child_has_threads_of_its_own():
    assert thread_count() == result(forked_pool(), thread_count) == 2


@pytest.mark.slow
def test_a_child_does_not_wait_for_the_map_that_its_parent_was_making():
    with threads.serial_blas._lock:
        # Held by this thread, the lock stays held in the child, which never leaves the block.
        pool = forked_pool()
    assert np.array_equal(result(pool, mapped, "umap"), mapped("umap"))

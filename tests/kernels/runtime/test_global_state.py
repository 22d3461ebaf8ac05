"""A call leaves the caller's warning filters as it found them, however its threads interleave."""

import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.cluster.vq
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_info

from embedlab.kernels.runtime.global_state import serial_blas
from embedlab.kernels.runtime.threads import using_threads
from embedlab.methods.generative.vgraph.method import cluster_centres
from embedlab.methods.structural.role_features import feature_groups
from embedlab.progress import SILENT
from embedlab.tasks.support.classifiers import CLASSIFIERS, logistic
from embedlab.tasks.support.clustering import kmeans

POINTS = np.random.default_rng(0).normal(size=(30, 20))
MEMBERS = np.eye(2, dtype=bool)[np.arange(30) % 2]
CALLS = {
    "k-means": (KMeans, "fit", lambda: kmeans(POINTS, 2)),
    "logistic": (LogisticRegression, "fit", lambda: logistic(POINTS, MEMBERS, POINTS, 0, SILENT)),
    "vgraph": (scipy.cluster.vq, "kmeans2", lambda: cluster_centres(POINTS, 2, np.random.default_rng(0))),
    "role2vec": (scipy.cluster.vq, "kmeans2", lambda: feature_groups(sparse.csr_array(POINTS), 0)),
}


def overlap(monkeypatch, owner, name, call):
    """Run `call` twice, so that the first to enter the library function is also the first to return."""
    original, entered = getattr(owner, name), threading.Semaphore(0)
    gates = [threading.Event(), threading.Event()]
    unused = iter(gates)

    def gated(*args, **kwargs):
        gate = next(unused)
        # As scikit-learn does while it checks an array.
        with warnings.catch_warnings(action="error", category=np.exceptions.ComplexWarning):
            entered.release()
            gate.wait(60)
        return original(*args, **kwargs)

    monkeypatch.setattr(owner, name, gated)
    with ThreadPoolExecutor(2) as pool:
        jobs = []
        for _ in gates:
            jobs.append(pool.submit(using_threads()(call)))
            assert entered.acquire(timeout=60)
        for gate, job in zip(gates, jobs, strict=True):
            gate.set()
            job.result()


@pytest.mark.parametrize("case", CALLS)
def test_overlapping_calls_restore_the_warning_filters(case, monkeypatch):
    before = list(warnings.filters)
    overlap(monkeypatch, *CALLS[case])
    assert warnings.filters == before


@pytest.mark.parametrize("case", CALLS)
def test_the_callers_warnings_are_heard_during_a_call(case, monkeypatch):
    owner, name, call = CALLS[case]
    original = getattr(owner, name)

    def warning(*args, **kwargs):
        warnings.warn("The caller's own", stacklevel=1)
        return original(*args, **kwargs)

    monkeypatch.setattr(owner, name, warning)
    with pytest.warns(UserWarning, match="The caller's own"), using_threads():
        call()


@using_threads()
def test_the_warnings_that_we_expect_are_not_shown(recwarn, monkeypatch):
    kmeans(np.ones((6, 2)), 3)
    cluster_centres(np.ones((6, 2)), 3, np.random.default_rng(0))
    CLASSIFIERS["sklearn_forest"](POINTS, np.eye(30, dtype=bool), POINTS, 0, SILENT)
    original = LogisticRegression.fit
    monkeypatch.setattr(
        LogisticRegression, "fit", lambda model, *data: original(model.set_params(max_iter=1), *data)
    )
    logistic(POINTS, MEMBERS, POINTS, 0, SILENT)
    assert not recwarn.list


def test_overlapping_jobs_give_blas_its_threads_back():
    def counts():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    before, jobs = counts(), [ThreadPoolExecutor(1) for _ in range(2)]
    for pool in jobs:
        pool.submit(serial_blas.__enter__).result()
    for pool in jobs:
        pool.submit(serial_blas.__exit__).result()
    assert counts() == before

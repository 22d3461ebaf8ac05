import os
import subprocess
import sys
import threading

import networkx as nx
import numpy as np
import pytest
from numba import njit
from scipy.special import expit

import embedlab as el
from embedlab.kernels.runtime.numba_internals import target_features
from embedlab.kernels.runtime.rng import alias_table
from embedlab.kernels.runtime.threads import using_threads
from embedlab.kernels.runtime.work_queue import close, take
from embedlab.kernels.skipgram import trainer
from embedlab.kernels.skipgram.shards import train_batches
from embedlab.kernels.walks.corpus import PADDING, Corpus
from embedlab.kernels.walks.random_walks import Walker
from embedlab.methods.base import Fitting
from tests.factories import graph_of

DEFAULTS = {"dim": 16, "window": 10, "negatives": 5, "epochs": 1, "learning_rate": 0.025, "seed": 0}


def corpus_of(network, rounds=10, length=80):
    return Walker.on(graph_of(network).adjacency).corpus(rounds, length, seed=0)


def pair_weights(corpus, window):
    """How often word2vec is expected to train on each pair of tokens."""
    walks, weights = corpus.read(0, corpus.n_walks), np.zeros((corpus.n_tokens,) * 2)
    for gap in range(1, window + 1):
        real = walks[:, gap:] != PADDING
        np.add.at(weights, (walks[:, :-gap][real], walks[:, gap:][real]), (window + 1 - gap) / window)
    return weights + weights.T


def trained_tables(monkeypatch, corpus, contexts=None, **settings):
    """Vectors and contexts before training, then after it. `contexts` replaces the usual zeros."""
    settings, tables = DEFAULTS | settings, []

    def spy(model, layout, *rest):
        table = model.table[: layout.n_rows, : settings["dim"]]
        if not tables:
            table[1::2] = 0 if contexts is None else contexts
            tables.extend([table.astype(float), table])
        train_batches(model, layout, *rest)

    monkeypatch.setattr(trainer, "train_batches", spy)
    monkeypatch.setattr(trainer, "thread_count", lambda: 1)
    trainer.train(corpus, **settings)
    return [table[role::2] for table in tables for role in (0, 1)]


@pytest.mark.parametrize(
    ("dim", "window", "length"), [(2, 1, 2), (56, 2, 9), (100, 3, 23), (16, 30, 41), (128, 10, 80)]
)
def test_one_small_step_is_the_gradient_of_every_pair(monkeypatch, dim, window, length):
    """Negatives are drawn only from a last token, so the whole step can be written down."""
    random = np.random.default_rng(0)
    walks = random.integers(30, size=(4, length)).astype(np.int32)
    walks[1, length // 2 :] = walks[2, 1:] = PADDING
    corpus, contexts = Corpus.of(walks, 31), random.normal(size=(31, dim)).astype(np.float32)
    monkeypatch.setattr(trainer, "alias_table", lambda _: alias_table(np.arange(31) == 30))
    z, c, moved, _ = trained_tables(monkeypatch, corpus, contexts, dim=dim, window=window, learning_rate=1e-6)

    weights = pair_weights(corpus, window)
    gradients = weights * expit(-z @ c.T)
    gradients[:, 30] = -5 * weights.sum(axis=1) * expit(z @ c[30])
    assert np.abs((moved - z) / 1e-6 - gradients @ c).max() < 0.02 * np.abs(gradients @ c).max()


@pytest.mark.parametrize(("rounds", "negatives"), [(200, 1), (1500, 5)], ids=["one shard", "merged shards"])
@pytest.mark.slow
def test_the_optimum_is_the_shifted_log_ratio(monkeypatch, rounds, negatives):
    """A low rate and many epochs leave little of the noise of sampling."""
    corpus = corpus_of(nx.lollipop_graph(5, 3), rounds)
    *_, z, c = trained_tables(
        monkeypatch, corpus, window=5, negatives=negatives, epochs=6000 // rounds, learning_rate=0.005
    )
    weights, noise = pair_weights(corpus, 5), corpus.counts(lambda _: None) ** 0.75
    probabilities = weights / weights.sum(axis=1, keepdims=True)
    errors = np.abs(z @ c.T - np.log(probabilities / (negatives * noise / noise.sum())))
    assert errors[probabilities > 0.02].max() < 0.15


@pytest.mark.parametrize("negatives", [1, 5, 20])
def test_the_first_loss_counts_every_negative(negatives):
    fitting = Fitting(0)
    settings = DEFAULTS | {"negatives": negatives, "learning_rate": 1e-7}
    trainer.train(corpus_of(nx.karate_club_graph()), **settings, progress=fitting)
    assert fitting.losses["Skip-gram"][0] == pytest.approx((negatives + 1) * np.log(2), rel=1e-3)


@pytest.mark.parametrize("network", [nx.path_graph(2), nx.caveman_graph(2, 3), nx.star_graph(400)], ids=str)
@pytest.mark.parametrize(
    "settings", [{}, {"window": 30}, {"negatives": 20}, {"learning_rate": 0.25}], ids=str
)
def test_tiny_graphs_and_hubs_do_not_overshoot(network, settings):
    vectors = trainer.train(corpus_of(network), **DEFAULTS | settings)
    assert np.linalg.norm(vectors, axis=1).max() < 4


@pytest.mark.slow
def test_the_bytes_are_the_same_without_avx512(tmp_path):
    """56 columns take a block of each size. Without AVX-512 in the processor, both runs use blocks of 8."""
    program = (
        "import sys, embedlab as el; from embedlab.kernels.runtime.simd import AVX512; assert not AVX512; "
        "sys.stdout.buffer.write(el.embed(el.load_dataset('karate'), 'deepwalk', dim=56).vectors.tobytes())"
    )
    features = ",".join(each.replace("+avx512", "-avx512") for each in target_features())
    environment = os.environ | {"NUMBA_CPU_FEATURES": features, "EMBEDLAB_HOME": str(tmp_path)}
    narrow = subprocess.check_output([sys.executable, "-c", program], env=environment)
    assert narrow == el.embed(el.load_dataset("karate"), "deepwalk", dim=56, cache=False).vectors.tobytes()


def test_a_thread_that_fails_in_a_task_leaves_no_other_waiting(monkeypatch):
    take_one = njit(lambda queue: take(queue, 1, 1, 1))
    first, barrier = threading.Lock(), threading.Barrier(2, timeout=60)
    queues, returned = [], threading.Event()

    def fail_once(model, layout, plan, work, tile):
        if first.acquire(blocking=False):
            take_one(work.queue)
            queues.append(work.queue)
            barrier.wait()
            raise IndexError
        barrier.wait()
        train_batches(model, layout, plan, work, tile)

    def train():
        with using_threads(2), pytest.raises(IndexError):
            trainer.train(corpus_of(nx.karate_club_graph(), rounds=100), **DEFAULTS)
        returned.set()

    monkeypatch.setattr(trainer, "train_batches", fail_once)
    threading.Thread(target=train, daemon=True).start()
    try:
        assert returned.wait(300)
    finally:
        close(queues[0])  # Lets a stuck thread end.

"""Skip-gram with negative sampling."""

import math

import numpy as np

from embedlab.kernels.corpus import Corpus
from embedlab.kernels.lanes import Lanes, Model, Scratch, train_batches
from embedlab.kernels.random import alias_table, new_key
from embedlab.kernels.simd import LINE, WIDTH
from embedlab.kernels.threads import parallel_map, thread_count
from embedlab.kernels.tickets import new_queue
from embedlab.kernels.tiles import TILE
from embedlab.progress import SILENT, Progress

FINAL_RATE = 1e-4
WALKING = 0.05
TUNE = dict(lanes=4, per=2, shared=8, pool=128, stiff=0.5)


def train(
    corpus: Corpus,
    *,
    dim: int,
    window: int,
    negatives: int,
    epochs: int,
    learning_rate: float,
    seed: int,
    progress: Progress = SILENT,
) -> np.ndarray:
    """One float32 row per token; zeros for a token that never occurs."""
    counts = corpus.counts(lambda done: progress.update(WALKING * done, "Walking"))
    random = np.random.default_rng([seed, 1])
    table = _aligned_zeros(2 * corpus.n_tokens, math.ceil(dim / WIDTH) * WIDTH)
    vectors = table[::2, :dim]
    vectors[:] = (random.random(vectors.shape, np.float32) - 0.5) / dim
    vectors[counts == 0] = 0
    model = Model(
        table,
        alias_table(counts**0.75),
        window,
        negatives,
        TUNE["shared"],
        TUNE["pool"],
        TUNE["per"],
        TUNE["stiff"],
    )
    n_lanes = TUNE["lanes"]
    slots = min(len(table), 2 * model.walks_per_lane * corpus.length + model.pool)
    stride = (math.ceil(dim / LINE) | 1) * LINE
    lanes = Lanes(
        _aligned_zeros(n_lanes, slots, stride),
        np.zeros((n_lanes, slots), np.int64),
        np.zeros((n_lanes, slots), np.float32),
        np.zeros(n_lanes, np.int64),
        np.zeros((n_lanes, 2)),
    )
    scratches = [_scratch(model) for _ in range(min(thread_count(), n_lanes))]
    done, total = 0, epochs * corpus.n_walks
    for _ in range(epochs):
        for chunk in corpus.chunks():
            rates = learning_rate * np.maximum(1 - (done + np.arange(len(chunk))) / total, FINAL_RATE)
            key, queue = new_key(random), new_queue()
            parallel_map(
                lambda s: train_batches(model, lanes, s, chunk, rates, key, queue, len(scratches)), scratches
            )
            done += len(chunk)
            loss, pairs = lanes.losses.sum(axis=0)
            lanes.losses[:] = 0
            if pairs:
                progress.loss("Skip-gram", loss / pairs)
            progress.update(WALKING + (1 - WALKING) * done / total, "Training")
            progress.preview(vectors.copy)
    return vectors.copy()


def rate_at(done: float, learning_rate: float) -> float:
    """The rate once the fraction `done` of training is over."""
    return learning_rate * max(1 - done, FINAL_RATE)


def _scratch(model: Model) -> Scratch:
    targets = 2 * model.window + TILE + model.shared + 1
    return Scratch(
        np.full(len(model.table), -1, np.int32),
        np.zeros((len(model.table), 2), np.float32),
        np.zeros(model.pool, np.int64),
        np.zeros(TILE, np.int64),
        np.zeros(targets, np.int64),
        _aligned_zeros(targets * TILE),
        _aligned_zeros(targets * TILE),
    )


def _aligned_zeros(*shape: int) -> np.ndarray:
    """float32 zeros that start on a cache line."""
    size = math.prod(shape)
    spare = np.zeros(size + LINE, np.float32)
    start = -(spare.ctypes.data // spare.itemsize) % LINE
    return spare[start : start + size].reshape(shape)

"""Skip-gram with negative sampling: word2vec's objective, with its sampling replaced by weights.

word2vec shrinks each window at random, so a pair g steps apart is trained on with probability
(window + 1 - g) / window, and then draws its own negatives. Here every pair is trained on, with
that probability as its weight, and a few negatives drawn for each tile share the weight of all.
"""

import math
from functools import partial

import numpy as np

from embedlab.kernels.corpus import Corpus
from embedlab.kernels.lanes import NONE, Lanes, Model, Scratch, Work, train_batches
from embedlab.kernels.random import alias_table, new_key
from embedlab.kernels.simd import LINE, WIDTH, aligned_zeros
from embedlab.kernels.threads import parallel_map, thread_count
from embedlab.kernels.tickets import new_queue
from embedlab.kernels.tiles import TILE, Tile
from embedlab.progress import SILENT, Progress

FINAL_RATE = 1e-4
WALKING = 0.05
"""The part of the progress bar that goes to making and counting the walks."""
NEGATIVE_WEIGHT = 3.5
"""How many negatives one drawn negative stands for. At this, steps are about as noisy as word2vec's."""
POOL_TILES = 8
"""A lane draws the negatives of this many tiles, and its tiles take them in turn."""
LANE_ENTRIES = 160
PRODUCTS_PER_REPORT = 2**31
LOSS_POINTS = 50
TUNE: dict = {}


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
    model = _new_model(counts, dim, window, negatives, random)
    lanes = _new_lanes(model, corpus)
    scratches = [_new_scratch(model, lanes) for _ in range(min(thread_count(), len(lanes.ends)))]
    vectors = model.table[::2, :dim]

    batch = len(lanes.ends) * lanes.walks_each
    products = batch * corpus.length * len(scratches[0].tile.targets) * model.table.shape[1]
    loss_every = int(np.clip(corpus.n_walks // 2000, 1, 16))
    for walks, before, after in corpus.passes(epochs, batch * math.ceil(PRODUCTS_PER_REPORT / products)):
        rates = rate_at(np.linspace(before, after, len(walks), endpoint=False), learning_rate)
        losses = np.zeros((math.ceil(len(walks) / loss_every), 2))
        work = Work(walks, rates, losses, loss_every, new_key(random), new_queue(), len(scratches))
        parallel_map(partial(train_batches, model, lanes, work), scratches)
        for part in np.array_split(losses, math.ceil(LOSS_POINTS * (after - before))):
            loss, pairs = part.sum(axis=0)
            if pairs:
                progress.loss("Skip-gram", float(loss / pairs))
        progress.update(WALKING + (1 - WALKING) * after, "Training")
        progress.preview(vectors.copy)
    return vectors.copy()


def rate_at(done: np.ndarray | float, learning_rate: float) -> np.ndarray:
    """The rate once the fraction `done` of training is over."""
    return learning_rate * np.maximum(1 - done, FINAL_RATE)


def _new_model(
    counts: np.ndarray, dim: int, window: int, negatives: int, random: np.random.Generator
) -> Model:
    table = aligned_zeros(2 * len(counts), math.ceil(dim / WIDTH) * WIDTH)
    table[::2, :dim] = random.random((len(counts), dim), np.float32)
    table[::2, :dim] -= 0.5
    table[::2] *= (counts > 0)[:, None] * np.float32(TUNE.get("zi", 2) / dim)
    pairs = window + 1
    shared = max(negatives, math.ceil(negatives * pairs / TUNE.get("nw", NEGATIVE_WEIGHT)))
    gaps = np.abs(np.arange(1 - window - TILE, window + TILE))
    taper = (np.maximum(window + 1 - gaps, 0) * (gaps > 0) / window).astype(np.float32)
    noise = counts**0.75 / (counts**0.75).sum()
    crowding = TUNE.get("cr", 2) * (negatives + 1) * pairs * math.sqrt(1 / shared + noise @ noise)
    return Model(table, alias_table(noise), window, taper, negatives, shared, float(crowding))


def _new_lanes(model: Model, corpus: Corpus) -> Lanes:
    """More lanes can feed more threads, but see less of each other's work: only a long run gets many."""
    entries = corpus.n_walks * corpus.length
    count = 1 if entries < 2**18 else 4 if entries < 2**22 else 8 if entries < 2**25 else 16
    count = TUNE.get("lanes", count)
    walks_each = TUNE.get("per", max(1, LANE_ENTRIES // corpus.length))
    slots = count * min(len(model.table), 2 * walks_each * corpus.length + POOL_TILES * model.shared)
    # With an odd number of cache lines to a row, the same column of many rows fits in the cache.
    rows = aligned_zeros(slots, (math.ceil(model.table.shape[1] / LINE) | 1) * LINE)
    return Lanes(
        rows, np.zeros(slots, np.int32), np.zeros(slots, np.float32), np.zeros(count, np.int64), walks_each
    )


def _new_scratch(model: Model, lanes: Lanes) -> Scratch:
    targets = 2 * model.window + TILE + model.shared + 1
    tile = Tile(
        centres=np.zeros(TILE, np.int64),
        targets=np.zeros(targets, np.int64),
        weights=aligned_zeros(targets * TILE),
        scores=aligned_zeros(targets * TILE),
        places=np.zeros(len(lanes.rows), np.int32),
    )
    return Scratch(
        slot_of=np.full(len(model.table), NONE, np.int32),
        earlier=np.zeros(len(lanes.rows), np.int32),
        merging=np.zeros(len(lanes.rows), np.int32),
        pool=np.zeros(POOL_TILES * model.shared, np.int32),
        tile=tile,
    )

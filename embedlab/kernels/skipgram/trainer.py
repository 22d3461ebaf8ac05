"""Skip-gram with negative sampling: word2vec's objective, with its sampling replaced by weights.

word2vec shrinks each window at random, so a pair g steps apart is trained on with probability
(window + 1 - g) / window, and then draws its own negatives. Here every pair is trained on, with
that probability as its weight, and a few negatives drawn for each tile share the weight of all.
`docs/internals/skip-gram.md` describes the whole trainer.
"""

import math
from functools import partial

import numpy as np

from embedlab.kernels.runtime.rng import alias_table, new_key
from embedlab.kernels.runtime.simd import LINE, WIDTH, aligned_zeros
from embedlab.kernels.runtime.threads import parallel_map, thread_count
from embedlab.kernels.runtime.work_queue import close, new_queue
from embedlab.kernels.skipgram.schedule import Layout, Plan, plan_batches
from embedlab.kernels.skipgram.sgd_step import TILE, Tile, new_tile
from embedlab.kernels.skipgram.shards import SkipGramModel, Work, train_batches
from embedlab.kernels.skipgram.typed_negatives import types_and_noise
from embedlab.kernels.walks.corpus import Corpus
from embedlab.progress import SILENT, Progress

FINAL_RATE = 1e-4
WALKING = 0.05
"""The part of the progress bar that goes to making and counting the walks."""
NEGATIVE_WEIGHT = 3.5
"""How many negatives one drawn negative stands for. At this, steps are about as noisy as word2vec's."""
CURVATURE = 0.5
"""The curvature of one pair's loss, roughly, once training has settled."""
POOL_TILES = 8
SHARD_ENTRIES = 320
PRODUCTS_PER_REPORT = 3e9
LOSS_POINTS = 40
TILES_PER_POINT = 8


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
    pairs = min(window + 1, corpus.length)  # the weight of one centre's pairs, at most
    shared = max(negatives, math.ceil(negatives * pairs / NEGATIVE_WEIGHT))
    layout = _layout(corpus, POOL_TILES * shared)
    token_types, noise = types_and_noise(corpus.token_types, counts, layout.n_rows + layout.slots)
    random = np.random.default_rng([seed, 1])
    model = SkipGramModel(
        table=_new_table(layout, dim, counts > 0, random),
        width=math.ceil(dim / WIDTH) * WIDTH,
        window=window,
        window_weights=_window_weights(window),
        negatives=negatives,
        shared=shared,
        # A step diverges when too much of its weight falls on one row: with few negatives, or few nodes.
        substep_factor=2 * (negatives + 1) * pairs * math.sqrt(1 / shared + noise @ noise),
        token_types=token_types,
    )
    vectors, noise_table = model.table[: layout.n_rows : 2, :dim], alias_table(noise)
    tiles = [new_tile(window, shared, model.width) for _ in range(min(thread_count(), layout.shards))]

    batch = layout.shards * layout.walks_per_shard
    products = batch * corpus.length * len(tiles[0].targets) * model.width
    for walks, before, after in corpus.passes(epochs, batch * math.ceil(PRODUCTS_PER_REPORT / products)):
        done = before + (after - before) * np.arange(0, len(walks), batch) / len(walks)
        rates = rate_at(done, learning_rate)
        plan = plan_batches(layout, walks, noise_table, CURVATURE * pairs * rates, new_key(random))
        work = Work(rates, np.zeros((len(rates), 2)), new_key(random), new_queue(), len(tiles))
        parallel_map(partial(_train_on_thread, model, layout, plan, work), tiles)
        _report_losses(work.losses, after - before, progress)
        progress.update(WALKING + (1 - WALKING) * after, "Training")
        progress.preview(vectors.copy)
    return vectors.copy()


def _train_on_thread(model: SkipGramModel, layout: Layout, plan: Plan, work: Work, tile: Tile) -> None:
    try:
        train_batches(model, layout, plan, work, tile)
    finally:
        close(work.queue)


def rate_at(done: np.ndarray | float, learning_rate: float) -> np.ndarray:
    """The learning rate once the fraction `done` of training is over."""
    return learning_rate * np.maximum(1 - done, FINAL_RATE)


def _report_losses(losses: np.ndarray, fraction: float, progress: Progress) -> None:
    """Points on the curve for this `fraction` of training: the loss per positive pair, over several tiles."""
    for part in np.array_split(losses, math.ceil(min(LOSS_POINTS * fraction, len(losses) / TILES_PER_POINT))):
        loss, weight = part.sum(axis=0)
        if weight:
            progress.loss("Skip-gram", float(loss / weight))


def _layout(corpus: Corpus, pool: int) -> Layout:
    """More shards can use more threads, but read staler rows: only a large corpus gets many."""
    entries = corpus.n_walks * corpus.length
    shards = 1 if entries < 2**18 else 4 if entries < 2**22 else 8 if entries < 2**25 else 16
    return Layout(2 * corpus.n_tokens, shards, max(1, SHARD_ENTRIES // corpus.length), corpus.length, pool)


def _new_table(layout: Layout, dim: int, seen: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Vectors start uniform within 1 / dim of zero, as gensim's do, and contexts at zero."""
    # With an odd number of cache lines to a row, the same column of many rows fits in the cache.
    table = aligned_zeros(layout.n_rows + layout.slots, (math.ceil(dim / LINE) | 1) * LINE)
    vectors = table[: layout.n_rows : 2, :dim]
    vectors[:] = random.random(vectors.shape, np.float32)
    vectors -= 0.5
    vectors *= 2 / dim
    vectors[~seen] = 0
    return table


def _window_weights(window: int) -> np.ndarray:
    gaps = np.abs(np.arange(1 - window - TILE, window + TILE))
    return (np.maximum(window + 1 - gaps, 0) * (gaps > 0) / window).astype(np.float32)

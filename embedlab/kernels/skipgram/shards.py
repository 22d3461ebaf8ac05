"""Run the schedule of skip-gram on any number of threads: train each shard, then merge the copies."""

from typing import Any, NamedTuple

import numpy as np
from numba import intp, uint64

from embedlab.kernels.runtime import work_queue
from embedlab.kernels.runtime.jit import njit_inline, njit_internal, njit_noalloc
from embedlab.kernels.runtime.rng import draw, uniform
from embedlab.kernels.runtime.simd import LINE, fma, load_lanes, prefetch_row, splat_lanes, store
from embedlab.kernels.skipgram.schedule import NONE, Layout, Plan
from embedlab.kernels.skipgram.sgd_step import (
    TILE,
    Tile,
    add_context,
    add_loss,
    descend,
    score,
    scores_to_steps,
)
from embedlab.kernels.skipgram.typed_negatives import NodeTypes, weigh_by_type

PREFETCH_DISTANCE = 3
"""How many rows ahead of copying or merging a row is prefetched."""


class SkipGramModel(NamedTuple):
    table: np.ndarray
    """The rows of the `Layout`, then its slots."""
    width: int
    """The dimension, rounded up to whole vectors. The columns past it stay zero."""
    window: int
    window_weights: np.ndarray
    """The weight of a pair, by its gap from the middle entry."""
    negatives: int
    shared: int
    """How many drawn negatives stand in for all those of a tile."""
    substep_factor: float
    """A tile's step is taken in 1 + rate * substep_factor substeps, rounded down."""
    token_types: NodeTypes


class Work(NamedTuple):
    """What the threads share during one call."""

    rates: np.ndarray
    losses: np.ndarray
    """For each batch, what `add_loss` gives on one random tile of its first shard."""
    key: int
    queue: np.ndarray
    threads: int


@njit_noalloc
def train_batches(model: SkipGramModel, layout: Layout, plan: Plan, work: Work, tile: Tile) -> None:
    """Do `work`, together with every other thread that was given it. `tile` is this thread's own."""
    while True:
        batch, task = work_queue.take(work.queue, len(plan.rows), layout.shards, work.threads)
        if batch == len(plan.rows):
            return
        if task < layout.shards:
            start, stop = plan.bounds[batch, task], plan.bounds[batch, task + 1]
            _copy(model, layout.n_rows, plan.origins[batch], start, stop)
            _train_shard(model, layout, plan.rows[batch, task], work, tile, batch, task)
        else:
            part, count = task - layout.shards, plan.n_merges[batch]
            start, stop = count * part // work.threads, count * (part + 1) // work.threads
            _merge(model, layout.n_rows, plan, batch, start, stop)
        work_queue.finish(work.queue)


@njit_internal
def _copy(model: SkipGramModel, first_slot: int, origins: np.ndarray, start: int, stop: int) -> None:
    table, stride = model.table, model.table.shape[1]
    for slot in range(start, stop):
        prefetch_row(table, origins[min(slot + PREFETCH_DISTANCE, stop - 1)], model.width, False)
        prefetch_row(table, first_slot + min(slot + PREFETCH_DISTANCE, stop - 1), model.width, True)
        if len(model.token_types.of_row):
            model.token_types.of_row[first_slot + slot] = model.token_types.of_row[origins[slot]]
        source, copy = origins[slot] * stride, (first_slot + slot) * stride
        for k in range(0, model.width, LINE):
            store(table, copy + k, load_lanes(table, source + k, LINE))


@njit_internal
def _train_shard(
    model: SkipGramModel, layout: Layout, rows: np.ndarray, work: Work, tile: Tile, batch: int, shard: int
) -> None:
    table, width, stride, rate = model.table, model.width, model.table.shape[1], work.rates[batch]
    span = layout.walks_per_shard * layout.length
    pool, used, turn = rows[2 * span :], 0, 0
    substeps = 1 + int(rate * model.substep_factor)
    u = uniform(draw(work.key, batch), 0)
    for start in range(0, span, layout.length):
        walk, length = rows[2 * start :], layout.length
        while length and walk[2 * length - 1] == NONE:
            length -= 1
        measured = int(u * length) // TILE * TILE if shard == start == 0 else NONE
        for first in range(0, length, TILE):
            contexts, count = _set_tile(model, tile, walk, length, first)
            for centre in range(TILE):
                position = start + first + TILE + centre
                tile.upcoming[centre] = rows[2 * min(position, span - 1)] * stride
                tile.upcoming[TILE + centre] = rows[2 * min(position + model.window, span - 1) + 1] * stride
            for substep in range(substeps):
                for target in range(contexts, count):
                    tile.targets[uint64(target)] = pool[uint64(turn)] * stride
                    turn = turn + 1 if turn + 1 < len(pool) else 0
                used += count - contexts
                if len(model.token_types.of_row):
                    weigh_by_type(model.token_types, tile, contexts, count, stride, model.negatives)
                # Negatives need fetching only until the pool has gone round once.
                fresh = max(0, min(model.shared, len(pool) - used))
                for index in range(fresh):
                    tile.upcoming[2 * TILE + index] = pool[used + index] * stride
                score(tile, count, table, width)
                if first == measured and not substep:
                    add_loss(tile, count, work.losses[batch])
                scores_to_steps(tile, count, rate / substeps)
                descend(tile, count, table, width, 2 * TILE + fresh)


@njit_inline
def _set_tile(model: SkipGramModel, tile: Tile, walk: np.ndarray, length: int, first: int) -> tuple[int, int]:
    """Set the centres, the contexts and all weights. Returns the numbers of contexts and of targets."""
    window, stride = model.window, model.table.shape[1]
    for pair in range(0, len(tile.weights), LINE):
        store(tile.weights, pair, splat_lanes(0, LINE))
    contexts: Any = intp(0)
    for position in range(max(first - window, 0), min(first + TILE + window, length)):
        gap = first - position + len(model.window_weights) // 2
        contexts = add_context(
            tile, contexts, walk[uint64(2 * position + 1)], stride, model.window_weights, gap
        )
    count = (contexts + model.shared + 1) // 2 * 2
    negative = tile.weights[contexts * TILE :]
    for centre in range(TILE):
        position = first + centre
        tile.centres[centre] = walk[uint64(2 * min(position, length - 1))] * stride
        if position < length:
            pairs = _side_weight(position, window) + _side_weight(length - 1 - position, window)
            negative[centre] = -pairs * model.negatives / (count - contexts)
        else:
            for target in range(contexts):
                tile.weights[uint64(target * TILE + centre)] = 0
    weights = load_lanes(negative, 0, TILE)
    for target in range(contexts + 1, count):
        store(tile.weights, target * TILE, weights)
    return contexts, count


@njit_internal
def _side_weight(entries: int, window: int) -> float:
    """The summed weight of the pairs on one side of a centre, where the walk has `entries` entries."""
    entries = min(entries, window)
    return entries * (2 * window + 1 - entries) / (2 * window)


@njit_internal
def _merge(model: SkipGramModel, first_slot: int, plan: Plan, batch: int, start: int, stop: int) -> None:
    table, stride = model.table, model.table.shape[1]
    origins, earlier, merges = plan.origins[batch], plan.earlier[batch], plan.merges[batch]
    for index in range(start, stop):
        slot = merges[min(index + PREFETCH_DISTANCE, stop - 1)]
        prefetch_row(table, origins[slot], model.width, True)
        while slot != NONE:
            prefetch_row(table, first_slot + slot, model.width, False)
            slot = earlier[slot]
        last = merges[index]
        row, kept = origins[last] * stride, splat_lanes(plan.damping[batch, index], LINE)
        for k in range(0, model.width, LINE):
            old, change, slot = load_lanes(table, row + k, LINE), splat_lanes(0, LINE), last
            while slot != NONE:
                change = change + (load_lanes(table, (first_slot + slot) * stride + k, LINE) - old)
                slot = earlier[uint64(slot)]
            store(table, row + k, fma(kept, change, old))

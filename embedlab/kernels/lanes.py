"""Skip-gram on several threads, with a result that does not depend on how many.

A batch of walks is dealt to a fixed number of lanes. Each lane trains on private copies of the
rows that it needs; then the changes are added to the shared table in a fixed order.
"""

from typing import NamedTuple

import numpy as np
from numba import uint64

from embedlab.kernels import tickets
from embedlab.kernels.compiling import inner, lean
from embedlab.kernels.random import draw, pick, uniform
from embedlab.kernels.simd import WIDTH, fma, load, prefetch_row, splat, store
from embedlab.kernels.tiles import TILE, Tile, add_context, add_loss, descend, score, to_steps

NONE = -1
AHEAD = 4
"""How many rows before its turn a row is fetched from memory."""
STIFFNESS = 0.5
"""Turns a strain into the share of the way that a row goes; see `_damping`."""


class Model(NamedTuple):
    table: np.ndarray
    """Row 2t is the vector of token t, and row 2t + 1 its vector as a context."""
    noise: np.ndarray
    """The alias table of negatives."""
    window: int
    taper: np.ndarray
    """The weight of a pair, by its gap from the middle entry."""
    negatives: int
    shared: int
    """How many drawn negatives stand in for all those of a tile."""
    crowding: float
    """A tile is split into 1 + rate * crowding smaller steps, rounded down."""


class Lanes(NamedTuple):
    """The private rows. Each lane owns an equal run of slots, and fills it from the start."""

    rows: np.ndarray
    origins: np.ndarray
    """The row of the table that each slot copies."""
    strains: np.ndarray
    """The learning rate times the weight of the pairs that each slot took part in."""
    ends: np.ndarray
    """The first free slot of each lane."""
    walks_each: int


class Scratch(NamedTuple):
    """What one thread works in."""

    slot_of: np.ndarray
    """For each row of the table; `NONE` between tasks."""
    earlier: np.ndarray
    """In a merge, the slot of an earlier lane that copies the same row."""
    merging: np.ndarray
    pool: np.ndarray
    """The slots of the negatives that a lane's tiles choose from."""
    tile: Tile


class Work(NamedTuple):
    walks: np.ndarray
    rates: np.ndarray
    losses: np.ndarray
    """For every `loss_every`th walk, what `add_loss` gives on one random tile."""
    loss_every: int
    key: int
    queue: np.ndarray
    threads: int


@lean
def train_batches(model: Model, lanes: Lanes, work: Work, scratch: Scratch) -> None:
    """Do `work`, together with every other thread that was given it."""
    n_lanes = len(lanes.ends)
    while True:
        ticket = tickets.take(work.queue)
        batch, task = divmod(ticket, n_lanes + work.threads)
        if batch * n_lanes * lanes.walks_each >= len(work.walks):
            return
        if task < n_lanes:
            tickets.wait(work.queue, ticket - task)
            _train_lane(model, lanes, work, scratch, task, (batch * n_lanes + task) * lanes.walks_each)
        else:
            tickets.wait(work.queue, ticket - task + n_lanes)
            _merge(model.table, lanes, scratch, task - n_lanes, work.threads)
        tickets.finish(work.queue)


@inner
def _train_lane(model: Model, lanes: Lanes, work: Work, scratch: Scratch, lane: int, first: int) -> None:
    table, rows, origins, slot_of = model.table, lanes.rows, lanes.origins, scratch.slot_of
    width, stride = table.shape[1], rows.shape[1]
    last = min(first + lanes.walks_each, len(work.walks))
    start = end = lane * len(rows) // len(lanes.ends)
    for walk in range(first, last):
        for token in work.walks[walk]:
            if token >= 0 and slot_of[2 * token] == NONE:
                end = _claim(2 * token, slot_of, origins, end)
                end = _claim(2 * token + 1, slot_of, origins, end)
    key = draw(work.key, -1 - first)
    for index in range(len(scratch.pool)):
        row = 2 * pick(model.noise, 0, len(model.noise), uniform(key, index)) + 1
        end = _claim(row, slot_of, origins, end)
        scratch.pool[index] = slot_of[row]
    lanes.ends[lane] = end

    for slot in range(start, end):
        prefetch_row(table, origins[min(slot + AHEAD, end - 1)])
        lanes.strains[slot], source = 0, origins[slot] * width
        for k in range(0, width, WIDTH):
            store(rows, slot * stride + k, load(table, source + k))
    for walk in range(first, last):
        _train_walk(model, lanes, work, scratch, walk)
    pulled = 0.0
    for slot in range(start, end):
        slot_of[origins[slot]] = NONE
        pulled += lanes.strains[slot] / 2
    # Once training settles, the negatives push as hard as the true pairs pull.
    for slot in scratch.pool:
        lanes.strains[slot] += pulled / len(scratch.pool)


@inner
def _claim(row: int, slot_of: np.ndarray, origins: np.ndarray, end: int) -> int:
    if slot_of[row] != NONE:
        return end
    slot_of[row], origins[end] = end, row
    return end + 1


@inner
def _train_walk(model: Model, lanes: Lanes, work: Work, scratch: Scratch, index: int) -> None:
    slot_of, pool, tile, rows, strains = (
        scratch.slot_of,
        scratch.pool,
        scratch.tile,
        lanes.rows,
        lanes.strains,
    )
    window, width, stride = model.window, model.table.shape[1], rows.shape[1]
    walk, rate, key = work.walks[index], work.rates[index], draw(work.key, index)
    length = len(walk)
    while length and walk[length - 1] < 0:
        length -= 1
    repeats = 1 + int(rate * model.crowding)
    measured = int(uniform(key, 0) * length) // TILE * TILE if index % work.loss_every == 0 else NONE
    turn = int(uniform(key, 1) * len(pool))
    for first in range(0, length, TILE):
        tile.weights[:] = 0
        contexts = 0
        for position in range(max(first - window, 0), min(first + TILE + window, length)):
            slot = slot_of[uint64(2 * walk[uint64(position)] + 1)]
            gap = position - first + len(model.taper) // 2
            contexts = add_context(tile, contexts, slot, stride, model.taper, gap)
        count = (contexts + model.shared + 1) // 2 * 2
        for centre in range(TILE):
            position = first + centre
            slot = slot_of[2 * walk[min(position, length - 1)]]
            tile.centres[centre] = slot * stride
            if position >= length:
                tile.weights[centre::TILE] = 0
                continue
            pairs = _reach(position, window) + _reach(length - 1 - position, window)
            push = -pairs * model.negatives / (count - contexts)
            for target in range(contexts, count):
                tile.weights[uint64(target * TILE + centre)] = push
            # Pairs are symmetric, so the context row in the next slot bears the same.
            strains[slot] += rate * pairs
            strains[slot + 1] += rate * pairs
        for repeat in range(repeats):
            for target in range(contexts, count):
                turn = turn + 1 if turn + 1 < len(pool) else 0
                tile.targets[uint64(target)] = pool[uint64(turn)] * stride
            score(tile, count, rows, width)
            if first == measured and not repeat:
                add_loss(tile, count, work.losses[index // work.loss_every])
            to_steps(tile, count, rate / repeats)
            descend(tile, count, rows, width)


@inner
def _reach(room: int, window: int) -> float:
    """The summed weight of the pairs on one side of a centre, where the walk has `room` entries."""
    room = min(room, window)
    return room * (2 * window + 1 - room) / (2 * window)


@inner
def _merge(table: np.ndarray, lanes: Lanes, scratch: Scratch, shard: int, shards: int) -> None:
    """Bring the lanes' changes into this shard's rows of the table."""
    rows, slot_of, earlier, merging = lanes.rows, scratch.slot_of, scratch.earlier, scratch.merging
    width, stride = table.shape[1], rows.shape[1]
    low, high = len(table) * shard // shards, len(table) * (shard + 1) // shards
    count = 0
    for lane in range(len(lanes.ends)):
        for slot in range(lane * len(rows) // len(lanes.ends), lanes.ends[lane]):
            row = lanes.origins[slot]
            if low <= row < high:
                merging[count] = row
                count += slot_of[row] == NONE
                earlier[slot], slot_of[row] = slot_of[row], slot

    for index in range(count):
        upcoming = merging[min(index + AHEAD, count - 1)]
        prefetch_row(table, upcoming)
        prefetch_row(rows, slot_of[upcoming])
        row = merging[index]
        last, slot_of[row] = slot_of[row], NONE
        if earlier[last] == NONE:
            for k in range(0, width, WIDTH):
                store(table, row * width + k, load(rows, last * stride + k))
            continue
        share = splat(_damping(lanes.strains, earlier, last))
        for k in range(0, width, WIDTH):
            old, change, slot = load(table, row * width + k), splat(0), last
            while slot != NONE:
                change = change + (load(rows, slot * stride + k) - old)
                slot = earlier[slot]
            store(table, row * width + k, fma(share, change, old))


@inner
def _damping(strains: np.ndarray, earlier: np.ndarray, slot: int) -> float:
    """The share of the summed changes to keep, so that a hub does not overshoot.

    Under a strain s a row goes about s / (1 + s) of the way to where it would settle. The lanes
    together should go as far as one lane would under all their strain: light changes add up, and
    heavy ones are averaged.
    """
    together = apart = 0.0
    while slot != NONE:
        strain = STIFFNESS * strains[slot] + 1e-9
        together += strain
        apart += strain / (1 + strain)
        slot = earlier[slot]
    return together / (1 + together) / apart

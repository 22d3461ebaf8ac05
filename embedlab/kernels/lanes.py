"""Skip-gram on several threads, with a result that does not depend on how many.

A batch of walks is dealt to a fixed number of lanes. Each lane trains on private copies of the
rows that it needs; then the changes are added to the shared table, in lane order.
"""

from typing import NamedTuple

import numpy as np

from embedlab.kernels import tickets
from embedlab.kernels.compiling import inner, lean
from embedlab.kernels.random import draw, pick, uniform
from embedlab.kernels.simd import LINE, WIDTH, fma, load, prefetch, splat, store
from embedlab.kernels.tiles import TILE, add_loss, descend, score, slopes

AHEAD = 4
LOSS_EVERY = 127


class Model(NamedTuple):
    table: np.ndarray
    """Row 2t is the vector of token t, and row 2t + 1 its vector as a context."""
    noise: np.ndarray
    """The alias table of negatives."""
    window: int
    negatives: int
    shared: int
    """How many drawn negatives stand in for all those of a tile."""
    pool: int
    """How many negatives a lane draws, for its tiles to choose from."""
    walks_per_lane: int
    stiffness: float


class Lanes(NamedTuple):
    """Each array's first axis is the lane, and its second the slot of a private row."""

    rows: np.ndarray
    origins: np.ndarray
    """The row of the table that a slot copies."""
    strains: np.ndarray
    """The learning rate times the weight of the pairs that a slot took part in."""
    used: np.ndarray
    losses: np.ndarray


class Scratch(NamedTuple):
    """What one thread works in."""

    slot_of: np.ndarray
    """For each row of the table, or -1."""
    totals: np.ndarray
    pool: np.ndarray
    centres: np.ndarray
    targets: np.ndarray
    weights: np.ndarray
    scores: np.ndarray


@lean
def train_batches(
    model: Model,
    lanes: Lanes,
    scratch: Scratch,
    walks: np.ndarray,
    rates: np.ndarray,
    key: int,
    queue: np.ndarray,
    shards: int,
) -> None:
    """Train on `walks`, each at its rate, together with every thread that was given this `queue`."""
    n_lanes, size = len(lanes.used), model.walks_per_lane
    while True:
        ticket = tickets.take(queue)
        batch, task = divmod(ticket, n_lanes + shards)
        if batch * n_lanes * size >= len(walks):
            return
        if task < n_lanes:
            tickets.wait(queue, ticket - task)
            first = (batch * n_lanes + task) * size
            mine = slice(first, first + size)
            _train_lane(model, lanes, task, scratch, walks[mine], rates[mine], draw(key, first))
        else:
            tickets.wait(queue, ticket - task + n_lanes)
            _merge(model, lanes, scratch.totals, task - n_lanes, shards)
        tickets.finish(queue)


@inner
def _train_lane(
    model: Model, lanes: Lanes, lane: int, scratch: Scratch, walks: np.ndarray, rates: np.ndarray, key: int
) -> None:
    table, slot_of = model.table, scratch.slot_of
    rows, origins, strains = lanes.rows[lane], lanes.origins[lane], lanes.strains[lane]
    width, stride = table.shape[1], rows.shape[1]

    used = 0
    for walk in walks:
        for token in walk:
            if token >= 0:
                used = _claim(2 * token, slot_of, origins, used)
                used = _claim(2 * token + 1, slot_of, origins, used)
    for index in range(model.pool if used else 0):
        row = 2 * pick(model.noise, 0, len(model.noise), uniform(key, -1 - index)) + 1
        used = _claim(row, slot_of, origins, used)
        scratch.pool[index] = slot_of[row]
    lanes.used[lane] = used

    for slot in range(used):
        _fetch(table, origins[min(slot + AHEAD, used - 1)])
        strains[slot] = 0
        for k in range(0, width, WIDTH):
            store(rows, slot * stride + k, load(table, origins[slot] * width + k))
    for index in range(len(walks)):
        _train_walk(
            model, rows, strains, scratch, walks[index], rates[index], draw(key, index), lanes.losses[lane]
        )
    for slot in range(used):
        _fetch(table, origins[min(slot + AHEAD, used - 1)])
        slot_of[origins[slot]] = -1
        for k in range(0, width, WIDTH):
            at = slot * stride + k
            store(rows, at, load(rows, at) - load(table, origins[slot] * width + k))


@inner
def _claim(row: int, slot_of: np.ndarray, origins: np.ndarray, used: int) -> int:
    if slot_of[row] >= 0:
        return used
    slot_of[row], origins[used] = used, row
    return used + 1


@inner
def _fetch(table: np.ndarray, row: int) -> None:
    for k in range(0, table.shape[1], LINE):
        prefetch(table, row * table.shape[1] + k)


@inner
def _train_walk(
    model: Model,
    rows: np.ndarray,
    strains: np.ndarray,
    scratch: Scratch,
    walk: np.ndarray,
    rate: float,
    key: int,
    losses: np.ndarray,
) -> None:
    slot_of, _, pool, centres, targets, weights, scores = scratch
    window, width, stride = model.window, model.table.shape[1], rows.shape[1]
    length = len(walk)
    while length and walk[length - 1] < 0:
        length -= 1
    for first in range(0, length, TILE):
        start, stop = max(first - window, 0), min(first + TILE + window, length)
        contexts = stop - start
        shared = model.shared + (contexts + model.shared) % 2
        count = contexts + shared
        for index in range(contexts):
            targets[index] = slot_of[2 * walk[start + index] + 1] * stride
        pushed = 0.0
        for index in range(TILE):
            centre = first + index
            slot = slot_of[2 * walk[min(centre, length - 1)]]
            centres[index] = slot * stride
            pairs = 0.0
            for other in range(contexts):
                gap = abs(start + other - centre)
                weight = max(window + 1 - gap, 0) * (1 / window) if gap and centre < length else 0.0
                weights[other * TILE + index] = weight
                pairs += weight
            for other in range(contexts, count):
                weights[other * TILE + index] = -pairs * model.negatives / shared
            strains[slot] += rate * pairs
            strains[slot + 1] += rate * pairs
        chance = draw(key, first)
        for index in range(shared):
            targets[contexts + index] = pool[(chance + index) % model.pool] * stride
        score(rows, width, centres, targets, count, scores)
        if (chance >> 32) % LOSS_EVERY == 0:
            add_loss(scores, weights, count, losses)
        slopes(scores, weights, count, rate)
        descend(rows, width, centres, targets, count, scores)


@inner
def _merge(model: Model, lanes: Lanes, totals: np.ndarray, shard: int, shards: int) -> None:
    table, rows, origins, strains = model.table, lanes.rows, lanes.origins, lanes.strains
    width, stride = table.shape[1], rows.shape[2]
    low, high = len(table) * shard // shards, len(table) * (shard + 1) // shards
    for lane in range(len(rows)):
        for slot in range(lanes.used[lane]):
            row = origins[lane, slot]
            if low <= row < high:
                totals[row, 0] = totals[row, 1] = 0
    for lane in range(len(rows)):
        for slot in range(lanes.used[lane]):
            row = origins[lane, slot]
            if low <= row < high:
                strain = strains[lane, slot] * model.stiffness + 1e-6
                totals[row, 0] += strain
                totals[row, 1] += strain / (1 + strain)
    for lane in range(len(rows)):
        changes = rows[lane]
        for slot in range(lanes.used[lane]):
            row = origins[lane, slot]
            if low <= row < high:
                share = splat(totals[row, 0] / (1 + totals[row, 0]) / totals[row, 1])
                for k in range(0, width, WIDTH):
                    at = row * width + k
                    store(table, at, fma(share, load(changes, slot * stride + k), load(table, at)))

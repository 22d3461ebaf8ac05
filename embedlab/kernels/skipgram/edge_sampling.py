"""LINE's edge sampling: skip-gram with negative sampling on pairs drawn by weight, four to a tile."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from embedlab.kernels.runtime.jit import njit_noalloc
from embedlab.kernels.runtime.rng import alias_table, new_key, pick, uniform
from embedlab.kernels.runtime.simd import WIDTH, aligned_zeros
from embedlab.kernels.runtime.threads import parallel_map
from embedlab.kernels.skipgram.sgd_step import TILE, Tile, add_loss, descend, new_tile, score, scores_to_steps
from embedlab.kernels.skipgram.trainer import rate_at
from embedlab.progress import Progress

MIN_REPORTS = 20
PRODUCTS_PER_REPORT = 2**27
LOSS_EVERY = 64


class Pairs(NamedTuple):
    """Pairs of rows of a trainer's table, ready to be drawn. Build them with `of`."""

    rows: np.ndarray
    """A centre and a context for each pair."""
    alias: np.ndarray
    first_context: int
    noise: np.ndarray

    @classmethod
    def of(
        cls, weights: sparse.csr_array, first_centre: int, first_context: int, power: float = 0.75
    ) -> "Pairs":
        """Entry (u, v) pairs table row `first_centre + u` with `first_context + v`.

        Negatives follow the column sums to the given `power`.
        """
        centres = np.repeat(np.arange(weights.shape[0]), np.diff(weights.indptr))
        rows = np.column_stack([first_centre + centres, first_context + weights.indices]).astype(np.int32)
        return cls(rows, alias_table(weights.data), first_context, alias_table(weights.sum(axis=0) ** power))


class Trainer:
    """One table, and the `sources` that take turns to train it. Rows that are never a centre start at 0."""

    def __init__(
        self, name: str, sources: Sequence[Pairs], dim: int, negatives: int, random: np.random.Generator
    ) -> None:
        self.name, self.sources, self.negatives, self.random = name, sources, negatives, random
        n_rows = max(max(each.rows.max() + 1, each.first_context + len(each.noise)) for each in sources)
        self.table = aligned_zeros(n_rows, math.ceil(dim / WIDTH) * WIDTH)
        self.vectors = self.table[:, :dim]
        is_centre = np.zeros(n_rows, bool)
        for source in sources:
            is_centre[source.rows[:, 0]] = True
        self.vectors[is_centre] = (random.random((is_centre.sum(), dim), np.float32) - 0.5) / dim

    def draw(self, samples: int) -> np.ndarray:
        """One row per tile: its centres, their contexts, and an even number of negatives that they share."""
        rounds, shared = math.ceil(samples / TILE / len(self.sources)), self.negatives + self.negatives % 2
        tiles = np.empty((rounds * len(self.sources), 2 * TILE + shared), np.int32)
        for index, source in enumerate(self.sources):
            _draw(source, tiles, index, len(self.sources), new_key(self.random))
        return tiles

    def learn(self, samples: int, first_rate: float, last_rate: float) -> float:
        """Train on fresh draws, and return an estimate of the loss of a pair."""
        tiles, losses = self.draw(samples), np.zeros(2)
        shared = tiles.shape[1] - 2 * TILE
        tile = new_tile(0, shared, self.table.shape[1])
        weights = tile.weights.reshape(-1, TILE)
        weights[:TILE], weights[TILE : TILE + shared] = np.eye(TILE), -self.negatives / shared
        _learn(self.table, tile, tiles, (first_rate, last_rate), len(self.sources), losses)
        return float(losses[0] / losses[1])


def train(
    trainers: Sequence[Trainer],
    samples: int,
    learning_rate: float,
    progress: Progress,
    result: Callable[[], np.ndarray],
) -> np.ndarray:
    """Give each trainer `samples` pairs, side by side. `result` reads the vectors from their tables."""
    products = samples * (trainers[0].negatives + TILE) * (trainers[0].table.shape[1] + 32) // TILE
    reports = max(MIN_REPORTS, products // PRODUCTS_PER_REPORT)
    for done in range(reports):
        progress.update(done / reports, "Training")
        step = math.ceil(samples / reports), *rate_at(np.array([done, done + 1]) / reports, learning_rate)
        losses = parallel_map(lambda trainer: trainer.learn(*step), trainers)  # noqa: B023
        for trainer, loss in zip(trainers, losses, strict=True):
            progress.loss(trainer.name, loss)
        progress.preview(result)
    return result()


@njit_noalloc
def _draw(source: Pairs, tiles: np.ndarray, first: int, step: int, key: int) -> None:
    rows, alias, first_context, noise = source
    width = tiles.shape[1]
    for index in range(first, len(tiles), step):
        for slot in range(TILE):
            tiles[index, slot] = pick(alias, 0, len(rows), uniform(key, index * width + slot))
        for slot in range(2 * TILE, width):
            negative = pick(noise, 0, len(noise), uniform(key, index * width + slot))
            tiles[index, slot] = first_context + negative
    # In a loop of their own, many of these reads wait for memory at once.
    for index in range(first, len(tiles), step):
        for slot in range(TILE):
            pair = tiles[index, slot]
            tiles[index, slot], tiles[index, TILE + slot] = rows[pair, 0], rows[pair, 1]


@njit_noalloc
def _learn(
    table: np.ndarray, tile: Tile, tiles: np.ndarray, rates: tuple, sources: int, losses: np.ndarray
) -> None:
    first_rate, last_rate = rates
    width, count = table.shape[1], tiles.shape[1] - TILE
    for index in range(len(tiles)):
        for slot in range(TILE):
            tile.centres[slot] = tiles[index, slot] * width
        for slot in range(count):
            tile.targets[slot] = tiles[index, TILE + slot] * width
        for slot in range(TILE + count):
            tile.upcoming[slot] = tiles[min(index + 1, len(tiles) - 1), slot] * width
        score(tile, count, table, width)
        if index % (LOSS_EVERY * sources) < sources:
            add_loss(tile, count, losses)
        scores_to_steps(tile, count, first_rate + (last_rate - first_rate) * index / len(tiles))
        descend(tile, count, table, width, TILE + count)

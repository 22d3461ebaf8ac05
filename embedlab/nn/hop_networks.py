"""HopGAT's two ways to learn its attention: from walks alone, and from labels."""

from dataclasses import dataclass

import numpy as np

from embedlab.kernels.random import new_key
from embedlab.kernels.sparse import Pattern
from embedlab.kernels.walks import Walker
from embedlab.nn.hops import Surroundings, no_trust
from embedlab.nn.layers import (
    KEEP_ALL,
    Dropout,
    Sparse,
    Table,
    Weights,
    beside,
    glorot,
    linear,
    new_linear,
    times,
)
from embedlab.nn.losses import pair_loss
from embedlab.nn.primitives import Tensor, arc_products, elu, leaky_sums, matmul, normalised

PAIRS = 256
STEPS = 5
NEGATIVES = 5
SHARPNESS = 2.0
LAYERS = ("first", "second")
KEY_WIDTH = 8
TRUST_PACE = 10.0
"""Adam moves every weight at one pace, and these few must travel further than the others."""
T = dict(qk=1, add=1, trust=1, skip=1, base=1)


@dataclass(frozen=True)
class HopMean:
    """One layer that averages `table` and learns only how far to trust each clue."""

    surroundings: Surroundings
    table: np.ndarray

    def start(self) -> Weights:
        return {"trust": no_trust()}

    def attention(self, weights: Weights) -> Sparse:
        return self.surroundings.attention(weights["trust"])

    def vectors(self, weights: Weights) -> Tensor:
        return normalised(times(self.attention(weights), self.table))

    def loss(self, weights: Weights, walker: Walker, random: np.random.Generator) -> Tensor:
        """Skip-gram's loss on the output, for a fresh sample of nodes a few steps apart."""
        starts = random.choice(np.flatnonzero(np.diff(walker.indptr)), PAIRS)
        walks = walker.walk(starts, STEPS + 1, new_key(random))
        ends = walks[np.arange(PAIRS), random.integers(1, (walks >= 0).sum(axis=1))]
        sample = HopMean(self.surroundings.around(np.concatenate([starts, ends])), self.table)
        near = Pattern.listing(np.roll(np.arange(2 * PAIRS), PAIRS)[:, None])
        far = Pattern.listing(random.integers(2 * PAIRS, size=(2 * PAIRS, NEGATIVES)))
        return pair_loss(sample.vectors(weights), near, far, SHARPNESS)


@dataclass(frozen=True)
class HopClassifier:
    """Two layers that predict a node's labels from the inputs and the `shown` labels around it."""

    surroundings: Surroundings
    tables: dict[str, Table]
    dim: int
    frozen: bool

    def start(self, random: np.random.Generator, classes: int) -> Weights:
        width = self.dim // 2
        weights = {name: glorot(random, table.shape[1], width) for name, table in self.tables.items()}
        weights |= new_linear(random, "labels", classes, width) | new_linear(random, "out", self.dim, classes)
        weights |= new_linear(random, "first", 2 * width, self.dim - width)
        for name, inputs in zip(LAYERS, (width, self.dim - width), strict=True):
            weights[f"{name}.trust"] = no_trust()
            weights[f"{name}.key"] = glorot(random, inputs, KEY_WIDTH)
            weights[f"{name}.query"] = np.zeros((inputs, KEY_WIDTH), np.float32)
            weights |= {f"{name}.{end}": np.zeros((inputs, 1), np.float32) for end in ("own", "other")}
        return weights

    def attention(self, weights: Weights, name: str, table: Tensor) -> Sparse:
        if self.frozen:
            return self.surroundings.plain()
        arcs = self.surroundings.arcs
        own, other, query, key = (
            matmul(table, weights[f"{name}.{part}"]) for part in ("own", "other", "query", "key")
        )
        scores = 0
        if T["add"]:
            scores = leaky_sums(arcs, own, other)
        if T["qk"]:
            scores = scores + arc_products(arcs, query, key, 1)
        return self.surroundings.attention(T["trust"] * TRUST_PACE * weights[f"{name}.trust"], scores)

    def layers(self, weights: Weights, shown: np.ndarray, drop: Dropout = KEEP_ALL) -> tuple[Tensor, Sparse]:
        """The last hidden layer, and the attention of the first."""
        own = sum(times(drop(table), weights[name]) for name, table in self.tables.items())
        told = own + linear(weights, "labels", shown)
        attention = self.attention(weights, "first", told)
        hidden = elu(linear(weights, "first", drop(beside(own, times(attention, told)))))
        around = times(self.attention(weights, "second", hidden), hidden)
        return beside(hidden, around), attention

    def logits(self, weights: Weights, shown: np.ndarray, drop: Dropout = KEEP_ALL) -> Tensor:
        return linear(weights, "out", drop(self.layers(weights, shown, drop)[0]))

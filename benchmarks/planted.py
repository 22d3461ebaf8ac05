"""Graphs with planted faults, each with a mask of the changed nodes, and columns of noise."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from embedlab.graph import Graph
from embedlab.tasks.classify import labels_of

MIN_DEGREE = 4


def with_wrong_labels(graph: Graph, seed: int, share: float = 0.02) -> tuple[Graph, np.ndarray]:
    """Random nodes get another class, chosen at random."""
    random, labels = np.random.default_rng(seed), labels_of(graph)
    planted, count = _chosen(random, labels.counts > 0, share), len(labels.classes)
    codes = (labels.codes + planted * random.integers(1, count, graph.n_nodes)) % count
    column = {str(graph.label): np.array(labels.classes)[codes]}
    return replace(graph, nodes=graph.nodes.assign(**column)), planted


def with_outliers(graph: Graph, seed: int, share: float = 0.02) -> tuple[Graph, np.ndarray]:
    """Random nodes keep their degree, but all their edges lead to random nodes."""
    random = np.random.default_rng(seed)
    planted = _chosen(random, graph.degrees >= MIN_DEGREE, share)
    pairs = _planted_first(graph, planted)
    moved = planted[pairs[:, 0]]
    pairs[moved, 1] = random.integers(graph.n_nodes, size=moved.sum())
    return _with_pairs(graph, pairs), planted


def with_bridges(graph: Graph, seed: int, share: float = 0.02) -> tuple[Graph, np.ndarray]:
    """Random nodes keep their degree, but half of their edges lead into one other class."""
    random, labels = np.random.default_rng(seed), labels_of(graph)
    planted = _chosen(random, graph.degrees >= MIN_DEGREE, share)
    pairs = _planted_first(graph, planted)
    for row in np.flatnonzero(planted):
        edges = np.flatnonzero(pairs[:, 0] == row)
        other = random.choice(labels.codes[labels.codes != labels.codes[row]])
        moved = random.choice(edges, len(edges) // 2, replace=False)
        pairs[moved, 1] = random.choice(np.flatnonzero(labels.codes == other), len(moved))
    return _with_pairs(graph, pairs), planted


def noise_columns(groups: np.ndarray, seed: int) -> dict[str, Any]:
    """Twenty columns, with ties, heavy tails, and blanks that depend on the group."""
    random, n = np.random.default_rng(seed), len(groups)
    words = np.array([f"w{number}" for number in range(40)])
    kinds: list[Callable[[], Any]] = [
        lambda: random.normal(size=n),
        lambda: random.pareto(0.5, n),
        lambda: random.exponential(size=n) * (random.random(n) < 0.05),
        lambda: random.poisson(4, n),
        lambda: random.random(n) < 0.1,
        lambda: random.choice(list("abcde"), n),
        lambda: words[random.zipf(1.5, n) % 40],
        lambda: np.where(random.random(n) < 0.8 * (groups == 1), np.nan, random.normal(size=n)),
        lambda: ["|".join(each) for each in random.choice(words[:8], (n, 2))],
        lambda: [" ".join(each) for each in random.choice(words, (n, 5))],
    ]
    return {f"noise {place}": kind() for place, kind in enumerate(2 * kinds)}


def _chosen(random: np.random.Generator, eligible: np.ndarray, share: float) -> np.ndarray:
    rows, chosen = np.flatnonzero(eligible), np.zeros(len(eligible), bool)
    chosen[random.choice(rows, round(share * len(rows)), replace=False)] = True
    return chosen


def _planted_first(graph: Graph, planted: np.ndarray) -> np.ndarray:
    return np.where(planted[graph.pairs[:, 1:]], graph.pairs[:, ::-1], graph.pairs)


def _with_pairs(graph: Graph, pairs: np.ndarray) -> Graph:
    return graph.with_edges(Graph.from_edges(graph.ids, pairs[:, 0], pairs[:, 1]).adjacency)

"""The graphs that benchmarks run on."""

from dataclasses import replace

import numpy as np

from embedlab.datasets import load_dataset
from embedlab.graph import Graph


def load(name: str) -> Graph:
    """A dataset of the catalogue, or `hubs`."""
    return with_hubs() if name == "hubs" else load_dataset(name)


def with_hubs(n: int = 3000, classes: int = 6, hubs: int = 3) -> Graph:
    """Sparse planted communities, and a few hubs that are each joined to half of all nodes."""
    random = np.random.default_rng(0)
    sources, targets = random.integers(n, size=(2, 4 * n))
    inside = random.random(len(sources)) < 0.65
    targets[inside] += sources[inside] % classes - targets[inside] % classes
    hub, spoke = np.nonzero(random.random((hubs, n)) < 0.5)
    ids = [str(node) for node in range(n)]
    graph = Graph.from_edges(ids, np.r_[sources, hub], np.r_[targets, spoke], title="hubs")
    return replace(graph, nodes=graph.nodes.assign(label=np.arange(n) % classes), label="label")

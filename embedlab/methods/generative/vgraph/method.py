"""vGraph: communities and vectors that explain the edges together. The model is in `model.py`."""

from functools import partial
from operator import itemgetter
from typing import ClassVar

import numpy as np
from scipy import sparse

from embedlab.graph import Graph
from embedlab.methods.base import Fitting, Guide
from embedlab.methods.generative.base import GenerativeMethod
from embedlab.methods.generative.vgraph.model import Mixture
from embedlab.nn.layers import Weights, add_mean_self_loops, glorot, multiply, neighbour_mean
from embedlab.nn.training import Adam, train
from embedlab.params import param
from embedlab.spaces import unit_rows

MAX_AUTO_COUNT = 20
WARM_START_SCALE = 10
"""Scales the centres of a warm start, and so the confidence of the first assignments."""


class VGraph(GenerativeMethod):
    """A generative model of edges that learns communities and vectors together."""

    name = "vgraph"
    title = "vGraph"
    idea = (
        "Explains each edge in two steps: a node picks one of its communities, and the community picks a "
        "neighbour. Vectors and communities, overlapping ones too, are learned together."
    )
    paper = (
        "Sun, Qu, Hoffmann, Huang and Tang, vGraph: A Generative Model for Joint Community Detection and "
        "Node Representation Learning, NeurIPS 2019"
    )
    guide = Guide(
        objective=r"\max \sum_{(w,c) \in E} \log \sum_{j} p(j \mid w)\, p(c \mid j), \quad j \text{ a "
        r"community}",
        cost="Linear in epochs × edges × communities × dim.",
        strengths="Learns communities and vectors together, and lets communities overlap.",
        weaknesses="The number of communities has to be given, and some may stay empty.",
        uses="Social circles, protein complexes and other groups that overlap.",
        departures="The expectation over communities is exact, where the paper samples by Gumbel-softmax. By "
        "default training starts from clustered, smoothed noise, to which it owes much of its quality; the "
        "paper preset starts from noise alone. The paper is told the number of communities; ours is a guess "
        "unless you set it.",
    )
    colourings = ("Community", "Overlapping communities")
    paper_settings: ClassVar = {"dim": 128, "epochs": 1001, "learning_rate": 0.1, "head_start": 0}
    copies = 14

    dim: int = 64
    epochs: int = 50
    learning_rate: float = 0.03
    communities: int = param(
        0,
        f"How many communities to seek; 0 takes the cube root of the node count, up to {MAX_AUTO_COUNT}.",
        high=256,
        stops=(0, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50),
        main=True,
    )
    smoothing: float = param(
        0.1,
        "How strongly linked nodes with many neighbours in common are pushed into the same communities.",
        title="Smoothness weight",
        high=1000,
        stops=(0, 0.1, 1, 3, 10, 30, 100),
        main=True,
    )
    head_start: int = param(
        30,
        "The first guess is noise averaged this often along the edges, then clustered; 0 starts from noise.",
        title="Warm-start steps",
        high=1000,
        stops=(0, 3, 10, 30, 100),
        main=True,
    )

    def count(self, graph: Graph) -> int:
        linked = int(np.count_nonzero(graph.degrees))
        return min(self.communities or min(max(round(linked ** (1 / 3)), 2), MAX_AUTO_COUNT), linked)

    def cost(self, graph: Graph) -> float:
        each = 1e-9 * self.dim + 5e-9 * self.count(graph)
        return self.epochs * (1e-3 + each * (graph.n_edges + 8 * graph.n_nodes))

    def memory(self, graph: Graph) -> float:
        return super().memory(graph) + 30 * self.count(graph) * (graph.n_nodes + graph.n_edges)

    def fit(self, graph: Graph, fitting: Fitting) -> np.ndarray:
        mixture = Mixture.of(self.edges(graph))
        weights = self.learn(mixture, graph, fitting)
        community = np.where(graph.degrees > 0, mixture.posterior_sums(weights).argmax(axis=1), -1)
        fitting.extras["colour/Community"] = community.astype(np.int32)
        fitting.extras["colour/Overlapping communities"] = mixture.memberships(weights)
        filled = len(np.unique(community[community >= 0]))
        fitting.notes.append(f"Communities sought: {self.count(graph)}. With members: {filled}.")
        return weights["nodes"]

    def learn(self, mixture: Mixture, graph: Graph, fitting: Fitting) -> Weights:
        initial = self.initial_weights(graph, np.random.default_rng(fitting.seed))
        loss, optimiser = partial(mixture.loss, smoothing=self.smoothing), Adam(self.learning_rate)
        return train(initial, loss, optimiser, self.epochs, fitting, preview=itemgetter("nodes"))

    def initial_weights(self, graph: Graph, random: np.random.Generator) -> Weights:
        nodes, contexts = (glorot(random, graph.n_nodes, self.dim) for _ in range(2))
        centres = glorot(random, self.count(graph), self.dim)
        if self.head_start:
            contexts = smoothed(nodes, self.edges(graph), self.head_start)
            centres = WARM_START_SCALE * cluster_centres(contexts[graph.degrees > 0], len(centres), random)
            # If each ψ sums to 0, adding ½ to φ leaves the prior alone, and adds to the posterior's
            # logits the mean of both ends' prior logits.
            nodes, centres = contexts + np.float32(0.5), centres - centres.mean(axis=1, keepdims=True)
        bias = np.zeros((graph.n_nodes, 1), np.float32)
        return {"nodes": nodes, "contexts": contexts, "centres": centres, "bias": bias}


def smoothed(table: np.ndarray, edges: sparse.csr_array, steps: int) -> np.ndarray:
    """`table`, averaged along the edges again and again, in rows of length 1."""
    mean = neighbour_mean(add_mean_self_loops(edges))
    for _ in range(steps):
        table = multiply(mean, table)
        table = unit_rows(table - table.mean(axis=0))
    return table


def cluster_centres(points: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    from scipy.cluster.vq import kmeans2

    return kmeans2(points, count, minit="points", rng=random)[0]

"""LINE: skip-gram on edges drawn by weight."""

from typing import ClassVar

import numpy as np

from embedlab.graph import Graph
from embedlab.kernels.pairs import Pairs, train
from embedlab.methods.base import Fitting, Guide
from embedlab.methods.sampling import PairMethod
from embedlab.params import param
from embedlab.spaces import unit_rows


class Line(PairMethod):
    name = "line"
    title = "LINE"
    idea = (
        "Learns from single edges instead of walks. First order pulls neighbours together; second order "
        "pulls together nodes that have the same neighbours."
    )
    paper = "Tang et al., LINE: Large-scale Information Network Embedding, WWW 2015"
    guide = Guide(
        objective=r"\max \sum_{(u,v) \in E} A_{uv}\,\big[\log\sigma(z_u \cdot c_v) + "
        r"k\,\mathbb{E}_{w}\log\sigma(-z_u \cdot c_w)\big]",
        cost="Linear in sampled edges × negatives × dim.",
        strengths="Simple, honours weights, and needs no walks.",
        weaknesses="Sees at most two hops, so nodes with few edges get poor vectors.",
        uses="Large, dense or weighted graphs, such as words that occur together.",
    )
    paper_settings: ClassVar = {"dim": 256, "samples": 200, "learning_rate": 0.025}

    order: str = param(
        "both",
        "First order joins neighbours, second joins nodes that share neighbours, and both gives each half "
        "of the dimensions.",
        choices=("first", "second", "both"),
        main=True,
    )
    directed: bool = param(False, "Draw edges only in their own direction, if the graph has one.")

    def cost(self, graph: Graph) -> float:
        return super().cost(graph) * (0.6 if self.order == "both" else 1)

    def fit(self, graph: Graph, fitting: Fitting) -> np.ndarray:
        edges, n = self.edges(graph), graph.n_nodes
        widths = {"first": self.dim - self.dim // 2, "second": self.dim // 2}
        # In first order a node is its own context; in second order its context is row n + node.
        trainers = [
            self.trainer(f"{order.title()} order", [Pairs.of(edges, 0, start)], dim, fitting.seed, start)
            for order, dim in (widths if self.order == "both" else {self.order: self.dim}).items()
            for start in [n * (order == "second")]
        ]

        def vectors() -> np.ndarray:
            return np.hstack([unit_rows(trainer.vectors[:n]) for trainer in trainers])

        return train(trainers, self.draws(graph), self.learning_rate, fitting, vectors)

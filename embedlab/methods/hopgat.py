"""HopGAT: skip-gram on ranked walks of at most h hops, then attention over the nodes that they visit."""

from typing import ClassVar

import numpy as np
from scipy import sparse

from embedlab.graph import Graph
from embedlab.kernels.corpus import Corpus
from embedlab.kernels.dense import principal_axes, product
from embedlab.kernels.random import new_key
from embedlab.kernels.visits import most_visited, richest_walks, visit_counts
from embedlab.kernels.walks import Walker
from embedlab.methods.base import Fitting
from embedlab.methods.inputs import has_features, input_scaling, inputs, reduced
from embedlab.methods.neural import FAMILY, Answers, attention_extras
from embedlab.methods.walking import WalkMethod
from embedlab.nn.hop_networks import HopClassifier, HopMean, T
from embedlab.nn.hops import Surroundings
from embedlab.nn.layers import Dropout, Table, Weights
from embedlab.nn.primitives import Tensor
from embedlab.nn.training import Adam, train
from embedlab.params import param
from embedlab.progress import Progress
from embedlab.spaces import unit_rows

T.update(lr=0.01, decay=0.07, drop=0.3, hide=0.3, folds=10, cap=32, epochs=60, red=0)


class HopGAT(WalkMethod):
    name = "hopgat"
    title = "HopGAT"
    family = FAMILY
    idea = (
        "Takes walks that never stray more than h hops from their start and learns vectors from them. "
        "Each node then becomes an average of the nodes that it visited, weighted by learned attention."
    )
    paper = "A study of DeepWalk, node2vec and GraphSAGE that proposes h-hop walks with graph attention"
    paper_settings: ClassVar = {}

    h: int = param(
        3,
        "A walk returns to its start after this many hops, so a larger h sees a wider neighbourhood.",
        low=1,
        high=100,
        stops=(1, 2, 3, 4, 5, 8),
        main=True,
    )
    walk_length: int = 40
    ranking: bool = param(
        True, "Draw twice as many walks, and keep those that visit the most distinct nodes."
    )
    attention: bool = param(
        True, "Learn how much each visited node counts; otherwise it counts by its visits alone.", main=True
    )
    use_features: bool = param(False, "Read the nodes' features as well as the edges.")
    use_labels: bool = param(
        False, "Read the known labels, and learn attention by predicting them.", main=True
    )

    def walker(self, graph: Graph) -> Walker:
        return Walker.on(self.edges(graph), hops=self.h)

    def fit(self, graph: Graph, fitting: Fitting) -> np.ndarray:
        random = np.random.default_rng([fitting.seed, 2])
        share = 0.2 if self.use_labels else 0.8
        base, visits = self.explore(graph, fitting, fitting.part(0, share), random)
        tables: dict[str, Table] = {"base": base}
        if self.use_features and has_features(graph):
            tables["features"] = inputs(graph, input_scaling(graph, True, fitting))
        elif self.use_features:
            fitting.notes.append(
                "The graph has no features, so attention reads the vectors of the walks alone."
            )
        learn = self.with_labels if self.use_labels else self.without_labels
        return learn(graph, visits, tables, fitting, fitting.part(share, 1), random)

    def explore(
        self, graph: Graph, fitting: Fitting, progress: Progress, random: np.random.Generator
    ) -> tuple[np.ndarray, sparse.csr_array]:
        """Base vectors of length 1, and how often each node's walks visit each node."""
        progress.update(0, "Walking")
        drawn = self.walks * (2 if self.ranking else 1)
        walks = richest_walks(self.walker(graph), drawn, self.walks, self.walk_length, new_key(random))
        starts = np.flatnonzero(np.diff(self.edges(graph).indptr))
        order = np.concatenate([random.permutation(starts) * self.walks + turn for turn in range(self.walks)])
        rows = walks.reshape(-1, self.walk_length)
        corpus = Corpus(
            graph.n_nodes, len(order), self.walk_length, lambda start, stop: rows[order[start:stop]]
        )
        base, linked = self.learn(corpus, fitting, progress), graph.degrees > 0
        return unit_rows(base - base[linked].mean(axis=0)) * linked[:, None], visit_counts(walks)

    def without_labels(self, graph, visits, tables, fitting, progress, random):
        table = tables["base"]
        if "features" in tables:
            table = np.hstack([table, unit_rows(reduced(tables["features"], self.dim, random))])
            table = unit_rows(product(table, principal_axes(table)[:, : self.dim]))
        layer = HopMean(Surroundings.of(visits, self.edges(graph), table), table)
        weights, walker = layer.start(), Walker.on(self.edges(graph))
        if self.attention:
            weights = train(
                weights,
                lambda now: layer.loss(now, walker, random),
                Adam(0.3),
                40,
                progress,
                curve="Attention",
            )
        fitting.extras |= attention_extras(layer.attention(weights), layer.surroundings.plain())
        return layer.vectors(weights)

    def with_labels(self, graph, visits, tables, fitting, progress, random):
        visits = most_visited(visits, T["cap"], new_key(random))
        surroundings = Surroundings.of(visits, self.edges(graph), tables["base"])
        if T["red"] and "features" in tables:
            tables["features"] = reduced(tables["features"], T["red"], random)
        if not T["base"]:
            del tables["base"]
        network = HopClassifier(surroundings, tables, self.dim, not self.attention)
        answers, drop = Answers.of(graph, random), Dropout(T["drop"], random)

        def shown(rows: np.ndarray) -> np.ndarray:
            table = np.zeros_like(answers.members)
            table[rows] = answers.members[rows] * (len(known) / max(len(rows), 1))
            return table

        known = np.concatenate([answers.training, answers.validation])

        def loss(weights: Weights) -> Tensor:
            rows = random.permutation(answers.training)
            hidden = max(1, int(T["hide"] * len(rows)))
            return answers.loss(network.logits(weights, shown(rows[hidden:]), drop), rows[:hidden])

        weights = train(
            network.start(random, answers.n_classes),
            loss,
            Adam(T["lr"], T["decay"] / len(answers.training)),
            T["epochs"],
            progress,
            stopping=answers.stopping(lambda now: network.logits(now, shown(answers.training)), 30),
        )
        vectors, attention = network.layers(weights, shown(known))
        T["logits"], T["w"] = network.logits(weights, shown(known)), weights
        for fold in np.array_split(random.permutation(known), T["folds"]):
            vectors[fold] = network.layers(weights, shown(np.setdiff1d(known, fold)))[0][fold]
        fitting.extras |= attention_extras(attention, surroundings.plain())
        return vectors

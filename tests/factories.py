"""Small graphs and embeddings for tests."""

from dataclasses import replace

import networkx as nx
import numpy as np

from embedlab.embedding import Embedding
from embedlab.graph import Graph


def graph_of(network, labels=None):
    """A Graph of a networkx graph whose nodes are 0, 1, 2 and so on."""
    sources, targets, weights = np.array(list(network.edges(data="weight", default=1))).reshape(-1, 3).T
    ids = [str(node) for node in range(len(network))]
    graph = Graph.from_edges(
        ids, sources.astype(int), targets.astype(int), weights, directed=network.is_directed()
    )
    return graph if labels is None else replace(graph, nodes=graph.nodes.assign(kind=labels), label="kind")


def communities(count=3, size=30, seed=0):
    """Clear communities, labelled "c0", "c1" and so on."""
    network = nx.planted_partition_graph(count, size, 0.4, 0.01, seed=seed)
    return graph_of(network, [f"c{node // size}" for node in network])


def embedding_of(graph, vectors):
    return Embedding(graph.ids, np.asarray(vectors, np.float32), graph.degrees == 0)


def with_numbers(graph, numbers):
    """The graph with a class column of numbers, called "price"."""
    return replace(graph, nodes=graph.nodes.assign(price=numbers), label="price")


def priced_communities():
    """Clear communities, whose prices lie around 10, 20 and 30."""
    graph = communities()
    errors = np.random.default_rng(0).normal(0, 0.3, graph.n_nodes)
    return with_numbers(graph, 10 * (graph.labels.codes + 1) + errors)

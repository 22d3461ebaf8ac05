"""Nodes whose vector disagrees with the surroundings of their neighbours."""

import numpy as np
import pandas as pd

from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.spaces import unit_rows

BLOCK = 2**14
MIN_PEERS = 20


def agreement(graph: Graph, embedding: Embedding) -> np.ndarray:
    """The mean cosine between a node's vector and the sum over each neighbour's other neighbours.

    Training draws a node and its neighbours together even where the edge is wrong, so comparing just those
    two finds little. A neighbour that has no other neighbours stands for itself. NaN without any evidence.
    """
    known = ~embedding.uninformative & (graph.degrees > 0)
    if not known.any():
        return np.full(graph.n_nodes, np.nan)
    vectors = embedding.euclidean.astype(np.float64)
    units = unit_rows(vectors - vectors[known].mean(axis=0)) * known[:, None]
    surroundings = graph.undirected.astype(bool) @ units + units * (graph.degrees == 1)[:, None]
    sources, targets = np.repeat(np.arange(graph.n_nodes), graph.degrees), graph.undirected.indices
    cosines = np.empty(len(sources))
    for start in range(0, len(sources), BLOCK):
        block = slice(start, start + BLOCK)
        own = units[sources[block]]
        cosines[block] = (own * unit_rows(surroundings[targets[block]] - own)).sum(axis=1)
    return np.bincount(sources, cosines, graph.n_nodes) / np.where(known, graph.degrees, np.nan)


def usual_agreement(graph: Graph, agreements: np.ndarray) -> np.ndarray:
    """The median among nodes of similar degree, since a hub cannot agree with all of its neighbours."""
    highest = np.sort(graph.degrees)[-MIN_PEERS:][0]
    half_octaves = np.round(2 * np.log2(np.maximum(np.minimum(graph.degrees, highest), 1)))
    return pd.Series(agreements).groupby(half_octaves).transform("median").to_numpy()

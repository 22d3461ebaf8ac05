"""Nodes whose edges are spread over several groups."""

import numpy as np
from scipy import sparse

from embedlab.graph import Graph
from embedlab.labels import Labels


def neighbour_shares(graph: Graph, groups: Labels) -> sparse.csr_array:
    """The share of each node's neighbours in each group. One that is in several is split among them."""
    counts = graph.undirected.astype(bool) @ groups.members.multiply(
        1 / np.maximum(groups.counts, 1)[:, None]
    )
    totals = counts.sum(axis=1)
    return counts.multiply(1 / np.where(totals > 0, totals, 1)[:, None]).tocsr()


def participation(shares: sparse.csr_array) -> np.ndarray:
    """The chance that two random neighbours are in different groups (Guimerà and Amaral, 2005)."""
    return np.where(np.diff(shares.indptr) > 0, np.maximum(1 - shares.power(2).sum(axis=1), 0), np.nan)

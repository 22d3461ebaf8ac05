"""Laplacian eigenmaps: the smoothest functions on the graph are the coordinates."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh

from embedlab.graph import Graph
from embedlab.methods.base import Fitting, Method


class Spectral(Method):
    name = "spectral"
    title = "Spectral"
    family = "Neighbourhoods, by factorisation"
    idea = (
        "Treats edges as springs and finds the graph's slowest vibrations. Nodes that swing together "
        "get similar vectors."
    )
    paper = (
        "Belkin and Niyogi, Laplacian Eigenmaps for Dimensionality Reduction and Data Representation, 2003"
    )

    dim: int = 32

    def fit(self, graph: Graph, fitting: Fitting) -> np.ndarray:
        edges = self.edges(graph)
        scale = 1 / np.sqrt(np.maximum(edges.sum(axis=1), 1e-300)) * (graph.degrees > 0)
        normalised = sparse.diags_array(scale) @ edges @ sparse.diags_array(scale)
        width = self.width(fitting, graph.n_nodes - 1)
        fitting.update(0, "Finding eigenvectors")
        if graph.n_nodes < 500 or 2 * width > graph.n_nodes:
            vectors = np.linalg.eigh(normalised.toarray())[1]
        else:
            start = np.random.default_rng(fitting.seed).random(graph.n_nodes)
            vectors = eigsh(normalised, width + 1, which="LA", v0=start, tol=1e-4)[1]
        return scale[:, None] * vectors[:, ::-1][:, 1 : width + 1]

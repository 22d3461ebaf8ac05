"""The first layout: Isomap of a coarsened copy of the fuzzy graph, one component at a time.

Distances along the graph unroll a ring or a lattice, which PCA folds and the optimiser would then tear.
"""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from embedlab.kernels.linalg.pca import plane_coordinates

COARSE_NODES = 1000
MIN_SHRINKAGE = 0.8
PIVOTS = 64
MAX_UNROLLED_COMPONENTS = 50
SMOOTHING_STEPS = 10
NOISE = 0.01


def initial_layout(graph: sparse.csr_array, vectors: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Points with a spread of about 1, no two of them in one place."""
    points = _layout(graph, vectors, np.ones(len(vectors), np.float32), random)
    return points + NOISE * random.standard_normal(points.shape, np.float32)


def _layout(
    graph: sparse.csr_array, vectors: np.ndarray, sizes: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """`sizes` counts the points that each node stands for."""
    if len(vectors) <= COARSE_NODES:
        return _by_component(graph, vectors, sizes, random)
    groups = _groups(graph)
    if groups.max() > MIN_SHRINKAGE * len(groups):
        return _by_component(graph, vectors, sizes, random)
    coarse = _contracted(graph, groups)
    points = _layout(coarse, *_means(vectors, sizes, groups), random)[groups]
    degrees = graph.sum(axis=1)[:, None] + 1
    for _ in range(SMOOTHING_STEPS):
        points = (points + graph @ points) / degrees
    return points


def _groups(graph: sparse.csr_array) -> np.ndarray:
    """Join each node to the neighbour of whose weight it holds the largest share, so hubs swallow few."""
    arcs, size = graph.tocoo(), graph.shape[0]
    shares = arcs.data / graph.sum(axis=1)[arcs.col]
    largest = np.zeros(size, np.float32)
    np.maximum.at(largest, arcs.row, shares)
    best = shares == largest[arcs.row]
    rows, first = np.unique(arcs.row[best], return_index=True)
    joins = sparse.coo_array((np.ones(len(rows)), (rows, arcs.col[best][first])), graph.shape)
    return csgraph.connected_components(joins, directed=False)[1]


def _contracted(graph: sparse.csr_array, groups: np.ndarray) -> sparse.csr_array:
    arcs = graph.tocoo()
    rows, columns = groups[arcs.row], groups[arcs.col]
    between = rows != columns
    return sparse.csr_array((arcs.data[between], (rows[between], columns[between])), (groups.max() + 1,) * 2)


def _means(vectors: np.ndarray, sizes: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean vector and the size of each group."""
    members = sparse.csr_array((sizes, (groups, np.arange(len(groups)))))
    totals = members.sum(axis=1)
    return members @ vectors / totals[:, None], totals


def _by_component(
    graph: sparse.csr_array, vectors: np.ndarray, sizes: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Components stand where PCA puts their means, and each has an area in proportion to its size."""
    components = csgraph.connected_components(graph, directed=False)[1]
    means, totals = _means(vectors, sizes, components)
    shares = totals / totals.sum()
    centres = _standardised(plane_coordinates(means))
    points = (centres - shares @ centres)[components]
    for component in np.argsort(-totals, kind="stable")[:MAX_UNROLLED_COMPONENTS]:
        nodes = np.flatnonzero(components == component)
        unrolled = _isomap(graph[nodes][:, nodes], vectors[nodes], random)
        points[nodes] += np.sqrt(shares[component]) * _standardised(unrolled)
    return points


def _isomap(graph: sparse.csr_array, vectors: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Pivot MDS (Brandes and Pich, 2006) of the shortest paths in a connected graph."""
    lengths = graph.tocoo(copy=True)
    lengths.data = np.linalg.norm(vectors[lengths.row] - vectors[lengths.col], axis=1) + 1e-6
    squares = csgraph.dijkstra(lengths.tocsr(), indices=random.permutation(len(vectors))[:PIVOTS]).T ** 2
    return plane_coordinates(squares - squares.mean(axis=1, keepdims=True))


def _standardised(points: np.ndarray) -> np.ndarray:
    return points / (points.std() or 1)

"""The first layout: PCA or Isomap of a coarsened copy of the fuzzy graph, one component at a time.

PCA changes least when the vectors change a little. But it folds a ring or a lattice, which the
optimiser would then tear, so a component whose shortest paths fit in a plane is unrolled by Isomap.
"""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from embedlab.kernels.linalg.pca import plane_coordinates
from embedlab.progress import Progress

STAGE = "Starting UMAP"
MAX_COARSE_NODES = 1000
PIVOTS = 64
MIN_FLATNESS = 0.85
"""The explained variance ratio from which Isomap is chosen. A ring has 0.92."""
MIN_EDGE_LENGTH, MAX_SPREAD = 0.3, 3
"""An unrolled component with shorter edges is stretched, or it would buckle as it grows."""
MAX_COMPONENTS = 50
"""Smaller components than these start as one point each."""
MAX_RADIUS = 1.5
SMOOTHING_STEPS = 10
NOISE = 0.01


def initial_layout(
    graph: sparse.csr_array, vectors: np.ndarray, random: np.random.Generator, progress: Progress
) -> np.ndarray:
    """Points with a spread of 1 or a little more, no two of them in one place."""
    sizes = np.ones(len(vectors), np.float32)
    levels = []
    # Every node that has an edge joins another, so each level at least halves their number.
    while np.count_nonzero(np.diff(graph.indptr)) > MAX_COARSE_NODES:
        progress.update(0, STAGE)
        groups = _groups(graph)
        levels.append((graph, groups))
        graph = _contracted(graph, groups)
        vectors, sizes = _means(vectors, sizes, groups)
    points = _by_component(graph, vectors, sizes, random)
    for graph, groups in reversed(levels):
        progress.update(0.5, STAGE)
        points, degrees = points[groups], graph.sum(axis=1)[:, None]
        for _ in range(SMOOTHING_STEPS):
            points = (points + graph @ points) / (1 + degrees)
    return points + NOISE * random.standard_normal(points.shape, np.float32)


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
    centres = _bounded_pca(means)
    points = (centres - shares @ centres)[components]
    stretch = 0.0
    for component in np.argsort(-totals, kind="stable")[:MAX_COMPONENTS]:
        nodes = np.flatnonzero(components == component)
        plane, spread = _component_layout(graph[nodes][:, nodes], vectors[nodes], random)
        points[nodes] += np.sqrt(shares[component]) * plane
        stretch += shares[component] * (spread - 1)
    return points * np.float32(1 + stretch)


def _component_layout(
    graph: sparse.csr_array, vectors: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, float]:
    """Points of spread 1, and the spread at which they should start."""
    paths = _pivot_distances(graph, vectors, random)
    plane = plane_coordinates(paths)
    if plane.var(axis=0).sum() <= MIN_FLATNESS * paths.var(axis=0).sum():
        return _bounded_pca(vectors), 1
    plane, (rows, columns) = _standardised(plane), graph.nonzero()
    edge_length = np.linalg.norm(plane[rows] - plane[columns], axis=1).mean()
    return plane, np.clip(MIN_EDGE_LENGTH / edge_length, 1, MAX_SPREAD)


def _pivot_distances(graph: sparse.csr_array, vectors: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Centred squares of the shortest paths to a few nodes. Their PCA is pivot MDS (Brandes and Pich)."""
    lengths, centred = graph.tocoo(copy=True), vectors - vectors.mean(axis=0, dtype=float)
    rows, columns, gram = lengths.row, lengths.col, centred @ centred.T
    lengths.data = np.sqrt(
        np.maximum(gram[rows, rows] + gram[columns, columns] - 2 * gram[rows, columns], 1e-12)
    )
    squares = csgraph.dijkstra(lengths.tocsr(), indices=random.permutation(len(vectors))[:PIVOTS]).T ** 2
    return squares - squares.mean(axis=1, keepdims=True)


def _bounded_pca(vectors: np.ndarray) -> np.ndarray:
    """Nothing pulls an island back, so one that started far out would shrink the rest of the picture."""
    points = _standardised(plane_coordinates(vectors))
    return _standardised(points / np.hypot(1, np.linalg.norm(points, axis=1, keepdims=True) / MAX_RADIUS))


def _standardised(points: np.ndarray) -> np.ndarray:
    return points / (points.std() or 1)

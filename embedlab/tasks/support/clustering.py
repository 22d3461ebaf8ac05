"""Louvain community detection, k-means and modularity. Groups are numbered from the largest down."""

import numpy as np
from scipy import sparse

from embedlab.kernels.graph.louvain import move_nodes
from embedlab.kernels.runtime.threads import using_threads
from embedlab.spaces import unit_rows

MIN_SAMPLE, SAMPLE_PER_CLUSTER = 20_000, 256


def louvain(adjacency: sparse.csr_array, seed: int = 0, resolution: float = 1.0) -> np.ndarray:
    """Communities of high modularity (Blondel and others, 2008). A higher resolution gives smaller ones."""
    random = np.random.default_rng(seed)
    groups = np.arange(adjacency.shape[0])
    while adjacency.nnz:
        size, strengths = adjacency.shape[0], adjacency.sum(axis=1)
        community = np.arange(size)
        rows = adjacency.indptr.astype(np.int32), adjacency.indices.astype(np.int32), adjacency.data
        volume = strengths.sum() / resolution  # The resolution multiplies the expected weight of an edge.
        move_nodes(*rows, strengths, random.permutation(size), community, strengths.copy(), volume)
        kept, community = np.unique(community, return_inverse=True)
        if len(kept) == size:
            break
        merge = sparse.csr_array((np.ones(size), (np.arange(size), community)))
        adjacency, groups = (merge.T @ adjacency @ merge).tocsr(), community[groups]
    return _largest_first(groups)


def kmeans(vectors: np.ndarray, clusters: int, seed: int = 0, starts: int = 10) -> np.ndarray:
    """k-means on the directions of the vectors.

    More rows need more iterations. So among many, the starts run on a sample, and the best goes on to all.
    """
    from sklearn.cluster import KMeans, kmeans_plusplus
    from threadpoolctl import threadpool_limits

    points = sample = unit_rows(vectors)
    if len(points) > (size := kmeans_sample_size(clusters)):
        sample = np.random.default_rng(seed).choice(points, size, replace=False)
    # In float32, k-means++ converts the whole table again for each centre.
    precise = sample.astype(np.float64)

    def first_centres(centred: np.ndarray, count: int, random_state: np.random.RandomState) -> np.ndarray:
        return centred[kmeans_plusplus(precise, count, random_state=random_state)[1]]

    count = min(clusters, len(points))
    # OpenMP adds partial sums in no fixed order. KMeans also sets and restores the threads of BLAS, which
    # goes wrong in two jobs at once unless `using_threads` holds them.
    with using_threads(), threadpool_limits(1, "openmp"):
        model = KMeans(count, init=first_centres, n_init=starts, random_state=seed % 2**32).fit(sample)
        if sample is not points:
            model = KMeans(count, init=model.cluster_centers_, n_init=1).fit(points)
    return _largest_first(model.labels_)


def kmeans_sample_size(clusters: int) -> int:
    return max(MIN_SAMPLE, SAMPLE_PER_CLUSTER * clusters)


def modularity(adjacency: sparse.csr_array, groups: np.ndarray) -> float:
    sources = np.repeat(groups, np.diff(adjacency.indptr))
    inside = adjacency.data[sources == groups[adjacency.indices]].sum()
    volumes = np.bincount(sources, adjacency.data)
    return float(inside / volumes.sum() - ((volumes / volumes.sum()) ** 2).sum())


def _largest_first(groups: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(-np.bincount(groups), kind="stable"))[groups]

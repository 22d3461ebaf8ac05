"""Cached Louvain communities and k-means clusters, as classes to colour by."""

from collections.abc import Callable

import numpy as np

from embedlab.graph import Graph
from embedlab.labels import Labels
from embedlab.params import Param
from embedlab.progress import SILENT, Progress
from embedlab.runs.result_cache import Record, cached, key_of
from embedlab.runs.run import Run
from embedlab.tasks.support.clustering import kmeans, louvain

MAX_CLUSTERS = 50
CLUSTERS = Param(6, "How many k-means clusters.", low=2, high=MAX_CLUSTERS, name="clusters")
RESOLUTION = Param(
    1.0,
    "Above 1, Louvain finds more and smaller communities; below 1, fewer and larger ones.",
    low=0.01,
    high=100,
    stops=(0.1, 0.2, 0.5, 1, 2, 5, 10),
    name="resolution",
)


def communities_of(graph: Graph, progress: Progress = SILENT, resolution: float = 1.0) -> Labels:
    """Louvain communities, found from the edges alone."""
    resolution = float(RESOLUTION.parse(resolution))
    key = "louvain", graph.fingerprint, resolution
    return _cached_labels(key, lambda _: louvain(graph.undirected, resolution=resolution), progress)


def clusters_of(run: Run, count: int, progress: Progress = SILENT) -> Labels:
    """k-means clusters of a run's vectors."""

    def cluster(progress: Progress) -> np.ndarray:
        return kmeans(run.embedding(progress).euclidean, count, starts=3)

    return _cached_labels(("kmeans", run.key, count), cluster, progress)


def usual_cluster_count(graph: Graph) -> int:
    count = len(graph.labels.classes) if graph.labels and not graph.label_obstacle else 6
    return int(np.clip(count, 2, MAX_CLUSTERS))


def _cached_labels(
    key: tuple[object, ...], partition: Callable[[Progress], np.ndarray], progress: Progress
) -> Labels:
    record = cached(key_of(*key), lambda part: Record({"groups": partition(part)}), progress)
    return Labels.numbered(record.arrays["groups"])

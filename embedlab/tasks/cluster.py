"""Community detection: k-means on the vectors, scored against the classes and by modularity."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.kernels.runtime.threads import parallel_map
from embedlab.methods.base import Method
from embedlab.methods.factorisation.spectral import Spectral
from embedlab.params import param
from embedlab.progress import Progress
from embedlab.tasks.base import Baseline, NestedSplit, Split, SplitResult, Task
from embedlab.tasks.classify import Classify
from embedlab.tasks.support.clustering import kmeans, kmeans_sample_size, louvain, modularity
from embedlab.tasks.support.cross_validation import held_out_fold

COUNTS_TO_TRY = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50)
MAX_CLUSTERS = 1000


class Cluster(Task):
    name = "cluster"
    title = "Community detection"
    nesting = (
        "For each random seed, the search chooses by another seed and half of the labelled nodes, and its "
        "choice is scored on the other half, as are the baselines. NMI runs higher on fewer nodes."
    )
    metrics: ClassVar = {"nmi": "NMI", "ari": "ARI", "modularity": "Modularity"}

    clusters: int = param(
        0,
        "How many clusters; 0 means one for each class or, without classes, the number of best modularity.",
        high=MAX_CLUSTERS,
        main=True,
        title="Number of clusters",
    )

    def obstacle(self, graph: Graph) -> str | None:
        return None if graph.n_edges else "A graph without edges has no communities."

    def leakage_reason(self, method: Method) -> str | None:
        if method.uses_labels:
            return f"{method.title} learns from the classes here, so it cannot be scored against them."
        return None

    def protocol(self, graph: Graph) -> str:
        count = self._count(graph)
        text = (
            f"k-means, with 10 starts, divides the vectors into {count or 'a number of'} clusters"
            f"{'' if count else ' chosen by modularity'}. The graph is embedded {self.splits} times, with "
            "different seeds."
        )
        if graph.n_nodes > kmeans_sample_size(count):
            text += " The starts run on a sample of the nodes, and the best is then fitted to all."
        if len(_scored_nodes(graph)):
            text += " NMI and ARI count the nodes that have exactly one class."
        return text

    def split(self, graph: Graph, index: int) -> Split:
        return Split(graph, graph.with_label(None), _scored_nodes(graph), self.seed_of(index), reseed=index)

    def nested_split(self, splits: Sequence[Split], index: int) -> NestedSplit:
        test, other = splits[index], splits[(index + 1) % len(splits)]
        half = held_out_fold(test.held_out, index, 0.5, self.split_seed)
        rest = np.setdiff1d(test.held_out, half)
        validation = replace(other, whole=test.whole.hiding_labels(half), held_out=rest, is_validation=True)
        return NestedSplit((validation,), replace(test, held_out=half))

    def score(self, split: Split, embedding: Embedding, progress: Progress) -> SplitResult:
        return _evaluate(split, self._cluster(split, lambda count: embedding.euclidean, progress))

    def baselines(self, graph: Graph) -> list[Baseline]:
        return [Baseline("Louvain", _louvain), Baseline("Spectral clustering", self._spectral)]

    def _count(self, graph: Graph) -> int:
        classes = len(graph.labels.classes) if graph.labels and len(_scored_nodes(graph)) else 0
        return min(self.clusters or classes, graph.n_nodes)

    def _cluster(
        self, split: Split, vectors_for: Callable[[int], np.ndarray], progress: Progress
    ) -> np.ndarray:
        def modularity_at(count: int) -> float:
            progress.update(count / COUNTS_TO_TRY[-1] * 0.7, f"Trying {count} clusters")
            groups = kmeans(vectors_for(count), count, split.seed, starts=2)
            return modularity(split.visible.undirected, groups)

        count = self._count(split.whole)
        if not count:
            counts = [count for count in COUNTS_TO_TRY if count <= split.whole.n_nodes]
            count = counts[int(np.argmax(parallel_map(modularity_at, counts)))]
        progress.update(0.7, "Clustering")
        return kmeans(vectors_for(count), count, split.seed)

    def _spectral(self, split: Split, progress: Progress) -> SplitResult:
        max_clusters = max(self._count(split.whole) or COUNTS_TO_TRY[-1], 2)
        vectors = Spectral(dim=max_clusters).embed(split.visible, split.seed).vectors
        return _evaluate(split, self._cluster(split, lambda count: vectors[:, :count], progress))


def _louvain(split: Split, progress: Progress) -> SplitResult:
    return _evaluate(split, louvain(split.visible.undirected, split.seed))


def _scored_nodes(graph: Graph) -> np.ndarray:
    """The nodes whose classes the clusters are compared with."""
    if graph.labels is None or Classify().obstacle(graph):
        return np.empty(0, int)
    return np.flatnonzero(graph.labels.counts == 1)


def _evaluate(split: Split, groups: np.ndarray) -> SplitResult:
    from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

    metrics = {}
    if split.whole.labels and len(split.held_out):
        pair = split.whole.labels.codes[split.held_out], groups[split.held_out]
        metrics["nmi"] = float(normalized_mutual_info_score(*pair))
        metrics["ari"] = float(adjusted_rand_score(*pair))
    metrics["modularity"] = modularity(split.whole.undirected, groups)
    return SplitResult(metrics, {"groups": groups})

"""A graph's groups with their names: Louvain communities, k-means clusters, or the classes of a column."""

from dataclasses import dataclass, replace
from functools import cached_property

from embedlab.errors import EmbedlabError, unknown
from embedlab.graph import Graph
from embedlab.labels import Labels, why_not_classes
from embedlab.progress import SILENT, Progress
from embedlab.runs.results.communities import CLUSTERS, clusters_of, communities_of, usual_cluster_count
from embedlab.runs.results.groups.summaries import Summary, summarise
from embedlab.runs.run import Run

LOUVAIN, KMEANS = "louvain", "kmeans"


@dataclass(frozen=True, eq=False)
class Grouping:
    graph: Graph
    title: str
    groups: Labels
    """The groups under their numbers, or under their values in `column`."""
    column: str | None = None

    @cached_property
    def summaries(self) -> list[Summary]:
        summaries = summarise(self.graph, self.groups.members, self.groups, self.column)
        if self.column is None:
            return summaries
        return [replace(each, name=name) for each, name in zip(summaries, self.groups.classes, strict=True)]

    @property
    def labels(self) -> Labels:
        """The groups under their names."""
        if self.column is not None:
            return self.groups
        return Labels(tuple(each.name for each in self.summaries), self.groups.members)


def grouping_of(
    graph: Graph,
    by: str = LOUVAIN,
    run: Run | None = None,
    *,
    resolution: float = 1.0,
    clusters: int | None = None,
    progress: Progress = SILENT,
) -> Grouping:
    """The groups of `graph` by "louvain", by "kmeans" on the vectors of `run`, or by a node column."""
    if by == LOUVAIN:
        progress.update(0, "Finding communities")
        return Grouping(graph, "Community", communities_of(graph, progress, resolution))
    if by != KMEANS:
        return column_grouping(graph, by)
    if run is None:
        raise EmbedlabError("k-means clusters the vectors of a method. Name one, such as deepwalk (-m).")
    progress.update(0, "Clustering")
    count = usual_cluster_count(graph) if clusters is None else int(CLUSTERS.parse(clusters))
    return Grouping(graph, "Cluster", clusters_of(run, count, progress))


def column_grouping(graph: Graph, column: str) -> Grouping:
    if column not in graph.nodes:
        raise unknown("grouping or node column", column, [LOUVAIN, KMEANS, *graph.nodes])
    if reason := why_not_classes(graph.nodes[column]):
        raise EmbedlabError(reason)
    labels = Labels.from_column(graph.nodes[column])
    if not labels.classes:
        raise EmbedlabError(f"The column '{column}' is empty, so it forms no groups.")
    return Grouping(graph, column, labels, column)

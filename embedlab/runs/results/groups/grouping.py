"""A graph's groups with their names: Louvain communities, k-means clusters, or the classes of a column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from embedlab.errors import EmbedlabError, unknown
from embedlab.graph import Graph
from embedlab.hashing import digest
from embedlab.labels import Labels, why_not_classes
from embedlab.progress import SILENT, Progress
from embedlab.runs.results.communities import CLUSTERS, clusters_of, communities_of, usual_cluster_count
from embedlab.runs.results.groups.summaries import Summary, summarise
from embedlab.runs.run import Run

LOUVAIN, KMEANS = "louvain", "kmeans"
COMMUNITY = "Community"


@dataclass(frozen=True, eq=False)
class Grouping:
    graph: Graph
    title: str
    groups: Labels
    """The groups under their numbers, or under their values in `column`."""
    column: str | None = None
    given_names: Mapping[str, str] = field(default_factory=dict)
    """Names that the user gave, by the `fingerprint` of their group."""

    @property
    def keys(self) -> Sequence[int | str]:
        return range(1, len(self.groups.classes) + 1) if self.column is None else self.groups.classes

    @cached_property
    def rows(self) -> list[np.ndarray]:
        members = self.groups.members.tocsc()
        return np.split(members.indices, members.indptr[1:-1])

    @cached_property
    def summaries(self) -> list[Summary]:
        return summarise(self.graph, self.groups.members, self.groups, self.column)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """All different: a given name, or else the value in the column, or else a suggestion."""
        usual = [each.name for each in self.summaries] if self.column is None else self.groups.classes
        if not self.given_names:
            return tuple(usual)
        given = [self.given_names.get(self.fingerprint(group)) for group in range(len(usual))]
        names, taken = [own or name for own, name in zip(given, usual, strict=True)], set()
        for group in sorted(range(len(names)), key=lambda group: not given[group]):
            while names[group] in taken:
                names[group] += f" ({self.keys[group]})"
            taken.add(names[group])
        return tuple(names)

    @property
    def labels(self) -> Labels:
        """The groups under their names."""
        return Labels(self.names, self.groups.members)

    def fingerprint(self, group: int) -> str:
        """A hash of the group's members, since its number changes with every setting."""
        return digest(self.title, self._ids[self.rows[group]].tolist())[:16]

    @cached_property
    def _ids(self) -> np.ndarray:
        return self.graph.ids.to_numpy()

    def index_of(self, rows: np.ndarray) -> int | None:
        """The group that has exactly these nodes, if one has."""
        rows = np.unique(rows)
        same_size = np.flatnonzero(self.groups.sizes == len(rows)).tolist()
        return next((group for group in same_size if np.array_equal(self.rows[group], rows)), None)


def with_defaults(by: str | None, method: str | None) -> tuple[str, str | None]:
    """A method alone asks for its clusters, and k-means alone for those of DeepWalk."""
    by = by or (KMEANS if method else LOUVAIN)
    return by, method or ("deepwalk" if by == KMEANS else None)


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
        return Grouping(graph, COMMUNITY, communities_of(graph, progress, resolution))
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

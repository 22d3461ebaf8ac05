"""A summary of each group, or of any selection: size, hubs, cohesion, links, traits and a name."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from embedlab.graph import Graph
from embedlab.labels import Labels
from embedlab.runs.results.groups.naming import suggested_names
from embedlab.runs.results.groups.traits import Trait, traits_of

MAX_HUBS, MAX_LINKS = 5, 3


@dataclass(frozen=True, eq=False)
class Summary:
    """Edges count once each, whatever their weight and direction."""

    name: str
    rows: np.ndarray
    hubs: np.ndarray
    """The rows with most neighbours in the group."""
    internal_edges: int
    external_edges: int
    expected_cohesion: float
    """The cohesion if edges joined nodes at random, keeping their degrees."""
    links: list[tuple[int, int]]
    """The other groups to which most edges lead, by index, each with the number of edges."""
    traits: list[Trait]

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def cohesion(self) -> float:
        """The share of its nodes' edge ends that lead to another of its nodes."""
        return 2 * self.internal_edges / max(2 * self.internal_edges + self.external_edges, 1)

    @property
    def density(self) -> float:
        return 2 * self.internal_edges / max(self.size * (self.size - 1), 1)


def summarise(
    graph: Graph, members: sparse.csr_array, others: Labels | None = None, without: str | None = None
) -> list[Summary]:
    """A summary of each column of `members`. Links lead to `others`; the column `without` gives no traits."""
    groups = members.tocsc().astype(np.int32)
    neighbours = graph.undirected.astype(bool) @ groups
    inside = neighbours.multiply(groups).tocsc()
    outside = neighbours - inside
    links = (outside.T @ (groups[:, :0] if others is None else others.members)).tocsr()
    internal, external = inside.sum(axis=0) // 2, outside.sum(axis=0)
    expected = (2 * internal + external) / max(2 * graph.n_edges, 1)
    # Among equals, the node with more neighbours in the whole graph comes first.
    standing = inside + groups.multiply(1 - 1 / (graph.degrees[:, None] + 2))
    # In a name, a film's title says more than "user 7".
    has_name = np.asarray(graph.names != graph.default_names)[:, None]
    hubs, named_hubs = _hubs(standing), _hubs(standing + groups.multiply(graph.n_nodes * has_name))
    traits = traits_of(graph, members, without)
    names = suggested_names(graph, traits, named_hubs)
    rows = np.split(groups.indices, groups.indptr[1:-1])
    return [
        Summary(
            names[group],
            rows[group],
            hubs[group],
            int(internal[group]),
            int(external[group]),
            float(expected[group]),
            list(zip(targets.tolist(), edges.tolist(), strict=True)),
            traits[group],
        )
        for group, (targets, edges) in enumerate(_largest(links, MAX_LINKS))
    ]


def selection_summary(graph: Graph, rows: np.ndarray, others: Labels | None = None) -> Summary:
    selected = np.zeros((graph.n_nodes, 1), bool)
    selected[rows] = True
    return summarise(graph, sparse.csr_array(selected), others)[0]


def _hubs(standing: sparse.sparray) -> list[np.ndarray]:
    return [rows for rows, _ in _largest(standing.T.tocsr(), MAX_HUBS)]


def _largest(matrix: sparse.csr_array, count: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """The columns and values of each row's largest entries."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    order = np.lexsort((matrix.indices, -matrix.data, rows))
    tops = (part[:count] for part in np.split(order, matrix.indptr[1:-1]))
    return [(matrix.indices[top], matrix.data[top]) for top in tops]

"""A graph: ids, a CSR adjacency matrix, a node table and features."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from embedlab.errors import EmbedlabError, unknown
from embedlab.hashing import digest
from embedlab.labels import Labels, natural_order, why_not_classes
from embedlab.leakage import leaking_features
from embedlab.text import pluralise

SIDE = "side"
"""The node column that holds the sides of a bipartite graph."""
SIDE_PREFIXES = ("L", "R")
"""What the ids of the two sides start with, where they would otherwise overlap."""


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """An immutable graph with node data. Get one from `read_graph`, `load_dataset` or `from_edges`.

    Row i of every array and table belongs to `ids[i]`. Methods that change a graph return a new one.

    Attributes
    ----------
    ids : Index of str
        The nodes' ids, in sorted order, so the order of a file's lines changes nothing.
    adjacency : csr_array of shape (n_nodes, n_nodes)
        Positive weights, with sorted int32 indices and no diagonal.
    loops : ndarray of shape (n_nodes,)
        The weight of each node's self-loop, or 0.
    nodes : DataFrame
        The node table, indexed by id.
    directed : bool
        Whether `adjacency` holds arcs. If not, it is symmetric.
    features : csr_array of shape (n_nodes, n_features) or None
        The node features.
    label : str or None
        The class column: the column of `nodes` that holds the classes.
    name_column : str or None
        The column of `nodes` that holds display names.
    title : str
        What the graph is called on screen.
    report : tuple of str
        Sentences on what was read, merged and dropped.
    edge_records : DataFrame or None
        If edges have types or times, a row for each edge as it was read, before repeats were merged:
        `source` and `target` (rows of nodes), and those of `weight`, `type` and `time` that there are.

    Examples
    --------
    >>> import embedlab as el
    >>> graph = el.load_dataset("karate")
    >>> graph.n_nodes, graph.n_edges, graph.directed
    (34, 78, False)
    >>> graph.label, graph.labels.classes
    ('club', ('Mr. Hi', 'Officer'))
    >>> graph.degrees[:3].tolist(), graph.pairs[0].tolist()
    ([16, 9, 10], [0, 1])
    """

    ids: pd.Index
    adjacency: sparse.csr_array
    loops: np.ndarray
    nodes: pd.DataFrame
    directed: bool = False
    features: sparse.csr_array | None = None
    label: str | None = None
    name_column: str | None = None
    title: str = "graph"
    report: tuple[str, ...] = ()
    edge_records: pd.DataFrame | None = None

    @classmethod
    def from_edges(
        cls,
        ids: Sequence[str] | pd.Index,
        sources: np.ndarray,
        targets: np.ndarray,
        weights: np.ndarray | None = None,
        *,
        directed: bool = False,
        title: str = "graph",
    ) -> "Graph":
        """Build a graph from arrays of edges. Repeated edges are merged, and `report` says so.

        Parameters
        ----------
        ids : sequence of str
            The nodes' distinct ids, in any order.
        sources, targets : ndarray of int, shape (n_edges,)
            The ends of the edges, as positions in `ids`.
        weights : ndarray of shape (n_edges,), optional
            Finite and not negative. Edges of weight 0 are dropped.
        directed : bool, default False
            Whether the edges are arcs from source to target.
        title : str, default "graph"
            What the graph is called on screen.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import embedlab as el
        >>> import numpy as np
        >>> el.Graph.from_edges(["a", "b", "c"], np.array([0, 1]), np.array([1, 2]), title="path")
        <Graph 'path': 3 nodes, 2 edges>
        """
        index = pd.Index(ids, dtype="str", name="id")
        if not len(index):
            raise EmbedlabError("The graph has no nodes.")
        order = natural_order(index)
        row_of = np.argsort(order).astype(np.int32)
        index, sources, targets = index[order], row_of[sources], row_of[targets]
        report = []
        if weights is not None:
            weights = np.asarray(weights, np.float64)
            _check_weights(index, sources, targets, weights)
            if n_zero := int((weights == 0).sum()):
                report.append(f"Dropped {pluralise(n_zero, 'edge')} of weight 0.")
                sources, targets, weights = (column[weights > 0] for column in (sources, targets, weights))
        adjacency, loops, merges = _merge_edges(len(index), sources, targets, weights, directed)
        nodes = pd.DataFrame(index=index)
        return cls(index, adjacency, loops, nodes, directed, title=title, report=(*report, *merges))

    def __repr__(self) -> str:
        return f"<Graph {self.title!r}: {pluralise(self.n_nodes, 'node')}, {pluralise(self.n_edges, 'edge')}>"

    @property
    def n_nodes(self) -> int:
        """The number of nodes."""
        return len(self.ids)

    @property
    def n_edges(self) -> int:
        """The number of edges: distinct unordered pairs, without self-loops."""
        return int(self.undirected.nnz // 2)

    @cached_property
    def nbytes(self) -> int:
        """About how much memory it takes."""
        matrices = [each for each in (self.adjacency, self.features) if each is not None]
        tables = [each for each in (self.nodes, self.edge_records) if each is not None]
        entries = sum(each.data.nbytes + each.indices.nbytes + each.indptr.nbytes for each in matrices)
        return entries + sum(int(each.memory_usage(deep=True).sum()) for each in tables)

    @cached_property
    def weighted(self) -> bool:
        """Whether any edge has a weight other than 1."""
        return bool((self.adjacency.data != 1).any())

    @cached_property
    def undirected(self) -> sparse.csr_array:
        """The symmetric matrix that methods use. Opposite arcs add up if they carry weights."""
        if not self.directed:
            return self.adjacency
        forward, backward = self.adjacency, self.adjacency.T
        return _canonical_csr(forward + backward if self.weighted else forward.maximum(backward))

    @cached_property
    def degrees(self) -> np.ndarray:
        """The number of neighbours of each node, whatever the direction."""
        return np.diff(self.undirected.indptr)

    @cached_property
    def labels(self) -> Labels | None:
        """The nodes' classes, read from the class column; None without any."""
        if self.label is None:
            return None
        labels = Labels.from_column(self.nodes[self.label])
        return labels if labels.classes else None

    @cached_property
    def label_obstacle(self) -> str | None:
        """Why the class column cannot be taken for classes, if it cannot."""
        return None if self.label is None else why_not_classes(self.nodes[self.label])

    @cached_property
    def sides(self) -> Labels | None:
        """Each node's side, if the node column `side` has two values and every edge joins the two."""
        if SIDE not in self.nodes or self.nodes[SIDE].nunique() != 2 or self.loops.any():
            return None
        sides = Labels.from_column(self.nodes[SIDE])
        if sides.multi or len(sides.classes) != 2:
            return None
        sources = np.repeat(sides.codes, np.diff(self.adjacency.indptr))
        return sides if (sources + sides.codes[self.adjacency.indices] == 1).all() else None

    @property
    def bipartite(self) -> bool:
        """Whether the nodes are on two `sides`, such as users and items."""
        return self.sides is not None

    @cached_property
    def side_prefixes(self) -> dict[str, str]:
        """The letter before the ids of each side, if they have one to keep them apart: `L7` and `R7`."""
        if not self.bipartite:
            return {}
        sides = self.nodes[SIDE].dropna().astype("str")
        pairs = sorted(set(zip(sides.index.str[:1], sides, strict=True)))
        rest = sides.index.str[1:]
        # Lecturer and Room begin with those letters by chance, and few letters can follow them in a word.
        are_prefixes = rest.str.isdecimal().all() or not rest.is_unique or rest.str[:1].nunique() > 10
        has_prefixes = are_prefixes and tuple(prefix for prefix, _ in pairs) == SIDE_PREFIXES
        return {side: prefix for prefix, side in pairs} if has_prefixes else {}

    @cached_property
    def default_names(self) -> pd.Index:
        """What to show for a node without a name of its own: its id, or "user 7" for the id `L7`."""
        if not self.side_prefixes:
            return self.ids
        names = self.nodes[SIDE].astype("str") + " " + self.ids.str[1:].to_series(self.ids)
        return pd.Index(names.fillna(self.ids.to_series()))

    @cached_property
    def names(self) -> pd.Index:
        """What to show for each node. Names may repeat; ids never do."""
        if self.name_column is None:
            return self.default_names
        names = self.nodes[self.name_column].astype("str")
        return pd.Index(names.where(names.notna() & (names != ""), self.default_names.to_series(self.ids)))

    @property
    def has_names(self) -> bool:
        """Whether `names` say more than `ids`."""
        return self.name_column is not None or bool(self.side_prefixes)

    def row(self, node: object) -> int:
        """The row of a node.

        Parameters
        ----------
        node : str or int
            The node's id.

        Returns
        -------
        int
            Its position in `ids`.

        Raises
        ------
        EmbedlabError
            If there is no such node.

        Examples
        --------
        >>> import embedlab as el
        >>> graph = el.load_dataset("les-miserables")
        >>> graph.ids[graph.row("Valjean")]
        'Valjean'
        """
        return row_of_id(self.ids, node)

    def neighbours(self, row: int) -> np.ndarray:
        """The neighbours of a node, whatever the direction of its edges.

        Parameters
        ----------
        row : int
            The node's position in `ids`.

        Returns
        -------
        ndarray of int
            Their rows, in ascending order.

        Examples
        --------
        >>> import embedlab as el
        >>> graph = el.load_dataset("karate")
        >>> graph.ids[graph.neighbours(graph.row("16"))].tolist()
        ['5', '6']
        """
        indptr = self.undirected.indptr
        return self.undirected.indices[indptr[row] : indptr[row + 1]]

    def with_notes(self, *notes: str) -> "Graph":
        """The same graph with more sentences at the end of its report.

        Parameters
        ----------
        *notes : str
            The sentences.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import embedlab as el
        >>> el.load_dataset("karate").with_notes("Checked by hand.").report[-1]
        'Checked by hand.'
        """
        return replace(self, report=(*self.report, *notes))

    def with_label(self, column: str | None) -> "Graph":
        """The same graph with another class column. Features that were made of that column are dropped.

        Parameters
        ----------
        column : str or None
            A column of `nodes`, or None for no classes.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import embedlab as el
        >>> graph = el.load_dataset("karate")
        >>> graph.with_label(None).with_label("club").labels.classes
        ('Mr. Hi', 'Officer')
        """
        if column is not None and column not in self.nodes:
            raise unknown("node column", column, self.nodes.columns)
        if column is None or self.features is None:
            return replace(self, label=column)
        if not (leaking := leaking_features(self.features, self.nodes, column)).any():
            return replace(self, label=column)
        kept = None if leaking.all() else self.features[:, np.flatnonzero(~leaking)]
        note = f"Dropped {pluralise(int(leaking.sum()), 'feature')} made of '{column}', or of a copy of it."
        return replace(self, label=column, features=kept, report=(*self.report, note))

    def hiding_labels(self, rows: np.ndarray) -> "Graph":
        """A copy in which some nodes are unlabelled, for training inside a split.

        Parameters
        ----------
        rows : ndarray of int
            The nodes whose cells in the class column are blanked.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import embedlab as el
        >>> graph = el.load_dataset("karate")
        >>> len(graph.hiding_labels([0, 33]).labels.labelled)
        32
        """
        if self.label is None:
            return self
        hidden = np.zeros(self.n_nodes, bool)
        hidden[rows] = True
        column = self.nodes[self.label].mask(hidden)
        if why_not_classes(column) and not self.label_obstacle:
            # The few codes that are left would be taken for measurements.
            column = column.map("{:.15g}".format, na_action="ignore")
        return replace(self, nodes=self.nodes.assign(**{self.label: column}))

    def with_edges(self, adjacency: sparse.sparray) -> "Graph":
        """The same nodes with other, undirected edges.

        Parameters
        ----------
        adjacency : SciPy sparse array of shape (n_nodes, n_nodes)
            A symmetric matrix of weights, with an empty diagonal.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import embedlab as el
        >>> graph = el.load_dataset("karate")
        >>> float(graph.with_edges(2 * graph.undirected.sign()).adjacency[0, 1])
        2.0
        """
        return replace(self, adjacency=_canonical_csr(adjacency), directed=False, edge_records=None)

    def hiding_edges(self, pairs: np.ndarray) -> "Graph":
        """The same nodes without some edges, for training inside a split.

        Parameters
        ----------
        pairs : ndarray of int, shape (n_pairs, 2)
            The rows between which edges are removed, in either direction.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import embedlab as el
        >>> graph = el.load_dataset("karate")
        >>> graph.hiding_edges(graph.pairs[:8]).n_edges
        70
        """
        ends = np.concatenate([pairs, pairs[:, ::-1]]).T
        hidden = sparse.csr_array((np.ones(ends.shape[1], bool), tuple(ends)), shape=self.adjacency.shape)
        adjacency, records = (
            _canonical_csr(self.adjacency - self.adjacency.multiply(hidden)),
            self.edge_records,
        )
        if records is not None:
            records = records[~hidden[records["source"].to_numpy(), records["target"].to_numpy()]]
        return replace(self, adjacency=adjacency, edge_records=records)

    @cached_property
    def pairs(self) -> np.ndarray:
        """Each edge once, as the rows of its two nodes with the lower first; shape (n_edges, 2)."""
        return np.column_stack(sparse.triu(self.undirected, format="coo").coords)

    def subgraph(self, rows: np.ndarray) -> "Graph":
        """The subgraph induced by some nodes.

        Parameters
        ----------
        rows : ndarray of int
            Their positions in `ids`.

        Returns
        -------
        Graph
            Those nodes, with their data and the edges among them.

        Examples
        --------
        >>> import embedlab as el
        >>> import numpy as np
        >>> graph = el.load_dataset("karate")
        >>> graph.subgraph(np.arange(4)).n_edges
        6
        """
        rows = rows[natural_order(self.ids[rows])]
        return replace(
            self,
            ids=self.ids[rows],
            adjacency=_canonical_csr(self.adjacency[rows][:, rows]),
            loops=self.loops[rows],
            nodes=self.nodes.iloc[rows],
            features=None if self.features is None else self.features[rows],
            edge_records=None if self.edge_records is None else self._records_among(self.edge_records, rows),
        )

    def _records_among(self, records: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
        new_row = np.full(self.n_nodes, -1, np.int32)
        new_row[rows] = np.arange(len(rows))
        records = records.assign(**{end: new_row[records[end]] for end in ("source", "target")})
        return records[(records["source"] >= 0) & (records["target"] >= 0)]

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the ids and edges."""
        return digest(self.ids.tolist(), self.directed, self.adjacency)

    @cached_property
    def feature_fingerprint(self) -> str:
        """A hash of the features."""
        return digest(self.features)

    @cached_property
    def label_fingerprint(self) -> str:
        """A hash of the nodes' classes."""
        return digest(None) if self.labels is None else digest(self.labels.classes, self.labels.members)


def toggle_edges(graph: Graph, pairs: Iterable[tuple[int, int]]) -> Graph:
    """Add the edges that a graph lacks among some pairs of nodes, and remove those that it has.

    Parameters
    ----------
    graph : Graph
        The graph, which stays as it is.
    pairs : iterable of (int, int)
        Positions in `graph.ids`.

    Returns
    -------
    Graph
        An undirected graph. Added edges have weight 1.

    Examples
    --------
    >>> import embedlab as el
    >>> graph = el.load_dataset("karate")
    >>> el.toggle_edges(graph, [(0, 33)]).n_edges, el.toggle_edges(graph, [(0, 1)]).n_edges
    (79, 77)
    """
    edges = sparse.lil_array(graph.undirected)
    for first, second in pairs:
        if first == second or not 0 <= min(first, second) <= max(first, second) < graph.n_nodes:
            raise EmbedlabError(f"There can be no edge between rows {first} and {second}.")
        edges[first, second] = edges[second, first] = np.float64(not edges[first, second])
    return graph.with_edges(edges)


def row_of_id(ids: pd.Index, node: object) -> int:
    if str(node) not in ids:
        raise unknown("node", node, ids)
    return int(ids.get_loc(str(node)))


def _check_weights(ids: pd.Index, sources: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> None:
    bad = np.flatnonzero(~np.isfinite(weights) | (weights < 0))
    if len(bad):
        first = bad[0]
        raise EmbedlabError(
            f"The edge from '{ids[sources[first]]}' to '{ids[targets[first]]}' has weight "
            f"{weights[first]:g}, but weights must be finite and not negative. Correct it, or ignore "
            "weights by choosing 'none' as the weight column (--weight none)."
        )


def _merge_edges(
    n: int, sources: np.ndarray, targets: np.ndarray, weights: np.ndarray | None, directed: bool
) -> tuple[sparse.csr_array, np.ndarray, list[str]]:
    """One entry per pair, self-loops apart, and sentences on what was merged."""
    values = np.ones(len(sources)) if weights is None else weights
    is_loop = sources == targets
    loops = np.bincount(sources[is_loop], values[is_loop], minlength=n)
    sources, targets, values = sources[~is_loop], targets[~is_loop], values[~is_loop]
    arcs = sparse.csr_array((values, (sources, targets)), shape=(n, n))
    repeats = len(values) - arcs.nnz
    if weights is not None and repeats:
        # Rounding depends on the order of a sum, and the order of lines must not matter.
        pairs = pd.Series(values).groupby([sources, targets], sort=True)
        arcs.data = pairs.sum().to_numpy(copy=True)

    report = []
    how = "merged into one edge" if weights is None else "merged by adding their weights"
    if repeats:
        report.append(f"Repeats of an edge, {how}: {repeats:,}.")
    if not directed:
        backward = arcs.T.tocsr()
        both = arcs + backward
        two_way = arcs.nnz - both.nnz // 2
        if two_way and (arcs != backward).nnz == 0:
            report.append(f"Every edge is listed in both directions, and counts once: {two_way:,}.")
        else:
            if two_way:
                report.append(f"Pairs listed in both directions, {how}: {two_way:,}.")
            arcs = both
    if weights is None:
        arcs.data[:], loops = 1, np.minimum(loops, 1)
    if n_loops := np.count_nonzero(loops):
        report.append(f"Nodes with a self-loop, which methods ignore: {n_loops:,}.")
    return _canonical_csr(arcs), loops, report


def _canonical_csr(matrix: sparse.sparray) -> sparse.csr_array:
    """One layout for every adjacency matrix, so that kernels compile once."""
    csr = sparse.csr_array(matrix, dtype=np.float64, copy=True)
    csr.sum_duplicates()
    csr.eliminate_zeros()
    csr.indices, csr.indptr = csr.indices.astype(np.int32), csr.indptr.astype(np.int32)
    return csr

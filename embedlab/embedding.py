"""Node ids with their vectors."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from embedlab.errors import unknown
from embedlab.graph import Graph, row_of_id
from embedlab.spaces import COSINE, SPACES, Space
from embedlab.text import pluralise

DECIMALS = 5


@dataclass(frozen=True, eq=False, repr=False)
class Embedding:
    """A vector for each node of a graph, from `embed`. Index it by a node's id for that node's vector.

    Attributes
    ----------
    ids : Index of str
        The graph's ids, in its order.
    vectors : ndarray of float32, shape (n_nodes, dim)
        Row i belongs to `ids[i]`.
    uninformative : ndarray of bool, shape (n_nodes,)
        True for the nodes about which the method knew nothing, such as isolated ones.
    notes : tuple of str
        What the method did differently from what was asked, or ignored.
    losses : mapping of str to ndarray
        The training curves, by name.
    extras : mapping of str to ndarray
        Whatever else the method learned. Under `colour/`, a value or a row of memberships for each
        node, to colour a map by; under `model/`, what an inductive method needs to embed new nodes.
    space : Space
        How similarity is measured: by cosine, dot product or hyperbolic distance.
    seconds : float
        How long the run took when it was computed.
    graph : Graph or None
        The graph that was embedded.
    title : str
        The method, with the settings that differ from its defaults.
    model : callable or None
        For an inductive method, the trained model, which `extend` applies to a graph.

    Examples
    --------
    >>> import embedlab as el
    >>> embedding = el.embed(el.load_dataset("karate"), "spectral", dim=4)
    >>> embedding.vectors.shape, embedding["33"].shape, embedding.space.measure
    ((34, 4), (4,), 'cosine similarity')
    """

    ids: pd.Index
    vectors: np.ndarray
    uninformative: np.ndarray
    notes: tuple[str, ...] = ()
    losses: Mapping[str, np.ndarray] = field(default_factory=dict)
    extras: Mapping[str, np.ndarray] = field(default_factory=dict)
    space: Space = COSINE
    seconds: float = 0
    graph: Graph | None = None
    title: str = "Given vectors"
    model: "Callable[[Graph], Embedding] | None" = None

    @classmethod
    def read(cls, path: str | PathLike[str], space: str = "cosine") -> "Embedding":
        """Read vectors that `save` or another tool wrote.

        Parameters
        ----------
        path : str or path-like
            A file that `read_vectors` reads. Rows of zeros count as uninformative.
        space : {"cosine", "dot", "hyperbolic"}, default "cosine"
            How the vectors' similarity is measured, which a file does not say.

        Returns
        -------
        Embedding
            In the order of the file, and without a graph.

        Examples
        --------
        >>> import embedlab as el
        >>> el.embed(el.load_dataset("karate"), "spectral", dim=4).save("vectors.csv")
        >>> el.Embedding.read("vectors.csv")
        <Embedding: 34 nodes, 4 dimensions>
        """
        from embedlab.io.readers.vectors import read_vectors

        if space not in SPACES:
            raise unknown("space", space, SPACES)
        frame = read_vectors(path)
        vectors = np.ascontiguousarray(frame.to_numpy())
        SPACES[space].check(vectors)
        return cls(frame.index, vectors, np.count_nonzero(vectors, axis=1) == 0, space=SPACES[space])

    def __repr__(self) -> str:
        nodes, dim = self.vectors.shape
        return f"<Embedding: {pluralise(nodes, 'node')}, {pluralise(dim, 'dimension')}>"

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, node: object) -> np.ndarray:
        return self.vectors[row_of_id(self.ids, node)]

    @cached_property
    def euclidean(self) -> np.ndarray:
        """The vectors for tools that assume Euclidean space. Hyperbolic ones go to the tangent space."""
        return self.space.euclidean(self.vectors)

    @cached_property
    def factors(self) -> tuple[np.ndarray, np.ndarray]:
        """Two matrices whose rows u and v have a larger inner product the more similar u and v are."""
        return self.space.factors(self.vectors)

    def similarities(self, row: int) -> np.ndarray:
        """The similarity of one node to every node.

        Parameters
        ----------
        row : int
            The node's position in `ids`.

        Returns
        -------
        ndarray of shape (n_nodes,)
            On the scale that `space.measure` names; NaN where either node is uninformative.

        Examples
        --------
        >>> import embedlab as el
        >>> embedding = el.embed(el.load_dataset("karate"), "spectral", dim=4)
        >>> round(float(embedding.similarities(0)[0]), 3)
        1.0
        """
        left, right = self.factors
        products = right @ left[row]
        # Products that differ by rounding errors alone tie, and the others keep all their digits.
        merged = pd.Series(products).groupby(rounded(products)).transform("max")
        similarities = self.space.similarity(merged.to_numpy())
        return np.where(self.uninformative | self.uninformative[row], np.nan, similarities)

    def pair_similarities(self, pairs: np.ndarray) -> np.ndarray:
        """The similarity within each of many pairs of nodes.

        An uninformative node counts as the average node, since zeros would seem dissimilar to all.

        Parameters
        ----------
        pairs : ndarray of int, shape (n_pairs, 2)
            Positions in `ids`.

        Returns
        -------
        ndarray of shape (n_pairs,)

        Examples
        --------
        >>> import embedlab as el
        >>> import numpy as np
        >>> embedding = el.embed(el.load_dataset("karate"), "spectral", dim=4)
        >>> near, far = embedding.pair_similarities(np.array([[32, 33], [0, 33]]))
        >>> bool(near > far)
        True
        """
        blank = self.uninformative[:, None]
        left, right = (
            np.where(blank, each.mean(axis=0, where=~blank | blank.all()), each) for each in self.factors
        )
        blocks = np.array_split(pairs, len(pairs) // 4096 + 1)
        products = [np.einsum("ij,ij->i", left[block[:, 0]], right[block[:, 1]]) for block in blocks]
        return self.space.similarity(np.concatenate(products))

    def similar(self, node: object, k: int = 10) -> pd.DataFrame:
        """The nodes most similar to one node.

        Parameters
        ----------
        node : str or int
            The node's id.
        k : int, default 10
            How many to return.

        Returns
        -------
        DataFrame
            Columns `id` and `similarity`, best first. An uninformative node is similar to none.

        Examples
        --------
        >>> import embedlab as el
        >>> embedding = el.embed(el.load_dataset("karate"), "spectral", dim=4)
        >>> embedding.similar("5", k=1)["id"].tolist()
        ['6']
        """
        row = row_of_id(self.ids, node)
        similarities = self.similarities(row)
        order = np.argsort(-similarities, kind="stable")
        nearest = order[(order != row) & ~np.isnan(similarities[order])][:k]
        return pd.DataFrame({"id": self.ids[nearest], "similarity": similarities[nearest]})

    def subset(self, rows: np.ndarray) -> "Embedding":
        """The embedding of some nodes only.

        Parameters
        ----------
        rows : ndarray of int
            Positions in `ids`.

        Returns
        -------
        Embedding
            Without notes, losses or extras.

        Examples
        --------
        >>> import embedlab as el
        >>> embedding = el.embed(el.load_dataset("karate"), "spectral", dim=4)
        >>> embedding.subset([0, 33]).ids.tolist()
        ['0', '33']
        """
        part = self.ids[rows], self.vectors[rows], self.uninformative[rows]
        return Embedding(*part, space=self.space, graph=self.graph, title=self.title)

    def extend(self, graph: Any) -> "Embedding":
        """Add vectors for the new nodes of a larger graph, without training again.

        An inductive method applies its model. Otherwise a new node is the mean of its neighbours, in the
        vectors' own space. If no path joins it to an old node, it gets zeros and is `uninformative`.

        Parameters
        ----------
        graph : Graph, networkx graph, DataFrame or SciPy sparse matrix
            The graph with the new nodes. They are told from the old ones by id.

        Returns
        -------
        Embedding
            A row for each node of `graph`, then one for each old node that `graph` lacks. Old nodes keep
            their vectors exactly. Of the extras, only the model is kept.

        Examples
        --------
        >>> import embedlab as el
        >>> import numpy as np
        >>> graph = el.load_dataset("karate")
        >>> old = el.embed(graph.subgraph(np.arange(30)), "spectral", dim=4)
        >>> extended = old.extend(graph)
        >>> len(extended), bool((extended["7"] == old["7"]).all())
        (34, True)
        """
        # As for `plot`: what does the work depends on this module.
        return import_module("embedlab.runs.extension.vectors").extended(self, graph)

    def named(self, prefix: str) -> dict[str, np.ndarray]:
        """The extras whose names begin with a prefix.

        Parameters
        ----------
        prefix : str
            The part before the slash, such as "colour" or "model".

        Returns
        -------
        dict of str to ndarray
            By the rest of their names.

        Examples
        --------
        >>> import embedlab as el
        >>> embedding = el.embed(el.load_dataset("karate"), "role2vec", dim=4)
        >>> all(f"model/{name}" in embedding.extras for name in embedding.named("model"))
        True
        """
        return under(prefix, self.extras)

    def to_frame(self) -> pd.DataFrame:
        """The vectors as a table.

        Returns
        -------
        DataFrame
            One row for each node, indexed by id, and one column for each dimension.

        Examples
        --------
        >>> import embedlab as el
        >>> embedding = el.embed(el.load_dataset("karate"), "spectral", dim=4)
        >>> list(embedding.to_frame())
        ['dim_0', 'dim_1', 'dim_2', 'dim_3']
        """
        columns = [f"dim_{index}" for index in range(self.vectors.shape[1])]
        return pd.DataFrame(self.vectors, index=self.ids.rename("id"), columns=columns)

    def plot(self, output: str | PathLike[str] | None = None, **options: Any) -> Any:
        """Draw the map, and save it for a paper. Short for `embedlab.plot(embedding, ...)`.

        Parameters
        ----------
        output : str or path-like, optional
            A file to write: `.pdf`, `.svg`, `.png` or `.html`.
        **options
            Those of `plot`, such as `colour`, `size`, `names`, `title` and `width`.

        Returns
        -------
        plotly.graph_objects.Figure

        Examples
        --------
        >>> import embedlab as el
        >>> embedding = el.embed(el.load_dataset("karate"), "spectral", dim=4)
        >>> embedding.plot(colour="club").layout.legend.title.text
        'club'
        """
        # Figures depend on this module, so the package finds the function, as pandas finds its plotting.
        return import_module("embedlab").plot(self, output, **options)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the vectors with their ids.

        Parameters
        ----------
        path : str or path-like
            The file. Its extension, such as `.csv` or `.parquet`, chooses the format.

        Examples
        --------
        >>> import embedlab as el
        >>> embedding = el.embed(el.load_dataset("karate"), "spectral", dim=4)
        >>> embedding.save("vectors.csv")
        >>> el.read_vectors("vectors.csv").shape
        (34, 4)
        """
        from embedlab.io.writers.vectors import write_vectors

        write_vectors(self.to_frame(), path)


def rounded(scores: np.ndarray) -> np.ndarray:
    """Without the last digits of float32, whose rounding errors would put equal vectors in an order."""
    return scores.astype(np.float64).round(DECIMALS)


def under(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The arrays whose names begin with `prefix/`, by the rest of their names."""
    start = f"{prefix}/"
    return {name.removeprefix(start): each for name, each in arrays.items() if name.startswith(start)}

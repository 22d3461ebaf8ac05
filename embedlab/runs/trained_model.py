"""Trained models of inductive methods, which embed new nodes or another graph without retraining."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import numpy as np

from embedlab.embedding import Embedding
from embedlab.errors import EmbedlabError
from embedlab.io import as_graph
from embedlab.io.files import Source, open_files, parsing
from embedlab.io.writers.tables_and_graphs import write_bytes
from embedlab.methods import configure, registry
from embedlab.methods.base import Method
from embedlab.progress import SILENT, Progress
from embedlab.runs.result_cache import Record
from embedlab.runs.run import Run

EXTENSION = ".model"


@dataclass(frozen=True, eq=False)
class Model:
    """The trained weights of an inductive method, from `train` or `load_model`.

    Attributes
    ----------
    method : Method
        The method, with the parameters it was trained with.
    arrays : mapping of str to ndarray
        What it learned.

    Examples
    --------
    >>> import embedlab as el
    >>> model = el.train(el.load_dataset("karate"), "role2vec", dim=8)
    >>> model.method.name, model.method.dim
    ('role2vec', 8)
    """

    method: Method
    arrays: Mapping[str, np.ndarray]

    @classmethod
    def of(cls, run: Run, progress: Progress = SILENT) -> "Model":
        """The model of a run, which is trained unless it is in the cache.

        Parameters
        ----------
        run : Run
            A run of an inductive method.
        progress : Progress, optional
            Receives progress reports.

        Returns
        -------
        Model

        Examples
        --------
        >>> import embedlab as el
        >>> from embedlab.methods import configure
        >>> from embedlab.runs.run import Run
        >>> from embedlab.runs.trained_model import Model
        >>> Model.of(Run(el.load_dataset("karate"), configure("role2vec"))).method.name
        'role2vec'
        """
        check_inductive(run.method)
        return cls(run.method, run.embedding(progress).named("model"))

    def embed(self, graph: Any) -> Embedding:
        """Embed the nodes of a graph without retraining.

        Parameters
        ----------
        graph : Graph, networkx graph, DataFrame or SciPy sparse matrix
            Any graph. Its features must mean what they meant in training.

        Returns
        -------
        Embedding

        Examples
        --------
        >>> import embedlab as el
        >>> model = el.train(el.load_dataset("karate"), "role2vec", dim=8)
        >>> model.embed(el.load_dataset("les-miserables"))
        <Embedding: 77 nodes, 8 dimensions>
        """
        return replace(self.method.embed(as_graph(graph), model=self.arrays), model=self.embed)

    def to_bytes(self) -> bytes:
        """Serialise the model.

        Returns
        -------
        bytes
            The content of the file that `save` writes.

        Examples
        --------
        >>> import embedlab as el
        >>> from pathlib import Path
        >>> model = el.train(el.load_dataset("karate"), "role2vec", dim=8)
        >>> _ = Path("roles.model").write_bytes(model.to_bytes())
        >>> el.load_model("roles.model").method == model.method
        True
        """
        return Record(self.arrays, {"method": self.method.name, "params": self.method.values()}).to_bytes()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to a file that `load_model` opens. It holds arrays and JSON, and no pickle.

        Parameters
        ----------
        path : str or path-like
            Where to write it, by convention with the extension `.model`.

        Examples
        --------
        >>> import embedlab as el
        >>> model = el.train(el.load_dataset("karate"), "role2vec", dim=8)
        >>> model.save("roles.model")
        """
        write_bytes(self.to_bytes(), path)


def load_model(source: Source) -> Model:
    """Open a model that `Model.save` wrote.

    Parameters
    ----------
    source : str or path-like
        The model's file.

    Returns
    -------
    Model

    Raises
    ------
    EmbedlabError
        If the file is missing or is not a model.

    Examples
    --------
    >>> import embedlab as el
    >>> el.train(el.load_dataset("karate"), "role2vec", dim=8).save("roles.model")
    >>> el.load_model("roles.model").embed(el.load_dataset("les-miserables"))
    <Embedding: 77 nodes, 8 dimensions>
    """
    file = open_files(source)[0]
    with parsing(file.name, "a trained model"):
        record = Record.read(file.stream)
        return Model(configure(record.metadata["method"], record.metadata["params"]), record.arrays)


def check_inductive(method: Method) -> None:
    if not method.inductive():
        inductive_names = " or ".join(name for name, kind in registry().items() if kind.inductive())
        raise EmbedlabError(
            f"{method.title} learns a vector for each node, and no model for new ones. Use {inductive_names}."
        )

"""Graphs that open by name: built in, generated, or downloaded on first use."""

from difflib import get_close_matches
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from embedlab.datasets.base import Dataset
from embedlab.datasets.bibliography import Bibliography
from embedlab.datasets.catalogue import Download, downloads
from embedlab.datasets.classics import CLASSICS
from embedlab.datasets.generators import Barbell, Generated, MirroredKarate, Planted, Tree
from embedlab.datasets.ratings import Ratings
from embedlab.errors import EmbedlabError, unknown
from embedlab.graph import Graph
from embedlab.io import ReadOptions, read_graph
from embedlab.io.reading import node_tables
from embedlab.progress import SILENT, Progress

__all__ = ["Dataset", "Download", "Generated", "datasets", "load_dataset", "open_graph"]
_GENERATORS = (Planted, Barbell, MirroredKarate, Tree, Bibliography, Ratings)


@cache
def datasets() -> dict[str, Dataset]:
    generated = [Generated(cls.name, cls.title, cls.description, cls.citation, cls) for cls in _GENERATORS]
    return {entry.name: entry for entry in (*CLASSICS, *generated, *downloads())}


def load_dataset(name: str, progress: Progress = SILENT, **generator_params: object) -> Graph:
    """Load a built-in, generated or downloadable graph by name.

    A download is fetched on first use, verified against its checksum, and cached.

    Parameters
    ----------
    name : str
        A name that the command `embedlab datasets` lists, such as "karate", "planted" or "cora".
    progress : Progress, optional
        Receives the progress of a download, and may cancel it.
    **generator_params
        The parameters of a generated graph. Other datasets take none.

        - "planted": `nodes=600`, `communities=5`, `degree=10` (the mean), `mixing=0.2` (the share of
          edges between communities), `feature_noise=1.0`, `feature_dim=16`, `seed=0`.
        - "barbell": `clique=10` (nodes in each clique), `path=10` (nodes between the cliques).
        - "mirrored-karate": `bridges=1` (members joined to their mirror image).
        - "tree": `branching=3`, `depth=4`.
        - "bibliography": `areas=4`, `groups=6` (of ten authors, in each area), `mixing=0.1` (the chance
          that a co-author or venue is drawn from anywhere), `seed=0`.
        - "ratings": `readers=280`, `books=480`, `degree=20` (a reader's mean), `mixing=0.1` (the chance
          that a book is picked from any genre), `seed=0`.

    Returns
    -------
    Graph
        With its classes and features, if the dataset has any.

    Examples
    --------
    >>> import embedlab as el
    >>> karate = el.load_dataset("karate")
    >>> karate.n_nodes, karate.n_edges
    (34, 78)
    >>> el.load_dataset("tree", branching=2, depth=3).n_nodes
    15
    """
    if name not in datasets():
        raise unknown("dataset", name, datasets())
    entry = datasets()[name]
    if generator_params and not isinstance(entry, Generated):
        raise EmbedlabError(f"{name} is not generated, so it takes no '{next(iter(generator_params))}'.")
    return entry.load(progress, generator_params)


def open_graph(
    name_or_path: str | PathLike[str],
    progress: Progress = SILENT,
    nodes: Any = None,
    features: Any = None,
    **options: object,
) -> Graph:
    """A file if there is one at that path, else a dataset. Node data and options apply to both."""
    name, path = str(name_or_path), Path(name_or_path).expanduser()
    if path.is_file() or (path.exists() and name not in datasets()):
        return read_graph(path, nodes=nodes, features=features, progress=progress, **options)
    if name not in datasets():
        close = get_close_matches(name, datasets(), n=1)
        hint = f"Did you mean '{close[0]}'?" if close else "Check the path, or see `embedlab datasets`."
        raise EmbedlabError(f"There is no file or dataset '{name}'. {hint}")
    graph = load_dataset(name, progress)
    if not node_tables(nodes) and features is None and not ReadOptions.of(options).changed():
        return graph
    return read_graph(graph, nodes=nodes, features=features, progress=progress, **options)

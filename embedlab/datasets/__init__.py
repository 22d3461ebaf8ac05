"""Graphs that open by name: built in, generated, or downloaded on first use."""

from difflib import get_close_matches
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from embedlab.datasets.base import Dataset
from embedlab.datasets.bibliography import BIBLIOGRAPHY
from embedlab.datasets.catalogue import Download, downloads
from embedlab.datasets.classics import CLASSICS
from embedlab.datasets.generators import GENERATORS, Generated
from embedlab.errors import EmbedlabError, unknown
from embedlab.graph import Graph
from embedlab.io import ReadOptions, read_graph
from embedlab.progress import SILENT, Progress

__all__ = ["Dataset", "Download", "Generated", "datasets", "load_dataset", "open_graph"]


@cache
def datasets() -> dict[str, Dataset]:
    return {entry.name: entry for entry in (*CLASSICS, *GENERATORS, BIBLIOGRAPHY, *downloads())}


def load_dataset(name: str, progress: Progress = SILENT, **generator_params: object) -> Graph:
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
        return read_graph(path, nodes=nodes, features=features, **options)
    if name not in datasets():
        close = get_close_matches(name, datasets(), n=1)
        hint = f"Did you mean '{close[0]}'?" if close else "Check the path, or see `embedlab datasets`."
        raise EmbedlabError(f"There is no file or dataset '{name}'. {hint}")
    graph = load_dataset(name, progress)
    if nodes is None and features is None and not ReadOptions.of(options).changed():
        return graph
    return read_graph(graph, nodes=nodes, features=features, **options)

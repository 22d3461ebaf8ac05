"""A map from a few plain options, for `embedlab plot` and `embedlab.plot`."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import plotly.graph_objects as go

from embedlab.embedding import Embedding
from embedlab.errors import EmbedlabError, unknown
from embedlab.figures.colour_choices import colour_kind, colouring_of
from embedlab.figures.map_files import interactive_figure, kind_of, map_file
from embedlab.figures.maps import Panel, Scene, Sizing
from embedlab.figures.paper.settings import Paper
from embedlab.graph import Graph
from embedlab.io import as_graph
from embedlab.io.node_data.node_lists import named_rows
from embedlab.io.options import NONE
from embedlab.params import Param
from embedlab.progress import SILENT, Progress
from embedlab.projection import PROJECTIONS
from embedlab.runs.given import given_run
from embedlab.runs.results.communities import CLUSTERS, RESOLUTION
from embedlab.runs.results.maps import layout_of, pictures_of
from embedlab.runs.run import Run

NETWORK = "network"
NAMES = Param(0, "How many nodes are named at most, besides the pinned ones.", high=2000, name="names")


@dataclass(frozen=True)
class MapOptions:
    """The keywords of `plot` that decide what a scene shows."""

    colour: str | None = None
    size: str = "degree"
    names: int | None = None
    pin: Sequence[object] = ()
    group_names: bool = True
    edges: bool = False
    projection: str = "umap"
    clusters: int | None = None
    resolution: float = 1.0
    projection_settings: dict[str, object] = field(default_factory=dict)

    def scene(self, runs: Sequence[Run], progress: Progress = SILENT) -> Scene:
        """A panel for each run. Every option is checked before anything is computed."""
        graph = runs[0].graph
        kind = colour_kind(runs[0], self.colour)
        given = ((CLUSTERS, self.clusters), (RESOLUTION, self.resolution))
        choices = {declared.name: declared.parse(value) for declared, value in given if value is not None}
        sizing = None if self.size.lower() == NONE else Sizing.of(graph, self.size)
        max_names = None if self.names is None else int(NAMES.parse(self.names))
        pinned = tuple(named_rows(graph, self.pin).tolist())
        if self.projection not in (*PROJECTIONS, NETWORK):
            raise unknown("projection", self.projection, [*PROJECTIONS, NETWORK])
        if self.projection == NETWORK:
            for name in self.projection_settings:
                raise unknown("option of the network's layout", name, [])
            panels = [Panel("The network", layout_of(graph, progress.part(0, 0.8)), edges=True)]
        else:
            projection = PROJECTIONS[self.projection].of(self.projection_settings)
            panels = [Panel.of(each) for each in pictures_of(runs, projection, progress.part(0, 0.8))]
        colouring = colouring_of(runs[0], kind, choices, progress.part(0.8, 1))
        scene = Scene(graph, panels, colouring, sizing=sizing, pinned=pinned, max_names=max_names)
        return replace(scene, region_names=self.group_names, edges=self.edges)


def plot(
    embedding: Embedding,
    output: str | PathLike[str] | None = None,
    *,
    colour: str | None = None,
    color: str | None = None,
    size: str = "degree",
    names: int | None = None,
    title: str = "",
    width: float = 180,
    dpi: int = 300,
    pin: Sequence[object] = (),
    group_names: bool = True,
    edges: bool = False,
    legend: bool = True,
    projection: str = "umap",
    clusters: int | None = None,
    resolution: float = 1.0,
    graph: Any = None,
    **settings: object,
) -> go.Figure:
    """Draw an embedding as a map with names, and save it for a paper. `embedding.plot(...)` is the same.

    Parameters
    ----------
    embedding : Embedding
        The vectors.
    output : str or path-like, optional
        A file to write: `.pdf`, `.svg` or `.png` for paper, or an interactive `.html`.
    colour, color : str, optional
        A node column, "community", "cluster", "degree", "pagerank" or "none". By default the class
        column, or else the communities.
    size : str, default "degree"
        A numeric node column, "degree", "pagerank" or "none". The largest nodes are named first.
    names : int, optional
        How many nodes are named at most. By default, all of a small graph and the hubs of a large one.
    title : str, optional
        A title above the figure.
    width : float, default 180
        The width of the PDF, SVG or PNG, in millimetres.
    dpi : int, default 300
        The resolution of a PNG, and of a large graph's nodes and edges.
    pin : sequence, optional
        The ids or names of nodes that are always named.
    group_names : bool, default True
        Whether a group's name stands on its region.
    edges : bool, default False
        Whether the edges are drawn.
    legend : bool, default True
        Whether colours, shapes and sizes are explained.
    projection : {"umap", "tsne", "pca", "network"}, default "umap"
        How nodes are placed. "network" is a force-directed layout of the graph itself.
    clusters : int, optional
        For `colour="cluster"`: how many k-means clusters. By default, as many as there are classes, or 6.
    resolution : float, default 1
        For `colour="community"`: above 1, Louvain finds more and smaller communities.
    graph : Graph, networkx graph, DataFrame or SciPy sparse matrix, optional
        The graph that gives edges, names and columns; by default, the one that was embedded.
    **settings
        The projection's, as for `project`.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> import embedlab as el
    >>> embedding = el.embed(el.load_dataset("karate"), "spectral", dim=4)
    >>> figure = el.plot(embedding, "karate.pdf", colour="club", width=85)
    >>> sorted(trace.name for trace in figure.data)
    ['Mr. Hi', 'Officer']
    """
    if None not in (colour, color) and colour != color:
        raise EmbedlabError("colour and color are one option. Give only one of them.")
    paper = Paper(title=title, width=width, dpi=dpi, legend=legend)
    kind = None if output is None else kind_of(Path(output))
    pins = [pin] if isinstance(pin, str | int) else pin
    options = MapOptions(
        colour or color, size, names, pins, group_names, edges, projection, clusters, resolution, settings
    )
    scene = options.scene([given_run(embedding, _graph_of(embedding, graph))])
    if output and kind:
        file = map_file(scene, paper, kind)
        Path(output).expanduser().write_bytes(file.data)
        for sentence in file.warnings:
            warnings.warn(sentence, stacklevel=2)
    figure = interactive_figure(scene, paper)
    return go.Figure(figure["data"], figure["layout"] | {"template": "none"})


def _graph_of(embedding: Embedding, given: Any) -> Graph:
    """The part of the graph whose nodes `embedding` has."""
    if given is None and embedding.graph is None:
        raise EmbedlabError("This embedding does not know its graph. Pass it, as in plot(graph=graph).")
    graph = as_graph(embedding.graph if given is None else given)
    rows = graph.ids.get_indexer(embedding.ids)
    if (rows < 0).any():
        raise EmbedlabError(f"The graph has no node '{embedding.ids[rows < 0][0]}', which the embedding has.")
    return graph if len(rows) == graph.n_nodes else graph.subgraph(np.unique(rows))

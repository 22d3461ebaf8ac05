"""Ego networks, attention weights and connection subgraphs as pyvis drawings."""

from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from jinja2 import Template
from scipy import sparse

from embedlab.embedding import Embedding
from embedlab.figures.colours import Colouring
from embedlab.figures.style import MARK, shortened
from embedlab.graph import Graph
from embedlab.methods.edge_sampling.connection_subgraph import Connection
from embedlab.projection.layout import force_layout

MAX_NODES = 60
MAX_NAMED = 30


def ego_network(graph: Graph, row: int) -> np.ndarray:
    """`row`, then its neighbours, then theirs, as far as a drawing stays legible."""
    near = graph.neighbours(row)[: MAX_NODES - 1]
    further, paths = np.unique(graph.undirected[near].indices, return_counts=True)
    further = further[np.argsort(-paths, kind="stable")]
    further = further[~np.isin(further, near) & (further != row)]
    return np.concatenate([[row], near, further[: max(MAX_NAMED - 1 - len(near), 0)]]).astype(int)


def attention_weights(embedding: Embedding, row: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`row` and the nodes that it attends to most, with their learned weights and those of the plain mean."""
    start, stop = embedding.extras["attention_indptr"][row : row + 2]
    names = ("attention_indices", "attention", "attention_plain")
    rows, learned, plain = (embedding.extras[name][start:stop] for name in names)
    if row not in rows:
        rows, learned, plain = np.append(rows, row), np.append(learned, 0), np.append(plain, 0)
    kept = np.lexsort((-np.maximum(learned, plain), rows != row))[:MAX_NAMED]
    return rows[kept], learned[kept], plain[kept]


def network_page(
    graph: Graph, rows: np.ndarray, colouring: Colouring, weights: np.ndarray | None = None
) -> str:
    """A self-contained page that draws `rows`, the first ringed, with areas in proportion to `weights`."""
    links = graph.undirected[rows][:, rows]
    points = force_layout(links)
    points = 170 * (points - points.mean(axis=0)) / (np.abs(points - points.mean(axis=0)).max() or 1)
    network = _network(graph, rows, points, colouring, ringed=[0])
    for node, weight in zip(network.nodes, () if weights is None else weights, strict=False):
        node |= {"size": max(48 * float(weight) ** 0.5, 2), "title": f"{node['title']}\nweight {weight:.3f}"}
    network.add_edges(np.column_stack(sparse.triu(links, format="coo").coords).tolist())
    return _template().render(nodes=network.nodes, edges=network.edges)


def connection_page(graph: Graph, connection: Connection, colouring: Colouring) -> str:
    """Voltage falls from the source on the left to the target. Arrows are as thick as their currents."""
    rows, arcs = connection.nodes, connection.arcs
    places = np.arange(len(rows))
    heights = np.where((places == 0) | (places == len(rows) - 1), 0, (places * 0.618) % 1 - 0.5)
    points = np.column_stack([np.linspace(-200, 200, len(rows)), 300 * heights])
    network = _network(graph, rows, points, colouring, ringed=[0, len(rows) - 1], directed=True)
    for node, voltage in zip(network.nodes, connection.voltages, strict=True):
        node["title"] += f"\nvoltage {voltage:.3g}"
    place_of = dict(zip(rows.tolist(), places.tolist(), strict=True))
    for source, target, current in arcs.itertuples(index=False):
        width = 0.4 + 5 * float(current / (arcs["current"].max() or 1)) ** 0.5
        arrows = {"to": {"enabled": True, "scaleFactor": 0.4}}
        network.add_edge(
            place_of[source], place_of[target], width=width, arrows=arrows, title=f"current {current:.3g}"
        )
    return _template().render(nodes=network.nodes, edges=network.edges)


def _network(
    graph: Graph,
    rows: np.ndarray,
    points: np.ndarray,
    colouring: Colouring,
    ringed: list[int],
    directed: bool = False,
) -> Any:
    from pyvis.network import Network  # It imports IPython, which takes a while.

    network = Network(directed=directed)
    for place, (row, colour) in enumerate(zip(rows, colouring.colours_of(rows), strict=True)):
        name = graph.names[row]
        network.add_node(
            place,
            label=shortened(name, 16),
            title=f"{name}\n{colouring.captions[row]}".strip(),
            x=float(points[place, 0]),
            y=float(points[place, 1]),
            size=8,
            borderWidth=3 if place in ringed else 0,
            color={"background": colour, "border": MARK if place in ringed else colour},
        )
    return network


@cache
def _template() -> Template:
    """pyvis's own template calls a CDN, and runs script that it finds in a name."""
    template = Template(files("embedlab.figures").joinpath("network.html").read_text("utf-8"))
    library = files("pyvis").joinpath("templates/lib/vis-9.1.2/vis-network.min.js").read_text("utf-8")
    template.globals["library"] = library
    return template

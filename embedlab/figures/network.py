"""A node's surroundings as a pyvis drawing that can be dragged about."""

from functools import cache
from importlib.resources import files

import numpy as np
from jinja2 import Template
from scipy import sparse

from embedlab.figures.colours import Colouring
from embedlab.figures.style import MARK, shortened
from embedlab.graph import Graph
from embedlab.projection.layout import force_layout

MOST_NODES = 60
MOST_NAMED = 30


def surroundings(graph: Graph, row: int) -> np.ndarray:
    """`row`, then its neighbours, then theirs, as far as a drawing stays legible."""
    near = graph.neighbours(row)[: MOST_NODES - 1]
    further, paths = np.unique(graph.undirected[near].indices, return_counts=True)
    further = further[np.argsort(-paths, kind="stable")]
    further = further[~np.isin(further, near) & (further != row)]
    return np.concatenate([[row], near, further[: max(MOST_NAMED - 1 - len(near), 0)]]).astype(int)


def network_page(
    graph: Graph, rows: np.ndarray, colouring: Colouring, weights: np.ndarray | None = None
) -> str:
    """A self-contained page that draws `rows`, the first ringed, with areas in proportion to `weights`."""
    from pyvis.network import Network  # It imports IPython, which takes a while.

    links = graph.undirected[rows][:, rows]
    points = force_layout(links)
    points = 170 * (points - points.mean(axis=0)) / (np.abs(points - points.mean(axis=0)).max() or 1)
    radii = np.full(len(rows), 7.0) if weights is None else np.maximum(42 * np.sqrt(weights), 2)
    network = Network()
    for place, (row, colour) in enumerate(zip(rows, colouring.colours_of(rows), strict=True)):
        name = graph.names[row]
        details = [name, colouring.captions[row], "" if weights is None else f"weight {weights[place]:.3f}"]
        network.add_node(
            place,
            label=shortened(name, 16) if len(rows) <= MOST_NAMED or not place else " ",
            title="\n".join(filter(None, details)),
            x=float(points[place, 0]),
            y=float(points[place, 1]),
            size=float(radii[place]),
            borderWidth=0 if place else 3,
            color={"background": colour, "border": colour if place else MARK},
        )
    pairs = sparse.triu(links, format="coo")
    network.add_edges(list(zip(pairs.row.tolist(), pairs.col.tolist(), strict=True)))
    return _template().render(nodes=network.nodes, edges=network.edges)


@cache
def _template() -> Template:
    """pyvis's own template calls a CDN, and runs script that it finds in a name."""
    template = Template(files("embedlab.figures").joinpath("network.html").read_text("utf-8"))
    library = files("pyvis").joinpath("templates/lib/vis-9.1.2/vis-network.min.js").read_text("utf-8")
    template.globals["library"] = library
    return template

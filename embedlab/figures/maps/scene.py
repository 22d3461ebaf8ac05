"""What a map shows, whatever draws it. Lengths are in CSS pixels, for a panel that fills a screen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from embedlab.figures.colours import MARKED, SIDE_SHAPES, Colouring, Group, side_groups, split_by_side
from embedlab.figures.maps.regions import Region, regions_of
from embedlab.figures.maps.sizes import Sizing
from embedlab.graph import Graph
from embedlab.runs.results.maps import Picture

MAX_EDGES = 300_000
"""Of more edges, a random sample of this many is drawn."""
MAX_ALL_NAMED = 120
"""With no more nodes than this in view, every name that fits is drawn."""
USUAL_NAMES = 16
MAX_NAME_LENGTH = 32
MARGIN = 0.035
"""Around the whole map, as a share of its longer side."""
OPACITY = 0.85


class Box(NamedTuple):
    """A rectangle in a map's own coordinates."""

    left: float
    right: float
    bottom: float
    top: float

    def contains(self, points: np.ndarray) -> np.ndarray:
        x, y = points.T
        return (x >= self.left) & (x <= self.right) & (y >= self.bottom) & (y <= self.top)

    def widened_to(self, aspect: float) -> "Box":
        """The smallest box with the same centre that holds this one and is `aspect` times as wide as high."""
        x, y = (self.left + self.right) / 2, (self.bottom + self.top) / 2
        half = max((self.right - self.left) / aspect, self.top - self.bottom) / 2
        return Box(x - half * aspect, x + half * aspect, y - half, y + half)


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    """A second line, if there is one, holds details."""
    points: np.ndarray
    edges: bool = False
    disk: bool = False
    """Whether the unit circle is drawn."""
    picture: Picture | None = None

    @classmethod
    def of(cls, picture: Picture, brief: bool = False) -> "Panel":
        """A `brief` title names the kind of map only while it is a preview."""
        kind = "" if brief and picture.finished else f" · {picture.title}"
        return cls(picture.run.heading(kind), picture.points, disk=picture.in_poincare_disk, picture=picture)

    @cached_property
    def bounds(self) -> Box:
        """The whole map, with a margin."""
        x, y = np.array([[-1, 1], [-1, 1]]) if self.disk else self.points.T
        margin = MARGIN * float(max(np.ptp(x), np.ptp(y))) or 1.0
        left, right, bottom, top = map(float, (x.min(), x.max(), y.min(), y.max()))
        return Box(left - margin, right + margin, bottom - margin, top + margin)


@dataclass(frozen=True, eq=False)
class Highlight:
    """Nodes that stay bright while the rest fade, and one node to ring and join to its neighbours."""

    rows: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    focus: int | None = None


@dataclass(frozen=True)
class View:
    """What the user has done to a map in the browser."""

    zoomed: Mapping[int, Box] = field(default_factory=dict)
    """What each panel shows, by its index, unless it shows the whole map."""
    hidden: frozenset[str] = frozenset()
    """The names of the groups that are hidden."""


@dataclass(frozen=True, eq=False)
class Scene:
    graph: Graph
    panels: Sequence[Panel]
    colouring: Colouring
    highlight: Highlight = field(default_factory=Highlight)
    sizing: Sizing | None = None
    pinned: tuple[int, ...] = ()
    """The rows of the nodes that are always named."""
    max_names: int | None = None
    """How many more nodes a panel names at most; None to let `name_count` decide."""
    region_names: bool = True
    edges: bool = False
    """Whether all panels draw the edges, and not only those that ask for them."""
    view: View = field(default_factory=View)
    columns: int | None = None

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of panels."""
        columns = self.columns or columns_for(len(self.panels))
        return -(-len(self.panels) // columns), columns

    @property
    def frame_key(self) -> str:
        """What two scenes must share for the zoom of one to suit the other."""
        return f"{self.graph.fingerprint} {[panel.edges for panel in self.panels]}"

    def box(self, panel: int) -> Box:
        """What a panel must show. Both axes have one scale, so a renderer widens this to its own shape."""
        return self.view.zoomed.get(panel, self.panels[panel].bounds)

    @cached_property
    def sides(self) -> list[Group]:
        """The legend of marker shapes, for a bipartite graph."""
        return side_groups(self.graph)

    @cached_property
    def layers(self) -> list[Group]:
        """Nodes of one colour and shape under their group's name, hidden or not, in the order of drawing.

        Small groups come last, so that large ones do not bury them. A layer without a colour takes its
        colours from `colouring.shades`.
        """
        parts = [part for group in self.colouring.groups for part in split_by_side(group, self.sides)]
        return sorted(parts, key=lambda part: -len(part.rows))

    @property
    def shown_layers(self) -> list[Group]:
        return [layer for layer in self.layers if layer.name not in self.view.hidden]

    @property
    def legend(self) -> list[Group]:
        """The groups that are shown and have one colour."""
        return [each for each in self.colouring.groups if each.colour and each.name not in self.view.hidden]

    @cached_property
    def visible(self) -> np.ndarray:
        """Whether each node is in a group that is shown."""
        visible = np.zeros(self.graph.n_nodes, bool)
        for layer in self.shown_layers:
            visible[layer.rows] = True
        return visible

    @property
    def faded_opacity(self) -> float:
        """Of the nodes outside `highlight.rows`, if that has any."""
        return float(np.clip(3.5 / self.graph.n_nodes**0.5, 0.05, 0.25))

    def diameter(self, layer: Group) -> float:
        """The usual diameter of a layer's markers."""
        usual = np.clip(46 / (self.graph.n_nodes * max(len(self.panels) / 2, 1)) ** 0.28, 2.5, 13)
        if layer.colour == MARKED:
            return float(max(1.3 * usual, 12))
        # A small triangle looks like a dot.
        return float(max(1.3 * usual, 6) if layer.shape.startswith(SIDE_SHAPES[1]) else usual)

    @cached_property
    def diameters(self) -> np.ndarray:
        diameters = np.zeros(self.graph.n_nodes, np.float32)
        for layer in self.layers:
            diameters[layer.rows] = self.diameter(layer)
        return diameters if self.sizing is None else diameters * self.sizing.factors

    @property
    def size_key(self) -> list[tuple[str, float]]:
        """The lowest, a middle and the highest value of `sizing`, as text, each with its diameter."""
        if self.sizing is None:
            return []
        ticks = list(self.sizing.scale.ticks.items())
        samples, usual = dict(ticks[at] for at in (0, len(ticks) // 2, -1)), self.diameter(self.layers[0])
        return [(text, usual * float(self.sizing.factor_at(np.array(at)))) for text, at in samples.items()]

    @property
    def always_named(self) -> list[int]:
        focus = self.highlight.focus
        return list(dict.fromkeys(self.pinned if focus is None else (focus, *self.pinned)))

    @cached_property
    def priority(self) -> np.ndarray:
        """All rows, in the order in which they are named: the largest first, or the best connected."""
        keys = [-self.graph.degrees] if self.sizing is None else [-self.graph.degrees, -self.sizing.values]
        return np.lexsort(keys).astype(np.int32)

    def name_candidates(self, panel: int, box: Box) -> np.ndarray:
        """The rows in `box` that may be named after `always_named`, by priority. Faded nodes are not."""
        named = self.visible & box.contains(self.panels[panel].points)
        if len(self.highlight.rows):
            named &= np.isin(np.arange(len(named)), self.highlight.rows)
        named[self.always_named] = False
        return self.priority[named[self.priority]]

    def name_count(self, candidates: int) -> int:
        """How many of that many `name_candidates` are named, if their names fit."""
        if self.max_names is not None:
            return self.max_names
        if candidates * max(len(self.panels) - 1, 1) ** 2 <= MAX_ALL_NAMED:
            return candidates
        closeness = (self.graph.n_nodes / candidates) ** 0.3
        return int(USUAL_NAMES / len(self.panels) * min(closeness, 3))

    def regions(self, panel: int) -> list[Region]:
        """Where the classes' names stand, hidden or not. The text is `colouring.describe(group.name)`."""
        classes = self.colouring.classes
        return regions_of(self.panels[panel].points, classes) if self.region_names and classes else []

    def draws_edges(self, panel: int) -> bool:
        return self.edges or self.panels[panel].edges

    @property
    def has_edges(self) -> bool:
        return any(map(self.draws_edges, range(len(self.panels))))

    @cached_property
    def pairs(self) -> np.ndarray:
        """The edges to draw, as pairs of rows. Renderers leave out those with a hidden end."""
        pairs = self.graph.pairs
        if len(pairs) <= MAX_EDGES:
            return pairs
        return pairs[np.sort(np.random.default_rng(0).choice(len(pairs), MAX_EDGES, replace=False))]

    @property
    def edge_opacity(self) -> float:
        return float(np.clip(4.5 / (min(self.graph.n_edges, MAX_EDGES) + 1) ** 0.42, 0.02, 0.5))

    @property
    def notes(self) -> list[str]:
        """What a reader must know of how the picture is drawn."""
        if self.graph.n_edges > MAX_EDGES and self.has_edges:
            return [f"A random {MAX_EDGES:,} of {self.graph.n_edges:,} edges are drawn."]
        return []


def columns_for(panels: int) -> int:
    return panels if panels <= 4 else 3 if panels <= 6 else 4


def rows_for(panels: int) -> int:
    return -(-panels // columns_for(panels))

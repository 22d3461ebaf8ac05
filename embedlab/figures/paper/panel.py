"""One map on a sheet: its edges and nodes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_rgba, to_rgba_array

from embedlab.figures.colours import SCALE, Group
from embedlab.figures.maps import Box, Scene
from embedlab.figures.maps.scene import MAX_ALL_NAMED, OPACITY
from embedlab.figures.paper.sheet import INK, SOFT_INK, Sheet
from embedlab.figures.style import MARK

MAX_VECTOR_POINTS, MAX_VECTOR_EDGES = 8000, 8000
"""Of more than these, in all panels together, a bitmap is smaller and opens faster."""
MAX_MARKERS = 60_000
"""More nodes than these in view are shaded by density, as on screen."""
HUBS_OVER_DENSITY = 150
DENSITY_CELL = 0.6
MIN_OPACITY = 0.14
"""Fainter markers vanish in print."""
COLOUR_MAP = LinearSegmentedColormap.from_list("scale", [tuple(stop) for stop in SCALE])  # type: ignore[arg-type]
EDGE_COLOUR = "#6b7480"


@dataclass(frozen=True, eq=False)
class PanelDrawing:
    sheet: Sheet
    scene: Scene
    index: int
    frame: Box
    """Where it is on the sheet."""

    def draw(self) -> None:
        if self.scene.panels[self.index].disk:
            angles = np.linspace(0, 2 * np.pi, 241)
            circle = self.on_sheet(np.column_stack([np.cos(angles), np.sin(angles)]))
            self.sheet.lines([circle], SOFT_INK, 0.5, self.frame)
        if self.scene.draws_edges(self.index):
            self._draw_edges()
        if self.is_dense:
            self._draw_density()
        if len(self._neighbourhood):
            self._draw_spokes()
        self._draw_nodes(self.rows[:HUBS_OVER_DENSITY] if self.is_dense else self.rows)
        if self.index in self.scene.view.zoomed or len(self.scene.panels) > 1:
            left, right, bottom, top = self.frame
            corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
            self.sheet.lines([corners], "#c3c9d0", 0.5)
        if len(self._neighbourhood):
            self._draw_ring()

    def outline(self, rows: np.ndarray) -> None:
        for layer in self.scene.shown_layers:
            self._draw_markers(rows[np.isin(rows, layer.rows)], layer, (INK, 0.5))

    @property
    def is_dense(self) -> bool:
        return len(self.rows) > MAX_MARKERS

    @property
    def is_crowded(self) -> bool:
        return len(self.rows) > MAX_ALL_NAMED

    @property
    def corner(self) -> np.ndarray:
        return np.array([self.frame.left, self.frame.bottom])

    @cached_property
    def pixel(self) -> float:
        """The points in one pixel of the scene's diameters. As on screen, zooming in makes markers grow."""
        scene = self.scene
        side = np.sqrt(self.size.prod() * max(len(scene.panels) / 2, 1))
        room = (min(scene.graph.n_nodes, 12_000) / max(len(self.rows), 1)) ** 0.22
        growth = max(min(room, 9 / scene.diameter(scene.layers[0])), 1)
        grows = scene.view.zoomed and len(scene.panels) == 1  # Several panels share one key of sizes.
        return float(0.6 * (side / 384) ** 0.7 * (growth if grows else 1))

    @cached_property
    def size(self) -> np.ndarray:
        return np.array([self.frame.right - self.frame.left, self.frame.top - self.frame.bottom])

    @cached_property
    def box(self) -> Box:
        return self.scene.box(self.index).widened_to(float(self.size[0] / self.size[1]))

    def on_sheet(self, points: np.ndarray) -> np.ndarray:
        scale = self.size[0] / (self.box.right - self.box.left)
        return (points - [self.box.left, self.box.bottom]) * scale + self.corner

    @cached_property
    def points(self) -> np.ndarray:
        return self.on_sheet(self.scene.panels[self.index].points)

    @cached_property
    def rows(self) -> np.ndarray:
        """The nodes in view, by priority."""
        in_view = self.scene.visible & self.box.contains(self.scene.panels[self.index].points)
        return self.scene.priority[in_view[self.scene.priority]]

    @cached_property
    def _is_bright(self) -> np.ndarray:
        scene = self.scene
        if not len(scene.highlight.rows):
            return np.ones(scene.graph.n_nodes, bool)
        return np.isin(np.arange(scene.graph.n_nodes), [*scene.highlight.rows, *self._neighbourhood[:1]])

    @cached_property
    def _colours(self) -> np.ndarray:
        scene = self.scene
        colours = np.zeros((scene.graph.n_nodes, 4))
        for layer in scene.layers:
            own = (
                to_rgba_array(layer.colour)
                if layer.colour
                else COLOUR_MAP(scene.colouring.shades[layer.rows])
            )
            colours[layer.rows] = own
        is_opaque = len(scene.highlight.rows) or not self.is_crowded
        colours[:, 3] = np.where(
            self._is_bright, 1 if is_opaque else OPACITY, max(scene.faded_opacity, MIN_OPACITY)
        )
        return colours

    def _draw_edges(self) -> None:
        pairs, in_view = self.scene.pairs, np.isin(np.arange(len(self.points)), self.rows)
        pairs = pairs[self.scene.visible[pairs].all(axis=1) & in_view[pairs].any(axis=1)]
        colour = to_rgba(EDGE_COLOUR, self.scene.edge_opacity)
        is_many = len(pairs) * len(self.scene.panels) > MAX_VECTOR_EDGES
        width = 0.4 * min(self.pixel, 0.6) if is_many else float(np.clip(0.7 * self.pixel, 0.25, 0.5))
        self.sheet.lines(self.points[pairs], colour, width, self.frame, is_many)

    def _draw_density(self) -> None:
        """Each cell has the mean colour of its nodes, and an opacity that rises with their number."""
        shape = np.ceil(self.size / DENSITY_CELL).astype(int)
        pixels, bright = np.zeros((shape.prod(), 4)), self._is_bright[self.rows]
        pixels[:, :3] = 1
        for rows, opacity in ((self.rows[~bright], 0.2), (self.rows[bright], 1)):
            shares = (self.points[rows] - self.corner) / self.size
            places = np.clip((shares * shape).astype(int), 0, shape - 1) @ [1, shape[0]]
            cells, cell_of, counts = np.unique(places, return_inverse=True, return_counts=True)
            if len(cells):
                for channel in range(3):
                    pixels[cells, channel] = np.bincount(cell_of, self._colours[rows, channel]) / counts
                fullness = np.log(counts) / np.log(max(np.quantile(counts, 0.98), 3))
                pixels[cells, 3] = opacity * (0.5 + 0.5 * np.minimum(fullness, 1))
        self.sheet.image(pixels.reshape(*shape[::-1], 4).clip(0, 1), self.frame)

    def _draw_nodes(self, rows: np.ndarray) -> None:
        """The selection lies on top and, within a layer, the hubs or the highest values do."""
        scene = self.scene
        is_many = self.is_dense or len(rows) * len(scene.panels) > MAX_VECTOR_POINTS
        for part in (rows[~self._is_bright[rows]], rows[self._is_bright[rows]]):
            for layer in scene.shown_layers:
                own = part[np.isin(part, layer.rows)][::-1]
                if not layer.colour:
                    own = own[np.argsort(scene.colouring.shades[own], kind="stable")]
                rim = 0.07 * self.pixel * scene.diameter(layer)
                self._draw_markers(own, layer, ("white", 0 if is_many else rim), is_many)

    def _draw_markers(
        self, rows: np.ndarray, layer: Group, rim: tuple[str, float], rasterised: bool = False
    ) -> None:
        if len(rows):
            diameters = (self.pixel * self.scene.diameters[rows]).round(1)
            points, colours = self.points[rows], self._colours[rows]
            clip = self.frame if self.index in self.scene.view.zoomed else None
            self.sheet.markers(points, diameters, layer.shape, colours, rim, clip, rasterised)

    @cached_property
    def _neighbourhood(self) -> np.ndarray:
        """The node in focus, then its neighbours; none that is hidden."""
        scene, focus = self.scene, self.scene.highlight.focus
        if focus is None or not scene.visible[focus]:
            return np.empty(0, int)
        rows = np.append(focus, scene.graph.neighbours(focus))
        return rows[scene.visible[rows]]

    def _draw_spokes(self) -> None:
        ends = self.points[self._neighbourhood]
        spokes = np.stack(np.broadcast_arrays(ends[:1], ends[1:]), axis=1)
        colour = to_rgba(EDGE_COLOUR, float(np.clip(4 / len(ends) ** 0.5, 0.1, 0.8)))
        self.sheet.lines(spokes, colour, 0.45, self.frame, len(ends) > MAX_VECTOR_EDGES)

    def _draw_ring(self) -> None:
        focus = self._neighbourhood[:1]
        diameter = self.pixel * self.scene.diameters[focus] + 2.5
        self.sheet.markers(self.points[focus], diameter, "circle", "none", (MARK, 0.9), self.frame)

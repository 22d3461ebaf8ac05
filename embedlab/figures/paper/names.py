"""The names on one map: pinned nodes first, then regions, then hubs."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from matplotlib.colors import to_hex, to_rgb

from embedlab.figures.maps.names import BESIDE, TOP_HUBS, Name, place_names
from embedlab.figures.maps.regions import Region
from embedlab.figures.paper.callouts import Target, has_room, ink_beneath, ink_of, place_callouts
from embedlab.figures.paper.panel import PanelDrawing
from embedlab.figures.paper.sheet import Style
from embedlab.figures.style import shortened

MAX_NAME_LENGTH = 56
"""More than on screen, where pointing at a node shows the rest."""
NARROW = 300
"""The width of a panel below which type is smaller."""
MAX_REGION_SHARE = 0.16
"""Of a panel's area, for the names of regions. The smallest groups go without, and are in the legend."""
AREA_PER_HUB = 9000
CORE_RADIUS = 22


@dataclass(frozen=True, eq=False)
class PanelNames:
    panel: PanelDrawing

    def draw(self) -> set[int]:
        """Returns the pinned nodes in view whose names found no room."""
        panel, scene = self.panel, self.panel.scene
        pinned = self._node_names(0, np.empty((0, 4)))
        taken = np.array([[*self._centre(each), *self._half(each.text)] for each in pinned]).reshape(-1, 4)
        taken = self._draw_regions(taken)
        names = self._node_names(scene.max_names, taken)
        if panel.is_crowded and scene.max_names is None:
            names = names[: len(pinned) + max(int(panel.size.prod() / AREA_PER_HUB), TOP_HUBS)]
        centres = self._off_the_nodes(names, taken) if panel.is_crowded else list(map(self._centre, names))
        for name, centre in zip(names, centres, strict=True):
            x, y = panel.corner + centre
            panel.sheet.text(name.text, x, y, self._node_style, "center", halo=True)
        rows = np.array([name.row for name in names], int)
        # In a crowd, only an outline tells which node a name belongs to.
        panel.outline(rows if panel.is_crowded else np.intersect1d(rows, scene.pinned))
        return set(scene.pinned) & set(panel.rows.tolist()) - set(rows.tolist())

    @cached_property
    def _node_style(self) -> Style:
        return Style(6 if self.panel.size[0] < NARROW else 6.5)

    @cached_property
    def _region_style(self) -> Style:
        return Style(6.5 if self.panel.size[0] < NARROW else 7.5, bold=True)

    def _half(self, text: str) -> tuple[float, float]:
        return self.panel.sheet.measure(text, self._node_style) / 2, self._node_style.line_height / 2

    def _centre(self, name: Name) -> np.ndarray:
        return self.panel.points[name.row] - self.panel.corner + name.shift

    def _node_names(self, max_names: int | None, taken: np.ndarray) -> list[Name]:
        def measure(text: str, is_region: bool) -> tuple[float, float]:
            across, up = self._half(text)
            return 2 * across, 2 * up

        panel = self.panel
        scene = replace(panel.scene, region_names=False, max_names=max_names)
        return place_names(
            scene, panel.index, panel.box, panel.size[0], measure, panel.pixel, MAX_NAME_LENGTH, taken
        )

    @cached_property
    def _ink(self) -> np.ndarray:
        panel = self.panel
        radii = panel.pixel * panel.scene.diameters[panel.rows] / 2
        return ink_of(panel.points[panel.rows] - panel.corner, radii, panel.size)

    def _off_the_nodes(self, names: list[Name], taken: np.ndarray) -> list[np.ndarray]:
        """The centres of `names`, each moved to the free side of its node where it hides the least."""
        panel, rows = self.panel, np.array([name.row for name in names], int)
        nodes, radii = panel.points[rows] - panel.corner, panel.pixel * panel.scene.diameters[rows] / 2
        texts = np.array([[*self._centre(name), *self._half(name.text)] for name in names]).reshape(-1, 4)
        fixed = np.vstack([taken, np.column_stack([nodes, radii, radii])])
        for at, (node, radius) in enumerate(zip(nodes, radii, strict=True)):
            half, others = texts[at, 2:], np.vstack([fixed, np.delete(texts, at, axis=0)])
            sides = node + BESIDE[:4] * (half + radius + 1.2)
            free = sides[has_room(sides, half + 1, others, panel.size)]
            texts[at, :2] = min([texts[at, :2], *free], key=partial(ink_beneath, self._ink, half=half))
        return list(texts[:, :2])

    def _draw_regions(self, taken: np.ndarray) -> np.ndarray:
        """Returns the rectangles that their names and leaders take."""
        panel, sheet, style = self.panel, self.panel.sheet, self._region_style
        regions = [
            each
            for each in panel.scene.regions(panel.index)
            if each.group.name not in panel.scene.view.hidden
            and panel.box.contains(np.array([each.x, each.y]))
        ]
        texts = [self._lines(panel.scene.colouring.describe(each.group.name)) for each in regions]
        sizes = [
            (max(sheet.measure(line, style) for line in each), len(each) * style.line_height)
            for each in texts
        ]
        areas = np.cumsum([width * height for width, height in sizes])
        count = int((areas <= MAX_REGION_SHARE * panel.size.prod()).sum())
        max_gap = 7 if panel.is_crowded else 20  # Among few nodes, a short leader looks like an edge.
        targets = [Target(self._core(regions[at]), np.array(sizes[at]) / 2, max_gap) for at in range(count)]
        callouts = place_callouts(targets, self._ink, taken)
        for index, callout in callouts.items():
            colour, (x, y) = _darkened(regions[index].group.colour), panel.corner + callout.centre
            starts = []
            for place, line in enumerate(texts[index]):
                above = ((len(texts[index]) - 1) / 2 - place) * style.line_height
                sheet.text(line, x, y + above, style._replace(colour=colour), "center", halo=True)
                middle, half = (
                    np.add(callout.centre, [0, above]),
                    [sheet.measure(line, style) / 2 + 1.5, style.size / 2],
                )
                starts.append(np.clip(callout.start, middle - half, middle + half))
            if callout.has_leader:
                # From the nearest line, since the corner of a name with a short line is blank.
                start = starts[np.argmin(np.linalg.norm(starts - callout.start, axis=1))]
                leader = panel.corner + np.array([[start, callout.end]])
                sheet.lines(leader, (1, 1, 1, 0.7), 1.3)
                sheet.lines(leader, colour, 0.45)
                sheet.markers(leader[:, 1], 1.6, "circle", colour)
        return np.vstack([np.empty((0, 4)), *(each.rectangles for each in callouts.values())])

    def _core(self, region: Region) -> np.ndarray:
        """The group's nodes around its densest place."""
        panel = self.panel
        points = panel.points[region.group.rows]
        distances = np.linalg.norm(points - panel.on_sheet(np.array([region.x, region.y])), axis=1)
        reach = min(np.quantile(distances, 0.4), CORE_RADIUS) if panel.is_crowded else 2 * CORE_RADIUS
        return points[distances <= max(reach, distances.min())] - panel.corner

    def _lines(self, name: str) -> list[str]:
        """A long name on two lines of about equal length, parted at punctuation if possible."""
        style, sheet = self._region_style, self.panel.sheet
        words = shortened(name, MAX_NAME_LENGTH).split()
        if len(words) < 2 or sheet.measure(" ".join(words), style) <= 9 * style.size:
            return [" ".join(words)]
        splits = [[" ".join(words[:at]), " ".join(words[at:])] for at in range(1, len(words))]

        def cost(lines: list[str]) -> float:
            is_natural = lines[0].endswith((",", ":")) or lines[1].startswith("(")
            return max(sheet.measure(line, style) for line in lines) * (0.75 if is_natural else 1)

        return min(splits, key=cost)


def _darkened(colour: str) -> str:
    """The same hue, dark enough to read on white."""
    channels = np.array(to_rgb(colour))
    return to_hex(tuple(channels * min(0.36 / (channels @ [0.2126, 0.7152, 0.0722]), 0.78)))

"""Placing names on a still map so that none overlaps another. In the app, map/names.js does so."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from math import hypot

import numpy as np

from embedlab.figures.colours import Group
from embedlab.figures.maps.scene import MAX_ALL_NAMED, MAX_NAME_LENGTH, USUAL_NAMES, Box, Scene
from embedlab.figures.style import shortened

NODE_FONT, REGION_FONT = 12, 15
MAX_TRIES = 1500
TOP_HUBS = 3
"""So many are named even where their names cover other nodes."""
MAX_REGION_COVER = 0.055
"""The share of a crowded panel that regions' names may cover. The smallest groups go without."""
GAP = 2
SPACING = 56
"""In a crowd, the least distance between named hubs, which would otherwise all be in its densest part."""
BESIDE = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (0.8, 0.8), (-0.8, 0.8), (0.8, -0.8), (-0.8, -0.8)])
AROUND = np.array(
    sorted(product((0, 0.6, -0.6, 1.2, -1.2), range(-6, 7)), key=lambda at: hypot(4 * at[0], at[1]))
)
"""Where a region's name may stand, in half its own width and height; the nearest first."""

Measure = Callable[[str, bool], tuple[float, float]]
"""The width and height of a text, given whether it names a region."""


@dataclass(frozen=True, eq=False)
class Name:
    text: str
    x: float
    y: float
    """The place that is named, in the map's coordinates."""
    shift: tuple[float, float]
    """From there to the centre of the text, rightwards and upwards, in the unit of the panel's width."""
    row: int | None = None
    group: Group | None = None


def estimated_size(text: str, is_region: bool) -> tuple[float, float]:
    """In pixels, for a renderer that cannot measure text."""
    font = REGION_FONT if is_region else NODE_FONT
    ems = sum(1.0 if unicodedata.east_asian_width(letter) in "WF" else 0.58 for letter in text)
    return font * ems, 1.2 * font


def place_names(
    scene: Scene,
    panel: int,
    box: Box,
    width: float,
    measure: Measure = estimated_size,
    pixel: float = 1,
    max_length: int = MAX_NAME_LENGTH,
    taken: np.ndarray | None = None,
) -> list[Name]:
    """The names of a panel that shows `box` at `width`: pinned nodes, then regions, then hubs.

    `width` and `measure` are in any one unit, in which one pixel of the scene's diameters is `pixel` long.
    Names keep clear of the rectangles that are `taken`: centres from the bottom left, and half sizes.
    """
    points, zoom = scene.panels[panel].points, width / (box.right - box.left)
    corner, size = np.array([box.left, box.bottom]), np.array([width, (box.top - box.bottom) * zoom])
    in_view = scene.visible & box.contains(points)
    # Rectangles, as centres and half sizes. A name should not cover a node either or, in a crowd, a hub.
    obstacles = scene.priority[in_view[scene.priority]]
    is_crowded = len(obstacles) > MAX_ALL_NAMED
    obstacles = obstacles[:USUAL_NAMES] if is_crowded else obstacles
    radii = pixel * scene.diameters / 2
    markers = np.column_stack([(points[obstacles] - corner) * zoom, radii[obstacles], radii[obstacles]])
    texts, names = np.empty((0, 4)) if taken is None else taken, []

    def place(text: str, at: np.ndarray, row: int | None, group: Group | None, insist: bool = False) -> bool:
        nonlocal texts
        text = shortened(" ".join(text.split()), max_length)
        half = np.array(measure(text, group is not None)) / 2
        shifts = half * AROUND if row is None else BESIDE * (half + radii[row] + GAP * pixel)
        centres = (at - corner) * zoom + shifts
        fits = ((centres >= half) & (centres <= size - half)).all(axis=1)
        fits &= _clear(centres, half + GAP * pixel, texts)
        best = fits & _clear(centres, half * [0.9, 0.8], markers)
        if not (free := np.flatnonzero(fits if insist and not best.any() else best)).size:
            return False
        texts = np.vstack([texts, [*centres[free[0]], *half]])
        names.append(Name(text, float(at[0]), float(at[1]), tuple(shifts[free[0]].tolist()), row, group))
        return True

    for row in scene.always_named:
        if in_view[row]:
            place(scene.graph.names[row], points[row], row, None, insist=True)
    first_region = len(texts)
    for region in scene.regions(panel):
        if is_crowded and 4 * texts[first_region:, 2:].prod(axis=1).sum() > MAX_REGION_COVER * size.prod():
            break
        at = np.array([region.x, region.y])
        if region.group.name not in scene.view.hidden and box.contains(at):
            place(scene.colouring.describe(region.group.name), at, None, region.group, insist=True)
    candidates = scene.name_candidates(panel, box)
    count = scene.name_count(len(candidates))
    spacing = SPACING * pixel / zoom if len(candidates) > MAX_ALL_NAMED and scene.max_names is None else 0
    named: list[int] = []
    for row in candidates[: max(MAX_TRIES, count)].tolist():
        if len(named) == count:
            break
        is_apart = (np.linalg.norm(points[named] - points[row], axis=1) >= spacing).all()
        if is_apart and place(scene.graph.names[row], points[row], row, None, len(named) < TOP_HUBS):
            named.append(row)
    return names


def _clear(centres: np.ndarray, half: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """Whether a rectangle at each of `centres` is clear of all that are `taken`."""
    return (np.abs(centres[:, None] - taken[:, :2]) >= half + taken[:, 2:]).any(axis=2).all(axis=1)

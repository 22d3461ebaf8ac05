"""Which colour each node gets. A class has the same colour in every figure."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from plotly.colors import sample_colorscale

from embedlab.figures.scales import Scale
from embedlab.figures.style import GREY, PALETTE
from embedlab.graph import Graph
from embedlab.labels import Labels
from embedlab.params import Value
from embedlab.runs.run import Run

SHAPES = ("circle", "diamond")
MAX_GROUPS = len(PALETTE) * len(SHAPES)
SIDE_SHAPES = ("circle", "triangle-up", "square")
"""For the larger side of a bipartite graph, the smaller one, and isolated nodes that are on neither."""
UNKNOWN = "#c3c9d0"
MARKED = "#e6007e"
"""For nodes that must stand out from every class, on either theme."""
# Viridis without its darkest and lightest ends, which vanish on one theme or the other.
SCALE = [[0, "#4b3b96"], [0.25, "#356fa3"], [0.5, "#21a08c"], [0.75, "#6cc558"], [1, "#e8cf20"]]


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    rows: np.ndarray
    colour: str
    shape: str = "circle"
    is_class: bool = False
    """Whether it is one class, and not the rest, the unlabelled or all nodes."""


@dataclass(frozen=True, eq=False)
class Source:
    """The algorithm that computed a colouring, and the run whose vectors it read, if any."""

    name: str
    settings: Mapping[str, Value]
    run: Run | None = None


@dataclass(frozen=True, eq=False)
class Colouring:
    """Named groups or, where `values` is given, one group on a continuous scale."""

    title: str
    groups: tuple[Group, ...]
    captions: np.ndarray
    """Each node's class or value, as text."""
    values: np.ndarray | None = None
    source: Source | None = None

    @classmethod
    def plain(cls, nodes: int) -> "Colouring":
        return cls("", (Group("nodes", np.arange(nodes), GREY),), np.full(nodes, "", object))

    @classmethod
    def of_labels(cls, title: str, labels: Labels) -> "Colouring":
        """A node with several labels is drawn in the first."""
        kept, codes = largest_classes(labels), labels.codes
        groups = [
            Group(labels.classes[code], np.flatnonzero(codes == code), *class_style(place), is_class=True)
            for place, code in enumerate(kept)
        ]
        rest = Group(rest_name(labels), np.flatnonzero((codes >= 0) & ~np.isin(codes, kept)), GREY)
        groups += [rest, Group("none", np.flatnonzero(codes < 0), UNKNOWN)]
        captions = np.array([*labels.classes, ""], object)[codes]
        for row in np.flatnonzero(labels.counts > 1):
            start, stop = labels.members.indptr[row : row + 2]
            captions[row] = ", ".join(labels.classes[code] for code in labels.members.indices[start:stop])
        return cls(title, tuple(group for group in groups if len(group.rows)), captions)

    @classmethod
    def of_values(cls, title: str, values: np.ndarray) -> "Colouring":
        known = np.isfinite(values)
        rising = np.flatnonzero(known)[np.argsort(values[known], kind="stable")]  # High ones on top.
        groups = (Group(title, rising, ""), Group("none", np.flatnonzero(~known), UNKNOWN))
        captions = np.where(known, np.char.mod("%.6g", values), "").astype(object)
        return cls(title, tuple(group for group in groups if len(group.rows)), captions, values)

    @classmethod
    def of_degrees(cls, graph: Graph) -> "Colouring":
        return cls.of_values("Degree", graph.degrees.astype(float))

    @classmethod
    def of_column(cls, title: str, column: pd.Series) -> "Colouring":
        """Numbers get a scale, unless they are a few whole ones, which are most likely codes."""
        if column.dtype.kind in "fiu":
            values = column.to_numpy(float, na_value=np.nan)
            distinct = np.unique(values[np.isfinite(values)])
            if len(distinct) > MAX_GROUPS or (distinct % 1).any():
                return cls.of_values(title, values)
        return cls.of_labels(title, Labels.from_column(column))

    def marking(self, name: str, rows: np.ndarray) -> "Colouring":
        """With `rows` taken out of their groups, into one that stands out."""
        rest = (replace(group, rows=group.rows[~np.isin(group.rows, rows)]) for group in self.groups)
        groups = (*rest, Group(name, rows, MARKED))
        return replace(self, groups=tuple(group for group in groups if len(group.rows)))

    @property
    def classes(self) -> list[Group]:
        return [group for group in self.groups if group.is_class]

    @cached_property
    def scale(self) -> Scale | None:
        return None if self.values is None else Scale.of(self.values)

    @cached_property
    def shades(self) -> np.ndarray:
        """Where each node's value is on `SCALE`, from 0 to 1; 0 without a value."""
        if self.scale is None or self.values is None:
            return np.zeros(len(self.captions), np.float32)
        return np.nan_to_num(self.scale(self.values)).astype(np.float32)

    def describe(self, caption: str) -> str:
        """`caption`, after the title if it is a bare number."""
        is_number = caption[-1:].isdigit() and caption.lstrip("-")[0].isdigit()
        return f"{self.title} {caption}" if is_number else caption

    @property
    def descriptions(self) -> np.ndarray:
        """Each node's caption, described."""
        codes, distinct = pd.factorize(self.captions)
        return np.array([self.describe(caption) for caption in distinct], object)[codes]

    def colours_of(self, rows: np.ndarray) -> list[str]:
        return [self._colours[row] for row in rows]

    @cached_property
    def _colours(self) -> np.ndarray:
        colours = np.empty(len(self.captions), object)
        for group in self.groups:
            if group.colour:
                colours[group.rows] = group.colour
            else:
                steps = (63 * self.shades[group.rows]).astype(int)
                colours[group.rows] = np.array(sample_colorscale(SCALE, 64), object)[steps]
        return colours


def side_groups(graph: Graph) -> list[Group]:
    """The nodes of each side with their marker shape; no groups for a graph without sides."""
    if (sides := graph.sides) is None:
        return []
    names, codes = (*sides.classes, "none"), (*np.argsort(-sides.sizes, kind="stable"), -1)
    groups = (
        Group(names[code], np.flatnonzero(sides.codes == code), GREY, shape)
        for code, shape in zip(codes, SIDE_SHAPES, strict=True)
    )
    return [group for group in groups if len(group.rows)]


def split_by_side(group: Group, sides: list[Group]) -> list[Group]:
    """The parts of a group, each in the shape of its side.

    As shapes now mean sides, a colour that is used a second time is drawn hollow.
    """
    fill = "" if group.shape == SHAPES[0] else "-open"
    parts = [
        replace(group, rows=group.rows[np.isin(group.rows, side.rows)], shape=side.shape + fill)
        for side in sides
    ]
    return [part for part in parts if len(part.rows)] or [group]


def largest_classes(labels: Labels) -> np.ndarray:
    """The classes that get a colour and a legend entry of their own, in their usual order."""
    return np.sort(np.argsort(-labels.sizes, kind="stable")[:MAX_GROUPS])


def rest_name(labels: Labels) -> str:
    return f"{len(labels.classes) - MAX_GROUPS:,} smaller"


def class_style(place: int) -> tuple[str, str]:
    """The colour and marker shape of the class at `place` among the largest."""
    return PALETTE[place % len(PALETTE)], SHAPES[place // len(PALETTE)]

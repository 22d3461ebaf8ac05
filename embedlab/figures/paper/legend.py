"""The legend: colours or a colour bar, the shapes of the sides, and sizes."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from embedlab.figures.colours import SHAPES, Group
from embedlab.figures.maps import Box, Scene
from embedlab.figures.paper.panel import COLOUR_MAP
from embedlab.figures.paper.sheet import SOFT_INK, Sheet, Style
from embedlab.figures.scales import Scale
from embedlab.figures.style import GREY, shortened

HEADING, ENTRY, NUMBER = Style(7, bold=True), Style(6.3), Style(6, colour=SOFT_INK)
SWATCH, INDENT, COLUMN_GAP, ROW_GAP, BLOCK_GAP = 5, 8, 10, 1.5, 6
BAR_LENGTH, BAR_HEIGHT, BAR_STEPS = 100, 5, 64
MIN_COLUMN_WIDTH, MAX_ENTRY_WIDTH = 55, 135
MAX_LENGTH = 80
"""In characters, of a heading or an entry."""


@dataclass(frozen=True, eq=False)
class Block(ABC):
    sheet: Sheet
    title: str

    @property
    @abstractmethod
    def min_width(self) -> float:
        """Of what stands beneath the title."""

    @abstractmethod
    def draw(self, left: float, top: float, width: float) -> tuple[float, float]:
        """Returns its right and bottom edges."""

    @property
    def width(self) -> float:
        return max(self.min_width, min(self.sheet.measure(self.title, HEADING) + 1, MAX_ENTRY_WIDTH))


@dataclass(frozen=True, eq=False)
class Swatches(Block):
    """Groups with their sizes, in as many columns as fit."""

    groups: Sequence[Group]

    @cached_property
    def _count_width(self) -> float:
        return 5 + max(self.sheet.measure(f"{len(each.rows):,}", NUMBER) for each in self.groups)

    @cached_property
    def min_width(self) -> float:
        longest = max(self.sheet.measure(each.name, ENTRY) for each in self.groups)
        return min(INDENT + longest + 1 + self._count_width, MAX_ENTRY_WIDTH)

    def draw(self, left: float, top: float, width: float) -> tuple[float, float]:
        max_columns = max(min(int(width // MIN_COLUMN_WIDTH), len(self.groups) // 2), 1)
        across, columns = min(
            (self._arranged(count, width) for count in range(1, max_columns + 1)),
            key=lambda arranged: max(sum(map(len, column.values())) for column in arranged[1]),
        )
        bottom = top
        for place, column in enumerate(columns):
            x, y = left + place * (across + COLUMN_GAP), top - ENTRY.line_height / 2
            for group, lines in column.items():
                self.sheet.markers([(x + SWATCH / 2, y)], SWATCH, group.shape, group.colour)
                self.sheet.text(f"{len(group.rows):,}", x + across, y, NUMBER, "right")
                for line in lines:
                    self.sheet.text(line, x + INDENT, y, ENTRY)
                    y -= ENTRY.line_height
                y -= ROW_GAP
            bottom = min(bottom, y + ENTRY.line_height / 2)
        return left + len(columns) * (across + COLUMN_GAP) - COLUMN_GAP, bottom

    def _arranged(self, count: int, width: float) -> tuple[float, list[dict[Group, list[str]]]]:
        """The width of a column, and `count` columns of about equal height, with each group's lines."""
        across = min(self.min_width, (width + COLUMN_GAP) / count - COLUMN_GAP)
        room = across - INDENT - self._count_width
        lines = [
            self.sheet.wrap(shortened(each.name, MAX_LENGTH), ENTRY, room) or [""] for each in self.groups
        ]
        if count > 1 and any(self.sheet.breaks_words(each.name, ENTRY, room) for each in self.groups):
            return self._arranged(count - 1, width)
        starts = np.cumsum([0, *map(len, lines)])
        columns: list[dict[Group, list[str]]] = [{} for _ in range(count)]
        for group, own, start in zip(self.groups, lines, starts, strict=False):
            columns[start // -(-starts[-1] // count)][group] = own
        return across, [column for column in columns if column]


@dataclass(frozen=True, eq=False)
class ColourBar(Block):
    scale: Scale

    @property
    def min_width(self) -> float:
        return BAR_LENGTH

    def draw(self, left: float, top: float, width: float) -> tuple[float, float]:
        length, top = min(BAR_LENGTH, width), top - 1
        right, bottom = left + length, top - BAR_HEIGHT
        # Each step reaches to the end, so that no viewer shows seams between them.
        starts = np.linspace(left, right, BAR_STEPS, endpoint=False)
        self.sheet.boxes(
            [Box(x, right, bottom, top) for x in starts], COLOUR_MAP(np.linspace(0, 1, BAR_STEPS))
        )
        ticks, taken = list(self.scale.ticks.items()), list[tuple[float, float]]()
        for text, place in [ticks[0], *ticks[:0:-1]]:
            x, half = left + place * length, self.sheet.measure(text, NUMBER) / 2
            centre = float(np.clip(x, left + half, right - half))
            if all(abs(centre - other) >= half + reach + 3 for other, reach in taken):
                taken.append((centre, half))
                self.sheet.lines([[(x, bottom), (x, bottom - 1.8)]], SOFT_INK, 0.4)
                self.sheet.text(text, centre, bottom - 6, NUMBER, "center")
        return right, bottom - 10


@dataclass(frozen=True, eq=False)
class Sizes(Block):
    samples: Sequence[tuple[str, float]]
    """Values as text, with their diameters."""

    @cached_property
    def _widths(self) -> list[float]:
        return [max(self.sheet.measure(text, NUMBER), diameter) for text, diameter in self.samples]

    @property
    def min_width(self) -> float:
        return sum(self._widths) + 6 * (len(self.samples) - 1)

    def draw(self, left: float, top: float, width: float) -> tuple[float, float]:
        largest, x = max(diameter for _, diameter in self.samples), left
        for (text, diameter), across in zip(self.samples, self._widths, strict=True):
            self.sheet.markers([(x + across / 2, top - 1 - largest / 2)], diameter, "circle", GREY)
            self.sheet.text(text, x + across / 2, top - largest - 6, NUMBER, "center")
            x += across + 6
        return left + self.min_width, top - largest - 10


def legend_blocks(sheet: Sheet, scene: Scene, pixel: float) -> list[Block]:
    """`pixel` is the points in one pixel of the scene's diameters."""
    colouring, groups = scene.colouring, scene.legend if scene.colouring.title else []
    title, blocks = shortened(colouring.title, MAX_LENGTH), list[Block]()
    if scene.sides:  # Shapes mean sides, so a colour's second use is hollow.
        groups = [each if each.shape == SHAPES[0] else replace(each, shape="circle-open") for each in groups]
    if colouring.scale is not None:
        blocks.append(ColourBar(sheet, colouring.scale.titled(title), colouring.scale))
    if groups:
        blocks.append(Swatches(sheet, "" if blocks else title, groups))
    if scene.sides:
        blocks.append(Swatches(sheet, "Side", scene.sides))
    if scene.sizing is not None:
        samples = [(text, pixel * diameter) for text, diameter in scene.size_key]
        blocks.append(Sizes(sheet, shortened(scene.sizing.title, MAX_LENGTH), samples))
    return blocks


def draw_legend(blocks: Sequence[Block], left: float, top: float, width: float) -> float:
    """Blocks stand side by side where they fit. Returns the height at which the legend ends."""
    x, bottom = left, top
    for place, block in enumerate(blocks):
        if x > left and x + block.width > left + width:
            x, top = left, bottom - BLOCK_GAP
        room = left + width - x
        # Columns of groups would fill the row. They leave room for the rest if that is a small part of it.
        rest = sum(each.width + 2 * COLUMN_GAP for each in blocks[place + 1 :])
        room -= rest if rest < 0.2 * room and block.width + rest <= room else 0
        below = block.sheet.paragraph(block.title, x, top, HEADING, min(room, max(block.width, 60))) - 2
        right, end = block.draw(x, below, room)
        x, bottom = max(right, x + block.width) + 2 * COLUMN_GAP, min(bottom, end)
    return bottom

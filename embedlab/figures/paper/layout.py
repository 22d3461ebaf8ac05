"""Arranging a figure: its title, panels, legend and notes."""

from string import ascii_lowercase

import numpy as np

from embedlab.figures.maps import Box, Scene
from embedlab.figures.paper.legend import draw_legend, legend_blocks
from embedlab.figures.paper.names import PanelNames
from embedlab.figures.paper.panel import PanelDrawing
from embedlab.figures.paper.settings import Paper
from embedlab.figures.paper.sheet import SOFT_INK, Sheet, Style

TITLE, PANEL_TITLE, SMALL_PRINT = Style(9, bold=True), Style(7), Style(6, colour=SOFT_INK)
LETTER = Style(8, bold=True)
MARGIN, GAP, LETTER_WIDTH = 3, 9, 9
MIN_PANEL_WIDTH = 105
MIN_WIDTH_FOR_SIDE_LEGEND = 340
MAX_REGIONS_FOR_SIDE_LEGEND = 12
MIN_SHAPE, MAX_SHAPE = 0.4, 1.05
"""The limits of a panel's height, as a share of its width."""
MAX_HEIGHT = 300
"""Of a panel, unless the figure is wide."""
DENSITY_NOTE = "Nodes are shaded by density."


def draw_figure(sheet: Sheet, scene: Scene, paper: Paper) -> tuple[float, list[str]]:
    """Returns the height of the figure, and what its author should know."""
    left, width = MARGIN, sheet.width - 2 * MARGIN
    top = sheet.paragraph(paper.title, left, -MARGIN, TITLE, width) - (2 if paper.title else 0)
    beside = 0.0
    # The names of many regions need the whole width.
    has_room = width >= MIN_WIDTH_FOR_SIDE_LEGEND and len(scene.regions(0)) <= MAX_REGIONS_FOR_SIDE_LEGEND
    if paper.legend and len(scene.panels) == 1 and has_room:
        beside = max((block.width for block in legend_blocks(sheet, scene, 1)), default=0)
        beside = min(beside, 0.3 * width)
    panels = _arrange_panels(sheet, scene, left, top, width - (beside + GAP if beside else 0))
    unnamed: set[int] = set()
    for panel in panels:
        panel.draw()
        unnamed |= PanelNames(panel).draw()
    bottom = panels[-1].frame.bottom
    if paper.legend and (blocks := legend_blocks(sheet, scene, panels[0].pixel)):
        if beside:
            bottom = min(bottom, draw_legend(blocks, left + width - beside, panels[0].frame.top - 4, beside))
        else:
            bottom = draw_legend(blocks, left, bottom - 5, width)
    if notes := [*scene.notes, *([DENSITY_NOTE] if any(panel.is_dense for panel in panels) else [])]:
        bottom = sheet.paragraph(" ".join(notes), left, bottom - 3, SMALL_PRINT, width)
    advice = [f"There is no room for {len(unnamed)} of the pinned names. Make the figure wider."]
    return round(MARGIN - bottom), advice if unnamed else []


def _arrange_panels(sheet: Sheet, scene: Scene, left: float, top: float, width: float) -> list[PanelDrawing]:
    """Writes the panels' titles, and gives each panel its frame."""
    count, columns = len(scene.panels), scene.shape[1]
    if columns == 4 == count:
        columns = 2
    # Two panels may stand one above the other, but more would then not fit a page.
    min_width = MIN_PANEL_WIDTH if count > 2 else 1.3 * MIN_PANEL_WIDTH
    columns = min(columns, max(int((width + GAP) // (min_width + GAP)), 1))
    across = (width + GAP) / columns - GAP
    panels = []
    for first in range(0, count, columns):
        row = {index: left + (index - first) * (across + GAP) for index in range(first, count)[:columns]}
        shape = max((box.top - box.bottom) / (box.right - box.left) for box in map(scene.box, row))
        height = min(
            across * float(np.clip(shape, MIN_SHAPE, MAX_SHAPE)), max(MAX_HEIGHT, 0.75 * sheet.width)
        )
        top = min(_panel_title(sheet, scene, index, x, top, across) for index, x in row.items())
        panels += [
            PanelDrawing(sheet, scene, index, Box(x, x + across, top - height, top))
            for index, x in row.items()
        ]
        top -= height + GAP
    return panels


def _panel_title(sheet: Sheet, scene: Scene, index: int, left: float, top: float, width: float) -> float:
    title, _, details = scene.panels[index].title.partition("\n")
    if len(scene.panels) == 1:
        return (
            sheet.paragraph(
                " · ".join(filter(None, [title, details])), left, top, SMALL_PRINT._replace(size=7), width
            )
            - 2
        )
    sheet.text(ascii_lowercase[index % 26], left, top - PANEL_TITLE.line_height / 2 + 0.3, LETTER)
    left, width = left + LETTER_WIDTH, width - LETTER_WIDTH
    top = sheet.paragraph(title, left, top, PANEL_TITLE, width)
    return sheet.paragraph(details, left, top, SMALL_PRINT, width) - 2

"""Predicted against true numbers. Every point carries its node's row as `customdata`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from embedlab.figures.maps import columns_for, rows_for
from embedlab.figures.style import (
    ACCENT,
    GREY,
    Figure,
    Layout,
    Trace,
    axis,
    figure,
    grid,
    literal,
    on_panel,
    panel_axes,
    panel_title,
    scatter,
)
from embedlab.graph import Graph
from embedlab.runs.evaluation.scoreboard import Scoreboard
from embedlab.tasks.regress import out_of_fold

MAX_POINTS = 2000
"""In each panel. They are drawn as SVG, since the maps of the same page need the few WebGL contexts."""


def regression_grid(board: Scoreboard) -> Figure:
    """One panel for each run."""
    panels = [(row.run.heading(), out_of_fold(board.graph, row.split_results)) for row in board.runs]
    return regression_figure(board.graph, panels)


def regression_figure(graph: Graph, panels: Sequence[tuple[str, pd.DataFrame]]) -> Figure:
    """Titled tables of `out_of_fold` on one scale, each with the diagonal of perfect predictions."""
    columns, rows = columns_for(len(panels)), rows_for(len(panels))
    domains = grid(len(panels), columns, gap=0.03, headroom=0.3 / rows)
    numbers = np.concatenate([table[["true", "predicted"]].to_numpy().ravel() for _, table in panels])
    ends = [float(numbers.min()), float(numbers.max())]
    margin = 0.04 * (ends[1] - ends[0])
    scale = {"range": [ends[0] - margin, ends[1] + margin], "nticks": 7}
    diagonal = scatter("lines", ends, ends, hoverinfo="skip", line={"color": GREY, "dash": "dot"})
    name = literal(graph.label, 24)
    traces, titles = [], []
    axes: Layout = {}
    for index, ((title, table), cell) in enumerate(zip(panels, domains, strict=True)):
        traces += [each | on_panel(index) for each in (_points(graph, table), diagonal)]
        is_first = index % columns == 0
        across = axis(f"True {name}" if index + columns >= len(panels) else "", **scale)
        up = axis(f"Predicted {name}" if is_first else "", showticklabels=is_first, **scale)
        axes |= panel_axes(index, cell, across, up)
        titles.append(panel_title(title, cell, 60 // min(columns, 2)))
    return figure(traces, **axes, annotations=titles, height=90 + 280 * rows)


def _points(graph: Graph, table: pd.DataFrame) -> Trace:
    shown = table.sample(MAX_POINTS, random_state=0) if len(table) > MAX_POINTS else table
    is_crowded = len(shown) > 300
    return scatter("markers", shown["true"].to_numpy(), shown["predicted"].to_numpy()) | {
        "customdata": shown.index.tolist(),
        "text": [literal(name, 40) for name in graph.names[shown.index]],
        "marker": {"color": ACCENT, "size": 5 if is_crowded else 7, "opacity": 0.45 if is_crowded else 0.7},
        "hovertemplate": "%{text}<br>True %{x:,.7~g}, predicted %{y:,.4~r}<extra></extra>",
    }

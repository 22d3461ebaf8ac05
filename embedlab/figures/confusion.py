"""Confusion matrices. Every cell carries `truth * classes + predicted` as `customdata`."""

from collections.abc import Sequence

import numpy as np

from embedlab.figures.colours import largest_classes, rest_name
from embedlab.figures.maps import columns_for, rows_for
from embedlab.figures.style import (
    Figure,
    Layout,
    Trace,
    figure,
    grid,
    literal,
    named_axis,
    on_panel,
    outline,
    panel_axes,
    panel_title,
)
from embedlab.labels import Labels
from embedlab.runs.evaluation.scoreboard import Scoreboard, Scores
from embedlab.tasks.classify import labels_of
from embedlab.tasks.support.confusion import Confusion

# Rises steeply, because the mistakes are the interesting part, and they are the small numbers.
SCALE = [
    [0, "rgba(58,143,212,0.04)"],
    [0.03, "rgba(58,143,212,0.16)"],
    [0.2, "rgba(58,143,212,0.42)"],
    [1, "rgba(58,143,212,0.92)"],
]
MAX_CELLS_ACROSS_WITH_TEXT = 26


def grouped_confusion(labels: Labels, scores: Scores) -> Confusion:
    """The out-of-fold predictions so far, with rare classes grouped as in the legends."""
    confusion = Confusion.out_of_fold(labels.classes, scores.split_results)
    return confusion.grouped(largest_classes(labels), rest_name(labels))


def confusion_grid(board: Scoreboard, shares: bool = True) -> Figure:
    """One matrix for each run."""
    labels = labels_of(board.graph)
    panels = [(row.run.heading(), grouped_confusion(labels, row)) for row in board.runs]
    matrices = confusion_figure(panels, shares)
    matrices["layout"]["height"] = 110 + 280 * rows_for(len(panels))
    return matrices


def confusion_figure(
    panels: Sequence[tuple[str, Confusion]], shares: bool = True, chosen: int | None = None
) -> Figure:
    """Titled matrices on one colour scale, as counts or as shares of each true class."""
    columns = columns_for(len(panels))
    domains = grid(len(panels), columns, gap=0.03, headroom=0.18 / rows_for(len(panels)))
    classes = list(panels[0][1].classes)
    with_text = len(classes) * max(columns, 2) <= MAX_CELLS_ACROSS_WITH_TEXT + (2 if columns > 2 else 0)

    traces = []
    axes: Layout = {}
    for index, (_, confusion) in enumerate(panels):
        traces.append(_heatmap(confusion, shares, with_text) | on_panel(index))
        lowest, leftmost = index + columns >= len(panels), index % columns == 0
        x = named_axis(classes, "Predicted" if lowest else "", 14, showticklabels=lowest)
        y = named_axis(classes, "True" if leftmost else "", 18, showticklabels=leftmost, autorange="reversed")
        axes |= panel_axes(index, domains[index], x, y)

    bar = {"thickness": 8, "len": 0.7, "outlinewidth": 0, "tickformat": ".0%" if shares else ",d"}
    top = 1 if shares else max(int(confusion.counts.max()) for _, confusion in panels)
    return figure(
        traces,
        **axes,
        coloraxis={"colorscale": SCALE, "cmin": 0, "cmax": top, "colorbar": bar, "showscale": not with_text},
        annotations=[
            panel_title(title, cell, 130 // max(columns, 3))
            for (title, _), cell in zip(panels, domains, strict=True)
        ],
        shapes=[] if chosen is None else [outline(chosen % len(classes), chosen // len(classes))],
    )


def _heatmap(confusion: Confusion, shares: bool, with_text: bool) -> Trace:
    counts, names = confusion.counts, [literal(name, 40) for name in confusion.classes]
    row_shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    cells = [list(zip(*row, strict=True)) for row in zip(counts, row_shares, strict=True)]
    return {
        "type": "heatmap",
        "z": row_shares if shares else counts,
        "coloraxis": "coloraxis",
        "xgap": 2,
        "ygap": 2,
        "customdata": np.arange(counts.size).reshape(counts.shape),
        "text": [[_cell_text(count, share, shares) for count, share in row] for row in cells],
        "texttemplate": "%{text}" if with_text else "",
        "textfont": {"size": "auto"},
        "hoverinfo": "text",
        "hovertext": [
            [
                f"{true}, predicted as {predicted}<br>{count:,} times, {share:.1%} of its row"
                for predicted, (count, share) in zip(names, row, strict=True)
            ]
            for true, row in zip(names, cells, strict=True)
        ],
    }


def _cell_text(count: int, share: float, shares: bool) -> str:
    if not count:
        return ""
    return f"{count:,}" if not shares else f"{share:.0%}" if share >= 0.005 else "<1%"

"""Scores with their standard deviations, ablations, and training loss."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from embedlab.figures.style import (
    ACCENT,
    GREY,
    Figure,
    Layout,
    Trace,
    axis,
    figure,
    grey,
    grid,
    horizontal_bars,
    literal,
    named_axis,
    on_panel,
    panel_axes,
    panel_title,
    scatter,
)
from embedlab.runs.evaluation.scoreboard import Scoreboard, Scores, score_text
from embedlab.tasks.base import LOWER_IS_BETTER


def score_figure(board: Scoreboard) -> Figure:
    """One panel a metric: a bar for each mean, a whisker for its standard deviation, baselines in grey."""
    metrics = board.metrics
    names = [row.marked_title for row in board.rows]
    domains = grid(len(metrics), len(metrics), gap=0.04)
    traces = []
    axes: Layout = {}
    for index, metric in enumerate(metrics):
        means = np.array([row.mean(metric) for row in board.rows])
        deviations = np.nan_to_num([row.std(metric) for row in board.rows])
        traces += [trace | on_panel(index) for trace in _bars(board.rows, metric, means, deviations)]
        longest = max(0 if metric in LOWER_IS_BETTER else 1, *(means + deviations)) or 1
        # R² has no lower bound, and one far below 0 would leave no room for the other bars.
        span = [max(min(0, *means), -1), longest * (1 + 0.17 * len(metrics))]
        y_axis = named_axis(names, width=44, range=[len(names) - 0.5, -0.5], showticklabels=not index)
        axes |= panel_axes(index, domains[index], {"range": span, "visible": False}, y_axis)
    titles = [
        panel_title(f"{title} (lower is better)" if metric in LOWER_IS_BETTER else title, cell)
        | {"x": cell[0][0], "xanchor": "left"}
        for (metric, title), cell in zip(metrics.items(), domains, strict=True)
    ]
    margin = {"l": 8, "r": 8, "t": 22, "b": 2}
    return figure(traces, **axes, annotations=titles, bargap=0.3, margin=margin, height=26 + 25 * len(names))


def _bars(rows: Sequence[Scores], metric: str, means: np.ndarray, deviations: np.ndarray) -> list[Trace]:
    bars = horizontal_bars(means, [grey(0.45) if row.is_baseline else ACCENT for row in rows]) | {
        "error_x": {"array": deviations, "thickness": 1.2, "color": "#6b7480"},
        "hoverinfo": "text",
        "hovertext": [
            "Splits: " + ", ".join(score_text(metric, value) for value in row.values(metric)) for row in rows
        ],
    }
    texts = [f"  {row.text(metric)}" for row in rows]
    labels = scatter("text", np.maximum(means + deviations, 0), bars["y"], text=texts, hoverinfo="skip")
    return [bars, labels | {"textposition": "middle right", "cliponaxis": False}]


def loss_figure(losses: Mapping[str, Sequence[float] | np.ndarray]) -> Figure:
    traces = [
        {"type": "scatter", "mode": "lines", "name": literal(name), "y": np.asarray(values), "x0": 1}
        for name, values in losses.items()
    ]
    return figure(
        traces, xaxis=axis("Step", linecolor=GREY), yaxis=axis("Loss"), showlegend=len(traces) > 1, height=220
    )


def ablation_figure(table: pd.DataFrame) -> Figure:
    """Each variant's change in score, in grey where it is not significant."""
    colours = [ACCENT if effect == "significant" else GREY for effect in table["effect"]]
    bars = horizontal_bars(table["change"].tolist(), colours)
    bars |= {"texttemplate": "%{x:+.3f}", "textposition": "outside", "cliponaxis": False, "hoverinfo": "skip"}
    x_axis = axis("Change in micro-F1; grey is no significant difference", zeroline=True, zerolinecolor=GREY)
    y_axis = named_axis(table["variant"].tolist(), width=44, autorange="reversed")
    return figure([bars], xaxis=x_axis, yaxis=y_axis, height=90 + 24 * len(table))

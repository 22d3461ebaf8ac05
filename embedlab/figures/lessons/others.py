"""Nodes picked or weighted on a drawn graph, and a score with and without a leak."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from embedlab.figures.lessons.drawing import (
    NODE_SIZE,
    captions,
    dots,
    drawing,
    edges,
    nodes,
    rings,
    segments,
    titled,
)
from embedlab.figures.style import ACCENT, MARK, Figure, axis
from embedlab.graph import Graph


def picked_figure(
    graph: Graph, points: np.ndarray, colours: list[str], picked: Sequence[int], title: str
) -> Figure:
    return drawing(
        [edges(graph, points), nodes(graph, points, colours), rings(points[list(picked)])], points, title
    )


def weights_figure(
    graph: Graph, points: np.ndarray, colours: list[str], row: int, weights: np.ndarray, title: str
) -> Figure:
    """The nodes that `row` draws on grow with their weights, and the rest fade."""
    counted = np.flatnonzero(weights)
    sizes = np.where(weights > 0, NODE_SIZE + 50 * weights, NODE_SIZE - 3)
    discs = nodes(graph, points, colours, sizes)
    discs["marker"]["opacity"] = np.where((weights > 0) | (np.arange(len(weights)) == row), 1, 0.35)
    traces = [
        edges(graph, points),
        segments(points[[row]], points[counted], MARK, 2.5),
        discs,
        rings(points[[row]], size=float(sizes[row]) + 11),
        captions(points[counted], [f"{weight:.2f}" for weight in weights[counted]], NODE_SIZE + 10),
    ]
    return drawing(traces, points, title)


def newcomer_figure(graph: Graph, points: np.ndarray, colours: list[str], row: int) -> Figure:
    links = segments(points[[row]], points[graph.neighbours(row)], MARK, 1.5)
    traces = [
        links,
        dots(graph, points, colours),
        rings(points[[row]]),
        captions(points[[row]], ["newcomer"], 34),
    ]
    return drawing(traces, points, f"GraphSAGE, trained without node {graph.names[row]}")


def leak_figure(scores: pd.DataFrame) -> Figure:
    styles = {False: ("Split first, then embed", ACCENT), True: ("Embed first, then split: a leak", MARK)}
    bars = [
        {
            "type": "bar",
            "name": styles[bool(leaky)][0],
            "x": rows["test"].tolist(),
            "y": rows["mean"].tolist(),
            "error_y": {"array": rows["std"].tolist()},
            "marker": {"color": styles[bool(leaky)][1]},
            "text": [f"{mean:.2f} ± {std:.2f}" for mean, std in zip(rows["mean"], rows["std"], strict=True)],
            "textposition": "inside",
            "insidetextanchor": "start",
            "textfont": {"size": 19, "color": "#fff"},
            "hoverinfo": "skip",
        }
        for leaky, rows in scores.groupby("leaky")
    ]
    return titled(
        bars,
        "The same methods, on the same splits",
        xaxis=axis(),
        yaxis=axis(range=[0, 1.08]),
        showlegend=True,
    )

"""Skip-gram at work: the sliding window, training itself, and what negative sampling saves."""

from collections.abc import Sequence

import numpy as np

from embedlab.figures.lessons.drawing import (
    Trace,
    animated,
    dots,
    drawing,
    edges,
    nodes,
    rings,
    segments,
    titled,
)
from embedlab.figures.lessons.walks import PALE
from embedlab.figures.style import ACCENT, GREY, MARK, PALETTE, Figure, axis, literal
from embedlab.graph import Graph
from embedlab.runs.lessons.training import Film, Window

PULL = PALETTE[2]
SIZES = 10 ** np.arange(1, 8)


def window_film(graph: Graph, points: np.ndarray, colours: list[str], windows: Sequence[Window]) -> Figure:
    """The walk as a strip of words, above the nodes that each place pulls and pushes."""

    def moving(window: Window) -> dict[int, Trace]:
        centre = points[window.walk[[window.place]]]
        shades = np.full(len(window.walk), PALE, object)
        shades[window.context], shades[window.place] = "#7fd0b5", "#f4a58d"
        strip = {
            "type": "scatter",
            "mode": "markers+text",
            "y": [0] * len(window.walk),
            "text": [literal(name, 3) for name in graph.names[window.walk]],
            "textfont": {"color": "#11151b"},
            "marker": {"symbol": "square", "size": 30, "color": shades.tolist()},
            "hoverinfo": "skip",
            "xaxis": "x2",
            "yaxis": "y2",
        }
        pulls = segments(centre, points[window.walk[window.context]], PULL, 4)
        return {
            1: pulls,
            2: segments(centre, points[window.negatives], MARK, 2.5, "dot"),
            4: rings(centre),
            5: strip,
        }

    def caption(window: Window) -> str:
        near, far = (
            ", ".join(graph.names[np.unique(each)])
            for each in (window.walk[window.context], window.negatives)
        )
        return f"{graph.names[window.walk[window.place]]} pulls {near} and pushes {far}"

    first = moving(windows[0])
    traces = [edges(graph, points), first[1], first[2], nodes(graph, points, colours), first[4], first[5]]
    hidden = {"visible": False, "fixedrange": True}
    still = drawing(
        traces,
        points,
        "The window slides along a walk",
        xaxis2=hidden | {"anchor": "y2"},
        yaxis2=hidden | {"domain": [0.88, 1]},
    )
    still["layout"]["yaxis"]["domain"] = [0, 0.87]
    return animated(still, [(caption(window), moving(window)) for window in windows], start=3, pace=1100)


def training_film(graph: Graph, colours: list[str], film: Film) -> Figure:
    steps = np.arange(1, len(film.losses) + 1)
    on_curve = {"type": "scatter", "xaxis": "x2", "yaxis": "y2", "hoverinfo": "skip"}
    curve = on_curve | {"mode": "lines", "x": steps, "y": film.losses, "line": {"color": ACCENT, "width": 3}}

    def moving(step: int) -> dict[int, Trace]:
        now = {
            "mode": "markers",
            "x": [step + 1],
            "y": [film.losses[step]],
            "marker": {"size": 14, "color": MARK},
        }
        return {
            0: edges(graph, film.vectors[step]),
            1: dots(graph, film.vectors[step], colours),
            3: on_curve | now,
        }

    first = moving(0)
    still = drawing(
        [first[0], first[1], curve, first[3]],
        np.vstack(film.vectors),
        "Each node's vector, and the loss",
        xaxis2=axis("Epoch", domain=[0.72, 1], anchor="y2", fixedrange=True),
        yaxis2=axis("Loss", anchor="x2", domain=[0.25, 0.85], fixedrange=True),
    )
    still["layout"]["xaxis"]["domain"] = [0, 0.62]
    frames = [(f"Epoch {step + 1}: loss {loss:.2f}", moving(step)) for step, loss in enumerate(film.losses)]
    return animated(still, frames, start=-1, pace=140)


def cost_figure(negatives: int) -> Figure:
    def line(name: str, products: np.ndarray, colour: str) -> Trace:
        labels = [""] * (len(SIZES) - 1) + [f"{name}: {products[-1]:,}"]
        style = {"line": {"color": colour, "width": 4}, "textposition": "top left", "textfont": {"size": 17}}
        return {
            "type": "scatter",
            "mode": "lines+text",
            "x": SIZES,
            "y": products,
            "text": labels,
            "name": name,
        } | style

    traces = [
        line("Full softmax", SIZES, GREY),
        line("Negative sampling", np.full(len(SIZES), negatives + 1), ACCENT),
    ]
    scale = {"type": "log", "dtick": 1, "tickformat": ",d"}
    return titled(
        traces,
        "The work for one pair",
        xaxis=axis("Nodes in the graph", **scale),
        yaxis=axis("Dot products", **scale, range=[0, 7.8]),
    )

"""A small graph drawn large enough for a projector. Nodes carry their rows as `customdata`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from embedlab.figures.style import FONT, MARK, Figure, figure, literal
from embedlab.graph import Graph

Trace = dict[str, Any]
NODE_SIZE = 21


def drawing(traces: list[Trace], points: np.ndarray, title: str, **layout: Any) -> Figure:
    """Fixed axes around `points`, so that nothing jumps from frame to frame."""
    low, high = points.min(axis=0), points.max(axis=0)
    margin = 0.09 * (high - low).max() + 1e-6
    x, y = (
        {"range": span.tolist(), "visible": False, "fixedrange": True}
        for span in np.column_stack([low - margin, high + margin])
    )
    return titled(traces, title, **{"xaxis": x, "yaxis": y} | layout)


def titled(traces: list[Trace], title: str, **layout: Any) -> Figure:
    heading = {
        "text": f"<b>{literal(title)}</b>",
        "font": {"size": 17},
        "x": 0.5,
        "y": 1,
        "yanchor": "top",
        "pad": {"t": 8},
    }
    return figure(traces, title=heading, font={"family": FONT, "size": 15}, **layout)


def segments(
    starts: np.ndarray, ends: np.ndarray, colour: str, width: float = 1.3, dash: str = "solid"
) -> Trace:
    starts, ends = np.broadcast_arrays(starts, ends)
    x, y = np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2).T
    line = {"color": colour, "width": width, "dash": dash}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, "hoverinfo": "skip"}


def edges(graph: Graph, points: np.ndarray) -> Trace:
    return segments(points[graph.pairs[:, 0]], points[graph.pairs[:, 1]], "rgba(143,152,163,0.5)")


def nodes(graph: Graph, points: np.ndarray, colours: Sequence[str] | str, sizes: Any = NODE_SIZE) -> Trace:
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": points[:, 0],
        "y": points[:, 1],
        "text": [literal(name, 3) for name in graph.names],
        "textfont": {"size": 12, "color": "#11151b"},
        "marker": {"size": sizes, "color": colours, "opacity": 1, "line": {"width": 0}},
        "customdata": np.arange(graph.n_nodes),
        "hoverinfo": "none",
    }


def dots(graph: Graph, points: np.ndarray, colours: Sequence[str] | str, sizes: Any = 15) -> Trace:
    """Nodes that may pile up, and so show their names on hover only."""
    return nodes(graph, points, colours, sizes) | {"mode": "markers", "hoverinfo": "text"}


def rings(points: np.ndarray, colour: str = MARK, size: float = NODE_SIZE + 11) -> Trace:
    marker = {"size": size, "symbol": "circle-open", "color": colour, "line": {"width": 3}}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": points[:, 0],
        "y": points[:, 1],
        "marker": marker,
        "hoverinfo": "skip",
    }


def captions(points: np.ndarray, texts: Sequence[str], clearance: float = NODE_SIZE) -> Trace:
    """Text above points, with a halo so that it reads over edges."""
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": points[:, 0],
        "y": points[:, 1],
        "text": [f"<b>{literal(text)}</b>" for text in texts],
        "textposition": "top center",
        "textfont": {"size": 14, "shadow": "auto"},
        "marker": {"size": clearance, "opacity": 0},
        "hoverinfo": "skip",
        "cliponaxis": False,
    }


def lightened(colours: Sequence[str]) -> list[str]:
    """Pale versions of hex colours, on which dark numbers can be read."""
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in colours])
    return [f"rgb({red},{green},{blue})" for red, green, blue in (0.55 * channels + 115).astype(int)]


def animated(
    still: Figure, frames: Sequence[tuple[str, dict[int, Trace]]], start: int = 0, pace: int = 700
) -> Figure:
    """`still` with a player. A frame is a caption, and the traces that it replaces, by place."""
    film = [{"caption": caption, "traces": traces} for caption, traces in frames]
    return still | {"film": {"frames": film, "start": start % len(film), "pace": pace}}

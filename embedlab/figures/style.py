"""What all figures share. They are plain Plotly dictionaries, which build far faster than objects."""

import base64
import html
import json
import re
from typing import Any

import numpy as np

from embedlab.figures.plotly_internals import TRACE_TYPES

Figure = dict[str, Any]
Trace = dict[str, Any]
Layout = dict[str, Any]
Domains = tuple[list[float], list[float]]

# Okabe and Ito's colours, then three of Paul Tol's: apart for colour-blind readers, on light and dark.
PALETTE = (
    "#2b7fc4", "#e69f00", "#009e73", "#cc79a7", "#d55e00",
    "#56b4e9", "#d9c931", "#7a5cc7", "#a23a63", "#86cdb8",
)  # fmt: skip
ACCENT = PALETTE[0]
GREY = "#8f98a3"
MARK = "#e4572e"
BLUES = [[0, "rgba(58,143,212,0.08)"], [1, "rgba(58,143,212,0.85)"]]
FONT = '"Source Sans", "Source Sans Pro", Helvetica, Arial, sans-serif'


def literal(text: object, width: int | None = None) -> str:
    """A user's text, which Plotly must not read as markup, cut to `width` characters."""
    # Where MathJax is loaded, as in a notebook, text between dollar signs would be a formula.
    return html.escape(shortened(str(text), width), quote=False).replace("$", "&#36;")


def shortened(text: str, width: int | None) -> str:
    if width is None or len(text) <= width:
        return text
    # A setting is left out whole, because "q=0…" reads as another value than 0.5.
    return re.sub(r"(?<=[ (])[\w.]+=[^\s,)]*$", "", text[: width - 1]) + "…"


def figure(traces: list[Trace], **layout: Any) -> Figure:
    """A figure with no background of its own, so that it suits either theme."""
    assert all(trace.get("type", "scatter") in TRACE_TYPES for trace in traces)
    defaults = {
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"family": FONT, "size": 13},
        "margin": {"l": 8, "r": 8, "t": 38, "b": 8},
        "colorway": PALETTE,
        "hovermode": "closest",
        "hoverlabel": {"font": {"family": FONT}},
        "dragmode": False,
        "showlegend": False,
        "legend": {
            "orientation": "h",
            "yref": "container",
            "y": 0,
            "yanchor": "bottom",
            "x": 0.5,
            "xanchor": "center",
            "itemsizing": "constant",
            "itemwidth": 30,
        },
    }
    legend = defaults["legend"] | layout.get("legend", {})
    return {"data": traces, "layout": defaults | layout | {"legend": legend}}


def axis(title: str = "", **options: Any) -> dict[str, Any]:
    defaults = {
        "title": {"text": title, "standoff": 8, "font": {"size": 13}},
        "gridcolor": grey(0.22),
        "zeroline": False,
        "automargin": True,
    }
    return defaults | options


def named_axis(names: list[str], title: str = "", width: int = 28, **options: Any) -> dict[str, Any]:
    """An axis whose positions 0, 1, 2 carry names, which may repeat or look like numbers."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": [literal(name, width) for name in names]}
    return axis(title, showgrid=False, ticklabelstandoff=4, ticks="", **ticks) | options


def grid(count: int, columns: int, gap: float = 0.02, headroom: float = 0.06) -> list[Domains]:
    """The x and y domains of `count` panels, row by row."""
    rows = -(-count // columns)
    width, height = (1 + gap) / columns, (1 + headroom) / rows
    cells = [divmod(index, columns) for index in range(count)]
    return [
        (
            [column * width, min((column + 1) * width - gap, 1)],
            [max(1 - (row + 1) * height + headroom, 0), 1 - row * height],
        )
        for row, column in cells
    ]


def on_panel(panel: int) -> dict[str, str]:
    """What puts a trace on the axes of a panel. Plotly calls them x, x2, x3 and so on."""
    suffix = panel + 1 if panel else ""
    return {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}


def panel_axes(panel: int, domains: Domains, x: Layout, y: Layout) -> Layout:
    """The layout's entries for the two axes of a panel."""
    x_name, y_name = on_panel(panel).values()
    return {
        f"xaxis{x_name[1:]}": x | {"domain": domains[0], "anchor": y_name},
        f"yaxis{y_name[1:]}": y | {"domain": domains[1], "anchor": x_name},
    }


def scatter(mode: str, x: Any, y: Any, **options: Any) -> Trace:
    return {"type": "scatter", "mode": mode, "x": x, "y": y, **options}


def horizontal_bars(lengths: Any, colours: list[str]) -> Trace:
    """Bars at the positions 0, 1, 2 of a `named_axis`."""
    places = list(range(len(colours)))
    return {"type": "bar", "orientation": "h", "x": lengths, "y": places, "marker": {"color": colours}}


def segments(
    starts: np.ndarray, ends: np.ndarray, colour: str, width: float = 1, dash: str = "solid"
) -> Trace:
    """A straight line from each start to its end."""
    starts, ends = np.broadcast_arrays(starts, ends)
    x, y = np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2).T
    line = {"color": colour, "width": width, "dash": dash}
    return scatter("lines", x, y, line=line, hoverinfo="skip", showlegend=False)


def rings(points: np.ndarray, size: float = 32) -> Trace:
    marker = {"size": size, "symbol": "circle-open", "color": MARK, "line": {"width": 3}}
    return scatter("markers", *points.T, marker=marker, hoverinfo="skip", showlegend=False)


def grey(opacity: float) -> str:
    """Translucent, so that it suits either theme."""
    return f"rgba(143,152,163,{opacity:.2f})"


def panel_title(text: str, domains: Domains, width: int = 44) -> dict[str, Any]:
    """The first line of `text` in bold, and a second, if there is one, smaller."""
    first, _, second = text.partition("\n")
    details = f'<br><span style="font-size:88%">{literal(second, width)}</span>' if second else ""
    return {
        "text": f"<b>{literal(first, width)}</b>{details}",
        "hovertext": literal(text),
        "x": sum(domains[0]) / 2,
        "y": domains[1][1],
        "xref": "paper",
        "yref": "paper",
        "xanchor": "center",
        "yanchor": "bottom",
        "showarrow": False,
    }


def outline(x: int, y: int) -> dict[str, Any]:
    """A frame around one cell of a heatmap."""
    corners = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
    return {"type": "rect", "line": {"color": MARK, "width": 3}, **corners}


def to_json(figure: Figure) -> str:
    """JSON that is safe inside a script element, with arrays in Plotly's compact binary form."""
    return json.dumps(figure, default=_typed_array, ensure_ascii=False).replace("<", "\\u003c")


def _typed_array(array: np.ndarray | np.generic) -> object:
    if array.ndim != 1 or array.dtype.kind not in "fiu":
        return array.tolist()
    kind = "i4" if array.dtype.kind in "iu" else "f4" if array.dtype == np.float32 else "f8"
    return {"dtype": kind, "bdata": base64.b64encode(array.astype(f"<{kind}").tobytes()).decode()}

"""A scene as a Plotly figure that needs nothing but Plotly. A point has its node's row as `customdata`."""

from typing import Any

import numpy as np

from embedlab.figures.colours import SCALE, Colouring, Group
from embedlab.figures.maps.names import NODE_FONT, REGION_FONT, Name, place_names
from embedlab.figures.maps.scene import OPACITY, Box, Scene
from embedlab.figures.style import (
    GREY,
    Domains,
    Figure,
    Layout,
    Trace,
    figure,
    grey,
    grid,
    literal,
    on_panel,
    panel_axes,
    panel_title,
    rings,
    segments,
)

MAX_SVG_POINTS = 2500
MAX_POINTS = 60_000
"""In one panel; all panels together get twice as many."""
MAX_SPOKES = 2000
THINNED = "Where nodes overlap, only the best connected is drawn."
_MARGINS = np.array([16, 100])
"""About what titles and the legend take of a figure's width and height."""
_SIDE_LEGEND = {
    **{"x": 0, "y": 1, "xanchor": "left", "yanchor": "top"},
    **{"font": {"size": 12}, "itemsizing": "constant", "bgcolor": grey(0.12)},
    **{"itemclick": False, "itemdoubleclick": False},
}


def map_figure(scene: Scene, width: int = 1000, height: int = 640) -> Figure:
    """One figure for all panels, as a browser allows only a few WebGL contexts.

    Names are placed for a figure of about `width` by `height` pixels.
    """
    rows, columns = scene.shape
    domains = grid(len(scene.panels), columns, gap=0.012, headroom=0.17 / rows)
    traces, annotations = _side_entries(scene), []
    axes: Layout = {}
    for index, (panel, cell) in enumerate(zip(scene.panels, domains, strict=True)):
        size = np.ptp(cell, axis=1) * ([width, height] - _MARGINS)
        box = scene.box(index).widened_to(float(size[0] / size[1]))
        traces += [
            trace | {"type": trace_type(scene)} | on_panel(index) for trace in _traces(scene, index, box)
        ]
        annotations.append(panel_title(panel.title, cell, 140 // max(columns, 3)))
        annotations += [_annotation(name, index) for name in place_names(scene, index, box, size[0])]
        axes |= _axes(index, cell, box)
    notes = [*scene.notes, THINNED] if scene.graph.n_nodes > max_points(scene) else scene.notes
    if notes:
        corner = {"x": 0, "y": 0, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        annotations.append({"text": " ".join(notes), "showarrow": False, "font": {"size": 12}, **corner})
    return figure(traces, **axes, **_legends(scene), annotations=annotations, height=height, dragmode="pan")


def max_points(scene: Scene) -> int:
    """How many markers a panel draws at most."""
    return min(MAX_POINTS, 2 * MAX_POINTS // len(scene.panels))


def trace_type(scene: Scene) -> str:
    return "scatter" if scene.graph.n_nodes * len(scene.panels) <= MAX_SVG_POINTS else "scattergl"


def _legends(scene: Scene) -> Layout:
    """The layout's entries for the legend of groups, that of sides, and the colour bar."""
    # Beside the entries, a title can push a full row past both edges.
    title = {"text": literal(scene.colouring.title, 24), "font": {"size": 12}, "side": "top center"}
    return {
        "showlegend": True,
        "legend": {"title": title, "font": {"size": 12}},
        **({"legend2": _SIDE_LEGEND} if scene.sides else {}),
        "coloraxis": _colour_axis(scene.colouring),
        "plot_bgcolor": grey(0.07),
    }


def _side_entries(scene: Scene) -> list[Trace]:
    """Traces without points, for the legend of the sides."""
    entry = {"mode": "markers", "x": [None], "y": [None], "legend": "legend2", "hoverinfo": "skip"}
    return [
        entry | {"name": literal(side.name, 24), "marker": {"symbol": side.shape, "color": side.colour}}
        for side in scene.sides
    ]


def layer_trace(scene: Scene, layer: Group) -> Trace:
    """A layer's trace, without its points. A group has one entry in the legend."""
    marker = {"size": scene.diameter(layer), "symbol": layer.shape, "opacity": OPACITY}
    if not layer.shape.endswith("-open"):
        marker["line"] = {"width": 0}
    first = next(each for each in scene.layers if each.name == layer.name)
    return {
        "mode": "markers",
        "name": literal(layer.name, 40),
        "legendgroup": layer.name,
        "legendrank": [group.name for group in scene.colouring.groups].index(layer.name),
        "showlegend": bool(layer.colour and scene.colouring.title) and layer is first,
        "marker": marker | ({"color": layer.colour} if layer.colour else {"coloraxis": "coloraxis"}),
        "selected": {"marker": {"opacity": 1}},
        "unselected": {"marker": {"opacity": scene.faded_opacity}},
    }


def _traces(scene: Scene, index: int, box: Box) -> list[Trace]:
    panel, focus = scene.panels[index], scene.highlight.focus
    points, drawn = panel.points, _drawn(scene, index, box)
    traces = [_unit_circle()] if panel.disk else []
    if scene.draws_edges(index):
        pairs = scene.pairs[scene.visible[scene.pairs].all(axis=1)]
        traces.append(segments(points[pairs[:, 0]], points[pairs[:, 1]], grey(scene.edge_opacity)))
    for layer in scene.shown_layers:
        traces.append(_filled(scene, layer, layer.rows[drawn[layer.rows]], points))
        traces[-1]["showlegend"] &= index == 0
    if focus is not None and scene.visible[focus]:
        ends = scene.graph.neighbours(focus)
        spokes = segments(points[[focus]], points[ends[scene.visible[ends]][:MAX_SPOKES]], grey(0.8))
        traces += [spokes, rings(points[[focus]], float(scene.diameters[focus]) + 11)]
    return traces


def _drawn(scene: Scene, index: int, box: Box) -> np.ndarray:
    """Whether each node gets a marker: all do or, of too many, the foremost in each cell of a fine grid."""
    if scene.graph.n_nodes <= max_points(scene):
        return scene.visible
    points, cells = scene.panels[index].points, int(max_points(scene) ** 0.5)
    rows = scene.priority[(scene.visible & box.contains(points))[scene.priority]]
    rows = rows[np.argsort(~np.isin(rows, scene.highlight.rows), kind="stable")]
    shares = (points[rows] - [box.left, box.bottom]) / [box.right - box.left, box.top - box.bottom]
    foremost = np.unique((shares * cells).astype(int) @ [cells + 1, 1], return_index=True)[1]
    drawn = np.zeros(len(points), bool)
    drawn[rows[foremost]] = drawn[scene.always_named] = True
    return drawn


def _filled(scene: Scene, layer: Group, rows: np.ndarray, points: np.ndarray) -> Trace:
    trace, colouring = layer_trace(scene, layer), scene.colouring
    if scene.sizing is not None:
        trace["marker"]["size"] = scene.diameters[rows]
    if not layer.colour:
        trace["marker"]["color"] = colouring.shades[rows]
    if len(scene.highlight.rows):
        trace["selectedpoints"] = np.flatnonzero(np.isin(rows, scene.highlight.rows)).tolist()
    names, captions = scene.graph.names[rows].tolist(), colouring.captions[rows]
    shown = {each: f"<br>{literal(colouring.describe(each), 60)}" if each else "" for each in set(captions)}
    texts = [literal(name, 60) + shown[caption] for name, caption in zip(names, captions, strict=True)]
    x, y = points[rows].T
    return trace | {"x": x, "y": y, "customdata": rows, "text": texts, "hoverinfo": "text"}


def _annotation(name: Name, panel: int) -> dict[str, Any]:
    text, font = literal(name.text), {"size": NODE_FONT, "shadow": "auto"}
    if name.group is not None:
        text, font = f"<b>{text}</b>", font | {"size": REGION_FONT}
    x, y = on_panel(panel).values()
    place = {"x": name.x, "y": name.y, "xref": x, "yref": y, "xshift": name.shift[0], "yshift": name.shift[1]}
    return {"text": text, "font": font, "showarrow": False, "xanchor": "center", "yanchor": "middle", **place}


def _axes(panel: int, domains: Domains, box: Box) -> Layout:
    x = {"visible": False, "range": [box.left, box.right]}
    y = {"visible": False, "range": [box.bottom, box.top], "scaleanchor": on_panel(panel)["xaxis"]}
    return panel_axes(panel, domains, x, y)


def _unit_circle() -> Trace:
    angles = np.linspace(0, 2 * np.pi, 121)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return segments(circle[:-1], circle[1:], grey(0.9))


def _colour_axis(colouring: Colouring) -> dict[str, Any]:
    if (scale := colouring.scale) is None:
        return {}
    bar = {
        "title": {"text": literal(scale.titled(colouring.title), 40), "side": "right"},
        "thickness": 10,
        "len": 0.6,
        "outlinewidth": 0,
        "tickcolor": GREY,
        "tickvals": list(scale.ticks.values()),
        "ticktext": list(scale.ticks),
    }
    return {"colorscale": SCALE, "cmin": 0, "cmax": 1, "colorbar": bar}

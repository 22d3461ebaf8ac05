"""A scene for the app's script (ui/static/map), which chooses markers and names anew as one zooms.

Positions, colours, sizes, names and edges are separate arrays, so that a change to one leaves the rest.
"""

from typing import Any

import numpy as np
from plotly.colors import sample_colorscale, unlabel_rgb

from embedlab.figures.colours import SCALE, SHAPES, Group
from embedlab.figures.maps import names
from embedlab.figures.maps.memo import memoised
from embedlab.figures.maps.packing import Packed, packed_texts
from embedlab.figures.maps.plotly_figure import (
    MAX_SPOKES,
    layer_trace,
    max_points,
    trace_type,
)
from embedlab.figures.maps.scene import MAX_ALL_NAMED, MAX_NAME_LENGTH, USUAL_NAMES, Scene
from embedlab.figures.style import Figure, figure, on_panel

SHADES = 64
_COLOURS = ["#" + bytes(map(int, unlabel_rgb(each))).hex() for each in sample_colorscale(SCALE, SHADES)]


def browser_figure(scene: Scene, dragmode: str | bool = "lasso") -> Figure:
    """A figure without traces, and with a `map` that holds `Packed` arrays. A lasso makes it select."""
    graph, colouring, edges = scene.graph, scene.colouring, scene.graph.undirected
    groups = [group.name for group in colouring.groups]
    description = {
        "frameKey": f"{scene.frame_key} {dragmode}",
        "selects": dragmode == "lasso",
        "columns": scene.shape[1],
        "panels": [_panel(scene, index) for index in range(len(scene.panels))],
        "title": colouring.title,
        "groups": [
            {"name": each.name, "colour": each.colour, "shape": _shape(scene, each), "size": len(each.rows)}
            for each in scene.colouring.groups
        ],
        "layers": [
            {
                "group": groups.index(each.name),
                "diameter": scene.diameter(each),
                "trace": layer_trace(scene, each),
            }
            for each in scene.layers
        ],
        "sides": [{"name": each.name, "colour": each.colour, "shape": each.shape} for each in scene.sides],
        "scale": colouring.scale and {"colours": _COLOURS, "ticks": list(colouring.scale.ticks.items())},
        "sizes": scene.sizing and {"title": f"Size: {scene.sizing.title}", "samples": scene.size_key},
        "arrays": _arrays(scene),
        "neighbours": memoised(
            graph,
            "neighbours",
            lambda: {"offsets": Packed.of(edges.indptr, "i4"), "items": Packed.of(edges.indices, "i4")},
        ),
        "captions": memoised(colouring, "captions", lambda: packed_texts(colouring.descriptions)),
        "naming": _naming(scene),
        "focus": scene.highlight.focus,
        "zoomed": [[index, *box] for index, box in scene.view.zoomed.items()],
        "hidden": sorted(scene.view.hidden),
        "edgeOpacity": scene.edge_opacity,
        "notes": scene.notes,
        "traceType": trace_type(scene),
        "maxPoints": max_points(scene),
        "maxSpokes": MAX_SPOKES,
    }
    colours = {"colorscale": SCALE, "cmin": 0, "cmax": 1, "showscale": False}
    return figure([], coloraxis=colours, dragmode=dragmode) | {"map": description}


def _shape(scene: Scene, group: Group) -> str:
    """For the legend. Where shapes mean sides, a colour that is used a second time is drawn hollow."""
    return "circle-open" if scene.sides and group.shape != SHAPES[0] else group.shape


def _arrays(scene: Scene) -> dict[str, Packed | None]:
    """Those that the browser needs whole."""
    graph, colouring, sizing = scene.graph, scene.colouring, scene.sizing

    def layer_of() -> Packed:
        codes = np.zeros(graph.n_nodes, np.uint8)
        for code, layer in enumerate(scene.layers):
            codes[layer.rows] = code
        return Packed.of(codes, "u1")

    def shades() -> Packed:
        return Packed.of(((SHADES - 1) * colouring.shades).round(), "u1")

    texts = memoised(graph, "names", lambda: packed_texts(graph.names.tolist()))
    return {
        "nameOffsets": texts["offsets"],
        "nameBytes": texts["items"],
        "layerOf": memoised(colouring, "layers", layer_of),
        "shades": memoised(colouring, "shades", shades) if colouring.scale else None,
        "factors": memoised(sizing, "factors", lambda: Packed.of(sizing.factors, "f4")) if sizing else None,
        "priority": memoised(sizing or graph, "priority", lambda: Packed.of(scene.priority, "i4")),
        "selection": Packed.of(scene.highlight.rows, "i4"),
        "pairs": memoised(graph, "pairs", lambda: Packed.of(scene.pairs, "i4")) if scene.has_edges else None,
    }


def _panel(scene: Scene, index: int) -> dict[str, Any]:
    panel, colouring = scene.panels[index], scene.colouring
    points = Packed.of(panel.points, "f4")
    title, _, details = panel.title.partition("\n")
    regions = memoised(colouring, (points.digest, scene.region_names), lambda: scene.regions(index))
    return on_panel(index) | {
        "title": title,
        "details": details,
        "points": points,
        "bounds": panel.bounds,
        "edges": scene.draws_edges(index),
        "disk": panel.disk,
        "regions": [
            {
                "text": colouring.describe(each.group.name),
                "at": [each.x, each.y],
                "group": colouring.groups.index(each.group),
            }
            for each in regions
        ],
    }


def _naming(scene: Scene) -> dict[str, Any]:
    return {
        "always": scene.always_named,
        "maxNames": scene.max_names,
        "maxAllNamed": MAX_ALL_NAMED,
        "usualNames": USUAL_NAMES,
        "maxLength": MAX_NAME_LENGTH,
        "nodeFont": names.NODE_FONT,
        "regionFont": names.REGION_FONT,
        "maxTries": names.MAX_TRIES,
        "topHubs": names.TOP_HUBS,
        "maxRegionCover": names.MAX_REGION_COVER,
        "gap": names.GAP,
        "spacing": names.SPACING,
        "beside": names.BESIDE,
        "around": names.AROUND,
    }

"""Maps of one graph, side by side: a `Scene` describes them, and each renderer draws a scene."""

from embedlab.figures.maps.plotly_figure import map_figure
from embedlab.figures.maps.scene import (
    MAX_EDGES,
    Box,
    Highlight,
    Panel,
    Scene,
    View,
    columns_for,
    rows_for,
)
from embedlab.figures.maps.sizes import Sizing

__all__ = [
    "MAX_EDGES",
    "Box",
    "Highlight",
    "Panel",
    "Scene",
    "Sizing",
    "View",
    "columns_for",
    "map_figure",
    "rows_for",
]

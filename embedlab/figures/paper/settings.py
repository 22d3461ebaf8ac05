"""What a figure for a paper has that a scene does not."""

from embedlab.params import Settings, param

DPI = 300
"""Of a PNG, and in the other formats of the nodes and edges that are too many to stay vectors."""


class Paper(Settings):
    name = "figure"

    title: str = param("", "A title above the figure.")
    width: float = param(
        180.0,
        "The width in millimetres. One column of a journal is about 85, and two are about 180.",
        low=50,
        high=500,
        title="Width (mm)",
    )
    legend: bool = param(True, "Whether colours, shapes and sizes are explained.")

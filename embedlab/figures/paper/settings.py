"""What a figure for a paper has that a scene does not."""

from embedlab.params import Settings, param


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
    dpi: int = param(
        300, "The resolution of a PNG, and of a large graph's nodes and edges.", low=72, high=600
    )

"""Tables of similarities, side by side on one scale."""

from collections.abc import Mapping

import numpy as np

from embedlab.figures.lessons.drawing import Trace, animated, titled
from embedlab.figures.style import BLUES, Figure, axis_suffix, grid, outline, panel_title
from embedlab.runs.lessons.matrices import relative_error


def matrix_pair(
    matrices: Mapping[str, np.ndarray], top: float, cell: tuple[int, int] | None = None
) -> Figure:
    """Cells carry `row * size + column` as `customdata`."""
    domains = grid(len(matrices), len(matrices), gap=0.04)
    traces = [_heatmap(matrix, top, index) for index, matrix in enumerate(matrices.values())]
    axes, shapes = {}, []
    for index, (across, _) in enumerate(domains):
        x, y = f"x{axis_suffix(index)}", f"y{axis_suffix(index)}"
        square = {"visible": False, "constrain": "domain", "fixedrange": True}
        axes[f"xaxis{axis_suffix(index)}"] = square | {"domain": across, "anchor": y}
        axes[f"yaxis{axis_suffix(index)}"] = square | {
            "autorange": "reversed",
            "scaleanchor": x,
            "constraintoward": "top",
        }
        shapes += [outline(cell[1], cell[0]) | {"xref": x, "yref": y}] if cell else []
    titles = [
        panel_title(title, each) | {"font": {"size": 17}}
        for title, each in zip(matrices, domains, strict=True)
    ]
    return titled(traces, "", **axes, annotations=titles, shapes=shapes)


def convergence_film(counted: Mapping[int, np.ndarray], exact: np.ndarray) -> Figure:
    top = float(exact.max())
    frames = [
        (
            f"{walks:,} walks: {relative_error(matrix, exact):.0%} away from NetMF's table",
            {0: _heatmap(matrix, top, 0)},
        )
        for walks, matrix in counted.items()
    ]
    return animated(
        matrix_pair({"Counted on real walks": exact, "NetMF's formula": exact}, top), frames, start=2
    )


def _heatmap(matrix: np.ndarray, top: float, panel: int) -> Trace:
    return {
        "type": "heatmap",
        "z": matrix.astype(float).round(2),
        "zmin": 0,
        "zmax": top,
        "colorscale": BLUES,
        "showscale": False,
        "customdata": np.arange(matrix.size).reshape(matrix.shape),
        "hovertemplate": "nodes %{y} and %{x}: %{z}<extra></extra>",
        "xaxis": f"x{axis_suffix(panel)}",
        "yaxis": f"y{axis_suffix(panel)}",
    }

"""A walk in motion, and the reach of many."""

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
)
from embedlab.figures.style import MARK, PALETTE, Figure
from embedlab.graph import Graph
from embedlab.runs.lessons.walks import Step

PALE = "#dde2e8"
BIAS_COLOURS = {"1/p": "#f2c566", "1": "#9cd3f2", "1/q": "#7fd0b5", "home": "#f2c566"}
TRAIL = 4


def walk_film(graph: Graph, points: np.ndarray, steps: Sequence[Step]) -> Figure:
    def traces(step: Step) -> list[Trace]:
        trail = points[step.path[-TRAIL - 1 :]]
        options = nodes(graph, points[step.candidates], [BIAS_COLOURS[bias] for bias in step.biases], 40) | {
            "text": [
                f"{bias}<br><b>{chance:.0%}</b>"
                for bias, chance in zip(step.biases, step.chances, strict=True)
            ],
            "customdata": step.candidates,
        }
        others = nodes(graph, points, PALE)
        others["text"] = np.where(np.isin(others["customdata"], step.candidates), "", others["text"]).tolist()
        return [
            edges(graph, points),
            segments(trail[:-1], trail[1:], MARK, 4),
            others,
            options,
            rings(points[step.path[-1:]]),
        ]

    frames = [
        (
            " → ".join(graph.names[step.path[-8:]]),
            {place: trace for place, trace in enumerate(traces(step)) if place},
        )
        for step in steps
    ]
    return animated(
        drawing(traces(steps[0]), points, "One walk, and its next step"),
        frames,
        start=min(1, len(steps) - 1),
        pace=1100,
    )


def reach_figure(graph: Graph, points: np.ndarray, start: int, shares: np.ndarray, title: str) -> Figure:
    """Each node's area is the share of the walks that reach it."""
    discs = dots(graph, points, PALETTE[0], np.maximum(34 * np.sqrt(shares), 3))
    discs["text"] = [f"{share:.0%} of the walks" for share in shares]
    return drawing([edges(graph, points), discs, rings(points[[start]], size=44)], points, title)

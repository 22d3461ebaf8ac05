"""Where on a map each group is at home, so that its name can stand there."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter

from embedlab.figures.colours import Group

CELLS = 64
MIN_PURITY = 0.5
"""A group's share of the nodes around its name."""
MIN_SHARE = 0.25
"""The share of a group's nodes that must lie where it is the majority."""
MIN_NODES = 3


@dataclass(frozen=True, eq=False)
class Region:
    group: Group
    x: float
    y: float


def regions_of(points: np.ndarray, groups: Sequence[Group]) -> list[Region]:
    """The densest place of each group that has a part of the map to itself; the largest group first."""
    low, side = points.min(axis=0), float(np.ptp(points, axis=0).max()) or 1.0
    cells = np.minimum((points - low) / side * CELLS, CELLS - 1).astype(np.int32) @ np.array([CELLS, 1])
    bandwidth = float(np.clip(30 / len(points) ** 0.5, 2, 5))

    def density(occupied: np.ndarray) -> np.ndarray:
        counts = np.bincount(occupied, minlength=CELLS**2).reshape(CELLS, CELLS)
        return gaussian_filter(counts.astype(float), bandwidth, mode="constant").ravel()

    overall, regions = np.maximum(density(cells), 1e-12), []
    for group in sorted(groups, key=lambda group: -len(group.rows)):
        own = density(cells[group.rows])
        purity = own / overall
        is_home = purity[cells[group.rows]] > MIN_PURITY
        if is_home.sum() < max(MIN_NODES, MIN_SHARE * len(group.rows)):
            continue
        home = group.rows[is_home]
        peak = points[home[np.argmax((own * purity)[cells[home]])]]
        near = np.linalg.norm(points[home] - peak, axis=1) <= 3 * bandwidth * side / CELLS
        regions.append(Region(group, *points[home[near]].mean(axis=0).tolist()))
    return regions

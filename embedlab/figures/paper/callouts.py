"""Placing the names of regions where they hide no nodes, with a leader line if that is some way off.

On screen a name may cover its region, because one can zoom in. On paper, what it covers is lost.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter

CELL = 2.0
PADDING = 2.5
NAME_SPACING = np.array([0, 0, 6, 4])
"""Added to the half sizes of other names."""
MAX_CANDIDATES = 3000
PASSES = 3
LEADER_SAMPLES = 40
MIN_CLEARANCE = 7
"""Between a name and the heart of another region."""
# Costs, as lengths of leader that are equally bad.
INK_COST = 1.2
"""Of each square point of markers beneath a name."""
LEADER_INK_COST = 1.5
"""Of each point of leader that runs over markers."""
CROSSING_COST, STRIKING_COST = 80, 400
"""Of two leaders that cross, and of a leader that runs through a name."""


@dataclass(frozen=True, eq=False)
class Target:
    core: np.ndarray
    """The positions of the nodes at the heart of a region."""
    half: np.ndarray
    """Half the width and height of its name."""
    max_gap: float
    """A name that is no further from `core` needs no leader."""


@dataclass(frozen=True, eq=False)
class Callout:
    centre: np.ndarray
    half: np.ndarray
    start: np.ndarray
    end: np.ndarray
    """The leader runs from `start`, on the name's border, to `end`, on a node."""
    has_leader: bool

    @property
    def rectangles(self) -> np.ndarray:
        """What other names must keep clear of, as centres and half sizes."""
        steps = int(np.linalg.norm(self.end - self.start) / 4) if self.has_leader else 0
        along = np.linspace(self.start, self.end, steps, endpoint=False)
        return np.vstack([[*self.centre, *self.half], np.column_stack([along, np.zeros_like(along)])])


def ink_of(points: np.ndarray, radii: np.ndarray, size: np.ndarray) -> np.ndarray:
    """The share of each cell of a panel that markers cover, taken as squares."""
    shape = np.ceil(size / CELL).astype(int)
    cells, reaches = np.clip((points / CELL).astype(int), 0, shape - 1), (radii / CELL).round().astype(int)
    ink = np.zeros(shape)
    for reach in np.unique(reaches):
        areas, chosen = np.zeros(shape), reaches == reach
        np.add.at(areas, tuple(cells[chosen].T), (2 * radii[chosen] / CELL) ** 2)
        ink += uniform_filter(areas, 2 * reach + 1, mode="constant")
    return np.clip(ink, 0, 1)


def ink_beneath(ink: np.ndarray, centre: np.ndarray, half: np.ndarray) -> float:
    (left, bottom), (right, top) = (((centre + sign * half) / CELL).round().astype(int) for sign in (-1, 1))
    return float(ink[max(left, 0) : right, max(bottom, 0) : top].sum())


def has_room(centres: np.ndarray, half: np.ndarray, taken: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Whether a rectangle at each of `centres` is inside a panel of `size`, and clear of those `taken`."""
    fits = ((centres >= half) & (centres <= size - half)).all(axis=1)
    for x, y, across, up in taken:
        fits &= (np.abs(centres[:, 0] - x) >= half[0] + across) | (np.abs(centres[:, 1] - y) >= half[1] + up)
    return fits


def place_callouts(targets: Sequence[Target], ink: np.ndarray, taken: np.ndarray) -> dict[int, Callout]:
    """By the index of each target that finds room. Each in turn moves to its best place, given the others."""
    placed: dict[int, Callout] = {}
    for _ in range(PASSES):
        for index, target in enumerate(targets):
            placed.pop(index, None)
            others = np.array([each.core.mean(axis=0) for each in targets if each is not target])
            if callout := _best_callout(target, ink, taken, list(placed.values()), others.reshape(-1, 2)):
                placed[index] = callout
    return dict(sorted(placed.items()))


def _best_callout(
    target: Target, ink: np.ndarray, taken: np.ndarray, placed: list[Callout], other_regions: np.ndarray
) -> Callout | None:
    half, heart = target.half + PADDING, target.core.mean(axis=0)
    centres = (np.indices(ink.shape).reshape(2, -1).T + 0.5) * CELL
    covered = uniform_filter(ink, np.ceil(2 * half / CELL).astype(int), mode="constant") * 4 * half.prod()
    gaps = np.hypot(*np.maximum(np.abs(centres - heart) - half, 0).T)
    costs = INK_COST * covered.ravel() + gaps + 0.15 * np.hypot(*(centres - heart).T)
    names = [*taken, *([*each.centre, *each.half] for each in placed)]
    fits = has_room(
        centres, target.half, np.reshape(names, (-1, 4)) + NAME_SPACING, CELL * (np.array(ink.shape) - 1)
    )
    best = np.flatnonzero(fits)[np.argsort(costs[fits], kind="stable")[:MAX_CANDIDATES]]
    if not len(best):
        return None
    centres, costs = centres[best], costs[best]
    starts = np.clip(heart, centres - target.half - 1, centres + target.half + 1)
    along = (np.linspace(starts, heart, LEADER_SAMPLES) / CELL).astype(int).clip(0, np.array(ink.shape) - 1)
    costs += LEADER_INK_COST * ink[along[..., 0], along[..., 1]].mean(axis=0) * np.hypot(*(starts - heart).T)
    for other in placed:
        costs += STRIKING_COST * _strikes(starts, heart, other.centre, other.half + 1)
        costs += STRIKING_COST * _strikes(other.start, other.end, centres, half)
        costs += CROSSING_COST * _crosses(starts, heart, other.start, other.end)
    for region in other_regions:  # A name that stands by another region would be taken for its name.
        costs += CROSSING_COST * (np.abs(centres - region) < half + MIN_CLEARANCE).all(axis=1)
    centre, start = centres[np.argmin(costs)], starts[np.argmin(costs)]
    # The nearest node may be a stray one, so the leader goes on towards the heart.
    end = target.core[
        np.argmin(np.hypot(*(target.core - start).T) + 1.1 * np.hypot(*(target.core - heart).T))
    ]
    gap = np.hypot(*np.maximum(np.abs(target.core - centre) - target.half, 0).T).min()
    return Callout(centre, target.half, start, end, bool(gap > target.max_gap))


def _strikes(start: np.ndarray, end: np.ndarray, centre: np.ndarray, half: np.ndarray) -> np.ndarray:
    """Whether segments meet rectangles, by the separating axis theorem."""
    reach, offset = (end - start) / 2, (end + start) / 2 - centre
    overlaps = (np.abs(offset) < np.abs(reach) + half).all(axis=-1)
    return overlaps & (np.abs(_cross(reach, offset)) < (np.abs(reach[..., ::-1]) * half).sum(axis=-1))


def _crosses(
    start: np.ndarray, end: np.ndarray, other_start: np.ndarray, other_end: np.ndarray
) -> np.ndarray:
    one, other = end - start, other_end - other_start
    parts_other = _cross(one, other_start - start) * _cross(one, other_end - start) < 0
    return parts_other & (_cross(other, start - other_start) * _cross(other, end - other_start) < 0)


def _cross(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]

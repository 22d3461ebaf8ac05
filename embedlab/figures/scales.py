"""Scales that spread a column of numbers over colours or sizes, however skewed it is."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

MIN_SPREAD = 0.2
"""The share of a scale that the middle 80% of the values must cover."""
MAX_TICKS = 5


@dataclass(frozen=True, eq=False)
class Scale:
    """A rising map from numbers to positions between 0 and 1."""

    kind: Literal["linear", "log", "quantile"]
    distinct: np.ndarray
    """The distinct finite values, in ascending order."""
    positions: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray) -> "Scale":
        """The first of the linear, logarithmic and quantile scales that tells the values apart."""
        finite = values[np.isfinite(values)].astype(float)
        distinct, counts = np.unique(finite, return_counts=True)
        if len(distinct) < 2:
            return cls("linear", distinct if len(distinct) else np.zeros(1), np.full(1, 0.5))
        # The lowest value is left out, because a column that is mostly zero is read for its other values.
        middle = np.quantile(finite[finite > distinct[0]], [0.1, 0.9])
        for scale in (cls("linear", distinct, _unit(distinct)), cls("log", distinct, _unit(_log(distinct)))):
            if len(distinct) == 2 or np.ptp(scale(middle)) >= MIN_SPREAD:
                return scale
        return cls("quantile", distinct, _unit(np.cumsum(counts) - counts / 2))

    def __call__(self, values: np.ndarray) -> np.ndarray:
        """The positions of `values`; NaN for those that are not finite."""
        return np.where(np.isfinite(values), np.interp(values, self.distinct, self.positions), np.nan)

    @property
    def ticks(self) -> dict[str, float]:
        """A few values of the column, from its lowest to its highest, as text with their positions."""
        wanted = np.linspace(0, 1, MAX_TICKS)
        values = np.interp(wanted, self.positions, self.distinct)
        if not (self.distinct % 1).any():
            values = values.round()
        for digits in range(2, 16):
            rounded = np.array([float(f"{value:.{digits}g}") for value in values])
            if np.abs(self(rounded) - self(values)).max() < 0.03:
                break
        rounded[[0, -1]] = [float(f"{value:.{digits + 1}g}") for value in values[[0, -1]]]
        return {f"{value:,.15g}": float(place) for value, place in zip(rounded, self(rounded), strict=True)}

    def titled(self, title: str) -> str:
        return title if self.kind == "linear" else f"{title} ({self.kind} scale)"


def _log(distinct: np.ndarray) -> np.ndarray:
    """The logarithm or, with zeros or negative numbers, its symmetric relative, the inverse sinh."""
    if distinct[0] > 0:
        return np.log(distinct)
    return np.arcsinh(distinct / np.quantile(np.abs(distinct[distinct != 0]), 0.01, method="lower"))


def _unit(rising: np.ndarray) -> np.ndarray:
    return (rising - rising[0]) / ((rising[-1] - rising[0]) or 1)

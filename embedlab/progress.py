"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


class Cancelled(Exception):
    """Raised inside work, at its next report, once nobody wants the result."""


class Progress:
    """A listener that ignores everything; jobs and the command line override what they show."""

    def update(self, fraction: float, stage: str) -> None:
        """Say how far the work is, from 0 to 1. Call it a few times a second: Cancel acts here."""

    def preview(self, vectors: Callable[[], np.ndarray]) -> None:
        """Offer the vectors so far. They are only built if a listener wants them now."""

    def loss(self, curve: str, value: float) -> None:
        """Add a point to a named training curve."""

    def part(self, start: float, stop: float) -> "Progress":
        """A listener for the step that spans `start` to `stop` of this work."""
        return _Part(self, start, stop)


@dataclass
class _Part(Progress):
    whole: Progress
    start: float
    stop: float

    def update(self, fraction: float, stage: str) -> None:
        self.whole.update(self.start + fraction * (self.stop - self.start), stage)

    def preview(self, vectors: Callable[[], np.ndarray]) -> None:
        self.whole.preview(vectors)

    def loss(self, curve: str, value: float) -> None:
        self.whole.loss(curve, value)


SILENT = Progress()

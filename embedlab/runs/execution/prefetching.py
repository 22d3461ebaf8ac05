"""Prefetching: work that nobody has asked for yet, done only while no job runs."""

import threading
import time
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress

from embedlab.errors import EXPECTED
from embedlab.progress import Cancelled, Progress

IDLE_SECONDS = 0.3
"""The browser gets this long to draw what was asked for."""
Work = Callable[[Progress], object]


class Prefetcher(Progress):
    """Work is cancelled, not paused, when a job starts: that job may be waiting for the same result."""

    def __init__(self, is_busy: Callable[[], bool]) -> None:
        self._is_busy, self._lock = is_busy, threading.Lock()
        self._planned: dict[Hashable, Work] = {}
        self._current: Hashable = None
        self._needed: Hashable = None
        self._has_thread = False

    def plan(self, work: Mapping[Hashable, Work], needed: Hashable = None) -> None:
        """Do this `work`, in order, in place of any earlier. What is `needed` now goes on if it has begun."""
        with self._lock:
            self._planned, self._needed = dict(work), needed
            if work and not self._has_thread:
                self._has_thread = True
                threading.Thread(target=self._run, name="prefetching", daemon=True).start()

    def update(self, fraction: float, stage: str) -> None:
        if self._current != self._needed and (self._is_busy() or self._current not in self._planned):
            raise Cancelled

    def _run(self) -> None:
        while True:
            time.sleep(IDLE_SECONDS)
            with self._lock:
                if not self._planned:
                    self._has_thread = False
                    return
                self._current, work = next(iter(self._planned.items()))
            with suppress(Cancelled):
                self.update(0, "")
                with suppress(*EXPECTED):  # Whoever asks for it will be told.
                    work(self)
                with self._lock:
                    self._planned.pop(self._current, None)

"""On the user's own computer, the maps at the stops beside the knob last turned are made in advance."""

from collections.abc import Hashable
from functools import partial

from embedlab.projection import Projection
from embedlab.runs.execution.prefetching import Prefetcher, Work
from embedlab.runs.execution.scheduler import SCHEDULER
from embedlab.runs.results.maps import map_of
from embedlab.runs.results.neighbouring_runs import neighbouring_runs
from embedlab.runs.run import Run
from embedlab.ui.server.hosting import HOSTING

_PREFETCHER = Prefetcher(lambda: SCHEDULER.visitors > 0)


def prefetch_around(before: Run, now: Run, projection: Projection) -> None:
    if not HOSTING.shared:
        work: dict[Hashable, Work] = {
            run.key: partial(map_of, run, projection) for run in neighbouring_runs(before, now)
        }
        _PREFETCHER.plan(work, needed=now.key)

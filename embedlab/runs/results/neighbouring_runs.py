"""The runs that a user who has just turned a knob is likely to ask for next."""

from contextlib import suppress

from embedlab.errors import EmbedlabError
from embedlab.runs.run import Run

MAX_SECONDS = 10
"""Longer runs would use much power on a guess."""


def neighbouring_runs(before: Run, now: Run) -> list[Run]:
    """If one slider has moved, the runs at the stops beside it: first the one further on."""
    if (before.graph, before.method.name, before.seed) != (now.graph, now.method.name, now.seed):
        return []
    old, new = before.method.values(), now.method.values()
    moved = [name for name in new if old.get(name) != new[name]]
    if len(moved) != 1 or not (declared := now.method.declared[moved[0]]).stops:
        return []
    name, runs = moved[0], []
    stops = sorted({*map(float, declared.stops), float(declared.default), float(new[name])})
    place, step = stops.index(float(new[name])), 1 if float(new[name]) > float(old[name]) else -1
    for neighbour in (place + step, place - step):
        if 0 <= neighbour < len(stops):
            with suppress(EmbedlabError):  # It may not go with the other parameters.
                runs.append(now.varied({name: type(declared.default)(stops[neighbour])}))
    return [
        run
        for run in runs
        if not run.method.obstacle(run.graph) and run.method.cost(run.graph) <= MAX_SECONDS
    ]

"""Negative weights, which no method can use: dropped, made positive, or asked about."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pandas as pd

from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.io.ambiguity import AmbiguousInput, Reading
from embedlab.io.filtering import select_records, trim
from embedlab.io.options import ReadOptions
from embedlab.params import Value
from embedlab.text import pluralise

_SUGGESTED_DEGREE = 10
Build = Callable[[pd.DataFrame], Graph]


def unsettled_signs(records: pd.DataFrame, options: ReadOptions) -> np.ndarray:
    """Which records have a negative weight that no option drops or makes positive."""
    if "weight" not in records or options.signs != "auto" or options.min_weight or options.strongest:
        return np.zeros(len(records), bool)
    negative = records["weight"].to_numpy() < 0
    return negative & select_records(records, options)[0] if negative.any() else negative


def without_signs(records: pd.DataFrame, options: ReadOptions, build: Build) -> Graph:
    """The graph of the records that are not negative, or of all with their absolute values."""
    if "weight" not in records or not (negative := records["weight"] < 0).any():
        return build(records)
    count = int(negative.sum())
    if options.signs == "absolute":
        graph = build(records.assign(weight=records["weight"].abs()))
        note = f"Took the absolute value of {pluralise(count, 'negative weight')}."
    elif (records["weight"] > 0).any():
        graph, note = build(records[~negative]), f"Dropped {pluralise(count, 'edge')} of negative weight."
    else:
        raise EmbedlabError("No edge has a positive weight. Take absolute values (--signs absolute).")
    return graph.with_notes(note)


def ask_about_signs(cause: str, records: pd.DataFrame, options: ReadOptions, build: Build) -> EmbedlabError:
    """Each reading is counted on the graph that it gives. One that leaves no edge is not offered."""
    readings = []
    for description, choice in _choices(records):
        chosen = options.varied(choice)
        with suppress(EmbedlabError):
            graph = trim(without_signs(records, chosen, build), chosen)
            if graph.n_edges:
                readings.append(Reading(description, choice).counted_on(graph))
    return AmbiguousInput(cause, readings) if readings else EmbedlabError(cause)


def _choices(records: pd.DataFrame) -> list[tuple[str, dict[str, Value]]]:
    """The threshold and k keep about half of the positive edges, and fewer in a dense graph."""
    choices: list[tuple[str, dict[str, Value]]] = [
        ("Positive edges only", {"signs": "positive"}),
        ("All edges, with absolute values as weights", {"signs": "absolute"}),
    ]
    positive = records[(records["weight"] > 0) & (records["source"] != records["target"])]
    weights = np.sort(positive["weight"].to_numpy())[::-1]
    if not len(weights) or weights[0] == weights[-1]:
        return choices
    n_nodes = len(np.union1d(positive["source"], positive["target"]))
    kept = min(len(weights) // 2, _SUGGESTED_DEGREE * n_nodes // 2)
    threshold = min(float(f"{weights[kept]:.2g}"), float(weights[0]))
    k = max(1, min(len(weights) // n_nodes, _SUGGESTED_DEGREE))
    return [
        *choices,
        (f"Edges that weigh at least {threshold:g}", {"min_weight": threshold}),
        (f"The strongest positive edges, {k} for each node", {"strongest": k}),
    ]

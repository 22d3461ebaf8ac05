"""The types and times of a graph's edges: as they are, and as they were before any filter."""

from dataclasses import dataclass, replace

import pandas as pd

from embedlab.graph import Graph
from embedlab.io.options import NONE
from embedlab.io.times import time_range
from embedlab.runs.workspace.graph_origin import Origin

FILTERS = (
    "keep_types", "since", "until", "signs", "strongest", "min_weight", "min_degree", "largest_component",
)  # fmt: skip
"""The reading options that drop edges or nodes."""


@dataclass(frozen=True)
class EdgeSummary:
    types: dict[str, int]
    """How many edges of each type were read, repeats included; the commonest first."""
    times: str
    """Such as "from 2019 to 2021"; empty without times."""

    @classmethod
    def of(cls, graph: Graph) -> "EdgeSummary":
        records = pd.DataFrame() if graph.edge_records is None else graph.edge_records
        counts = records["type"].value_counts() if "type" in records else {}
        has_times = "time" in records and records["time"].count()
        return cls(
            {str(name): int(count) for name, count in counts.items() if count},
            time_range(records["time"]) if has_times else "",
        )


def is_filtered(origin: Origin) -> bool:
    """Negative weights do not count: a graph cannot have them, so that choice cannot be left unmade."""
    return any(name in origin.options for name in FILTERS if name != "signs")


def without_filters(origin: Origin) -> Origin:
    options = {
        name: value for name, value in origin.options.items() if name == "signs" or name not in FILTERS
    }
    return replace(origin, options=options)


def all_edges(origin: Origin) -> Origin:
    """The same file with its edges of every type, time and sign, and without the work of features."""
    options = {**without_filters(origin).options, "signs": "absolute", "feature_columns": "", "label": NONE}
    return replace(origin, features=None, options=options, listed="", toggled=(), tags=())

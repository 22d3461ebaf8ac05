"""The summaries of a grouping as records for programs, and as tables for people."""

from typing import Any

import numpy as np
import pandas as pd

from embedlab.runs.results.groups.grouping import Grouping
from embedlab.runs.results.groups.summaries import Summary
from embedlab.runs.results.groups.traits import Trait


def group_records(grouping: Grouping) -> list[dict[str, Any]]:
    """Values that JSON can hold, with nodes as ids."""
    ids, keys = grouping.graph.ids.to_numpy(), grouping.keys
    return [
        {
            "group": key,
            "name": name,
            "size": summary.size,
            "hubs": ids[summary.hubs].tolist(),
            "traits": [vars(trait).copy() for trait in summary.traits],
            "cohesion": summary.cohesion,
            "expected_cohesion": summary.expected_cohesion,
            "density": summary.density,
            "links": [{"group": keys[other], "edges": edges} for other, edges in summary.links],
            "members": ids[summary.rows].tolist(),
        }
        for key, name, summary in zip(keys, grouping.names, grouping.summaries, strict=True)
    ]


def group_table(grouping: Grouping) -> pd.DataFrame:
    """A row for each group, with its hubs, traits and links in words."""
    node_names, names = grouping.graph.names.to_numpy(), grouping.names
    return pd.DataFrame(
        {
            "group": key,
            "name": name,
            "size": summary.size,
            "cohesion": summary.cohesion,
            "expected_cohesion": summary.expected_cohesion,
            "density": summary.density,
            "traits": "; ".join(map(_with_shares, summary.traits)),
            "hubs": "; ".join(node_names[summary.hubs]),
            "links": "; ".join(link_texts(summary, grouping)),
        }
        for key, name, summary in zip(grouping.keys, names, grouping.summaries, strict=True)
    )


def member_table(grouping: Grouping) -> pd.DataFrame:
    """A row for each node in each of its groups."""
    rows, codes = grouping.groups.members.nonzero()
    keys, names = np.array(grouping.keys, object), np.array(grouping.names, object)
    return pd.DataFrame({"id": grouping.graph.ids[rows], "group": keys[codes], "group_name": names[codes]})


def link_texts(summary: Summary, grouping: Grouping) -> list[str]:
    return [f"{edges:,} to {grouping.names[other]}" for other, edges in summary.links]


def percentage(share: float) -> str:
    """With a decimal where rounding would hide a rare trait, or an exception."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return f"{share:.1%}" if 0 < min(share, 1 - share) < 0.01 else f"{share:.0%}"


def _with_shares(trait: Trait) -> str:
    return f"{trait.text} ({percentage(trait.share)} vs {percentage(trait.overall)})"

"""Tags: sets of nodes that a user has named, as columns of the node table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from embedlab.graph import Graph
from embedlab.labels import SEPARATOR

ALL_TAGS, NOTES = "all tags", "tag notes"


@dataclass(frozen=True)
class Tag:
    name: str
    ids: tuple[str, ...]
    note: str = ""


def tag_columns(tags: Sequence[Tag]) -> list[str]:
    """A column for each tag, one that lists a node's tags if there are several, and one for their notes."""
    more = {ALL_TAGS: len(tags) > 1, NOTES: any(tag.note for tag in tags)}
    return [*(tag.name for tag in tags), *(name for name, is_there in more.items() if is_there)]


def with_tags(graph: Graph, tags: Sequence[Tag]) -> Graph:
    """Untagged nodes are blank in `ALL_TAGS`, so that as a class column it leaves them to be predicted."""
    # Added edges may have given the ids their sides' prefixes since a tag was made.
    bare = graph.ids.str[1:] if graph.side_prefixes else graph.ids
    members = [graph.ids.isin(tag.ids) | bare.isin(pd.Index(tag.ids).difference(graph.ids)) for tag in tags]

    def joined(texts: list[str], separator: str) -> pd.Series:
        cells = pd.Series("", graph.ids, "str")
        for inside, text in zip(members, texts, strict=True):
            if text:
                cells[inside] += separator + text
        return cells.str.removeprefix(separator).mask(cells == "")

    columns = {
        tag.name: np.where(inside, tag.name, f"not {tag.name}")
        for tag, inside in zip(tags, members, strict=True)
    }
    columns |= {
        ALL_TAGS: joined([tag.name for tag in tags], SEPARATOR),
        NOTES: joined([tag.note for tag in tags], "; "),
    }
    return replace(graph, nodes=graph.nodes.assign(**{name: columns[name] for name in tag_columns(tags)}))

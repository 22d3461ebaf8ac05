"""One id for each node in two versions of a bipartite graph, of which only one may have prefixes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from embedlab.errors import EmbedlabError
from embedlab.graph import SIDE, SIDE_PREFIXES, Graph


def shared_ids(old: Graph, new: Graph, sources: str | None = None) -> tuple[pd.Index, pd.Index]:
    """The ids of both, row by row. They get prefixes if either has them, or an id is on both sides.

    `sources` is the side where edges start. Reading gives it the L, and a graph does not record which it is.
    """
    if not (old.bipartite and new.bipartite):
        return old.ids, new.ids
    new = with_sides_of(old, new)
    if not (prefixes := old.side_prefixes or new.side_prefixes):
        sides = pd.concat([old.nodes[SIDE], new.nodes[SIDE]]).groupby(level=0).nunique()
        if not len(both := sides.index[sides > 1]):
            return old.ids, new.ids
        if sources is None:
            raise EmbedlabError(
                f"The id '{both[0]}' is on one side of the old graph and on the other of the new one. Give "
                "the whole graph, with the old edges too."
            )
        prefixes = {side: SIDE_PREFIXES[side != sources] for side in _side_names(old)}
    return _prefixed(old, prefixes), _prefixed(new, prefixes)


def with_sides_of(old: Graph, new: Graph) -> Graph:
    """`new` with the names that `old` has for the sides. Other names are paired by prefix, or else by ids."""
    names, others = _side_names(old), _side_names(new)
    if set(names) == set(others):
        return new

    def renamed(order: list[str]) -> pd.Series:
        return new.nodes[SIDE].astype("str").map(dict(zip(others, order, strict=True)))

    def matches(order: list[str]) -> int:
        known = pd.MultiIndex.from_arrays([old.nodes[SIDE].astype("str"), _bare_ids(old)])
        return int(pd.MultiIndex.from_arrays([renamed(order), _bare_ids(new)]).isin(known).sum())

    if old.side_prefixes and new.side_prefixes:
        order = names
    elif (straight := matches(names)) != (crossed := matches(names[::-1])) or not straight:
        order = names if straight >= crossed else names[::-1]
    else:
        raise EmbedlabError(
            f"The ids do not show which of the sides '{others[0]}' and '{others[1]}' is '{names[0]}' and "
            f"which '{names[1]}'. Name the columns as they were named before."
        )
    return replace(new, nodes=new.nodes.assign(**{SIDE: renamed(order)}))


def ids_beside(ids: pd.Index, graph: Graph) -> tuple[pd.Index, pd.Index]:
    """As `shared_ids`, where only the `ids` of the old graph are known, and not their sides."""
    if not graph.bipartite or ids.isin(graph.ids).any():
        return ids, graph.ids
    if graph.side_prefixes:
        left, right = (prefix + ids for prefix in SIDE_PREFIXES)
        is_left, is_right = left.isin(graph.ids), right.isin(graph.ids)
        if len(both := ids[is_left & is_right]):
            raise EmbedlabError(
                f"The vector of '{both[0]}' could be that of either side. Start the vectors' ids with "
                f"{' or '.join(f'{prefix} ({side})' for side, prefix in graph.side_prefixes.items())}."
            )
        return pd.Index(np.where(is_left, left, np.where(is_right, right, ids)), dtype="str"), graph.ids
    names = _side_names(graph)
    options = [_prefixed(graph, dict(zip(each, SIDE_PREFIXES, strict=True))) for each in (names, names[::-1])]
    straight, crossed = (each.isin(ids).sum() for each in options)
    if straight == crossed > 0:
        raise EmbedlabError(
            f"The vectors' ids start with L and R, and the graph's do not show which of '{names[0]}' and "
            f"'{names[1]}' is L. Give the whole graph, with the old edges too."
        )
    return ids, options[int(crossed > straight)]


def _side_names(graph: Graph) -> list[str]:
    """That of L first."""
    return list(graph.side_prefixes) or sorted(graph.nodes[SIDE].dropna().astype("str").unique())


def _bare_ids(graph: Graph) -> pd.Index:
    return graph.ids.where(graph.nodes[SIDE].isna(), graph.ids.str[1:]) if graph.side_prefixes else graph.ids


def _prefixed(graph: Graph, prefixes: dict[str, str]) -> pd.Index:
    letters = graph.nodes[SIDE].astype("str").map(prefixes).fillna("")
    return pd.Index(letters.to_numpy(object) + _bare_ids(graph), dtype="str", name="id")

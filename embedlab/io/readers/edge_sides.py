"""Whether the sources and targets of an edge table are two sides, such as users and items."""

import numpy as np
import pandas as pd
from scipy.special import pdtr, pdtrc

from embedlab.io.ambiguity import ask
from embedlab.io.options import ReadOptions
from embedlab.io.tables.cells import as_text
from embedlab.io.tables.column_names import are_different_kinds, names_endpoints, noun, side_names
from embedlab.io.tables.profiles import MIN_OVERLAP, SIGNIFICANCE, Pair

_DIFFERENT_LENGTH = 1.25


def choose_sides(name: str, edges: pd.DataFrame, ends: Pair, options: ReadOptions) -> tuple[str, str] | None:
    """The sides' names, if the header implies sides. Where only the numbering does, the user is asked."""
    headers = ends.source.name, ends.target.name
    is_unnamed = ends.source.is_unnamed or ends.target.is_unnamed
    names = None if is_unnamed else side_names(*headers)
    if options.bipartite != "auto":
        return names if options.bipartite == "yes" else None
    if are_different_kinds(*headers):
        return names
    if names is None and not is_unnamed and (names_endpoints(headers) or all(map(noun, headers))):
        return None
    sources, targets = edges[ends.source.name], edges[ends.target.name]
    if names and not ends.overlap and not (ends.source.is_unique and ends.target.is_unique):
        return None if as_text(sources).isin(as_text(targets).unique()).any() else names
    if not _may_be_numbered_apart(ends, len(edges)):
        return None
    numbers = [pd.to_numeric(as_text(column), errors="coerce") for column in (sources, targets)]
    if any(column.dtype.kind != "i" for column in numbers):
        return None
    one, other = (column.value_counts() for column in numbers)
    loops = int((numbers[0] == numbers[1]).sum())
    if not _as_by_chance(loops, one.mul(other).sum() / len(edges)):
        return None
    runs = [_is_full_run(counts.index) for counts in (one, other)]
    shorter, longer = sorted((int(one.index.max()), int(other.index.max())))
    # A small graph without self-loops is often numbered so by accident.
    are_runs = all(runs) and longer > shorter and (loops > 0 or 3 <= shorter <= longer - 3)
    if are_runs and names:
        return names
    has_one_run = any(runs) and loops > 0 and longer > _DIFFERENT_LENGTH * shorter + 2
    if are_runs or has_one_run or (names and (loops > 0 or all(runs) or ends.overlap < MIN_OVERLAP)):
        raise ask(
            f"In {name}, {ends} seem to be numbered separately: one runs to {one.index.max():,} and the "
            f"other to {other.index.max():,}, and they are equal only as often as by chance.",
            ("Two sides, such as users and items", {"bipartite": "yes"}),
            ("One set of nodes", {"bipartite": "no"}),
        )
    return None


def _may_be_numbered_apart(ends: Pair, rows: int) -> bool:
    """What the sample can rule out, which spares most large tables a pass over all rows."""
    sources, targets = ends.source.integers, ends.target.integers
    if sources is None or targets is None or not len(sources) == len(targets) == len(ends.source.sample):
        return False
    is_ordered = (sources <= targets).all() or (sources >= targets).all()
    return rows == len(sources) or (
        not is_ordered and abs(sources.max() - targets.max()) > 0.01 * sources.max()
    )


def _as_by_chance(observed: int, expected: float) -> bool:
    """A two-sided Poisson test."""
    at_least = pdtrc(observed - 1, expected) if observed else 1.0
    return bool(expected > 0 and np.minimum(pdtr(observed, expected), at_least) > SIGNIFICANCE)


def _is_full_run(values: pd.Index) -> bool:
    return values.min() in (0, 1) and values.max() - values.min() + 1 == len(values) > 1

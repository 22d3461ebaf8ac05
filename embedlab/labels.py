"""The classes of nodes: none, one or several each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

SEPARATOR = "|"
FEW_CLASSES = 5
"""So few distinct numbers may be codes of classes, however few nodes have them."""
MAX_FRACTIONAL_CLASSES = 20
"""Numbers with decimals may be grades, such as half stars, if there are no more than so many."""


def natural_order(texts: pd.Index) -> np.ndarray:
    """The permutation that sorts texts, by value if all are whole numbers."""
    order = texts.argsort()
    if texts.str.isdecimal().all():
        order = order[np.argsort(texts.str.len().to_numpy()[order], kind="stable")]
    return order


def why_not_classes(column: pd.Series) -> str | None:
    """A sentence if the column is a measurement: numbers that seldom repeat, or many with decimals."""
    if column.dtype.kind not in "iuf":
        return None
    distinct, filled = column.nunique(), column.count()
    is_fractional = distinct > MAX_FRACTIONAL_CLASSES and (column.dropna() % 1 != 0).any()
    if distinct <= max(FEW_CLASSES, filled / 2) and not is_fractional:
        return None
    return (
        f"'{column.name}' has {distinct:,} different numbers on {filled:,} nodes, so it holds measurements, "
        "not classes. Node regression (--task regress) predicts them."
    )


@dataclass(frozen=True, eq=False)
class Labels:
    """`members[u, c]` is true when node u is in `classes[c]`."""

    classes: tuple[str, ...]
    members: sparse.csr_array

    @classmethod
    def from_column(cls, column: pd.Series) -> "Labels":
        """Read a node column, where blanks mean unlabelled and `|` joins several classes."""
        if column.dtype.kind == "f":
            column = column.map("{:.15g}".format, na_action="ignore")
        texts = column.reset_index(drop=True).dropna().astype("str")
        if texts.str.contains(SEPARATOR, regex=False).any():
            texts = texts.str.split(SEPARATOR, regex=False).explode().astype("str")
        texts = texts.str.strip()
        texts = texts[texts != ""]
        classes = pd.Index(texts.unique(), dtype="str")
        classes = classes[natural_order(classes)]
        cells = (texts.index.to_numpy(), classes.get_indexer(texts))
        members = sparse.csr_array((np.ones(len(texts), bool), cells), shape=(len(column), len(classes)))
        return cls(tuple(classes), members)

    @classmethod
    def numbered(cls, groups: np.ndarray) -> "Labels":
        """Classes called 1, 2, 3, from each node's group (-1 for none) or its row of memberships."""
        if groups.ndim == 1:
            rows = np.flatnonzero(groups >= 0)
            cells = np.ones(len(rows), bool), (rows, groups[rows])
            members = sparse.csr_array(cells, shape=(len(groups), groups.max() + 1))
        else:
            members = sparse.csr_array(groups.astype(bool))
        return cls(tuple(str(number + 1) for number in range(members.shape[1])), members)

    @cached_property
    def counts(self) -> np.ndarray:
        """How many classes each node has."""
        return np.diff(self.members.indptr)

    @property
    def labelled(self) -> np.ndarray:
        """The rows of the labelled nodes."""
        return np.flatnonzero(self.counts)

    @property
    def multi(self) -> bool:
        return bool((self.counts > 1).any())

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.members.indices, minlength=len(self.classes))

    @cached_property
    def codes(self) -> np.ndarray:
        """Each node's class (its first, if it has several), or -1."""
        codes = np.full(len(self.counts), -1, np.int32)
        codes[self.labelled] = self.members.indices[self.members.indptr[self.labelled]]
        return codes

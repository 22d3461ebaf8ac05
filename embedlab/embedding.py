"""Node ids with their vectors."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike

import numpy as np
import pandas as pd

from embedlab.graph import counted, row_of_id


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1; rows of zeros stay zero."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


@dataclass(frozen=True, eq=False, repr=False)
class Embedding:
    """Row i of `vectors` (float32) belongs to `ids[i]`."""

    ids: pd.Index
    vectors: np.ndarray
    uninformative: np.ndarray
    """True for the nodes about which the method knew nothing, such as isolated ones."""
    notes: tuple[str, ...] = ()
    """What the method did differently from what was asked, or ignored."""
    losses: Mapping[str, np.ndarray] = field(default_factory=dict)
    extras: Mapping[str, np.ndarray] = field(default_factory=dict)
    """Whatever else the method learned, such as attention weights."""
    seconds: float = 0
    """How long the run took when it was computed."""

    def __repr__(self) -> str:
        return f"<Embedding: {counted(len(self.ids), 'node')}, {counted(self.vectors.shape[1], 'dimension')}>"

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, node: object) -> np.ndarray:
        return self.vectors[row_of_id(self.ids, node)]

    @cached_property
    def directions(self) -> np.ndarray:
        return unit_rows(self.vectors)

    def similar(self, node: object, k: int = 10) -> pd.DataFrame:
        """The `k` nodes nearest to `node` by cosine, best first, as columns `id` and `similarity`."""
        row = row_of_id(self.ids, node)
        cosines = self.directions @ self.directions[row]
        order = np.argsort(-cosines, kind="stable")
        nearest = order[(order != row) & ~self.uninformative[order]][:k]
        return pd.DataFrame({"id": self.ids[nearest], "similarity": cosines[nearest]})

    def to_frame(self) -> pd.DataFrame:
        """One row per node, indexed by id, and one column per dimension."""
        columns = [f"dim_{index}" for index in range(self.vectors.shape[1])]
        return pd.DataFrame(self.vectors, index=self.ids.rename("id"), columns=columns)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the vectors with their ids. The extension chooses the format."""
        from embedlab.io.vectors import write_vectors

        write_vectors(self.to_frame(), path)

"""Vectors made elsewhere, dressed as a method so that they are mapped, scored and compared like ours."""

from typing import ClassVar

import numpy as np
import pandas as pd

from embedlab.embedding import Embedding
from embedlab.errors import EmbedlabError
from embedlab.graph import Graph, counted, digest
from embedlab.methods.base import Method
from embedlab.progress import SILENT, Progress


class Imported(Method):
    family = "Made elsewhere"
    idea = (
        "Vectors from a file. What they were trained on is unknown: if they saw labels, scores are too high."
    )
    precomputed = True
    frame: ClassVar[pd.DataFrame]

    def obstacle(self, graph: Graph) -> str | None:
        if not graph.ids.isin(self.frame.index).any():
            return (
                f"No id in {self.title} is in this graph: it has '{self.frame.index[0]}' where the "
                f"graph has '{graph.ids[0]}'. Open the graph that the vectors were made from."
            )
        return None

    def embed(self, graph: Graph, seed: int = 0, progress: Progress = SILENT) -> Embedding:
        if obstacle := self.obstacle(graph):
            raise EmbedlabError(obstacle)
        missing = ~graph.ids.isin(self.frame.index)
        unknown = len(self.frame) - int((~missing).sum())
        notes = [f"The file has no vector for {counted(int(missing.sum()), 'node')}."] * bool(missing.any())
        notes += [f"Left out: {counted(unknown, 'vector')} whose id is not in the graph."] * bool(unknown)
        vectors = np.ascontiguousarray(self.frame.reindex(graph.ids, fill_value=0), np.float32)
        return Embedding(graph.ids, vectors, missing, tuple(notes))


def imported(frame: pd.DataFrame, title: str) -> Imported:
    """`frame` has one row for each id. Its content is in the method's name, and so in every cache key."""
    name = f"{title}-{digest(frame.index.tolist(), frame.to_numpy(np.float32))[:12]}"
    return type("Imported", (Imported,), {"name": name, "title": title, "frame": frame})()

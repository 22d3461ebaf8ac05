"""Precomputed vectors, wrapped as a method so that they are mapped, scored and compared like ours."""

from dataclasses import field

import numpy as np
import pandas as pd

from embedlab.embedding import Embedding
from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.hashing import digest
from embedlab.io.node_data.vectors import align_vectors
from embedlab.methods.base import Method
from embedlab.progress import SILENT, Progress


class Imported(Method):
    family = "Made elsewhere"
    idea = (
        "Vectors from a file. What they were trained on is unknown: if they saw labels, scores are too high."
    )
    precomputed = True

    name: str  # type: ignore[misc]
    title: str  # type: ignore[misc]
    frame: pd.DataFrame = field(compare=False, repr=False)

    def obstacle(self, graph: Graph) -> str | None:
        try:
            align_vectors(self.frame.iloc[:, :1], graph)
        except EmbedlabError as error:
            return str(error)
        return None

    def embed(
        self,
        graph: Graph,
        seed: int = 0,
        progress: Progress = SILENT,
        model: object = None,
        embed_base: object = None,
    ) -> Embedding:
        return Embedding(graph.ids, *align_vectors(self.frame, graph))


def imported(frame: pd.DataFrame, title: str) -> Imported:
    """`frame` has one row for each id. Its content is in the method's name, and so in every cache key."""
    name = f"{title}-{digest(frame.index.tolist(), frame.to_numpy(np.float32))[:12]}"
    return Imported(name=name, title=title, frame=frame)

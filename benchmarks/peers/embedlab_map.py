"""The default map of `vectors`, by the embedlab in the folder `source`."""

import sys

import job
import numpy as np
import pandas as pd

sys.path.insert(0, job.settings["source"])

from embedlab.embedding import Embedding
from embedlab.projection import Umap


def embedding_of(vectors: np.ndarray) -> Embedding:
    return Embedding(pd.RangeIndex(len(vectors)).astype(str), vectors, np.zeros(len(vectors), bool))


embedding = embedding_of(job.arrays["vectors"])

# Kernels compile once per installation, which is not what is being timed.
Umap().project(embedding_of(embedding.vectors[:12_000]))
job.timed(lambda: Umap().project(embedding).points)

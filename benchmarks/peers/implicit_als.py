"""Alternating least squares from the `implicit` library: a list of items for each user."""

import job
import numpy as np
from implicit.als import AlternatingLeastSquares
from scipy import sparse
from threadpoolctl import threadpool_limits

users, items = job.arrays["users"], job.arrays["items"]
edges = sparse.csr_matrix((job.arrays["data"], job.arrays["indices"], job.arrays["indptr"]))
liked = edges[users][:, items].sign().astype(np.float32)
top = job.settings.pop("top")


def work() -> np.ndarray:
    model = AlternatingLeastSquares(**job.settings, random_state=0, use_gpu=False)
    model.fit(liked, show_progress=False)
    return items[model.recommend(np.arange(len(users)), liked, N=top)[0]]


with threadpool_limits(1, "blas"):  # As the library asks: it has threads of its own.
    job.timed(work)

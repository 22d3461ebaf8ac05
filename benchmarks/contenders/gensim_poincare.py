"""gensim's Poincaré model, on every edge in both directions."""

import job
import numpy as np
from gensim.models.poincare import PoincareModel

settings = job.settings
relations = np.column_stack(job.arcs()).tolist()


def embed() -> np.ndarray:
    model = PoincareModel(
        relations, settings["dim"], negative=settings["negatives"], burn_in=settings["burn_in"]
    )
    model.train(settings["epochs"])
    return model.kv[list(range(job.n_nodes))]


job.timed(embed)

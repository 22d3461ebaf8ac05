"""Recall, NDCG and MRR at k, with binary relevance, as means over the sources."""

import numpy as np
import pandas as pd

from embedlab.tasks.support.top_lists import Lists


def list_metrics(lists: Lists, relevant: np.ndarray) -> dict[str, float]:
    """`relevant` has distinct rows of a source and a target, and at least one for each list."""
    listed = lists.sources[:, None].astype(np.int64) << 32 | lists.targets
    wanted = relevant[:, 0].astype(np.int64) << 32 | relevant[:, 1]
    hits = pd.Index(listed.ravel()).isin(wanted).reshape(listed.shape)
    counts, ranks = np.bincount(relevant[:, 0])[lists.sources], np.arange(1, hits.shape[1] + 1)
    discounts = 1 / np.log2(ranks + 1)
    ideal = discounts.cumsum()[np.minimum(counts, len(ranks)) - 1]
    return {
        "recall": float(np.mean(hits.sum(axis=1) / counts)),
        "ndcg": float(np.mean((hits * discounts).sum(axis=1) / ideal)),
        "mrr": float(np.mean((hits / ranks).max(axis=1))),
    }

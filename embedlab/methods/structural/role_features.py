"""role2vec's roles: logarithmic binning of motif counts, k-means on features, and summaries."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from embedlab.embedding import Embedding
from embedlab.errors import EmbedlabError
from embedlab.kernels.graph.graphlets import LARGE, SMALL

ROLE, MOTIF_COUNTS = "colour/Role", "motif counts"
FEATURE_GROUPS = 8
FEATURE_COMPONENTS = 16


def thresholds(counts: np.ndarray, share: float) -> np.ndarray:
    """For each column, the largest count in every bin but the last, padded with infinity.

    A bin takes the lowest `share` of the nodes still left, and all that tie with them. The
    largest count always has a bin of its own.
    """
    found: list[list[float]] = []
    for rest in np.sort(counts.T):
        found.append([])
        while below_last := np.searchsorted(rest, rest[-1]):
            top = rest[min(math.ceil(share * len(rest)), below_last) - 1]
            found[-1].append(top)
            rest = rest[np.searchsorted(rest, top, "right") :]
    width = max(map(len, found))
    return np.array([tops + [math.inf] * (width - len(tops)) for tops in found])


def feature_groups(features: sparse.csr_array, seed: int) -> dict[str, np.ndarray]:
    """k-means on the features' principal components. Raw features would give every node its own role."""
    from scipy.cluster.vq import kmeans2

    random = np.random.default_rng(seed)
    largest = abs(features).max(axis=0).toarray().astype(np.float64)
    scale = 1 / np.where(largest > 0, largest, 1)[:, None]
    basis = random.standard_normal((features.shape[1], FEATURE_COMPONENTS))
    for _ in range(8):
        basis = np.linalg.qr(scale * (features.T @ (features @ (scale * basis))))[0]
    points = features @ (scale * basis)
    groups = min(FEATURE_GROUPS, len(np.unique(points, axis=0)))
    return {"basis": scale * basis, "centres": kmeans2(points, groups, minit="++", rng=random)[0]}


def role_attributes(
    model: Mapping[str, np.ndarray], counts: np.ndarray, features: sparse.csr_array | None
) -> np.ndarray:
    """Each node's bins, followed by its feature group if the model has groups."""
    columns = [np.searchsorted(*each) for each in zip(model["thresholds"], counts.T, strict=True)]
    if "basis" in model:
        basis, centres = model["basis"], model["centres"]
        if features is None or features.shape[1] != len(basis):
            raise EmbedlabError(
                f"This model was trained on nodes with {len(basis):,} features. Give this graph the same "
                "features, or train again with use_features=false."
            )
        columns.append(((centres**2).sum(axis=1) - 2 * (features @ basis) @ centres.T).argmin(axis=1))
    return np.column_stack(columns).astype(np.int32)


def nearest_known(model: Mapping[str, np.ndarray], attributes: np.ndarray) -> tuple[np.ndarray, int]:
    """Each node's nearest role of the model in L1, and how many nodes had no exact match."""
    from scipy.spatial import KDTree

    def one_hot_group(rows: np.ndarray) -> np.ndarray:
        """Groups have no order: any two are equally far apart."""
        if "centres" not in model:
            return rows
        return np.hstack([rows[:, :-1], np.eye(len(model["centres"]))[rows[:, -1]]])

    distances, nearest = KDTree(one_hot_group(model["roles"])).query(one_hot_group(attributes), p=1)
    return nearest, int(np.count_nonzero(distances))


def motif_profiles(embedding: Embedding) -> pd.DataFrame:
    """For each role: its number of `nodes`, and how many of each motif such a node is in, on average."""
    counts = embedding.extras[MOTIF_COUNTS]
    table = pd.DataFrame(counts, columns=(SMALL + LARGE)[: counts.shape[1]])
    by_role = table.groupby(pd.Series(embedding.extras[ROLE], name="role"))
    return pd.concat([by_role.size().rename("nodes"), by_role.mean()], axis=1)


class Storage(NamedTuple):
    """Bytes, at four for each number."""

    by_role: int
    """One vector per role, and each node's role."""
    by_node: int
    """One vector per node, as DeepWalk needs."""

    @property
    def saving(self) -> float:
        return self.by_node / self.by_role


def space_used(embedding: Embedding) -> Storage:
    return Storage(4 * (embedding.extras["model/vectors"].size + len(embedding)), 4 * embedding.vectors.size)

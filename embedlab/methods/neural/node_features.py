"""A network's input: the scaled node features, or without them a random sketch of the edges."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.kernels.linalg.adjacency import power
from embedlab.kernels.linalg.dense import cross_product, principal_axes, product
from embedlab.kernels.linalg.sparse import spmm_transposed
from embedlab.methods.base import Fitting
from embedlab.nn.layers import SparseTensor, Table, add_mean_self_loops, multiply, neighbour_mean
from embedlab.spaces import unit_rows

MIN_DENSE_SHARE = 0.5
"""Features denser than this are taken for measurements, and sparser ones for a bag of words."""
SKETCH_WORDS = 4
"""64-bit hashes of each id; every bit is one column of the sketch."""
SKETCH_STEPS, LAZY_STEPS = 4, 2
POWER_ITERATIONS = 4


def has_features(graph: Graph) -> bool:
    return graph.features is not None and graph.features.count_nonzero() > 0


def input_memory(graph: Graph, width: int) -> float:
    """The bytes of a network's inputs, and of a first layer of `width` while it is trained."""
    if graph.features is None:
        return 16 * 64 * SKETCH_WORDS * graph.n_nodes
    return 50 * graph.features.nnz + 32 * graph.features.shape[1] * width


def input_scaling(graph: Graph, use_features: bool, fitting: Fitting) -> dict[str, np.ndarray]:
    """The arrays with which `inputs` treats any graph as it treats this one."""
    if graph.features is None or not (use_features and has_features(graph)):
        reason = "The graph has no features" if use_features else "Features are not used"
        fitting.notes.append(
            f"{reason}, so each node reads its degree and a random sketch of the nodes within "
            f"{SKETCH_STEPS} steps instead."
        )
        return {"input.centred_sketch": np.ones(1, bool)}
    features = graph.features.astype(np.float64)
    if features.nnz < MIN_DENSE_SHARE * np.prod(features.shape):
        return {"input.scale": power(abs(features).max(axis=0).toarray(), -1)}
    dense = features.toarray()
    std = dense.std(axis=0) * (np.ptp(dense, axis=0) > 0)
    return {"input.centre": dense.mean(axis=0), "input.scale": power(std * np.sqrt(len(std)), -1)}


def scaled_inputs(graph: Graph, use_features: bool, fitting: Fitting) -> Table:
    """`inputs` for a network that will never see another graph."""
    return inputs(graph, input_scaling(graph, use_features, fitting))


def inputs(graph: Graph, scaling: Mapping[str, np.ndarray]) -> Table:
    """One row per node, about 1 long."""
    if "input.scale" not in scaling:
        return sketch(graph, centred="input.centred_sketch" in scaling)
    scale = scaling["input.scale"]
    if graph.features is None or graph.features.shape[1] != len(scale):
        raise EmbedlabError(
            f"The model was trained on {len(scale):,} features. Give this graph the same features."
        )
    if "input.centre" in scaling:
        return ((graph.features.toarray() - scaling["input.centre"]) * scale).astype(np.float32)
    scaled = graph.features @ sparse.diags_array(scale)
    lengths = np.sqrt(scaled.power(2).sum(axis=1))
    return SparseTensor.of((sparse.diags_array(power(lengths, -1)) @ scaled).tocsr())


def principal_components(table: Table, width: int, random: np.random.Generator) -> np.ndarray:
    """The centred `table` on at most `width` principal components, in rows of mean square length 1."""
    if isinstance(table, SparseTensor):
        axes = random.standard_normal((table.shape[1], width), np.float32)
        for _ in range(POWER_ITERATIONS):
            axes = np.linalg.qr(spmm_transposed(*table, _centred(multiply(table, axes))))[0]
        scores = _centred(multiply(table, axes))
    else:
        scores = _centred(table)
        scores = product(scores, principal_axes(scores)[:, :width])
    return scores / np.float32(np.sqrt(scores.var(axis=0).sum()) or 1)


def sketch(graph: Graph, centred: bool = True) -> np.ndarray:
    """Random signs averaged along the edges, so that nearby nodes look alike, and the degree.

    Signs are a hash of the id: nodes keep theirs when the graph grows. Unlike a learned row for
    each node, a sketch gives a network little room to memorise the labels that it trains on.
    Models that were saved before sketches were `centred` go on reading what they were trained on.
    """
    ids = graph.ids.to_numpy(object)
    hashes = [pd.util.hash_array(ids, hash_key=f"{word:016}") for word in range(SKETCH_WORDS)]
    signs = np.unpackbits(np.column_stack(hashes).view(np.uint8), axis=1).astype(np.float32) * 2 - 1
    # Hubs are near most nodes, and at full weight would make all sketches alike.
    table = signs / np.sqrt(graph.degrees + 1, dtype=np.float32)[:, None]
    table = unit_rows((_centred_diffusion if centred else _diffusion)(graph.undirected, table))
    table[:, 0] = np.log1p(graph.degrees) / 8
    return table


def _centred_diffusion(edges: sparse.csr_array, table: np.ndarray) -> np.ndarray:
    """Averages over neighbours, without the two parts that never fade.

    On a dense graph all else fades within a few steps (over-smoothing). What stays is the mean under the
    walk's stationary distribution, and on a bipartite graph a part that swaps sides at each step.
    Centring removes the first, and a lazy step, which stays put half of the time, cancels the second.
    """
    mean = neighbour_mean(edges)
    stationary = (edges.sum(axis=1) / edges.sum()).astype(np.float32)
    table = table - cross_product(stationary[:, None], table)
    for step in range(SKETCH_STEPS):
        table = (table + multiply(mean, table)) / 2 if step < LAZY_STEPS else multiply(mean, table)
    return table


def _diffusion(edges: sparse.csr_array, table: np.ndarray) -> np.ndarray:
    mean = neighbour_mean(add_mean_self_loops(edges))
    for _ in range(SKETCH_STEPS):
        table = multiply(mean, table)
    return table


def _centred(table: np.ndarray) -> np.ndarray:
    return table - table.mean(axis=0)

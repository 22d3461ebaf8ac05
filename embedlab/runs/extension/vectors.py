"""An embedding, extended to the new nodes of a larger graph."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from embedlab.embedding import Embedding
from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.io import as_graph
from embedlab.io.node_data.id_matching import quoted
from embedlab.io.shared_ids import ids_beside, shared_ids
from embedlab.kernels.graph.propagation import propagate
from embedlab.runs.timing import timed
from embedlab.spaces import COSINE
from embedlab.text import pluralise


def extended(old: Embedding, larger: Any) -> Embedding:
    """See `Embedding.extend`. If only the old ids have the sides' prefixes, the new ones get them too."""
    graph = as_graph(larger)
    embedding, seconds = timed(lambda: _extended(old, graph))
    return replace(embedding, seconds=old.seconds + seconds)


def _extended(old: Embedding, graph: Graph) -> Embedding:
    old_ids, ids = _matching_ids(old, graph)
    rows = old_ids.get_indexer(ids)
    if old.model is None and (rows < 0).all():
        raise EmbedlabError(
            f"No id of the vectors ({quoted(old.ids)}) is a node of the graph ({quoted(graph.ids)}), so "
            "nothing can be placed beside them. Use the same ids in both."
        )
    if not ids.equals(graph.ids):
        graph = replace(graph, ids=ids, nodes=graph.nodes.set_axis(ids))
    absent = np.setdiff1d(np.arange(len(old_ids)), rows)
    is_new, kept = rows < 0, np.concatenate([rows, absent])
    vectors, uninformative = old.vectors[kept], old.uninformative[kept]
    new, known = np.flatnonzero(is_new), ~is_new & ~uninformative[: len(ids)]
    if old.model is None or not len(new):
        vectors[new] = propagate(graph, vectors[: len(ids)], known, is_new, old.space)
        uninformative[new] = ~vectors[new].any(axis=1)
    else:
        applied = old.model(graph)
        if applied.vectors.shape[1] != vectors.shape[1]:
            raise EmbedlabError(
                f"The model gives {applied.vectors.shape[1]} dimensions and the vectors have "
                f"{vectors.shape[1]}. Give the model that made them."
            )
        vectors[new], uninformative[new] = applied.vectors[new], applied.uninformative[new]
    return replace(
        old,
        ids=ids.append(old_ids[absent]),
        vectors=vectors,
        uninformative=uninformative,
        notes=_notes(old, graph, is_new, known, uninformative[: len(ids)], len(absent)),
        extras={f"model/{name}": array for name, array in old.named("model").items()},
        graph=graph,
    )


def _matching_ids(old: Embedding, graph: Graph) -> tuple[pd.Index, pd.Index]:
    if old.graph is not None and old.ids.equals(old.graph.ids):
        return shared_ids(old.graph, graph)
    return ids_beside(old.ids, graph)


def _notes(
    old: Embedding, graph: Graph, is_new: np.ndarray, known: np.ndarray, blank: np.ndarray, absent: int
) -> tuple[str, ...]:
    how = "by the trained model" if old.model else "from their neighbours"
    why = "of which the model knew nothing" if old.model else "with no path to an old vector, given zeros"
    counts = {
        f"New nodes placed {how}": (is_new & ~blank).sum(),
        f"New nodes {why}": (is_new & blank).sum(),
        "Old nodes that have edges but an uninformative vector": (
            ~is_new & blank & (graph.degrees > 0)
        ).sum(),
        "Old nodes that this graph lacks, whose vectors are kept": absent,
    }
    notes = [f"{kind}: {count:,}." for kind, count in counts.items() if count]
    if not is_new.any():
        notes.insert(0, f"All {pluralise(graph.n_nodes, 'node')} of the graph had a vector already.")
    elif graph.bipartite and old.space is COSINE and not (old.model or graph.undirected[known][:, known].nnz):
        notes.append("Without the old edges, new nodes stand among the other side. Give the whole graph.")
    return tuple(notes)

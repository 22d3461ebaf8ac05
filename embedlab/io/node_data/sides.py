"""The two sides of a bipartite graph: finding, dropping and counting them once it is built."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from embedlab.errors import EmbedlabError
from embedlab.graph import SIDE, Graph
from embedlab.io.raw_sides import UNNAMED_SIDES
from embedlab.io.tables.cells import as_text

_FORMER_SIDE = f"{SIDE} (column)"


def with_bipartite_option(graph: Graph, answer: str) -> Graph:
    """Apply the option to a graph that is already built, whose nodes can no longer be split or merged."""
    if answer == "auto" or graph.bipartite == (answer == "yes"):
        return graph
    column = _two_colouring(graph) if answer == "yes" else None
    if SIDE in graph.nodes:
        label, name = (_FORMER_SIDE if each == SIDE else each for each in (graph.label, graph.name_column))
        nodes = graph.nodes.drop(columns=_FORMER_SIDE, errors="ignore").rename(columns={SIDE: _FORMER_SIDE})
        graph = replace(graph, nodes=nodes, label=label, name_column=name)
        graph = graph.with_notes(f"The column '{SIDE}' does not give sides, and is now '{_FORMER_SIDE}'.")
    return graph if column is None else replace(graph, nodes=graph.nodes.assign(**{SIDE: column}))


def side_sizes(graph: Graph) -> list[str]:
    """A sentence on the sides, if there are any."""
    if (sides := graph.sides) is None:
        return []
    sizes = (f"'{name}' ({size:,})" for name, size in zip(sides.classes, sides.sizes, strict=True))
    return [f"The nodes are on two sides: {' and '.join(sizes)}."]


def _two_colouring(graph: Graph) -> pd.Series:
    """Each node's side: from a node column that every edge crosses, or else from the edges alone."""
    from scipy.sparse.csgraph import connected_components

    for name, column in graph.nodes.items():
        if column.nunique() == 2 and replace(graph, nodes=column.to_frame(SIDE)).bipartite:
            is_text = column.dtype.kind not in "biuf"
            return column if is_text else (f"{name} " + as_text(column)).where(column.notna())
    # In the bipartite double cover, a node reaches its own copy only around a cycle of odd length.
    edges = graph.undirected + sparse.diags_array(graph.loops, dtype=float)
    cover = sparse.block_array([[None, edges], [edges, None]], format="csr")
    own, copy = connected_components(cover > 0, directed=False)[1].reshape(2, -1)
    if (odd := own == copy).any():
        raise EmbedlabError(
            f"The graph cannot have two sides: the component of '{graph.ids[odd][0]}' has a cycle of odd "
            "length, such as a triangle or a self-loop. Read it without sides (--bipartite no)."
        )
    linked = graph.degrees > 0
    if len(np.unique(own[linked])) != 2:
        raise EmbedlabError(
            "The graph is not connected, so its edges do not say which nodes share a side. Give a node "
            f"table with a column '{SIDE}' (--nodes)."
        )
    is_right = own != own[linked][0]
    return pd.Series(np.array(UNNAMED_SIDES)[is_right.astype(int)], graph.ids, dtype="str").where(linked)

"""Finding nodes, and listing them."""

import numpy as np
import pandas as pd

from embedlab.graph import Graph


def search(graph: Graph, query: str) -> np.ndarray:
    """The rows whose id or name is `query` or, failing that, contains it; the best connected first."""
    query = query.strip()
    if not query:
        return np.empty(0, int)
    ids, names, lowered = graph.ids.str.lower(), graph.names.str.lower(), query.lower()
    rows = np.flatnonzero(ids.str.contains(lowered, regex=False) | names.str.contains(lowered, regex=False))
    exact = (ids[rows] == lowered) | (names[rows] == lowered)
    rows = rows[exact] if exact.any() else rows
    return rows[np.lexsort((-graph.degrees[rows], graph.ids[rows] != query))]


def node_columns(graph: Graph, row: int) -> dict[str, str]:
    """The filled cells of a node's row in the node table, as text."""
    cells = {str(name): graph.nodes[name].iloc[row] for name in graph.nodes if name != graph.name_column}
    texts = {
        name: np.format_float_positional(cell, trim="-") if isinstance(cell, np.floating) else str(cell)
        for name, cell in cells.items()
        if not pd.isna(cell)
    }
    return {name: text for name, text in texts.items() if text}


def node_table(graph: Graph, rows: np.ndarray, **extra: np.ndarray) -> pd.DataFrame:
    """The id, node columns and degree of `rows`, and any `extra` columns, each given for all nodes."""
    table = graph.nodes.iloc[rows].reset_index(drop=True)
    table = table.rename(columns={"id": "id (column)"})
    table.insert(0, "id", graph.ids[rows])
    for name, values in {"degree": graph.degrees, **extra}.items():
        if name not in table:
            table[name] = values[rows]
    return table

"""Which side of a bipartite graph gets the recommendations."""

import numpy as np

from embedlab.errors import unknown
from embedlab.graph import SIDE_PREFIXES, Graph
from embedlab.io.tables.column_names import kind_of_node


def source_side(graph: Graph, name: str = "") -> int | None:
    """The code of the side with that name, or None on one side.

    Without a name it is the side that is named for people, or else where edges start, or else the larger.
    """
    if (sides := graph.sides) is None:
        return None
    if name:
        if name not in sides.classes:
            raise unknown("side", name, sides.classes)
        return sides.classes.index(name)
    starts = np.zeros(0, int)
    if graph.directed:
        starts = np.repeat(sides.codes, np.diff(graph.adjacency.indptr))
    elif graph.edge_records is not None:
        starts = sides.codes[graph.edge_records["source"]]
    claims = [
        (
            kind_of_node(side) == "user",
            np.count_nonzero(starts == code),
            graph.side_prefixes.get(side) == SIDE_PREFIXES[0] or side == "left",
            sides.sizes[code],
        )
        for code, side in enumerate(sides.classes)
    ]
    return claims.index(max(claims))

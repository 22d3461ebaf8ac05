"""How large each node is drawn."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from embedlab.errors import unknown
from embedlab.figures.scales import Scale
from embedlab.graph import Graph
from embedlab.tasks.support.centrality import pagerank

MEASURES = {"degree": "Degree", "pagerank": "PageRank"}
MIN_FACTOR, MAX_FACTOR = 0.75, 2.4


@dataclass(frozen=True, eq=False)
class Sizing:
    """A number for each node, which sets its size and how soon it is named."""

    title: str
    values: np.ndarray

    @classmethod
    def of(cls, graph: Graph, name: str) -> "Sizing":
        """By a numeric node column or, if none has that name, by "degree" or "pagerank"."""
        if name in numeric_columns(graph):
            return cls(name, graph.nodes[name].to_numpy(float, na_value=np.nan))
        if name.lower() not in MEASURES:
            raise unknown("numeric node column", name, [*MEASURES, *numeric_columns(graph)])
        return cls.of_measure(graph, name.lower())

    @classmethod
    def of_measure(cls, graph: Graph, name: str) -> "Sizing":
        return cls(MEASURES[name], graph.degrees if name == "degree" else pagerank(graph))

    @cached_property
    def scale(self) -> Scale:
        return Scale.of(self.values)

    @cached_property
    def factors(self) -> np.ndarray:
        """Each node's diameter as a multiple of the usual one. A node without a value is smallest."""
        return self.factor_at(self._positions).astype(np.float32)

    def factor_at(self, positions: np.ndarray) -> np.ndarray:
        """For positions on `scale`. Together, the markers cover as much as they would at one size."""
        return self._curve(positions) / self._typical

    @cached_property
    def _positions(self) -> np.ndarray:
        return np.nan_to_num(self.scale(self.values))

    @cached_property
    def _typical(self) -> float:
        return float(np.sqrt((self._curve(self._positions) ** 2).mean()))

    def _curve(self, positions: np.ndarray) -> np.ndarray:
        if self.scale.kind == "linear":  # Area follows the value.
            return np.sqrt(MIN_FACTOR**2 + (0.5 * MAX_FACTOR**2 - MIN_FACTOR**2) * positions)
        # These scales put most nodes near the middle, and only the top should stand out.
        return MIN_FACTOR + (MAX_FACTOR - MIN_FACTOR) * positions**3


def numeric_columns(graph: Graph) -> list[str]:
    return [name for name in graph.nodes if graph.nodes[name].dtype.kind in "fiu"]

"""The error for input that has several plausible readings, or none that accounts for all of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.io.flags import flags
from embedlab.params import Value
from embedlab.text import pluralise


@dataclass(frozen=True)
class Reading:
    """One way to read an input, and the graph that it gives."""

    description: str
    options: Mapping[str, Value]
    """The reading options that select it, on top of those already given."""
    nodes: int = 0
    """0 until the reading is counted: no graph is without nodes."""
    edges: int = 0

    def __str__(self) -> str:
        counts = f": {pluralise(self.nodes, 'node')}, {pluralise(self.edges, 'edge')}" if self.nodes else ""
        return f"{self.description}{counts} ({flags(self.options)})"

    def counted_on(self, graph: Graph) -> "Reading":
        return replace(self, nodes=graph.n_nodes, edges=graph.n_edges)


class AmbiguousInput(EmbedlabError):
    """The user must choose among `readings`, the likeliest first. `cause` says why, in sentences."""

    def __init__(self, cause: str, readings: Sequence[Reading]) -> None:
        super().__init__(cause, readings)
        self.cause, self.readings = cause, tuple(readings)

    def __str__(self) -> str:
        return "\n".join([f"{self.cause} Choose a reading:", *(f"- {each}" for each in self.readings)])


Choice = tuple[str, Mapping[str, Value]]
"""A reading's description and its options."""


def ask(cause: str, *choices: Choice) -> AmbiguousInput:
    """The error to raise where the evidence leaves a choice. `settle` counts the readings."""
    return AmbiguousInput(cause, [Reading(*choice) for choice in choices])

"""The small real graphs that come with networkx."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from embedlab.datasets.base import Dataset
from embedlab.graph import Graph
from embedlab.io import read_graph
from embedlab.progress import Progress

ZACHARY = "Zachary, An Information Flow Model for Conflict and Fission in Small Groups, 1977."


@dataclass(frozen=True)
class BuiltIn(Dataset):
    kind = "built-in"
    build: Callable[[], Graph]

    def load(self, progress: Progress, settings: Mapping[str, object]) -> Graph:
        return replace(self.build(), title=self.name, report=())


def karate() -> Graph:
    """Without networkx's weights: the embedding papers all use the plain graph."""
    import networkx as nx

    return read_graph(nx.karate_club_graph(), weight=None, label="club")


def les_miserables() -> Graph:
    import networkx as nx

    return read_graph(nx.les_miserables_graph())


CLASSICS = (
    BuiltIn(
        "karate",
        "Karate club",
        "Friendships among 34 members of a club, labelled by the side each took when it split.",
        ZACHARY,
        karate,
    ),
    BuiltIn(
        "les-miserables",
        "Les Misérables",
        "77 characters of the novel, joined by how often they appear together. No labels.",
        "Knuth, The Stanford GraphBase, 1993.",
        les_miserables,
    ),
)

"""Where a graph came from, so that it can be opened again."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from embedlab.datasets import open_graph
from embedlab.graph import Graph
from embedlab.io import Upload, read_graph
from embedlab.params import Value
from embedlab.progress import SILENT, Progress


@dataclass(frozen=True)
class Origin:
    source: str | Upload
    """A dataset's name, a path or an upload."""
    nodes: str | Upload | None = None
    features: str | Upload | None = None
    options: Mapping[str, Value] = field(default_factory=dict)
    """The reading options that are not at their defaults."""
    settings: Mapping[str, Value] = field(default_factory=dict)
    """A generator's settings."""

    def load(self, progress: Progress = SILENT) -> Graph:
        if isinstance(self.source, Upload):
            return read_graph(self.source, nodes=self.nodes, features=self.features, **self.options)
        return open_graph(self.source, progress, nodes=self.nodes, features=self.features, **self.options)

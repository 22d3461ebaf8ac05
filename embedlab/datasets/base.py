"""What every entry of the catalogue has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from embedlab.graph import Graph
from embedlab.progress import Progress


@dataclass(frozen=True)
class Dataset(ABC):
    name: str
    title: str
    description: str
    citation: str
    kind: ClassVar[str]
    """`built-in`, `generator` or `download`."""

    @abstractmethod
    def load(self, progress: Progress, settings: Mapping[str, object]) -> Graph: ...

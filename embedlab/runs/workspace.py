"""One person's work: the open graph, every choice made, and the runs tried."""

from dataclasses import dataclass, field, replace
from typing import TypeVar

from embedlab.graph import Graph
from embedlab.methods import configure, method_class
from embedlab.params import Settings, Value
from embedlab.runs.origin import Origin
from embedlab.runs.run import Run

Chosen = TypeVar("Chosen", bound=Settings)

FIRST_METHOD = "node2vec"
MOST_TRIED = 30


@dataclass
class Workspace:
    graph: Graph
    origin: Origin
    choices: dict[str, Value] = field(default_factory=dict)
    """What each control is set to. A parameter stands under `method.parameter`."""
    tried: list[Run] = field(default_factory=list)
    """The latest runs whose map was seen, newest first."""
    compared: list[Run] | None = None
    """The runs that Compare sets beside the current one; None until the user has chosen."""

    def copy(self) -> "Workspace":
        return replace(self, choices=dict(self.choices))

    def open(self, graph: Graph, origin: Origin) -> None:
        """Go on with another graph, and the same methods and settings."""
        self.graph, self.origin = graph, origin
        self.tried = [run.on(graph) for run in self.tried]
        if self.compared is not None:
            self.compared = [run.on(graph) for run in self.compared]

    def settings(self, kind: type[Chosen]) -> Chosen:
        keys = {name: f"{kind.name}.{name}" for name in kind.params()}
        return kind.of({name: self.choices[key] for name, key in keys.items() if key in self.choices})

    def choose(self, settings: Settings) -> None:
        self.choices |= {f"{settings.name}.{name}": value for name, value in settings.values().items()}

    @property
    def run(self) -> Run:
        """The run that the controls describe."""
        method = self.settings(method_class(str(self.choices.get("method", FIRST_METHOD))))
        return Run(self.graph, method, int(self.choices.get("seed", 0)))

    def switch_to(self, run: Run) -> None:
        self.choose(run.method)
        self.choices |= {"method": run.method.name, "seed": run.seed}

    @property
    def rivals(self) -> list[Run]:
        """What Compare shows beside the current run. Until the user chooses, a classic method."""
        if self.compared is not None:
            return self.compared
        return [Run(self.graph, configure("node2vec" if self.run.method.name == "deepwalk" else "deepwalk"))]

    def keep(self, run: Run) -> None:
        self.compared = [*(self.compared or ()), run]

    def remember(self, run: Run) -> None:
        self.tried = [run, *(each for each in self.tried if each.key != run.key)][:MOST_TRIED]

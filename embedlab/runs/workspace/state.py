"""A workspace: a graph's origin with its earlier versions, the choices made, and the runs tried."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from embedlab.graph import Graph
from embedlab.methods import configure, method_class
from embedlab.methods.base import Method
from embedlab.params import Settings, Value
from embedlab.runs.extension.growth import Growth
from embedlab.runs.precomputed import Imported
from embedlab.runs.result_cache import Record
from embedlab.runs.run import Run
from embedlab.runs.workspace.graph_origin import Origin

SettingsT = TypeVar("SettingsT", bound=Settings)

FIRST_DATASET, FIRST_METHOD = "karate", "node2vec"
DEFAULT_COMPARED = ("deepwalk", "spectral")
MAX_TRIED = 30
MAX_EDITS = 100
PER_GRAPH_CHOICES = ("colour", "clusters", "size", "pinned", "figure.title", "task", "prediction")


def chosen_settings(choices: Mapping[str, Value], kind: type[SettingsT]) -> SettingsT:
    """The settings that `choices` holds under `kind.parameter`. Values that do not fit are ignored."""
    prefix = f"{kind.name}."
    chosen = {key.removeprefix(prefix): value for key, value in choices.items() if key.startswith(prefix)}
    # A wrapper's choices may be left from another base method, which this one has no use for.
    declared = kind.params_for(chosen)
    valid = [name for name in chosen if name in declared and declared[name].accepts(chosen[name])]
    return kind.of({name: chosen[name] for name in valid})


def as_choices(settings: Settings) -> dict[str, Value]:
    return {f"{settings.name}.{name}": value for name, value in settings.values().items()}


@dataclass(eq=False)
class Workspace:
    graph: Graph
    """What `origin` gives."""
    origin: Origin
    choices: dict[str, Value] = field(default_factory=dict)
    """What each control is set to. A parameter stands under `method.parameter`."""
    earlier: tuple[Origin, ...] = ()
    """The origin before each edit, oldest first."""
    undone: tuple[Origin, ...] = ()
    """The origins that redoing leads to, next first."""
    tried: list[Run] = field(default_factory=list)
    """The latest runs whose map was seen, newest first."""
    compared: list[Run] | None = None
    """The runs that Compare sets beside the current one; None until the user has chosen."""
    imports: dict[tuple[str, str], Imported] = field(default_factory=dict)
    """Vectors made elsewhere, by the `edges_key` of their graph and their name as a method."""
    saved: dict[str, Record] = field(default_factory=dict)
    """The vectors that came in a file, by their run's fingerprint."""
    selected: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    focus: int | None = None
    growth: Growth | None = None
    """How `graph` grew, if `origin` extends another. It is loaded unless it is given."""

    def __post_init__(self) -> None:
        self.growth = self.growth or _growth(self.graph, self.origin, [])

    @classmethod
    def first(cls) -> "Workspace":
        origin = Origin(FIRST_DATASET)
        return cls(origin.load(), origin)

    def copy(self) -> "Workspace":
        return replace(self, choices=dict(self.choices), imports=dict(self.imports))

    def successor(self, graph: Graph, origin: Origin) -> "Workspace":
        """A new workspace on another graph, with the same method and settings."""
        shared = ("seed", "projection", *([] if self.run.method.precomputed else ["method"]))
        # Any other choice may hold names from this graph.
        kept = [name for name in self.choices if name in shared or re.fullmatch(r"[\w-]+\.\w+", name)]
        return Workspace(graph, origin, {name: self.choices[name] for name in kept})

    def edit(self, graph: Graph, origin: Origin) -> None:
        if origin.extends == self.origin.extends and not self._stays_extended(graph, origin):
            origin = replace(origin, extends=None)
        if origin != self.origin:
            origin = replace(origin)  # `return_to` tells equal versions apart by identity.
            # The origin as first read always stays within reach.
            earlier = (*self.earlier, self.origin)
            self.earlier, self.undone = (earlier[0], *earlier[1:][1 - MAX_EDITS :]), ()
            self._show(graph, origin)

    def _stays_extended(self, graph: Graph, origin: Origin) -> bool:
        """Only tags and node columns leave the old vectors valid. New classes may be among old features."""
        has_same_roles = graph.label == self.graph.label and (graph.features is None) == (
            self.graph.features is None
        )
        return (
            has_same_roles and replace(origin, nodes=self.origin.nodes, tags=self.origin.tags) == self.origin
        )

    def return_to(self, graph: Graph, origin: Origin) -> None:
        """Undo or redo edits until `origin`, one of `origins`, is current. `graph` is what it gives."""
        origins = self.origins
        for place, each in enumerate(origins):
            if each is origin:
                self.earlier, self.undone = origins[:place], origins[place + 1 :]
                self._show(graph, origin)

    def _show(self, graph: Graph, origin: Origin) -> None:
        """Go on with another version of the graph. The selection follows its nodes."""
        rows, method = graph.ids.get_indexer(self.graph.ids), self.run.method
        if graph.label != self.graph.label or origin.edges_key != self.origin.edges_key:
            for name in PER_GRAPH_CHOICES:
                self.choices.pop(name, None)
        self.growth = _growth(graph, origin, self._loaded)
        self.graph, self.origin = graph, origin
        self.select(rows[self.selected], None if self.focus is None else int(rows[self.focus]))
        if not self._applies(method):
            del self.choices["method"]
        self.tried = self._carried_over(self.tried)
        self.compared = self.compared and self._carried_over(self.compared)

    @property
    def _loaded(self) -> list[tuple[Origin, Graph]]:
        """The versions of the graph that are in memory."""
        loaded, origin, growth = [(self.origin, self.graph)], self.origin.extends, self.growth
        while origin and growth:
            loaded.append((origin, growth.before))
            origin, growth = origin.extends, growth.earlier
        return loaded

    def _carried_over(self, runs: list[Run]) -> list[Run]:
        return [self.run_of(run.method, run.seed) for run in runs if self._applies(run.method)]

    def _applies(self, method: Method) -> bool:
        return not method.precomputed or (method.name in self.imported and not method.obstacle(self.graph))

    def select(self, rows: ArrayLike, focus: int | None = None) -> None:
        """Rows that the graph lacks are left out: another tab may have trimmed it."""
        rows, count = np.asarray(rows, int), self.graph.n_nodes
        self.selected = rows[(rows >= 0) & (rows < count)]
        self.focus = focus if focus is not None and 0 <= focus < count else None

    def settings(self, kind: type[SettingsT]) -> SettingsT:
        return chosen_settings(self.choices, kind)

    def choose(self, settings: Settings) -> None:
        self.choices |= as_choices(settings)

    @property
    def run(self) -> Run:
        """The run that the controls describe."""
        name = str(self.choices.get("method", FIRST_METHOD))
        method = self.imported.get(name) or self.settings(method_class(name))
        return self.run_of(method, int(self.choices.get("seed", 0)))

    def run_of(self, method: Method, seed: int = 0) -> Run:
        return Run(self.graph, method, seed, self.saved, self.growth)

    @property
    def imported(self) -> dict[str, Imported]:
        """The imports that belong to the graph as it is now, by name."""
        return {name: each for (key, name), each in self.imports.items() if key == self.origin.edges_key}

    @property
    def imported_runs(self) -> list[Run]:
        return [self.run_of(method) for method in self.imported.values()]

    def add_import(self, method: Imported) -> None:
        self.imports[self.origin.edges_key, method.name] = method

    def switch_to(self, run: Run) -> None:
        if isinstance(run.method, Imported):
            self.add_import(run.method)
        else:
            self.choose(run.method)
        self.choices |= {"method": run.method.name, "seed": run.seed}

    @property
    def compared_runs(self) -> list[Run]:
        """What Compare shows beside the current run. At first, a wrapper's base, or `DEFAULT_COMPARED`."""
        if self.compared is not None:
            return self.compared
        inner = self.run.method.inner
        return [self.run_of(each) for each in ([inner] if inner else map(configure, DEFAULT_COMPARED))]

    @property
    def runs(self) -> list[Run]:
        """Every run once: the current one, those kept for Compare, then those tried."""
        runs = (self.run, *(self.compared or ()), *self.tried)
        return list({run.fingerprint: run for run in runs}.values())

    @property
    def saved_runs(self) -> list[Run]:
        """Those of `runs` whose vectors came in a file."""
        return [run for run in self.runs if run.fingerprint in self.saved]

    def keep(self, run: Run) -> None:
        self.compared = [*(self.compared or ()), run]

    def remember(self, run: Run) -> None:
        self.tried = [run, *(each for each in self.tried if each.key != run.key)][:MAX_TRIED]

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (*self.earlier, self.origin, *self.undone)

    @property
    def is_public(self) -> bool:
        """Whether it holds nothing from a user's files."""
        return all(each.is_public for each in self.origins) and not self.imports

    @property
    def nbytes(self) -> int:
        """The memory that it holds by itself, apart from the results in the shared cache."""
        files = {id(file.data): len(file.data) for origin in self.origins for file in origin.uploads}
        frames = (int(each.frame.memory_usage().sum()) for each in self.imports.values())
        graphs = (graph.nbytes for _, graph in self._loaded)
        return sum((*graphs, *files.values(), *frames, *(each.nbytes for each in self.saved.values())))


def _growth(graph: Graph, origin: Origin, loaded: list[tuple[Origin, Graph]]) -> Growth | None:
    if (earlier := origin.extends) is None:
        return None
    before = next((version for each, version in loaded if each == earlier), None) or earlier.load()
    return Growth(before, graph, _growth(before, earlier, loaded))

"""What every lesson is: a few parameters, one figure, and a small graph that can be edited."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np
import streamlit as st

from embedlab.figures.colour_choices import label_colouring
from embedlab.figures.colours import Colouring
from embedlab.figures.lessons.drawing import graph_figure, lightened
from embedlab.figures.maps import Highlight, Panel, Scene
from embedlab.figures.style import Figure
from embedlab.graph import Graph, toggle_edges
from embedlab.methods.base import Method
from embedlab.params import Settings, Value
from embedlab.projection.layout import without_overlaps
from embedlab.runs.results.maps import layout_of
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.ui.widgets.plot import plot
from embedlab.ui.widgets.scene import scene_figure

HEIGHT = "max(380px, 100vh - 225px)"


@dataclass(frozen=True, eq=False)
class GraphEditor:
    """A lesson's graph, with the edits and picks made on it, which live among the workspace's choices."""

    base: Origin
    choices: dict[str, Value]

    @cached_property
    def unedited(self) -> Graph:
        return _loaded(str(self.base.source), dict(self.base.settings))

    @cached_property
    def origin(self) -> Origin:
        ends = self._rows("edits")
        pairs = [pair for pair in zip(ends[::2], ends[1::2], strict=False) if pair[0] != pair[1]]
        return replace(self.base, toggled=tuple(pairs))

    @cached_property
    def graph(self) -> Graph:
        return toggle_edges(self.unedited, self.origin.toggled) if self.origin.toggled else self.unedited

    @cached_property
    def points(self) -> np.ndarray:
        """Nodes stay where they are while edges come and go."""
        return without_overlaps(layout_of(self.unedited))

    @property
    def colouring(self) -> Colouring:
        return label_colouring(self.graph)

    @property
    def colours(self) -> list[str]:
        return lightened(self.colouring.colours_of(np.arange(self.graph.n_nodes)))

    @property
    def editing(self) -> bool:
        return bool(self.choices.get("editing"))

    @property
    def pending(self) -> list[int]:
        """The first end of the edge that is being edited, if one is."""
        return self._rows("pending") if self.editing else []

    def picked(self, *defaults: int) -> list[int]:
        """The nodes clicked last, as many as there are `defaults`."""
        return [*defaults, *self._rows("picked")][-len(defaults) :]

    def pick(self, rows: Sequence[int]) -> None:
        self._store("picked", [*self._rows("picked"), *rows][-2:])

    def reset(self) -> None:
        self._store("edits", [])

    def show(self, figure: Figure, name: str) -> None:
        """Draw a figure in which a click on a node picks it or, while editing, marks an end of an edge."""
        plot(figure, name, HEIGHT, self._clicked, shows=f"{self.graph.n_edges} edges")

    def show_graph(self, ringed: list[int]) -> None:
        self.show(graph_figure(self.graph, self.points, self.colours, self.pending or ringed), "graph")

    def show_maps(self, panels: list[Panel], colouring: Colouring, columns: int | None = None) -> None:
        highlight = Highlight(focus=self.pending[0] if self.pending else None)
        scene = Scene(
            self.graph, panels, colouring, highlight, max_names=0, region_names=False, columns=columns
        )
        self.show(scene_figure(scene, dragmode=False), "maps")

    def _clicked(self, how: str, rows: list[int]) -> None:
        if how != "click" or not rows:
            return
        if not self.editing:
            self.pick(rows[:1])
        elif not self.pending:
            self._store("pending", rows[:1])
        else:
            if self.pending != rows[:1]:
                toggled = self.origin.toggling(self.pending[0], rows[0]).toggled
                self._store("edits", [end for pair in toggled for end in pair])
            self._store("pending", [])

    def _rows(self, name: str) -> list[int]:
        words = str(self.choices.get(f"{name} of {self.base.arguments()}", "")).split()
        return [int(word) for word in words if word.isdecimal() and int(word) < self.unedited.n_nodes]

    def _store(self, name: str, rows: Sequence[int]) -> None:
        self.choices[f"{name} of {self.base.arguments()}"] = " ".join(map(str, rows))


class Lesson(Settings):
    title: ClassVar[str]
    idea: ClassVar[str]
    exercise: ClassVar[str]

    @property
    def origin(self) -> Origin:
        return Origin("karate")

    @property
    def method(self) -> Method:
        """What "Open in Explore" runs."""
        raise NotImplementedError

    def draw(self, editor: GraphEditor) -> None:
        raise NotImplementedError


@st.cache_resource(max_entries=50, show_spinner=False)
def _loaded(name: str, settings: dict[str, Value]) -> Graph:
    return Origin(name, settings=settings).load()

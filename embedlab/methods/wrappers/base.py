"""What the wrappers share: a base method, whose parameters stand beside their own."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from embedlab.embedding import under
from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.methods import method_class, registry
from embedlab.methods.base import Fitting, Method, coverage_notes
from embedlab.methods.previews import NodePreviews
from embedlab.params import Param, Value, param
from embedlab.progress import Progress
from embedlab.spaces import Space

Refine = Callable[[np.ndarray], np.ndarray]
MAX_BASE_MAIN_PARAMS = 2
"""How many of the base's main parameters stay in view."""


class Wrapper(Method):
    """Holds a base method, `inner`, and takes that method's parameters as its own."""

    family = "Wrappers around another method"

    base: str = param(
        "deepwalk",
        "The method whose vectors are improved; its own settings apply.",
        title="Base method",
        main=True,
    )
    base_settings: tuple[tuple[str, Value], ...] = ()
    """The base's values that differ from its defaults, apart from `dim`."""

    @classmethod
    def params(cls) -> dict[str, Param]:  # type: ignore[override]
        declared = super().params()
        bases = tuple(name for name, each in registry().items() if not issubclass(each, Wrapper))
        return declared | {"base": replace(declared["base"], choices=bases)}

    @classmethod
    def params_for(cls, values: Mapping[str, object]) -> dict[str, Param]:
        base = cls._base_class(values)
        in_view = base().main_params()[:MAX_BASE_MAIN_PARAMS]
        inherited = {name: replace(each, main=each in in_view) for name, each in base.params().items()}
        return cls.params() | inherited

    @classmethod
    def paper_settings_for(cls, values: Mapping[str, object]) -> Mapping[str, Value]:
        return {**cls._base_class(values).paper_settings, **cls.paper_settings}

    @classmethod
    def _base_class(cls, values: Mapping[str, object]) -> type[Method]:
        declared = cls.params()["base"]
        return method_class(str(declared.parse(values.get("base", declared.default))))

    @classmethod
    def _build(cls, values: Mapping[str, object]) -> Self:
        base = cls._base_class(values)
        inner = base.of({name: value for name, value in values.items() if name in base.params()})
        own = {name: value for name, value in values.items() if name not in base.params()}
        changed = tuple(item for item in inner.changed().items() if item[0] != "dim")
        return super()._build(own | {"dim": inner.dim, "base_settings": changed})

    def main_params(self) -> list[Param]:
        """`base`, the wrapper's own, and then the base's."""
        main = [each for each in self.declared.values() if each.main]
        return sorted(main, key=lambda each: each.name == "dim")

    def values(self) -> dict[str, Value]:
        return super().values() | self.inner.values()

    @cached_property
    def inner(self) -> Method:
        return method_class(self.base).of({**dict(self.base_settings), "dim": self.dim})

    @property
    def space(self) -> Space:
        return self.inner.space

    @property
    def precomputed(self) -> bool:
        return self.inner.precomputed

    @property
    def comparable_across_components(self) -> bool:
        return self.inner.comparable_across_components

    @property
    def uses_labels(self) -> bool:
        return self.inner.uses_labels

    @property
    def uses_features(self) -> bool:
        return self.inner.uses_features

    @property
    def follows_direction(self) -> bool:
        return self.inner.follows_direction

    def columns(self, graph: Graph) -> list[str]:
        return self.inner.columns(graph)

    def memory(self, graph: Graph) -> float:
        return self.inner.memory(graph) + 12 * graph.n_nodes * self.dim + 100 * graph.n_edges

    def obstacle(self, graph: Graph) -> str | None:
        return self.memory_obstacle(graph) or self.inner.obstacle(graph)

    def refined(
        self, graph: Graph, rows: np.ndarray, refine: Refine, fitting: Fitting, progress: Progress
    ) -> np.ndarray:
        """`refine` of the base's vectors for `graph`, in which `rows` stand for the caller's nodes."""
        if obstacle := self.inner.obstacle(graph):
            raise EmbedlabError(
                f"{self.title} cannot use {self.inner.title} on the graph it made. {obstacle}"
            )
        base = fitting.embed_base(self.inner, graph, fitting.seed, NodePreviews(progress, refine))
        # `embed` says these again, of the caller's graph.
        general = self.inner.direction_notes(graph) + coverage_notes(graph, base.uninformative)
        fitting.notes += [note for note in base.notes if note not in general]
        fitting.losses |= {curve: values.tolist() for curve, values in base.losses.items()}
        # Refining is averaging, so it also tells which nodes get a share of an informative vector.
        fitting.informed = refine((~base.uninformative).astype(np.float32)[:, None])[:, 0] > 0
        # The base's model is left behind: it would embed new nodes without the refinement.
        for name, each in under("colour", base.extras).items():
            fitting.extras[f"colour/{name}"] = each[rows]
        return refine(base.vectors)

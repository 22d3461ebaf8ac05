"""A run: a graph, a method with its parameters, and a random seed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from embedlab.embedding import Embedding, under
from embedlab.graph import Graph
from embedlab.hashing import digest
from embedlab.methods.base import Method
from embedlab.params import Param, as_text
from embedlab.progress import SILENT, Progress
from embedlab.runs import result_cache
from embedlab.runs.extension.growth import Growth
from embedlab.runs.fitting import timed_embedding
from embedlab.runs.precomputed import Imported
from embedlab.runs.result_cache import Record

SEED = Param(0, "The same seed gives the same vectors; others show the spread.", high=2**32 - 1, name="seed")


@dataclass(frozen=True, eq=False)
class Run:
    graph: Graph
    method: Method
    seed: int = 0
    saved: Mapping[str, Record] = field(default_factory=dict, repr=False)
    """Results that came in a workspace file, by fingerprint. They stay out of the shared cache."""
    growth: Growth | None = field(default=None, repr=False)
    """With it, the run is not trained on `graph`, but extends the run of the graph as it was before."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "seed", SEED.parse(self.seed))
        if self.growth and isinstance(self.method, Imported):
            new_ids = self.growth.after.ids[self.growth.rows < 0]
            if new_ids.isin(self.method.frame.index).any():  # The file was made for the larger graph.
                object.__setattr__(self, "growth", None)

    @cached_property
    def base(self) -> "Run | None":
        """The run that this one extends. Within a split, it too lacks whatever is held out."""
        if self.growth is None:
            return None
        return replace(self, graph=self.growth.before_within(self.graph), growth=self.growth.earlier)

    @property
    def lineage(self) -> list["Run"]:
        """This run and those that it extends. The last is the one that is trained."""
        return [self, *(self.base.lineage if self.base else ())]

    @cached_property
    def fingerprint(self) -> str:
        """Labels and features count only if the method reads them, so splits can share one run."""
        graph, method = self.graph, self.method
        labels = method.uses_labels and graph.label_fingerprint
        features = method.uses_features and graph.feature_fingerprint
        columns = [graph.nodes[name].tolist() for name in method.columns(graph)]
        settings = method.name, method.values(), self.seed
        own = digest("run", graph.fingerprint, labels, features, *settings, *columns)
        return digest("extended", self.base.fingerprint, own) if self.base else own

    @cached_property
    def key(self) -> str:
        saved = self.saved.get(self.fingerprint)
        return result_cache.key_of(
            self.fingerprint, saved and saved.arrays["vectors"], self.base and self.base.key
        )

    @cached_property
    def result_key(self) -> str:
        """The key of what is computed, which runs of equivalent methods share."""
        if self.base or self.fingerprint in self.saved or (method := self.method.equivalent) is self.method:
            return self.key
        return Run(self.graph, method, self.seed).key

    @property
    def is_ready(self) -> bool:
        return self.fingerprint in self.saved or result_cache.has(self.result_key)

    def changes(self, marked: bool = False) -> str:
        """The settings that differ from the defaults; if `marked`, without those that `uses` implies."""
        changed = self.method.changed() | ({"seed": self.seed} if self.seed else {})
        # A wrapper may read features for itself, so `uses` does not say what the wrapped method reads.
        implied = [f"use_{each}" for each in self.uses] if marked and self.method.inner is None else []
        settings = [f"{name}={as_text(value)}" for name, value in changed.items() if name not in implied]
        return ", ".join([*settings, "extended"] if self.growth else settings)

    @property
    def colourings(self) -> tuple[str, ...]:
        """What the method learned for each node. New nodes have none of it."""
        return () if self.growth else self.method.colourings

    @property
    def title(self) -> str:
        return self._titled(self.changes())

    @property
    def uses(self) -> list[str]:
        """What the vectors draw on besides the edges."""
        return [each for each in self.method.uses if each == "labels" or self.graph.features is not None]

    @property
    def marked_title(self) -> str:
        """The title with what the run uses besides the edges, such as "GCN + features"."""
        return " + ".join([self._titled(self.changes(marked=True)), *self.uses])

    def heading(self, suffix: str = "") -> str:
        """The marked title on two lines, to stand above a picture."""
        return f"{' + '.join([self.method.title, *self.uses])}{suffix}\n{self.changes(marked=True)}"

    def _titled(self, changes: str) -> str:
        return f"{self.method.title} ({changes})" if changes else self.method.title

    def on(self, graph: Graph) -> "Run":
        return replace(self, graph=graph)

    def varied(self, values: Mapping[str, object]) -> "Run":
        """The same run with some parameters changed, which is trained on the whole graph."""
        return replace(self, method=self.method.varied(values), growth=None)

    def record(self, progress: Progress = SILENT) -> Record:
        return self.saved.get(self.fingerprint) or result_cache.cached(
            self.result_key, self._compute, progress
        )

    def embedding(self, progress: Progress = SILENT) -> Embedding:
        record = self.record(progress)
        model = under("extra/model", record.arrays)
        return Embedding(
            self.graph.ids,
            record.arrays["vectors"],
            record.arrays["uninformative"],
            tuple(record.metadata["notes"]),
            under("loss", record.arrays),
            under("extra", record.arrays),
            self.method.space,
            record.metadata["seconds"],
            self.graph,
            self.marked_title,
            partial(_applied, self.method, model) if self.method.inductive() else None,
        )

    def _compute(self, progress: Progress) -> Record:
        if self.base:
            embedding = self.base.embedding(progress).extend(self.graph)
            seconds = embedding.seconds
        else:
            embedding, seconds = timed_embedding(
                self.method, self.graph, self.seed, progress, _base_embedding
            )
        arrays = {
            # An extended embedding ends with any old nodes that a filter has since dropped.
            "vectors": embedding.vectors[: self.graph.n_nodes],
            "uninformative": embedding.uninformative[: self.graph.n_nodes],
            **{f"loss/{name}": curve for name, curve in embedding.losses.items()},
            **{f"extra/{name}": array for name, array in embedding.extras.items()},
        }
        return Record(arrays, {"notes": embedding.notes, "seconds": seconds})


def _applied(method: Method, model: Mapping[str, np.ndarray], graph: Graph) -> Embedding:
    return method.embed(graph, model=model)


def _base_embedding(method: Method, graph: Graph, seed: int, progress: Progress) -> Embedding:
    """Never from a workspace file, since the wrapper's result goes to the shared cache."""
    return Run(graph, method, seed).embedding(progress)

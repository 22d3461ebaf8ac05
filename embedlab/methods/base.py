"""The base class of embedding methods, the context of one fit, and a method's entry in the guide."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from embedlab.embedding import Embedding
from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.kernels.runtime.threads import using_threads
from embedlab.methods.memory import memory_refusal
from embedlab.methods.parameters import DIM, shared
from embedlab.params import Settings, Value
from embedlab.progress import SILENT, Progress, ProgressWrapper
from embedlab.spaces import COSINE, Space

EmbedBase = Callable[["Method", Graph, int, Progress], Embedding]


def _embed_afresh(method: "Method", graph: Graph, seed: int, progress: Progress) -> Embedding:
    return method.embed(graph, seed, progress)


@dataclass
class Fitting(ProgressWrapper):
    """The context of one fit: what a method is given besides the graph, and its other outputs.

    It is also a progress listener. Call `update(fraction, stage)` a few times a second, since that is
    where a run is cancelled. `part(start, stop)` gives a listener for one step of the work.

    Attributes
    ----------
    seed : int
        The random seed, from which all randomness must come.
    listener : Progress
        Receives progress, previews and losses. By default they are dropped.
    notes : list of str
        Sentences for the user about what was ignored, or done differently from what was asked.
    losses : dict of str to list of float
        The loss curves by name, filled by `loss`.
    extras : dict of str to numpy.ndarray
        Further results. Under `colour/`, a value or a row of memberships for each node; under
        `model/`, what `Method.apply` needs.
    informed : numpy.ndarray or None
        A mask of the nodes that training reached. None means every node with edges, or with features
        that the method uses.
    embed_base : callable
        How a wrapper gets its base method's embedding, given that method, a graph, a seed and a listener.

    Examples
    --------
    >>> from embedlab.methods.base import Fitting
    >>> fitting = Fitting(seed=0)
    >>> fitting.update(0.5, "Training")
    >>> fitting.loss("Training", 0.69)
    >>> fitting.losses["Training"]
    [0.69]
    """

    seed: int
    listener: Progress = SILENT
    notes: list[str] = field(default_factory=list)
    losses: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    extras: dict[str, np.ndarray] = field(default_factory=dict)
    informed: np.ndarray | None = None
    embed_base: EmbedBase = _embed_afresh

    def loss(self, curve: str, value: float) -> None:
        """Add `value` to the loss curve named `curve`, and report it to the listener."""
        self.losses[curve].append(value)
        super().loss(curve, value)


@dataclass(frozen=True)
class Guide:
    """A method's entry in the guide of the app, the command line and the manual.

    Attributes
    ----------
    objective : str
        The objective or defining formula, in LaTeX.
    cost : str
        How the running time grows with the graph and the parameters.
    strengths : str
        What the method does well.
    weaknesses : str
        Where it fails.
    uses : str
        Typical applications.
    departures : str
        Where this implementation, and its paper preset, differ from the paper.

    Examples
    --------
    >>> from embedlab.methods.base import Guide
    >>> guide = Guide("Z = P^k R", "Linear in edges.", "Fast.", "Crude.", "A baseline.")
    >>> guide.cost
    'Linear in edges.'
    """

    objective: str
    cost: str
    strengths: str
    weaknesses: str
    uses: str
    departures: str = ""


def with_features(graph: Graph) -> np.ndarray:
    """The nodes that have a feature other than 0."""
    if graph.features is None:
        return np.zeros(graph.n_nodes, bool)
    return graph.features.count_nonzero(axis=1) > 0


def coverage_notes(graph: Graph, uninformative: np.ndarray) -> list[str]:
    """How many nodes were left without an informative vector."""
    counts = {
        "Isolated nodes, whose vectors say nothing": uninformative[graph.degrees == 0].sum(),
        "Linked nodes of which these settings learned nothing": uninformative[graph.degrees > 0].sum(),
    }
    return [f"{kind}: {count:,}." for kind, count in counts.items() if count]


class Method(Settings):
    """The base class of embedding methods: a frozen dataclass of parameters, with one `fit`.

    A subclass that sets `name`, in any module of `embedlab.methods`, is a registered method. It declares
    its parameters with `embedlab.params.param` and overrides `fit`. The optional hooks are `apply`,
    `cost`, `memory`, `obstacle`, `space`, `tables`, `edges` and `comparable_across_components`.

    Parameters
    ----------
    dim : int, default 128
        The number of dimensions.

    Attributes
    ----------
    name : str
        The name in commands and in Python, in lower case.
    title : str
        The name on screen.
    family : str
        What the method captures. The method picker groups by this.
    idea : str
        The method in a sentence or two, for people who have not read the paper.
    paper : str
        The citation.
    guide : Guide
        The objective, cost, strengths and weaknesses.
    colourings : tuple of str
        The names of the extras that `fit` leaves under `colour/`.
    paper_settings : mapping
        The published settings, where they differ from the defaults.
    copies : int
        How many arrays the size of the vectors `fit` holds at once, for `memory`.

    Examples
    --------
    >>> import numpy as np
    >>> from embedlab.graph import Graph
    >>> from embedlab.methods.base import Method
    >>> from embedlab.params import param
    >>> class SmoothNoise(Method):
    ...     name = "smooth_noise"
    ...     title = "Smooth noise"
    ...     steps: int = param(3, "How often the noise is summed over neighbours.", low=1)
    ...
    ...     def fit(self, graph, fitting):
    ...         vectors = np.random.default_rng(fitting.seed).normal(size=(graph.n_nodes, self.dim))
    ...         for _ in range(self.steps):
    ...             vectors = self.edges(graph) @ vectors
    ...         return vectors
    >>> path = Graph.from_edges(["a", "b", "c"], np.array([0, 1]), np.array([1, 2]))
    >>> SmoothNoise(dim=4, steps=2).embed(path)
    <Embedding: 3 nodes, 4 dimensions>
    """

    title: ClassVar[str]
    family: ClassVar[str]
    idea: ClassVar[str]
    paper: ClassVar[str]
    guide: ClassVar[Guide]
    colourings: ClassVar[tuple[str, ...]] = ()
    paper_settings: ClassVar[Mapping[str, Value]] = {}
    copies: ClassVar[int] = 5

    dim: int = shared(DIM)

    def fit(self, graph: Graph, fitting: Fitting) -> np.ndarray:
        """Learn the vectors. Every method overrides this, and only `embed` calls it.

        Parameters
        ----------
        graph : Graph
            The graph, without any held-out edges or labels.
        fitting : Fitting
            The random seed and progress listener, and the place for notes and extras.

        Returns
        -------
        numpy.ndarray
            One row per node, in the order of `graph.ids`.
        """
        raise NotImplementedError

    def apply(self, model: Mapping[str, np.ndarray], graph: Graph, fitting: Fitting) -> np.ndarray:
        """Embed any graph with a trained model. An inductive method overrides this.

        Parameters
        ----------
        model : mapping of str to numpy.ndarray
            The extras that `fit` left under `model/`, without that prefix.
        graph : Graph
            The graph to embed.
        fitting : Fitting
            As for `fit`.

        Returns
        -------
        numpy.ndarray
            One row per node, in the order of `graph.ids`.
        """
        raise NotImplementedError

    @classmethod
    def paper_settings_for(cls, values: Mapping[str, object]) -> Mapping[str, Value]:
        """The paper preset, which for a wrapper depends on the base method among `values`."""
        return cls.paper_settings

    @classmethod
    def inductive(cls) -> bool:
        """Whether a trained model can embed other graphs, that is, whether `apply` is overridden."""
        return cls.apply is not Method.apply

    def cost(self, graph: Graph) -> float:
        """Roughly the seconds that `fit` takes on two cores of a laptop."""
        return 0.05 + 2e-5 * graph.n_edges

    def memory(self, graph: Graph) -> float:
        """Roughly the bytes that `fit` takes at most."""
        return 3e7 + graph.n_nodes * (4 * self.dim * self.copies + 1000) + 120 * graph.n_edges

    @property
    def space(self) -> Space:
        """The similarity measure of the vectors, which also decodes edges: cosine by default."""
        return COSINE

    @property
    def inner(self) -> "Method | None":
        """The configured method that a wrapper wraps."""
        return None

    @property
    def equivalent(self) -> "Method":
        """A simpler method that gives exactly these results, which the two then share; or else this one."""
        return self

    @property
    def precomputed(self) -> bool:
        """True for vectors or a matrix made elsewhere, from which nothing can be held out."""
        return False

    @property
    def comparable_across_components(self) -> bool:
        """Whether nodes that no path joins have comparable vectors, even without features.

        Structural roles do, and vectors made elsewhere may. Other methods place components by chance.
        """
        return self.precomputed

    @property
    def uses_labels(self) -> bool:
        """Whether `fit` reads the labels. By default, the parameter `use_labels`."""
        return bool(getattr(self, "use_labels", False))

    @property
    def uses_features(self) -> bool:
        """Whether `fit` reads the features. By default, the parameter `use_features`."""
        return bool(getattr(self, "use_features", False))

    @property
    def uses(self) -> list[str]:
        """What these settings read besides the edges."""
        inputs = {"features": self.uses_features, "labels": self.uses_labels}
        return [name for name, used in inputs.items() if used]

    @property
    def follows_direction(self) -> bool:
        """Whether `fit` follows the direction of edges. By default, the parameter `directed`."""
        return bool(getattr(self, "directed", False))

    def columns(self, graph: Graph) -> list[str]:
        """The node columns that `fit` reads, other than the labels. Their content is part of a run's key."""
        return []

    def obstacle(self, graph: Graph) -> str | None:
        """Why these settings cannot embed `graph`, if they cannot."""
        if not graph.n_edges:
            return "The graph has no edges between different nodes, so there is nothing to learn from."
        if self.uses_labels and graph.labels is None:
            return f"{self.title} learns from labels here, and this graph has none. Choose a class column."
        if self.uses_labels and graph.label_obstacle:
            return (
                f"{self.title} learns from classes here, but '{graph.label}' holds measurements. Choose a "
                "method that uses no labels, or another class column."
            )
        return self.memory_obstacle(graph)

    def memory_obstacle(self, graph: Graph) -> str | None:
        """Why these settings would not fit in memory on `graph`, if they would not."""
        return memory_refusal(self.title, self, lambda settings: settings.memory(graph))

    def suggestions(self, graph: Graph, name: str) -> list[str]:
        """Values worth offering on `graph` for the text parameter `name`."""
        return list(graph.nodes.columns) if self.declared[name].column else []

    def tables(self, graph: Graph, embedding: Embedding) -> dict[str, pd.DataFrame]:
        """What else a run found that is worth showing, by title."""
        return {}

    def edges(self, graph: Graph) -> sparse.csr_array:
        """The matrix to learn from: symmetric, unless `directed` is set."""
        return graph.adjacency if self.follows_direction else graph.undirected

    def width(self, fitting: Fitting, max_dim: int) -> int:
        """`dim`, or with a note the smaller `max_dim` that this graph can fill."""
        if self.dim > max_dim:
            fitting.notes.append(f"The graph is too small for {self.dim} dimensions, so {max_dim} are used.")
        return min(self.dim, max_dim)

    def informed(self, graph: Graph, vectors: np.ndarray, fitting: Fitting) -> np.ndarray:
        """A mask of the nodes whose vectors are informative. A row of zeros never is."""
        informed = fitting.informed
        if informed is None:
            informed = graph.degrees > 0
            if self.uses_features:
                informed |= with_features(graph)
        return informed & vectors.any(axis=1)

    def direction_notes(self, graph: Graph) -> list[str]:
        """The note with which `embed` opens, if the graph's direction is lost on these settings."""
        return ["The direction of edges is ignored."] if graph.directed and not self.follows_direction else []

    def embed(
        self,
        graph: Graph,
        seed: int = 0,
        progress: Progress = SILENT,
        model: Mapping[str, np.ndarray] | None = None,
        embed_base: EmbedBase = _embed_afresh,
    ) -> Embedding:
        """Learn the vectors or, given a trained `model`, apply it. Nothing is cached.

        Parameters
        ----------
        graph : Graph
            The graph to embed.
        seed : int, default 0
            The random seed.
        progress : Progress, optional
            A listener for progress, previews and losses.
        model : mapping of str to numpy.ndarray, optional
            A trained model of an inductive method, for `apply`.
        embed_base : callable, optional
            Gives a wrapper the embedding of its base method, such as from a cache.

        Returns
        -------
        Embedding
            The vectors in float32, with their notes, loss curves and extras.

        Raises
        ------
        EmbedlabError
            If `obstacle` gives a reason, or training diverges.
        """
        if obstacle := self.obstacle(graph):
            raise EmbedlabError(obstacle)
        fitting = Fitting(seed, progress, self.direction_notes(graph), embed_base=embed_base)
        with using_threads():
            result = self.fit(graph, fitting) if model is None else self.apply(model, graph, fitting)
        vectors = np.ascontiguousarray(result, np.float32)
        if not np.isfinite(vectors).all():
            raise EmbedlabError(f"{self.title} diverged with these settings. Try a lower learning rate.")
        progress.update(1, "Done")

        uninformative = ~self.informed(graph, vectors, fitting)
        fitting.notes += coverage_notes(graph, uninformative)
        losses = {curve: np.array(values, np.float32) for curve, values in fitting.losses.items()}
        learned = vectors, uninformative, tuple(fitting.notes), losses, fitting.extras, self.space
        return Embedding(graph.ids, *learned, graph=graph, title=self.title)

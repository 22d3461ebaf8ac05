"""What the tasks that hold out edges share: random and temporal splits, and validation within them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self, cast
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree

from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.hashing import digest
from embedlab.methods.base import Method
from embedlab.params import param
from embedlab.tasks.base import NestedSplit, Split, Task, scoring_seconds
from embedlab.tasks.support.link_heuristics import count_unlinked
from embedlab.tasks.support.source_side import source_side
from embedlab.tasks.support.time_splits import TimeSplit, has_times, split_in_time

AUTO, RANDOM, TIME, TIME_PER_SOURCE = "auto", "random", "time", "time_per_source"
MIN_PAIRS = 10

_hashes: WeakKeyDictionary[Graph, str] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class EdgeSplit(Split):
    holdout: str = RANDOM
    fold: tuple[int, int] = (0, 1)
    """Which of how many disjoint groups is tested."""

    @property
    def fingerprint(self) -> str:
        """The order of the past decides the validation edges, and the sides decide the candidates."""
        return digest(super().fingerprint, self.holdout, self.fold, _times_and_sides(self.visible))


def _times_and_sides(graph: Graph) -> str:
    """A hash of what edge tasks read and `Graph.fingerprint` leaves out."""
    if graph not in _hashes:
        records, sides = graph.edge_records, graph.sides
        columns = [] if records is None else [records[name].to_numpy() for name in records if name != "type"]
        _hashes[graph] = digest(sides and sides.classes, sides and sides.codes, *columns)
    return _hashes[graph]


class EdgeTask(Task):
    """A task that holds out edges."""

    validation_share: ClassVar[float] = 0.1
    tested: ClassVar[str] = "edges"
    """What a temporal split deals into disjoint groups."""
    embeds_once: ClassVar[bool] = False
    """Whether random edges too are hidden once, and dealt into groups."""

    held_share: float = param(
        0.1,
        "The share of the edges that is hidden before embedding.",
        low=0.001,
        high=0.9,
        stops=(0.05, 0.1, 0.15, 0.2, 0.3, 0.5),
        main=True,
        title="Test fraction",
    )
    holdout: str = param(
        AUTO,
        "Which edges are hidden: random ones, the latest of all, or the latest of each source. Auto "
        "tests on the future if edges have times.",
        choices=(AUTO, RANDOM, TIME, TIME_PER_SOURCE),
        main=True,
        title="Hold-out",
    )
    keep_connected: bool = param(
        False, "Hide random edges, but never the last path between two nodes, which makes the test easier."
    )
    source_side: str = param("", "On two sides, the name of the side whose nodes are the sources.")

    def side(self, graph: Graph) -> int | None:
        """The code of the sources' side, if there are two."""
        return source_side(graph, self.source_side)

    def data_key(self, graph: Graph) -> str:
        return digest(super().data_key(graph), _times_and_sides(graph))

    def obstacle(self, graph: Graph) -> str | None:
        if min(graph.n_edges, count_unlinked(graph)) < MIN_PAIRS:
            return f"{self.title} needs at least {MIN_PAIRS} edges, and as many pairs of nodes without one."
        if self.source_side and not (graph.sides and self.source_side in graph.sides.classes):
            names = " and ".join(f"'{each}'" for each in graph.sides.classes) if graph.sides else "no sides"
            return f"There is no side '{self.source_side}': the graph has {names}."
        if self.holdout not in (AUTO, RANDOM):
            return self.time_obstacle(graph, self.holdout)
        if self.keep_connected and len(self.hidden_edges(graph, np.random.default_rng(0))) < 2:
            return "Hardly any edge can be hidden without cutting this graph apart. Turn keep_connected off."
        return None

    def time_obstacle(self, graph: Graph, holdout: str) -> str | None:
        if not has_times(graph):
            return "The edges have no times, so there is no future to test on. Name a time column (--time)."
        if self.keep_connected:
            return "keep_connected chooses among random edges, so it cannot test on the future."
        if holdout == TIME_PER_SOURCE and not graph.bipartite:
            return "Only on two sides does each edge belong to one source. Hold out by time instead."
        later = self.in_time(graph, holdout).pairs
        if len(later) < MIN_PAIRS or self.count_tested(graph, later) < self.splits:
            return f"Too few of the latest edges join nodes that had an edge before: {len(later):,}."
        return None

    def count_tested(self, graph: Graph, pairs: np.ndarray) -> int:
        return len(pairs)

    def leakage_reason(self, method: Method) -> str | None:
        if method.precomputed:
            return f"What {method.title} was given may have seen every edge, so none can be held out."
        return None

    @property
    def overlap(self) -> float:
        return self.held_share / (1 - self.held_share)

    def usual_temporal_holdout(self, graph: Graph) -> str:
        return TIME

    def holdout_on(self, graph: Graph) -> str:
        """What `holdout` comes to on this graph."""
        if self.holdout != AUTO:
            return self.holdout
        temporal = self.usual_temporal_holdout(graph)
        return RANDOM if self.time_obstacle(graph, temporal) else temporal

    def in_time(self, graph: Graph, holdout: str) -> TimeSplit:
        return split_in_time(graph, self.held_share, self.side(graph) if holdout == TIME_PER_SOURCE else None)

    def hidden_edges(self, graph: Graph, random: np.random.Generator) -> np.ndarray:
        edges = random.permutation(graph.pairs)
        if self.keep_connected:
            ranks = sparse.csr_array((np.arange(1.0, len(edges) + 1), tuple(edges.T)), graph.adjacency.shape)
            edges = random.permutation(np.delete(edges, minimum_spanning_tree(ranks).data.astype(int) - 1, 0))
        return edges[: max(round(self.held_share * graph.n_edges), 2)]

    def split(self, graph: Graph, index: int) -> Split:
        return self._split(graph, index, self.splits)

    def _split(self, graph: Graph, index: int, count: int) -> EdgeSplit:
        holdout, seed = self.holdout_on(graph), self.seed_of(index)
        random = np.random.default_rng(seed)
        if holdout != RANDOM:
            times = self.in_time(graph, holdout)
            split = EdgeSplit(graph, times.past, times.pairs, seed, holdout=holdout, fold=(index, count))
        elif self.embeds_once:
            hidden = self.hidden_edges(graph, np.random.default_rng(self.seed_of(0)))
            split = EdgeSplit(graph, graph.hiding_edges(hidden), hidden, seed, fold=(index, count))
        else:
            hidden = self.hidden_edges(graph, random)
            split = EdgeSplit(graph, graph.hiding_edges(hidden), hidden, seed)
        return replace(split, held_out=self.test_rows(split, random))

    def test_rows(self, split: EdgeSplit, random: np.random.Generator) -> np.ndarray:
        """What is tested in the fold of `split`, whose `held_out` are still all the hidden pairs."""
        raise NotImplementedError

    def dealt(self, units: np.ndarray, split: EdgeSplit) -> np.ndarray:
        """The fold's part of `units`. Every fold shuffles them alike, so the parts are disjoint."""
        index, count = split.fold
        return (
            units if count == 1 else np.random.default_rng(self.split_seed).permutation(units)[index::count]
        )

    def nested_split(self, splits: Sequence[Split], index: int) -> NestedSplit:
        test = splits[index]
        if reason := self._inner(test).obstacle(test.visible):
            raise EmbedlabError(f"Too little is left for a search once the test edges are hidden. {reason}")
        return NestedSplit((self._validation(test),), test)

    def validation_split(self, split: Split) -> Split | None:
        """The training edges of `split`, split again in the same way, if there are enough."""
        return None if self._inner(split).obstacle(split.visible) else self._validation(split)

    def _inner(self, split: Split) -> Self:
        """A past that is too short to cut again is validated on random edges of it."""
        inner = replace(self, held_share=self.validation_share, holdout=cast(EdgeSplit, split).holdout)
        return replace(inner, holdout=RANDOM) if inner.obstacle(split.visible) else inner

    def _validation(self, split: Split) -> Split:
        return replace(self._inner(split)._split(split.visible, 0, 1), is_validation=True)

    @property
    def validates(self) -> bool:
        """Whether a setting is chosen on validation edges."""
        raise NotImplementedError

    def cost(self, method: Method, graph: Graph) -> float:
        return self._pass_cost(method, graph) * (2 if self.validates else 1)

    def validation_cost(self, method: Method, graph: Graph) -> float:
        """Nothing, if choosing the scorer has been through the same validation splits."""
        return 0 if self.validates else self._pass_cost(method, graph)

    def _pass_cost(self, method: Method, graph: Graph) -> float:
        embeddings = self.splits if self.holdout_on(graph) == RANDOM and not self.embeds_once else 1
        return embeddings * method.cost(graph) + self.splits * scoring_seconds(graph)

    def describe_holdout(self, graph: Graph) -> str:
        """Which edges are tested, and what the spread is."""
        holdout = self.holdout_on(graph)
        said = self._describe_random(graph) if holdout == RANDOM else self._describe_temporal(graph, holdout)
        if holdout == RANDOM and not self.embeds_once:
            return f"{said} The spread is over {self.splits} such splits, which all methods share."
        return f"{said} The spread is over {self.splits} disjoint groups of {self.tested}, on one embedding."

    def _describe_random(self, graph: Graph) -> str:
        share = len(self.hidden_edges(graph, np.random.default_rng(0))) / graph.n_edges
        said = f"{share:.0%} of the edges are hidden before embedding"
        if not has_times(graph):
            return f"{said}."
        reason = self.time_obstacle(graph, self.usual_temporal_holdout(graph)) if self.holdout == AUTO else ""
        return f"{said}, whatever their times. {reason}".rstrip()

    def _describe_temporal(self, graph: Graph, holdout: str) -> str:
        times, whose = self.in_time(graph, holdout), "the"
        if graph.sides and holdout == TIME_PER_SOURCE:
            whose = f"each {graph.sides.classes[self.side(graph) or 0]}'s"
        n_later = len(times.pairs) + times.n_cold
        undated = f" Records without a time, left out: {times.n_undated:,}." if times.n_undated else ""
        return (
            f"Trained on the past and tested on the future: {whose} latest edges are hidden before "
            f"embedding, {n_later:,} or {n_later / graph.n_edges:.0%}. Of these, {times.n_cold:,} had a new "
            f"end, with no earlier edge, and are left out.{undated}"
        )

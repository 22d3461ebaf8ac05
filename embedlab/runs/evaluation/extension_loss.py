"""What extending loses against training again, measured on nodes that are held back."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from embedlab.embedding import Embedding
from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.kernels.runtime.threads import using_threads
from embedlab.progress import SILENT, Progress
from embedlab.runs.extension.growth import Growth
from embedlab.runs.run import Run
from embedlab.spaces import unit_rows
from embedlab.tasks.base import Split
from embedlab.tasks.classify import Classify
from embedlab.tasks.support.classifiers import logistic

HELD_SHARE = 0.1
DRAWS = 5
MIN_TESTED = 3
NEGATIVES = 10
MAX_PAIRS = 5000
WAYS = ("extended", "trained again")


@dataclass(frozen=True, eq=False)
class ExtensionLoss:
    metric: str
    scores: pd.DataFrame
    """A row for each draw, and a column for each of `WAYS`."""
    seconds: pd.DataFrame
    """Likewise. Those of extending leave out the training that came before."""
    unplaced: float
    """The share of the held-back nodes that extending left uninformative. They are scored like the rest."""

    @property
    def sentence(self) -> str:
        extended, trained = self.scores.mean()
        gaps = self.scores[WAYS[0]] - self.scores[WAYS[1]]
        return (
            f"With {HELD_SHARE:.0%} of the nodes held back, {self.metric} is {extended:.3f} when they are "
            f"placed afterwards, and {trained:.3f} after training again: a difference of {gaps.mean():+.3f} "
            f"± {gaps.std():.3f} over {len(gaps)} draws."
        )


def extension_loss(run: Run, progress: Progress = SILENT, draws: int = DRAWS) -> ExtensionLoss:
    """By classifying the held-back nodes or, without classes, by finding one hidden edge of each."""
    if run.method.precomputed:
        raise EmbedlabError(
            f"{run.method.title} cannot be trained again, so there is nothing to compare with."
        )
    graph, scores, seconds, unplaced = run.graph, [], [], []
    has_classes = Classify().obstacle(graph) is None
    for draw in range(draws):
        random, part = np.random.default_rng(draw), progress.step(draw, draws)
        candidates = (
            graph.labels.labelled if has_classes and graph.labels else np.flatnonzero(graph.degrees > 1)
        )
        if (count := round(HELD_SHARE * len(candidates))) < MIN_TESTED:
            raise EmbedlabError("The graph has too few nodes to hold a tenth of them back.")
        held = np.sort(random.choice(candidates, count, replace=False))
        split = _hiding_labels(graph, held, draw) if has_classes else _hiding_an_edge(graph, held, draw)
        visible = split.visible
        rest = visible.subgraph(np.setdiff1d(np.arange(graph.n_nodes), held))
        again = Run(visible, run.method, run.seed)
        extending = replace(again, growth=Growth(rest, visible))
        before = extending.lineage[-1].embedding(part.part(0, 0.45))
        extended, trained = extending.embedding(), again.embedding(part.part(0.45, 0.9))
        score = _micro_f1 if has_classes else _auc
        with using_threads():
            scores.append([score(split, each) for each in (extended, trained)])
        seconds.append([extended.seconds - before.seconds, trained.seconds])
        unplaced.append(extended.uninformative[held].mean())
    metric = "their micro-F1" if has_classes else "the AUC for one hidden edge of each"
    tables = pd.DataFrame(scores, columns=WAYS), pd.DataFrame(seconds, columns=WAYS)
    return ExtensionLoss(metric, *tables, float(np.mean(unplaced)))


def _hiding_labels(graph: Graph, held: np.ndarray, seed: int) -> Split:
    return Split(graph, graph.hiding_labels(held), held, seed)


def _micro_f1(split: Split, embedding: Embedding) -> float:
    return Classify().score(split, embedding, SILENT).metrics["micro_f1"]


def _hiding_an_edge(graph: Graph, held: np.ndarray, seed: int) -> Split:
    edges = graph.undirected
    ends = edges.indices[edges.indptr[held] + np.random.default_rng([seed, 1]).integers(graph.degrees[held])]
    pairs = np.column_stack([held, ends])
    return Split(graph, graph.hiding_edges(pairs), pairs, seed)


def _auc(split: Split, embedding: Embedding) -> float:
    """Logistic regression on Hadamard products, learned from the held-back nodes' other edges.

    Similarity alone would say nothing where a method keeps two sides apart.
    """
    from sklearn.metrics import roc_auc_score

    random, held = np.random.default_rng([split.seed, 2]), split.held_out[:, 0]
    places, ends = split.visible.undirected[held].nonzero()
    seen = random.permutation(np.column_stack([held[places], ends]))[:MAX_PAIRS]
    (train, is_edge), (test, truth) = (
        _with_negatives(graph, pairs, random)
        for graph, pairs in ((split.visible, seen), (split.whole, split.held_out[:MAX_PAIRS]))
    )
    vectors = unit_rows(embedding.euclidean)
    train, test = (vectors[pairs[:, 0]] * vectors[pairs[:, 1]] for pairs in (train, test))
    scores = logistic(train, np.column_stack([~is_edge, is_edge]), test, split.seed, SILENT)
    return float(roc_auc_score(truth, scores[:, 1]))


def _with_negatives(
    graph: Graph, edges: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs, and which are edges. Negative ones join the same nodes to others, across any sides."""
    sources = np.repeat(edges[:, 0], NEGATIVES)
    targets = random.integers(graph.n_nodes, size=len(sources))
    is_negative = (sources != targets) & (graph.undirected[sources, targets] == 0)
    if graph.sides:
        is_negative &= graph.sides.codes[sources] != graph.sides.codes[targets]
    if not is_negative.any():
        raise EmbedlabError("Nearly all nodes are linked, so hidden edges cannot be told from missing ones.")
    pairs = np.concatenate([edges, np.column_stack([sources, targets])[is_negative]])
    return pairs, np.arange(len(pairs)) < len(edges)

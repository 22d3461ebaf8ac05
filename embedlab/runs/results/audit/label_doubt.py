"""How far each node's label is from what the other nodes' labels predict for it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from embedlab.kernels.runtime.threads import using_threads
from embedlab.progress import SILENT, Progress
from embedlab.runs.evaluation.scoring import run_in
from embedlab.runs.result_cache import Record, cached, key_of
from embedlab.runs.run import Run
from embedlab.tasks.classify import Classify, labels_of

FOLDS = 5
TASK = Classify(splits=FOLDS, train_share=1 - 1 / FOLDS)


@dataclass(frozen=True, eq=False)
class OutOfFold:
    """Shares of a random forest's votes, or NaN for a node that cannot be judged."""

    own: np.ndarray
    """For the node's own class or, if it has several, for the likeliest of them."""
    best: np.ndarray
    likeliest: np.ndarray
    """The class that has the `best` share, or -1. The node's own wins a tie."""


def out_of_fold(run: Run, progress: Progress = SILENT) -> OutOfFold:
    """Each labelled node, as judged by a classifier and a method that have not seen its fold's labels."""
    key = key_of("label doubt", run.key, run.graph.label_fingerprint)
    return OutOfFold(**cached(key, lambda part: _cross_validated(run, part), progress).arrays)


def _cross_validated(run: Run, progress: Progress) -> Record:
    graph, labels = run.graph, labels_of(run.graph)
    own, best = np.full((2, graph.n_nodes), np.nan)
    likeliest = np.full(graph.n_nodes, -1)
    for fold in range(FOLDS):
        split, part = TASK.split(graph, fold), progress.step(fold, FOLDS, "Checking the labels")
        embedding = run_in(run, split).embedding(part.part(0, 0.5))
        seen = pd.Index(labels.classes).get_indexer(labels_of(split.visible).classes)
        # Nothing speaks for or against a class that no training node has.
        members = labels.members[split.held_out][:, seen].toarray()
        can_judge = members.any(axis=1) & ~embedding.uninformative[split.held_out]
        rows, members = split.held_out[can_judge], members[can_judge]
        if not len(rows):
            continue
        with using_threads():
            votes = TASK.votes(split.visible, embedding.euclidean, rows, split.seed, part.part(0.5, 1))
        own[rows], best[rows] = (votes * members).max(axis=1), votes.max(axis=1)
        likeliest[rows] = seen[(votes + 1e-9 * members).argmax(axis=1)]
    return Record({"own": own, "best": best, "likeliest": likeliest})

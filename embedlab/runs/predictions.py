"""Predictions to act on, each with its evidence and the held-out score of the way it was made."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.kernels.threads import using_threads
from embedlab.progress import SILENT, Progress
from embedlab.runs.run import Run
from embedlab.runs.scoreboard import Scoreboard
from embedlab.runs.scoring import check, score
from embedlab.tasks.base import Task
from embedlab.tasks.calibration import calibrator
from embedlab.tasks.classify import Classify, labels_of
from embedlab.tasks.resemble import Resemble, likeness
from embedlab.tasks.suggest import Suggest, evidence, proposed_pairs

PREDICTION_TASKS: dict[str, type[Task]] = {"classify": Classify, "link": Suggest, "alike": Resemble}
TOP = 1000
MOST_NAMED = 5


@dataclass(frozen=True, eq=False)
class Prediction:
    table: pd.DataFrame
    """Best first."""
    reasons: pd.DataFrame
    """For each row of `table`, display names and the evidence."""
    board: Scoreboard | None
    """The held-out score; None if there is too little to hold any out."""

    def held_out_score(self) -> str:
        if self.board is None:
            return "There are too few to hold any out, so this has no score."
        return f"On held-out data, by {self.board.metrics[self.board.metric]}: {self.board.summary()}"

    def to_frame(self, evidence: bool = True) -> pd.DataFrame:
        return pd.concat([self.table, self.reasons], axis=1) if evidence else self.table


def predicted(
    run: Run,
    task: Task,
    known: Sequence[object] = (),
    node: object = None,
    top: int = TOP,
    progress: Progress = SILENT,
) -> Prediction:
    """The prediction that one of `PREDICTION_TASKS` stands for."""
    if isinstance(task, Classify):
        return predict_labels(run, task, progress)
    if isinstance(task, Suggest):
        return predict_links(run, task, node, top, progress)
    return predict_alike(run, known, progress)


def predict_labels(run: Run, task: Classify, progress: Progress = SILENT) -> Prediction:
    """The likeliest label of each unlabelled node. Its confidence is the chance that it is right."""
    graph = run.graph
    check(graph, [run], task)
    labels = labels_of(graph)
    unlabelled = np.flatnonzero(labels.counts == 0)
    if not len(unlabelled):
        raise EmbedlabError(
            f"Every node already has a '{graph.label}'. Leave it blank for the nodes to predict."
        )
    embedding = run.embedding(progress.part(0, 0.4))
    board = score(graph, [run], task, progress.part(0.4, 0.9))
    with using_threads():
        votes = task.votes(graph, embedding.flat, unlabelled, task.split_seed, progress.part(0.9, 1))
    order = np.argsort(-votes.max(axis=1), kind="stable")
    rows, votes, classes = unlabelled[order], votes[order], np.array(labels.classes, object)

    confidence = calibrator(board.runs[0].outcomes)(votes.max(axis=1))
    table = pd.DataFrame(
        {"id": graph.ids[rows], "label": classes[votes.argmax(axis=1)], "confidence": confidence}
    )
    described = np.asarray(
        graph.names + " (" + graph.nodes[graph.label].astype("str").fillna("").to_numpy() + ")"
    )
    nearest = described[likeness(embedding, labels.labelled, rows)[1]]
    nearest[embedding.uninformative[rows]] = ""
    reasons = _names(graph, name=rows) | {
        "nearest labelled nodes": ["; ".join(filter(None, each)) for each in nearest]
    }
    return Prediction(table, pd.DataFrame(reasons), board)


def predict_alike(run: Run, known: Sequence[object], progress: Progress = SILENT) -> Prediction:
    """All other nodes, from the most like the `known` ids to the least."""
    graph, task = run.graph, Resemble(known="\n".join(map(str, known)))
    given = task.rows(graph)
    if not len(given):
        raise EmbedlabError("Name at least one known node.")
    embedding = run.embedding(progress.part(0, 0.9))
    others = np.delete(np.arange(graph.n_nodes), given)
    scores, nearest = likeness(embedding, given, others)
    order = np.argsort(-scores, kind="stable")
    rows, names = others[order], np.asarray(graph.names)
    reasons = _names(graph, name=rows) | {
        "nearest known nodes": ["; ".join(each) for each in names[nearest[order]]],
        "known neighbours": np.diff(graph.undirected[rows][:, given].indptr),
    }
    board = None if task.obstacle(graph) else score(graph, [run], task, progress.part(0.9, 1))
    return Prediction(
        pd.DataFrame({"id": graph.ids[rows], "score": scores[order]}), pd.DataFrame(reasons), board
    )


def predict_links(
    run: Run, task: Suggest, node: object = None, top: int = TOP, progress: Progress = SILENT
) -> Prediction:
    """The `top` likeliest missing edges, of one `node` or of the whole graph."""
    graph = run.graph
    row = None if node is None else graph.row(node)
    board = score(graph, [run], task, progress.part(0, 0.75))
    embedding = run.embedding(progress.part(0.75, 0.95))
    if row is None:
        pairs = proposed_pairs(graph, task.split_seed)
    else:
        others = np.delete(np.arange(graph.n_nodes), [row, *graph.neighbours(row)])
        pairs = np.column_stack([np.full_like(others, row), others])
    weights = np.mean([outcome.details["weights"] for outcome in board.runs[0].outcomes], axis=0)
    with using_threads():
        scores = evidence(graph, embedding, pairs) @ weights
    best = np.argsort(-scores, kind="stable")[:top]
    sources, targets = pairs[best].T

    table = pd.DataFrame(
        {
            "source": graph.ids[sources],
            "target": graph.ids[targets],
            "score": scipy.special.expit(scores[best]),
        }
    )
    shared = [
        np.intersect1d(graph.neighbours(source), graph.neighbours(target)) for source, target in pairs[best]
    ]
    names = np.asarray(graph.names)
    reasons = _names(graph, source_name=sources, target_name=targets) | {
        "similarity": embedding.pair_similarities(pairs[best]),
        "shared neighbours": [len(each) for each in shared],
        "among them": ["; ".join(names[each[:MOST_NAMED]]) for each in shared],
    }
    return Prediction(table, pd.DataFrame(reasons), board)


def _names(graph: Graph, **rows: np.ndarray) -> dict[str, object]:
    """Columns of display names, if the graph has any."""
    return {title.replace("_", " "): graph.names[each] for title, each in rows.items() if graph.name_column}

"""Predicted classes, numbers, links and similar nodes, each with its evidence and a held-out score."""

from collections.abc import Iterable

from embedlab.progress import SILENT, Progress
from embedlab.runs.evaluation.prediction.alike import predict_alike
from embedlab.runs.evaluation.prediction.labels import predict_labels
from embedlab.runs.evaluation.prediction.links import predict_links
from embedlab.runs.evaluation.prediction.lists import predict_lists
from embedlab.runs.evaluation.prediction.result import Prediction
from embedlab.runs.evaluation.prediction.values import predict_values
from embedlab.runs.run import Run
from embedlab.tasks.base import Task
from embedlab.tasks.classify import Classify
from embedlab.tasks.link_ranking import LinkRanking
from embedlab.tasks.node_ranking import NodeRanking
from embedlab.tasks.rank import Rank
from embedlab.tasks.regress import Regress

__all__ = [
    "PREDICTION_TASKS",
    "Prediction",
    "predict_alike",
    "predict_for_task",
    "predict_labels",
    "predict_links",
    "predict_lists",
    "predict_values",
]

PREDICTION_TASKS: dict[str, type[Task]] = {
    "classify": Classify,
    "regress": Regress,
    "link": LinkRanking,
    "rank": Rank,
    "alike": NodeRanking,
}


def predict_for_task(
    run: Run,
    task: Task,
    known: str | Iterable[object] = (),
    node: object = None,
    progress: Progress = SILENT,
) -> Prediction:
    """The prediction that one of `PREDICTION_TASKS` stands for."""
    if isinstance(task, Classify):
        return predict_labels(run, task, progress)
    if isinstance(task, Regress):
        return predict_values(run, task, progress)
    if isinstance(task, LinkRanking):
        return predict_links(run, task, node, progress)
    if isinstance(task, Rank):
        return predict_lists(run, task, node, progress)
    return predict_alike(run, known, task, progress)

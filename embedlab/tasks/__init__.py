"""Ways to score an embedding, each beside baselines that need none."""

from embedlab.errors import unknown
from embedlab.graph import Graph
from embedlab.tasks.base import Task
from embedlab.tasks.classify import Classify
from embedlab.tasks.cluster import Cluster
from embedlab.tasks.link import Link
from embedlab.tasks.rank import Rank
from embedlab.tasks.reconstruct import Reconstruct
from embedlab.tasks.regress import Regress

TASKS: dict[str, type[Task]] = {
    task.name: task for task in (Classify, Regress, Link, Rank, Cluster, Reconstruct)
}


def task_class(name: str) -> type[Task]:
    if name not in TASKS:
        raise unknown("task", name, TASKS)
    return TASKS[name]


def usual_task(graph: Graph) -> type[Task]:
    """Node classification for classes, regression for measurements, or else the first task that applies."""
    return next((task for task in TASKS.values() if not task().obstacle(graph)), Link)

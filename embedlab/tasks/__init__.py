"""Ways to score an embedding, each beside baselines that need none."""

from embedlab.errors import unknown
from embedlab.tasks.base import Task
from embedlab.tasks.classify import Classify

TASKS: dict[str, type[Task]] = {task.name: task for task in (Classify,)}


def task_class(name: str) -> type[Task]:
    if name not in TASKS:
        raise unknown("task", name, TASKS)
    return TASKS[name]

"""Each task's own views. A task without an entry here gets only those that all tasks share."""

from embedlab.tasks.base import Task
from embedlab.tasks.classify import Classify
from embedlab.tasks.cluster import Cluster
from embedlab.tasks.link import Link
from embedlab.tasks.regress import Regress
from embedlab.ui.views.tasks import classify, cluster, link, regress
from embedlab.ui.views.tasks.base import TaskViews

_VIEWS: dict[type[Task], TaskViews] = {
    Classify: classify.VIEWS,
    Regress: regress.VIEWS,
    Link: link.VIEWS,
    Cluster: cluster.VIEWS,
}


def views_of(task: Task) -> TaskViews:
    return _VIEWS.get(type(task), TaskViews())

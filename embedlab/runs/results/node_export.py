"""A run's results for each node, as one table to export."""

import numpy as np
import pandas as pd

from embedlab.io.node_data.roles_column import with_roles_column
from embedlab.io.writers.tables_and_graphs import unused_name
from embedlab.runs.evaluation.prediction import predict_labels
from embedlab.runs.results.groups.choices import chosen_grouping
from embedlab.runs.results.groups.grouping import KMEANS, LOUVAIN
from embedlab.runs.results.maps import Picture
from embedlab.runs.workspace.state import Workspace
from embedlab.tasks.classify import Classify

SCALE = 300
"""Maps have a radius of about 1, at which Gephi would draw every node on top of the others."""


def node_results(picture: Picture, workspace: Workspace, with_columns: bool = False) -> pd.DataFrame:
    """Positions, communities, clusters and predicted classes by id; `with_columns` adds the graph's own.

    Groups, their names and predictions follow the choices of `workspace`, as those on the screen do.
    """
    run, graph, task = picture.run, picture.run.graph, workspace.settings(Classify)
    x, y = np.round(SCALE * picture.points.astype(float), 2).T
    table = pd.DataFrame({"x": x, "y": y}, graph.ids)
    for column, by in {"community": LOUVAIN, "cluster": KMEANS}.items():
        labels = chosen_grouping(run, by, workspace.choices).labels
        table[column] = labels.codes + 1
        table[f"{column}_name"] = np.array(labels.classes, object)[labels.codes]
    if graph.labels and not graph.labels.counts.all() and not task.obstacle(graph):
        predicted = predict_labels(run, task).table.set_index("id")
        table = table.join(predicted.rename(columns={"label": "predicted_label"}))
    # The user's own columns keep their names and values.
    table = table.rename(columns=lambda name: unused_name(name, graph.nodes, "embedlab_"))
    if with_columns:
        return with_roles_column(graph.nodes.join(table), graph.label, graph.name_column)
    return table

"""What a run says about each node, as one table to take away."""

import numpy as np
import pandas as pd

from embedlab.runs.groupings import clusters_of, communities_of, usual_cluster_count
from embedlab.runs.pictures import Picture
from embedlab.runs.predictions import predict_labels
from embedlab.tasks.classify import Classify

SCALE = 300
"""Maps have a radius of about 1, at which Gephi would draw every node on top of the others."""


def node_findings(picture: Picture, with_columns: bool = False) -> pd.DataFrame:
    """Positions, communities, clusters and predicted labels by id; `with_columns` adds the graph's own."""
    run, graph = picture.run, picture.run.graph
    x, y = np.round(SCALE * picture.points.astype(float), 2).T
    found = pd.DataFrame({"x": x, "y": y, "community": communities_of(graph).codes + 1}, graph.ids)
    found["cluster"] = clusters_of(run, usual_cluster_count(graph)).codes + 1
    if graph.labels and not graph.labels.counts.all() and not Classify().obstacle(graph):
        predicted = predict_labels(run, Classify()).table.set_index("id")
        found = found.join(predicted.rename(columns={"label": "predicted_label"}))
    # The user's own columns keep their names and values.
    found = found.rename(columns=lambda name: f"embedlab_{name}" if name in graph.nodes else name)
    return graph.nodes.join(found) if with_columns else found

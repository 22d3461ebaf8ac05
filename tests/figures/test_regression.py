from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd

from embedlab.figures.regression import MAX_POINTS, regression_figure
from tests.factories import graph_of


def test_a_sample_of_nodes_is_drawn_at_true_and_predicted_with_users_text_as_text():
    rows = np.arange(MAX_POINTS + 500)
    graph = graph_of(nx.path_graph(len(rows)))
    nodes = graph.nodes.assign(**{"<b>x</b>": rows, "name": [f"<i>{row}" for row in rows]})
    graph = replace(graph, nodes=nodes, label="<b>x</b>", name_column="name")
    figure = regression_figure(graph, [("title", pd.DataFrame({"true": rows, "predicted": 2 * rows}))])
    points, diagonal = figure["data"]
    assert len(set(points["customdata"])) == MAX_POINTS
    assert points["x"].tolist() == points["customdata"] == (points["y"] / 2).tolist()
    assert points["text"][0] == f"&lt;i&gt;{points['customdata'][0]}"
    assert diagonal["x"] == diagonal["y"] == [0, 2 * rows[-1]]
    assert figure["layout"]["xaxis"]["title"]["text"] == "True &lt;b&gt;x&lt;/b&gt;"

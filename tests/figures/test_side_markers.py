import numpy as np
import pandas as pd
import pytest

from embedlab.figures.colours import Colouring
from embedlab.figures.maps import Panel, Scene, map_figure
from embedlab.io import read_graph
from tests.factories import communities


def figure_of(graph, colouring):
    points = np.random.default_rng(0).random((graph.n_nodes, 2))
    return map_figure(Scene(graph, [Panel("a", points), Panel("b", points)], colouring))


@pytest.mark.parametrize(
    "colour",
    [
        lambda graph: Colouring.plain(graph.n_nodes),
        Colouring.of_degrees,
        lambda graph: Colouring.of_column("group", pd.Series(np.arange(graph.n_nodes) % 15)),
    ],
)
def test_each_side_has_its_marker_whatever_the_colouring(colour):
    graph = read_graph(pd.DataFrame({"user": np.arange(40) % 20, "item": np.arange(40)}), bipartite=True)
    colouring = colour(graph)
    traces = figure_of(graph, colouring)["data"]
    legend = [(each["name"], each["marker"]["symbol"]) for each in traces if each.get("legend") == "legend2"]
    assert legend == [("item", "circle"), ("user", "triangle-up")]
    drawn = [each for each in traces if "customdata" in each]
    shapes = [
        (row, each["marker"]["symbol"].removesuffix("-open")) for each in drawn for row in each["customdata"]
    ]
    assert sorted(shapes) == sorted(2 * list(enumerate(graph.nodes["side"].map(dict(legend)))))
    listed = [each["name"] for each in drawn if each["showlegend"]]
    assert sorted(listed) == sorted(
        group.name for group in colouring.groups if group.colour and colouring.title
    )


def test_a_graph_without_sides_has_no_second_legend():
    graph = communities()
    assert "legend2" not in figure_of(graph, Colouring.of_degrees(graph))["layout"]

"""Edges dropped on an open graph bring their nodes onto the map as it stands."""

import numpy as np
import pytest

from tests.browser.page_object import Visitor

POINTS = """plot => {
    const axis = plot._fullData.map(trace => trace.xaxis).sort().pop();
    return plot._fullData.filter(trace => trace.customdata && trace.xaxis === axis)
        .flatMap(trace => [...trace.customdata].map((row, i) => [row, trace.x[i], trace.y[i]]));
}"""


def points(visitor: Visitor):
    """Those of the last panel, by row."""
    visitor.settle()
    return np.array(sorted(visitor.page.locator(".st-key-map .plot").evaluate(POINTS)))[:, 1:]


@pytest.mark.parametrize(("dataset", "nodes"), [("karate", 34), ("cora", 2708)])
def test_new_nodes_appear_marked_until_the_graph_is_trained_again(arrive, dataset, nodes):
    visitor = arrive()
    visitor.open_dataset(dataset)
    visitor.go_to("Explore")
    points(visitor)
    visitor.choose("Method", "FastRP")  # Its map is turned to match the first, and must stay so.
    before = points(visitor)

    visitor.go_to("Graph")
    visitor.tab("More edges")
    visitor.reads("A file of further edges")
    neighbour = "35" if dataset == "cora" else "0"
    # These ids sort last, so the old nodes keep their rows.
    visitor.upload(-1, "later.csv", f"from,to\n9000001,{neighbour}\n9000002,9000001\n".encode())
    visitor.reads("Mark 2 new nodes")
    after, legend = points(visitor), visitor.page.locator(".st-key-map").get_by_text("new nodes")
    assert len(after) == nodes + 2
    assert after[:nodes] == pytest.approx(before, abs=1e-3)
    assert legend.count() == 1

    visitor.press("Is it worth it?")
    visitor.reads("of the nodes held back")
    visitor.press("Train again")
    assert np.abs(points(visitor)[:nodes] - before).max() > 0.01
    assert legend.count() == 0

    visitor.go_to("Graph")
    visitor.press("Undo")
    visitor.reads("2 new nodes")
    visitor.press("Undo")
    visitor.has_open(f"{nodes:,} nodes")

"""The map in the app."""

from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.share_link import Link
from embedlab.runs.workspace.state import Workspace

LAST_RANGES = "plot => [plot.layout.xaxis2.range, plot.layout.yaxis2.range].flat()"


def ranges(visitor):
    return visitor.page.locator(".st-key-map .plot").evaluate(LAST_RANGES)


def names(visitor):
    return set(visitor.page.locator(".map-over text").all_text_contents())


def zoom_on(visitor, row):
    visitor.page.mouse.move(*visitor.positions("map", "x2")[row])
    for _ in range(6):
        visitor.page.mouse.wheel(0, -200)
    visitor.settle()


def open_options(visitor):
    visitor.page.locator(".st-key-map-options button:visible").first.click()


def open_star(arrive):
    """A hub with 130 leaves, and a node table."""
    visitor = arrive("/graph")
    visitor.upload(0, "edges.csv", nx.to_pandas_edgelist(nx.star_graph(130)).to_csv(index=False).encode())
    rows = "".join(f"{node},Gene {node},{'ab'[node % 2]},{node**3 + 0.25}\n" for node in range(131))
    visitor.upload(1, "nodes.csv", f"id,name,kind,mass\n{rows}".encode())
    visitor.open_previewed("131 nodes")
    visitor.go_to("Explore")
    visitor.settle()
    return visitor


def test_the_zoom_stays_through_recolouring_and_picking_until_a_double_click(arrive):
    visitor = arrive()
    assert names(visitor) == {*map(str, range(34)), "Mr. Hi", "Officer"}
    whole = ranges(visitor)
    zoom_on(visitor, 33)
    zoomed = ranges(visitor)
    assert np.ptp(zoomed[:2]) < 0.7 * np.ptp(whole[:2])
    visitor.choose("Colour by", "Louvain community")
    visitor.sees("Community")
    visitor.click_on("map", 33, "x2")
    visitor.reads("Graph neighbours")
    visitor.press("Clear")
    visitor.choose("Colour by", "Class")
    visitor.sees("club")
    visitor.settle()
    assert ranges(visitor) == pytest.approx(zoomed)

    # The page is made anew, so this zoom has been to the server and back.
    visitor.page.locator(".map-legend").get_by_role("button", name="Hide Mr. Hi").click()
    visitor.go_to("Methods")
    visitor.settle()
    visitor.go_to("Explore")
    visitor.settle()
    assert ranges(visitor) == pytest.approx(zoomed)
    assert len(visitor.positions("map")) == 17

    visitor.page.mouse.dblclick(*visitor.positions("map", "x2")[33])
    visitor.settle()
    assert ranges(visitor) == pytest.approx(whole)
    assert visitor.page.locator(".st-key-side").count() == 0


def test_a_hidden_class_is_not_saved(arrive):
    visitor = arrive()
    visitor.page.locator(".map-legend").get_by_role("button", name="Hide Mr. Hi").click()
    visitor.settle()
    visitor.page.locator(".st-key-map").get_by_role("button", name="Save figure").click()
    button = visitor.page.locator(".st-key-figure-downloads").get_by_role("button", name="SVG")
    drawing = ElementTree.fromstring(visitor.download(button.click))
    texts = {"".join(text.itertext()) for text in drawing.iterfind(".//{*}text")}
    assert {"Officer", "33"} < texts
    assert not {"Mr. Hi", "0"} & texts


def test_the_legend_selects_adds_and_clears(arrive):
    visitor = arrive()
    officer, hi = (visitor.page.locator(".map-legend .name", has_text=name) for name in ("Officer", "Mr. Hi"))
    club = nx.get_node_attributes(nx.karate_club_graph(), "club")
    officers = {node for node in club if club[node] == "Officer"}
    for entry, keys, expected in (
        (officer, [], officers),
        (hi, ["Shift"], set(club)),
        (officer, [], officers),
        (officer, [], set()),
    ):
        entry.click(modifiers=keys)
        visitor.settle()
        assert visitor.highlighted() == expected


def test_search_counts_all_matches_each_time_and_the_panel_lists_everything(arrive):
    visitor = open_star(arrive)
    for _ in range(2):
        visitor.type("Find a node", "gene")
        visitor.reads("131 matches")
        visitor.settle()
        assert len(visitor.highlighted()) == 131
        assert visitor.page.locator(".nearest ol").last.locator("li").count() == 130
        assert visitor.page.locator(".node-columns > *").all_inner_texts() == ["kind", "a", "mass", "0.25"]
        visitor.press("Clear")
        visitor.settle()
        assert visitor.highlighted() == set()


def test_size_follows_a_column_and_a_pinned_node_stays_named(arrive):
    visitor = open_star(arrive)
    visitor.type("Find a node", "Gene 77")
    visitor.press("Pin")
    visitor.reads("Unpin")
    visitor.press("Clear")
    open_options(visitor)
    visitor.choose("Size by", "mass")
    visitor.reads("Size: mass")
    visitor.switch("None")
    visitor.switch("Group names")
    visitor.settle()
    assert names(visitor) == {"Gene 77"}
    script = """plot =>
        plot.data.flatMap(({customdata, marker}) => customdata.map((row, at) => [row, marker.size[at]]))"""
    sizes = dict(visitor.page.locator(".st-key-map .plot").evaluate(script))
    assert sizes[130] > sizes[100] > sizes[50] > sizes[0]


def test_on_a_phone_the_node_panel_is_below_the_map(arrive):
    visitor = arrive(viewport={"width": 390, "height": 780})
    visitor.type("Find a node", "33")
    visitor.reads("Graph neighbours")
    visitor.settle()
    drawing, panel = (visitor.page.locator(f".st-key-{key}").bounding_box() for key in ("map", "side"))
    assert drawing["width"] > 320
    assert panel["y"] >= drawing["y"] + drawing["height"]
    assert panel["x"] + panel["width"] <= 390


def test_a_run_shows_all_its_settings_in_compare(arrive):
    visitor = arrive()
    visitor.nudge("In-out parameter q", "ArrowLeft")
    visitor.sees("q=0.5")
    visitor.nudge("Return parameter p", "ArrowLeft")
    visitor.sees("p=0.5")
    visitor.press("Keep")
    visitor.reads("Kept")
    visitor.go_to("Compare")
    tag = visitor.page.locator("[data-tag] > span:visible", has_text="q=0.5")
    assert tag.evaluate("tag => tag.scrollWidth <= tag.clientWidth")


def test_each_table_of_predictions_has_its_own_file_name(arrive):
    visitor = arrive("/predict")

    def file_name():
        visitor.settle()
        with visitor.page.expect_download() as started:
            visitor.press("CSV")
        return started.value.suggested_filename

    assert file_name() == "predicted-links.csv"
    visitor.switch("Nodes like these")
    visitor.type("Nodes that you know belong together: ids or names", "4\n5\n6\n10")
    assert file_name() == "similar-nodes.csv"


@pytest.mark.usefixtures("shared")
def test_colours_and_titles_recover_from_a_cancelled_run(arrive, address):
    visitor, origin = arrive(), Origin("facebook-pages")
    choices = {"method": "deepwalk", "deepwalk.walks": 30, "colour": "cluster"}
    visitor.page.goto(f"{address}/?view={Link(Workspace(origin.load(), origin, choices)).to_text()}")
    visitor.sees("while training")
    visitor.press("Cancel")
    visitor.sees("PCA, cancelled")
    visitor.switch("PCA")
    visitor.sees("DeepWalk · PCA ", "Cluster")
    assert visitor.page.locator(".map-legend .name").count() == 4

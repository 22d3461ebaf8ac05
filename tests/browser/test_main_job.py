import io

import numpy as np
import pandas as pd
import pytest


def ranges(visitor):
    return visitor.page.locator(".st-key-map .plot").evaluate("plot => [...plot.layout.xaxis2.range]")


@pytest.mark.usefixtures("shared")
def test_facebook_pages_from_the_catalogue_to_a_comparison(arrive):
    visitor = arrive()
    visitor.nudge("In-out parameter q")
    visitor.sees("q=2")
    visitor.open_dataset("facebook-pages")
    visitor.reads("22,470 nodes · 170,823 edges")

    visitor.go_to("Explore")
    visitor.sees("node2vec", "while training")
    visitor.press("Cancel")
    visitor.press("Run again")
    visitor.sees("node2vec · UMAP", "q=2")
    visitor.choose("Colour by", "Louvain community")
    visitor.sees("node2vec · UMAP", "Community")
    assert len(visitor.positions("map")) == 22_470

    visitor.go_to("Evaluate")
    visitor.sees("out of fold")
    visitor.settle()
    visitor.click_on("confusion-matrix", 3 * 4 + 0)
    visitor.reads("of “tvshow”, predicted as “company”")
    visitor.page.wait_for_function("document.querySelector('.st-key-map .plot').data[0].selectedpoints")
    assert 20 < len(visitor.highlighted()) < 1000

    visitor.go_to("Compare")
    visitor.page.get_by_role("button", name="Remove Spectral").click()
    visitor.sees("node2vec", "DeepWalk")
    visitor.page.wait_for_selector(".reading td:text-is('DeepWalk')")
    rows = visitor.page.locator(".reading tr").all_inner_texts()
    scores = {row.split("\t")[0]: float(row.split("\t")[1].split()[0]) for row in rows[1:]}
    assert min(scores["node2vec (q=2)"], scores["DeepWalk"]) > 0.92
    visitor.tab("Confusion matrices")
    visitor.sees("2 matrices")


def test_choices_survive_page_changes_and_a_reload_but_reach_no_other_visitor(arrive):
    visitor = arrive()
    visitor.nudge("Return parameter p", "ArrowLeft")
    visitor.choose("Colour by", "Degree")
    visitor.type("Find a node", "33")
    visitor.reads("17 neighbours")
    visitor.go_to("Graph")
    visitor.settle()
    visitor.page.reload()
    visitor.settle()
    visitor.go_to("Explore")
    visitor.sees("p=0.5", "Degree")
    visitor.reads("17 neighbours")
    assert "p=" not in arrive().page.locator(".st-key-map .plot-frame").get_attribute("data-shows")


def test_recolouring_keeps_the_zoom_and_hover_and_click_reach_the_linked_panel(arrive):
    visitor = arrive()
    visitor.click_on("map", 16)
    visitor.reads("Graph neighbours")
    assert "2 neighbours" in visitor.page.locator(".heading").inner_text()
    ring, (x, y) = visitor.page.locator(".map-over .pointed .ring").last, visitor.positions("map", "x2")[16]
    visitor.page.mouse.move(*visitor.positions("map")[16], steps=3)
    box = ring.bounding_box()
    assert (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) == pytest.approx((x, y), abs=2)

    whole = ranges(visitor)
    visitor.page.mouse.move(x, y)
    visitor.page.mouse.wheel(0, -600)
    visitor.settle()
    zoomed = ranges(visitor)
    visitor.choose("Colour by", "k-means cluster")
    visitor.sees("Cluster")
    assert np.ptp(zoomed) < 0.95 * np.ptp(whole)
    assert ranges(visitor) == pytest.approx(zoomed, abs=0.02)


def test_a_lasso_across_colours_lists_exactly_the_nodes_inside_it(arrive):
    visitor = arrive()
    places = visitor.positions("map")
    (left, top), (right, bottom) = np.quantile(list(places.values()), [0.2, 0.8], axis=0) + np.array(
        [[-3], [3]]
    )
    mouse = visitor.page.mouse
    mouse.move(left, top)
    mouse.down()
    for corner in ((right, top), (right, bottom), (left, bottom), (left, top)):
        mouse.move(*corner, steps=6)
    mouse.up()
    visitor.reads("nodes selected")
    visitor.settle()
    inside = {row for row, (x, y) in places.items() if left < x < right and top < y < bottom}
    listed = pd.read_csv(io.BytesIO(visitor.download(lambda: visitor.press("CSV"))))
    assert set(listed["id"]) == inside == visitor.highlighted()
    assert listed["club"].nunique() == 2


def test_a_node_shows_its_ego_network_its_attention_and_a_connection(arrive):
    visitor = arrive(color_scheme="dark")
    visitor.choose("Method", "HopGAT")
    visitor.sees("HopGAT")
    visitor.type("Find a node", "16")
    for tab, drawings in (("Ego network", 1), ("Attention", 2)):
        visitor.tab(tab)
        visitor.settle()
        frames = visitor.page.locator(".st-key-side iframe").all()
        assert [frame.content_frame.locator("canvas").count() for frame in frames] == [1] * drawings
    visitor.tab("Connection")
    visitor.type("Why is it connected to", "26")
    visitor.reads("of the current that reaches 26")

    visitor.switch("Use labels")
    visitor.reads("has seen the labels")


def test_twelve_methods_draw_side_by_side_and_every_view_of_them_opens(arrive):
    visitor = arrive("/compare")
    for method in ("LINE", "NetMF", "ProNE", "FastRP", "GraRep", "role2vec", "struc2vec", "Poincaré", "GCN"):
        visitor.choose("Compare the current run with", method)
        visitor.page.keyboard.press("Escape")
        visitor.sees(method)
    visitor.settle()
    assert [len(visitor.positions("map", f"x{panel}" if panel > 1 else "x")) for panel in range(1, 13)] == [
        34
    ] * 12
    for tab in ("Confusion matrices", "Learning curve", "Quality and time", "Differences"):
        visitor.tab(tab)
        visitor.settle()
    visitor.press("The 34 nodes that moved most")
    visitor.reads("34 nodes selected")

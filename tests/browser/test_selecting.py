import io

import pandas as pd


def selected(visitor, count):
    visitor.reads(f"{count} selected")
    visitor.settle()


def select_listed(visitor, text):
    visitor.page.locator(".st-key-select button").first.click()
    visitor.switch("List")
    visitor.page.get_by_label("Ids or names", exact=True).fill(text)
    visitor.press("Select these")
    visitor.settle()


def test_selections_combine_become_a_tag_and_open_as_a_graph(arrive):
    visitor = arrive()
    visitor.page.locator(".st-key-select button").first.click()
    visitor.choose("Values", "Officer")
    visitor.page.get_by_text("On the map, drag a lasso").click(force=True)
    visitor.press("Select 17 nodes")
    selected(visitor, "17 nodes")
    visitor.switch("Intersect")
    visitor.settle()
    select_listed(visitor, "0 1 32 33 30")
    selected(visitor, "3 nodes")

    visitor.press("Tag")
    visitor.page.get_by_label("Tag name", exact=True).fill("core <b>")
    visitor.page.get_by_label("Note", exact=True).fill("Ask these first")
    visitor.press("Save tag")
    visitor.settle()
    visitor.choose("Colour by", "core <b>")
    visitor.sees("core <b>")
    visitor.press("Add neighbours")
    selected(visitor, "20 nodes")

    visitor.press("Open as a graph")
    visitor.has_open("20 nodes")
    visitor.press("Back to karate")
    visitor.has_open("34 nodes")
    visitor.go_to("Graph")
    visitor.tab("Nodes")
    visitor.settle()
    nodes = pd.read_csv(io.BytesIO(visitor.download(lambda: visitor.press("CSV"))))
    assert nodes.dropna(subset="tag notes")["id"].tolist() == [30, 32, 33]

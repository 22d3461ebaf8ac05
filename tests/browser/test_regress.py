"""A column of prices, from the upload to the filled-in values."""

import io

import pandas as pd
import pytest

from tests.factories import priced_communities

ODD = 7


def open_houses(visitor):
    """Two prices are missing, one is far too high, and one house has neither a price nor a neighbour."""
    graph = priced_communities()
    prices = graph.nodes["price"].mask(graph.ids.isin(["3", "80"])) + 25 * (graph.ids == str(ODD))
    edges = pd.DataFrame([*graph.pairs, (90, 90)], columns=["source", "target"])
    visitor.upload(0, "streets.csv", edges.to_csv(index=False).encode())
    visitor.upload(1, "houses.csv", prices.rename("price").to_csv().encode())
    visitor.set_role("price", "Class")
    visitor.open_previewed("91 nodes")


def test_measurements_are_regressed_compared_and_filled_in(arrive):
    visitor = arrive("/graph")
    open_houses(visitor)
    visitor.go_to("Evaluate")
    visitor.reads("88 held-out nodes")
    visitor.settle()
    visitor.reads("Mean absolute error (lower is better)")
    visitor.reads("True price")
    visitor.click_on("predicted-against-true", ODD)
    visitor.reads(f"Highlighted: {ODD}.")
    assert visitor.highlighted() == {ODD}

    visitor.go_to("Predict")
    visitor.reads("Mean absolute error:")
    visitor.reads("Left blank: 1 node about which the method knew nothing.")
    values = pd.read_csv(io.BytesIO(visitor.download(lambda: visitor.press("CSV"))), index_col="id")["value"]
    assert values.dropna().to_dict() == pytest.approx({80: 30, 3: 10}, abs=3)

    visitor.go_to("Compare")
    visitor.tab("Predicted against true")
    visitor.sees("3 panels")
    visitor.tab("Learning curve")
    visitor.settle()
    visitor.page.locator(".st-key-fewer-labels").get_by_text("R²").wait_for()
    assert b"Predicted against true" in visitor.download(lambda: visitor.press("Report"))

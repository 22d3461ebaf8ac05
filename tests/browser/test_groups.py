"""Named groups, the summary of a selection, and the nodes worth a look."""

import io

import networkx as nx
import pandas as pd

ROW_HEIGHT, HEADER_HEIGHT = 28, 35
WORDS = ("Bank", "博物館", "<b>$Clinic")


def open_three_groups(arrive):
    """Three cliques of 12 whose names share a word, in a ring. Node 5 has the wrong class."""
    network, visitor = nx.ring_of_cliques(3, 12), arrive("/graph")
    visitor.upload(0, "edges.csv", nx.to_pandas_edgelist(network).to_csv(index=False).encode())
    kinds = ["pond" if node == 5 else ("city", "pond", "hill")[node // 12] for node in range(36)]
    nodes = pd.DataFrame(
        {"id": range(36), "name": [f"{WORDS[n // 12]} n{n}" for n in range(36)], "kind": kinds}
    )
    visitor.upload(1, "nodes.csv", nodes.to_csv(index=False).encode())
    visitor.open_previewed("36 nodes")
    visitor.go_to("Explore")
    visitor.settle()
    return visitor


def click_row(visitor, table, place):
    box = visitor.page.locator(f".st-key-{table}-table canvas").first.bounding_box()
    visitor.page.mouse.move(box["x"] + 100, box["y"] + HEADER_HEIGHT + ROW_HEIGHT * (place + 0.5), steps=2)
    visitor.page.wait_for_timeout(150)  # The grid clicks what it has seen hovered.
    visitor.page.mouse.down()
    visitor.page.mouse.up()
    visitor.page.locator(".st-key-side").wait_for()
    visitor.settle()


def on_the_map(visitor):
    return set(visitor.page.locator(".map-over text").all_text_contents())


def saved_table(visitor):
    """The open table's file. Those of the side panel come later on the page."""
    button = visitor.page.get_by_test_id("stDownloadButton").get_by_role("button", name="CSV").first
    return pd.read_csv(io.BytesIO(visitor.download(button.click)))


def test_a_group_is_found_in_the_table_summarised_and_renamed(arrive):
    visitor = open_three_groups(arrive)
    assert visitor.page.locator(".summary, .st-key-group-table, .st-key-audit-table").count() == 0
    visitor.switch("Groups")
    visitor.press("Colour by community")
    visitor.sees("Community")
    visitor.settle()
    names = saved_table(visitor)["name"].tolist()
    assert sorted(names) == ["Bank (city)", "Clinic (hill)", "博物館 (pond)"]
    assert set(names) <= on_the_map(visitor)

    click_row(visitor, "group", names.index("Clinic (hill)"))
    assert visitor.highlighted() == set(range(24, 36))
    summary = visitor.page.locator(".summary").inner_text()
    assert "<b>$Clinic n24" in summary
    assert "kind: hill\t100%\t33%" in summary
    visitor.type("Group name", "Bank (city)")
    visitor.reads("Another group is already called")
    visitor.settle()
    visitor.type("Group name", "$5 <i>clinics")
    visitor.settle()
    assert "$5 <i>clinics" in on_the_map(visitor)
    assert "$5 <i>clinics" in saved_table(visitor)["name"].tolist()


def test_a_link_keeps_the_resolution_and_a_given_name(arrive):
    visitor = arrive()
    visitor.choose("Colour by", "Louvain community")
    visitor.switch("Groups")
    visitor.reads("4 groups")
    visitor.press("Resolution")
    visitor.nudge("Resolution", "ArrowLeft")
    visitor.reads("2 groups")
    visitor.page.keyboard.press("Escape")
    visitor.settle()
    click_row(visitor, "group", 0)
    visitor.type("Group name", "Loyalists")
    visitor.settle()
    other = arrive(visitor.copied_link())
    other.reads("2 groups")
    assert other.page.get_by_label("Group name", exact=True).input_value() == "Loyalists"
    assert "Loyalists" in on_the_map(other)


def test_any_selection_is_summarised(arrive):
    visitor = open_three_groups(arrive)
    visitor.type("Find a node", "n14")
    visitor.press("Select with its neighbours")
    visitor.reads("12 nodes selected")
    visitor.settle()
    summary = visitor.page.locator(".summary").inner_text()
    assert "“博物館” in name\t100%\t33%" in summary
    assert "66 edges, density 1." in summary
    assert visitor.page.get_by_label("Group name", exact=True).count() == 0


def test_a_wrong_label_heads_the_nodes_worth_a_look_and_leads_to_its_node(arrive):
    visitor = open_three_groups(arrive)
    visitor.switch("Nodes worth a look")
    visitor.reads("The downloads score every node")
    visitor.settle()
    assert saved_table(visitor).set_index("id").loc[5, ["rank", "suggested_label"]].tolist() == [1, "city"]
    click_row(visitor, "audit", 0)
    panel = visitor.page.locator(".st-key-side").inner_text()
    assert "Bank n5" in panel
    assert "but looks like city" in panel

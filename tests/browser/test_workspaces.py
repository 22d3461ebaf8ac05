"""Tabs, links, Back, edits and restarts lose no work."""

import os
import re
from copy import copy

import numpy as np
import pytest

import embedlab as el
from embedlab.runs.evaluation.successive_halving import BUDGET
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.share_link import Link
from embedlab.runs.workspace.state import Workspace
from tests.browser.page_object import Visitor
from tests.server_fixture import APP, free_port, serving

EDGES = (
    "from,to\n" + "".join(f"n{i},n{(i + step) % 40}\n" for i in range(40) for step in (1, 2)) + "n0,leaf\n"
)
NODES = "id,team,shift,age\n" + "".join(
    f"n{i},{'ab'[i // 20]},{'xyz'[i * i % 7 % 3]},{20 + i * 7 % 31}\n" for i in range(40)
)
CODE = "class-of-27"


def upload_staff(visitor):
    visitor.upload(0, "staff.csv", EDGES.encode())
    visitor.upload(1, "people.csv", NODES.encode())
    visitor.open_previewed("41 nodes")


def link_to(name, **choices):
    return f"/?view={Link(Workspace(Origin(name).load(), Origin(name), choices)).to_text()}"


def visit(visitor, path):
    visitor.page.goto(re.match("https?://[^/]+", visitor.page.url)[0] + path)
    visitor.settle()


def another_tab(visitor, address):
    tab = copy(visitor)
    tab.page = visitor.context.new_page()
    tab.page.goto(address)
    tab.settle()
    return tab


def switch_to(visitor, title):
    visitor.page.locator(".st-key-graphs button").first.click()
    visitor.page.locator("[class*=st-key-graph-]").get_by_text(title, exact=True).click()
    visitor.page.wait_for_selector(f".open-graph b:text-is('{title}')")
    visitor.settle()


def apply(visitor):
    visitor.press("Apply")
    visitor.settle()


def form(visitor):
    box = visitor.page.get_by_test_id("stForm")
    features = box.get_by_test_id("stMultiSelect").inner_text().split("\n")
    return (
        box.get_by_role("combobox", name="Class column").input_value(),
        [name for name in ("team", "shift", "age") if name in features],
        box.get_by_label("Minimum degree", exact=True).input_value(),
    )


def notices(visitor):
    return visitor.page.locator(".notice").all_inner_texts()


def test_a_reopened_workspace_shows_its_edits_can_undo_them_and_does_not_leak(arrive):
    visitor = arrive("/graph")
    upload_staff(visitor)
    visitor.tab("Classes and filters")
    for column in ("shift", "age"):
        visitor.choose("Feature columns", column)
    visitor.page.keyboard.press("Escape")
    visitor.page.get_by_label("Minimum degree", exact=True).fill("2")
    apply(visitor)
    visitor.has_open("40 nodes")
    saved = visitor.download(lambda: visitor.press("Workspace"))

    other = arrive("/graph")
    other.upload(0, "staff.embedlab", saved)
    other.press("Open workspace")
    other.tab("Classes and filters")
    other.has_open("40 nodes")
    assert form(other) == ("team", ["shift", "age"], "2")
    other.choose("Class column", "shift")
    apply(other)
    assert form(other) == ("shift", ["age"], "2")
    other.reads("The graph has 1 feature in all")
    for step, shown in (("Undo", ("team", ["shift", "age"], "2")), ("Undo", ("team", [], "0"))):
        other.press(step)
        other.settle()
        assert form(other) == shown
    other.has_open("41 nodes")
    other.press("Redo")
    other.has_open("40 nodes")


def test_an_upload_is_still_there_after_a_link_and_a_lesson(arrive):
    visitor = arrive("/graph")
    upload_staff(visitor)
    visit(visitor, link_to("les-miserables"))
    visitor.has_open("77 nodes")
    visitor.go_to("Learn")
    visitor.press("Open in Explore")
    visitor.has_open("34 nodes")
    switch_to(visitor, "staff")
    visitor.sees("node2vec", "team")


def test_each_tab_keeps_its_own_graph_and_back_and_forward_move_between_graphs(arrive):
    first = arrive("/graph")
    upload_staff(first)
    second = another_tab(first, first.page.url)
    second.has_open("41 nodes")
    second.open_dataset("les-miserables")
    for tab, size in ((first, "41 nodes"), (second, "77 nodes")):
        tab.page.reload()
        tab.has_open(size)
    for step, size in ((second.page.go_back, "41 nodes"), (second.page.go_forward, "77 nodes")):
        step()
        second.has_open(size)


def test_an_address_gives_another_browser_no_access_to_an_upload(arrive):
    owner = arrive("/graph")
    upload_staff(owner)
    other = arrive(owner.page.url)
    other.reads("open in another browser")
    other.tab("Saved work")
    other.has_open("34 nodes")
    assert "staff" not in other.page.content()


def test_back_after_a_link_goes_back_and_the_work_stays(arrive):
    visitor = arrive("/methods")
    visit(visitor, link_to("les-miserables"))
    visitor.nudge("In-out parameter q")
    visitor.sees("q=")
    visitor.press("Keep")
    visitor.reads("Kept")
    visitor.page.go_back()
    visitor.has_open("34 nodes")
    assert visitor.page.title().startswith("Methods")
    visitor.page.go_forward()
    visitor.sees("q=")
    visitor.reads("Kept")


def test_races_on_two_tasks_both_stay_and_one_runs_again(arrive):
    visitor, found = arrive("/tune"), {}
    visitor.switch("Find the best for me")
    visitor.nudge(BUDGET.label, "Home")
    for task in ("Link prediction", "Node classification"):
        visitor.switch(task)
        visitor.settle()
        visitor.press("Find the best in 10 s")
        visitor.sees("nested estimate")
        visitor.settle()
        found[task] = visitor.page.locator(".lead").inner_text()
    visitor.switch("Link prediction")
    visitor.settle()
    assert (
        visitor.page.locator(".lead").inner_text() == found["Link prediction"] != found["Node classification"]
    )
    visitor.press("Run again")
    visitor.page.get_by_role("button", name="Cancel").wait_for()
    visitor.sees("nested estimate")


def test_a_generators_classes_and_filters_stay(arrive):
    visitor = arrive("/graph")
    visitor.switch("Generate")
    visitor.settle()
    visitor.page.get_by_test_id("stBaseButton-primary").filter(has_text="Generate").click()
    visitor.has_open("600 nodes")
    visitor.tab("Classes and filters")
    visitor.choose("Class column", "none")
    visitor.page.get_by_label("Minimum degree", exact=True).fill("1")
    apply(visitor)
    for kind in ("tree", "planted"):
        visitor.choose("Kind", kind)
        visitor.settle()
    visitor.nudge("Nodes", "ArrowLeft")
    visitor.has_open("300 nodes")
    assert form(visitor) == ("none", [], "1")
    visitor.press("Undo")
    visitor.has_open("600 nodes")
    assert "600" in visitor.page.get_by_test_id("stSlider").first.inner_text()


def test_a_column_chosen_after_a_pasted_list_is_the_class_column(arrive):
    visitor = arrive("/graph")
    visitor.tab("Classes and filters")
    visitor.page.get_by_label("Or paste ids or names").fill("0 1 2 3")
    apply(visitor)
    assert form(visitor)[0] == "(the pasted list)"
    visitor.choose("Class column", "club")
    apply(visitor)
    assert (form(visitor)[0], visitor.page.get_by_label("Or paste ids or names").input_value()) == (
        "club",
        "",
    )
    visitor.go_to("Explore")
    visitor.sees("club")


def test_an_error_goes_and_dropped_files_stay(arrive):
    visitor = arrive("/graph")
    visitor.tab("Classes and filters")
    visitor.page.get_by_label("Minimum degree", exact=True).fill("30")
    apply(visitor)
    visitor.reads("No part of the graph")
    visitor.page.reload()
    visitor.settle()
    assert notices(visitor) == []
    visitor.upload(0, "broken.embedlab", b"no zip")
    visitor.press("Open workspace")
    visitor.reads("Cannot read broken.embedlab")
    visitor.upload(0, "staff.csv", EDGES.encode())
    assert notices(visitor) == []
    for page in ("Methods", "Graph"):
        visitor.go_to(page)
        visitor.settle()
    visitor.open_previewed("41 nodes")


def test_the_guide_tries_a_method_with_the_defaults_that_it_lists(arrive):
    visitor = arrive(link_to("karate", **{"node2vec.dim": 2}))
    visitor.sees("dim=2")
    visitor.go_to("Methods")
    visitor.press("Try it in Explore")
    visitor.sees("node2vec · UMAP")
    visitor.settle()
    assert visitor.page.locator('[data-shows*="dim=2"]').count() == 0


def test_a_closed_graph_opens_again_until_it_is_deleted(arrive):
    visitor = arrive("/graph")
    upload_staff(visitor)
    row = visitor.page.locator("[class*=st-key-saved-]").filter(has_text="staff")
    for button, size in (("Close", "34 nodes"), ("Open", "41 nodes")):
        visitor.tab("Saved work")
        row.get_by_role("button", name=button).click()
        visitor.has_open(size)
    visitor.tab("Saved work")
    row.get_by_role("button", name="Delete").click()
    visitor.press("Delete for good")
    visitor.has_open("34 nodes")
    visitor.page.go_back()
    visitor.reads("was deleted")


@pytest.fixture
def restartable(browser, tmp_path):
    """A browser, and a way to start a server on one port and data folder, with an empty cache each time."""
    visitor, port, caches = Visitor(browser), free_port(), iter("ab")

    def server(*options):
        places = {"EMBEDLAB_DATA": str(tmp_path / "data"), "EMBEDLAB_HOME": str(tmp_path / next(caches))}
        return serving([*APP, *options], port, env=os.environ | places)

    yield visitor, server
    visitor.context.close()


def enter(visitor):
    visitor.page.get_by_label("access code").fill(CODE)
    visitor.press("Enter")
    visitor.settle()


def work(visitor):
    upload_staff(visitor)
    visitor.go_to("Explore")
    visitor.settle()
    visitor.press("Keep")
    visitor.settle()
    visitor.choose("Method", "ProNE")
    visitor.sees("ProNE · UMAP", "team")
    visitor.settle()


def test_everything_is_there_after_the_server_was_killed(restartable, tmp_path):
    visitor, server = restartable
    with server() as address:
        visitor.page.goto(f"{address}/graph")
        work(visitor)
    kept = {each.graph.title: each for each in map(el.load_workspace, tmp_path.rglob("*.embedlab"))}
    assert list(kept["staff"].embeddings) == ["ProNE", "node2vec"]
    visitor.page.goto("about:blank")
    with server():
        visitor.page.goto(f"{address}/compare")
        visitor.sees("ProNE", "node2vec", "team")
        visitor.has_open("41 nodes")
        switch_to(visitor, "karate")
        visitor.has_open("34 nodes")


@pytest.mark.parametrize("keeps", [True, False], ids=["keeps uploads", "by default"])
def test_a_restarted_shared_server_asks_for_the_code_and_shows_what_it_said_it_keeps(
    restartable, tmp_path, keeps
):
    visitor, server = restartable
    options = ["--access-code", CODE, *(["--keep-uploads"] if keeps else [])]
    with server(*options) as address:
        visitor.page.goto(f"{address}/graph")
        enter(visitor)
        visitor.reads("keeps your files" if keeps else "in memory only")
        work(visitor)
    on_disk = [each.read_bytes() for each in tmp_path.rglob("*") if each.is_file()]
    assert any(b"n0,leaf" in each for each in on_disk) == keeps
    cached = [array for file in tmp_path.rglob("*.npz") for array in np.load(file).values()]
    assert any(array.shape[:1] == (41,) and array.ndim == 2 for array in cached) == keeps
    with server(*options):
        enter(visitor)
        visitor.sees("ProNE · UMAP", "team" if keeps else "club")
        assert ["upload the files again" in each for each in notices(visitor)] == ([] if keeps else [True])

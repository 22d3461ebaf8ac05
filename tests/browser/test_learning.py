import numpy as np
import pytest

from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.share_link import Link, decode
from embedlab.runs.workspace.state import Workspace
from embedlab.ui.lessons import LESSONS


def test_every_lesson_fits_a_projector_and_opens_in_explore(arrive):
    visitor = arrive("/learn")
    for number, lesson in enumerate(LESSONS, 1):
        visitor.page.wait_for_selector(f".st-key-lesson-{number} [data-shows]")
        for choice in [choice for declared in lesson.params().values() for choice in declared.choices]:
            visitor.page.get_by_test_id("stSidebar").get_by_text(choice, exact=True).click()
            visitor.settle()
        visitor.settle()
        assert visitor.page.url.endswith(f"&lesson={number}")
        for part in (".exercise", "[data-testid=stSidebar] :text('Edit edges')"):
            box = visitor.page.locator(part).bounding_box()
            assert box["y"] + box["height"] <= 720

        visitor.press("Open in Explore")
        visitor.sees("The network")
        visitor.settle()
        visitor.go_to("Learn")
        visitor.settle()
        if number < len(LESSONS):
            visitor.press("Next")


def test_an_animation_plays_without_the_server(arrive):
    visitor = arrive("/learn?lesson=2")
    sent = []
    session = visitor.context.new_cdp_session(visitor.page)
    session.send("Network.enable")
    session.on("Network.webSocketFrameSent", sent.append)
    visitor.press("Play")
    visitor.page.wait_for_function("document.querySelector('.playable output').value.split('→').length > 3")
    assert sent == []
    visitor.nudge("In-out parameter q")
    visitor.settle()
    assert sent


def test_a_link_to_an_edited_lesson_reopens_in_a_new_browser(arrive):
    visitor = arrive("/learn?lesson=1")
    visitor.switch("met on walks")
    visitor.switch("Edit edges")
    visitor.settle()
    for node in (16, 26):
        visitor.click_on("graph", node)
    visitor.sees("79 edges")
    figures = visitor.page.locator(".facts").inner_text()

    other = arrive(visitor.copied_link())
    other.sees("79 edges")
    assert other.page.locator(".facts").inner_text() == figures


def test_a_link_to_a_map_reopens_the_same_picture(arrive):
    visitor = arrive("/graph")
    visitor.switch("Generate")
    visitor.nudge("Nodes")
    visitor.settle()
    visitor.page.get_by_test_id("stBaseButton-primary").filter(has_text="Generate").click()
    visitor.reads("1,000 nodes")
    visitor.go_to("Explore")
    visitor.sees("node2vec · UMAP")
    visitor.choose("Method", "ProNE")
    visitor.sees("ProNE · UMAP")
    visitor.type("Find a node", "999")
    visitor.settle()
    here = visitor.positions("map")

    other = arrive(visitor.copied_link())
    other.reads("Graph neighbours")
    there = other.positions("map")
    assert np.array([there[row] for row in here]) == pytest.approx(np.array(list(here.values())), abs=2)


def test_a_damaged_link_gets_a_sentence(arrive):
    arrive("/?view=broken").reads("Cannot read this link")


def test_a_link_opens_a_tab_by_its_stored_key_whatever_its_title(arrive):
    workspace = Workspace(Origin("karate").load(), Origin("karate"), {"node view": "Surroundings"})
    workspace.select([], focus=0)
    visitor = arrive(f"/?view={Link(workspace).to_text()}")
    assert visitor.page.get_by_role("tab", selected=True).inner_text() == "Ego network"
    for tab in ("Nearest", "Ego network"):
        visitor.tab(tab)
        visitor.settle()
    assert decode(visitor.copied_link().partition("view=")[2])["choices"]["node view"] == "Surroundings"

"""What the map's script draws and reports, without the app."""

import io
import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.spatial import Delaunay

import embedlab as el
from embedlab.figures.colours import Colouring
from embedlab.figures.confusion import confusion_figure
from embedlab.figures.maps import Highlight, Panel, Scene
from embedlab.figures.network import network_page
from embedlab.tasks.support.confusion import Confusion
from tests.browser.map_page import MapPage
from tests.browser.page_object import Visitor
from tests.figures.test_scene import blobs

NAMES = ["$a$ and $b$", "<b>bold</b> &amp;", "東京大学", "القاهرة", "Ελλάδα 🙂"]


@pytest.fixture
def screen(browser, address):
    visitor = Visitor(browser, viewport={"width": 1000, "height": 640})
    yield MapPage(visitor, address)
    visitor.context.close()
    assert visitor.faults == []


@pytest.fixture(scope="module")
def huge():
    return blobs(200_000)


def overlapping(boxes):
    """Glyphs leave the top and the bottom of their line free."""
    return [
        (first, second)
        for first, second in itertools.combinations(boxes, 2)
        if min(first[1], second[1]) > max(first[0], second[0])
        and min(first[3], second[3]) > max(first[2], second[2]) + 2
    ]


def test_a_huge_graph_is_a_density_with_every_node_and_then_points(screen, huge):
    screen.show(huge)
    assert len(screen.markers()) < 1000
    address = screen.page.locator(".map-under").evaluate("canvas => canvas.toDataURL()")
    content = screen.page.evaluate(
        "async at => [...new Uint8Array(await (await fetch(at)).arrayBuffer())]", address
    )
    opacity = np.array(Image.open(io.BytesIO(bytes(content))))[..., 3]
    x, y = screen.pixels().astype(int).T
    assert opacity[y, x].min() > 0
    assert (opacity > 0).mean() < 0.5

    screen.zoom(*screen.pixels()[1], 24)
    left, right, bottom, top = screen.box()
    x, y = huge.panels[0].points.astype(np.float32).astype(float).T
    assert screen.markers() == set(np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top)))
    assert len(screen.markers()) > 1000


def test_a_lasso_takes_every_shown_node_inside_it_though_none_has_a_marker(screen, huge):
    screen.show(huge)
    screen.page.get_by_role("button", name="Hide strewn").click()
    screen.rest()
    corners, pixels = np.array([(150, 420), (720, 470), (430, 90)]), screen.pixels()
    screen.mouse.move(*corners[0].tolist())
    screen.mouse.down()
    for corner in (*corners[1:], corners[0]):
        screen.mouse.move(*corner.tolist())
    screen.mouse.up()
    rows = screen.picked("lasso")
    inside = (Delaunay(corners).find_simplex(pixels) >= 0) & (huge.colouring.captions != "strewn")
    assert inside.sum() > 20_000
    assert len(set(rows) ^ set(np.flatnonzero(inside))) < 0.002 * inside.sum()


def test_picking_and_recolouring_send_only_what_changed(screen, huge):
    screen.show(huge)
    assert sum(screen.fetched) > 8 * 200_000
    screen.fetched.clear()
    screen.show(replace(huge, highlight=Highlight(focus=199_999)))
    assert sum(screen.fetched) + len(screen.sent) < 20_000
    screen.show(replace(huge, colouring=Colouring.of_column("half", pd.Series(np.arange(200_000) % 2))))
    assert 200_000 <= sum(screen.fetched) + len(screen.sent) < 220_000


def test_names_never_overlap_and_zooming_adds_some_without_the_server(screen):
    screen.show(scene := blobs(3000, pinned=(2999,)))
    before, hub = screen.names(), int(scene.graph.degrees.argmax())
    assert {"2999", str(hub), "west", "east", "north"} < before.keys()
    screen.zoom(*screen.pixels()[hub], 14)
    after = screen.names()
    assert len(after) > len(before)
    assert overlapping(before.values()) == overlapping(after.values()) == []
    pixels = screen.pixels()
    for row in filter(str.isdecimal, after):
        assert np.linalg.norm(np.reshape(after[row], (2, 2)).mean(axis=1) - pixels[int(row)]) < 30
    assert screen.page.evaluate("picks") == []


def test_names_move_with_the_map_before_a_drag_ends(screen):
    screen.show(blobs(3000))
    before = screen.names()["north"]
    screen.page.locator(".plot").hover()
    screen.page.locator("[data-title=Pan]").click()
    screen.mouse.move(300, 300)
    screen.mouse.down()
    screen.mouse.move(360, 320, steps=3)
    screen.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert screen.names()["north"] == pytest.approx(np.add(before, [60, 60, 20, 20]), abs=1)


def test_pointing_draws_a_line_to_each_neighbour_and_the_switch_draws_all_edges(screen):
    screen.show(scene := blobs(3000))
    pixels, row = screen.pixels(), int(scene.panels[0].points[:, 1].argmax())
    screen.mouse.move(*pixels[row])
    screen.visitor.reads(f"{scene.graph.degrees[row]} neighbours")
    path = screen.page.locator(".pointed .spokes").get_attribute("d")
    ends = [list(map(float, part.split("L")[1].split(","))) for part in path.split("M")[1:]]
    assert np.array(ends) == pytest.approx(pixels[scene.graph.neighbours(row)], abs=1)

    inked = (
        "canvas => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"
    )
    assert not screen.page.locator(".map-under").evaluate(inked)
    screen.show(replace(scene, edges=True))
    assert screen.page.locator(".map-under").evaluate(inked)


def test_names_are_drawn_as_typed(screen):
    graph = el.read_graph(pd.DataFrame({"source": NAMES[:-1], "target": NAMES[1:]}))
    screen.show(Scene(graph, [Panel("", np.arange(10.0).reshape(5, 2))], Colouring.plain(5)))
    assert screen.names().keys() == set(NAMES)


def test_percentages_fit_their_cells_and_the_save_buttons_cover_no_title(screen):
    confusion = Confusion(tuple("abcdefghijkl"), *3 * [np.arange(12)])
    screen.page.set_viewport_size({"width": 340, "height": 640})
    screen.draw(confusion_figure([("A title that is as wide as the figure is", confusion)]))
    box = lambda selector: screen.page.locator(selector).first.bounding_box()  # noqa: E731
    assert box(".heatmap-label text")["width"] < box(".hm image")["width"] / 12
    assert box(".save")["y"] + box(".save")["height"] <= box(".annotation-text")["y"]


def test_names_in_a_small_network_drawing_do_not_overlap(screen):
    graph = el.load_dataset("les-miserables")
    rows = np.append(graph.row("Valjean"), graph.neighbours(graph.row("Valjean"))[:29])
    screen.page.set_viewport_size({"width": 180, "height": 260})
    screen.page.set_content(network_page(graph, rows, Colouring.plain(77), np.full(30, 1 / 30)))
    names = screen.page.wait_for_function("names.length && names").json_value()
    boxes = [
        np.repeat([each["x"], each["y"]], 2) + np.outer([each["width"], each["size"]], [-0.5, 0.5]).ravel()
        for each in names
    ]
    assert (names[0]["text"], len(names) > 8, overlapping(boxes)) == ("Valjean", True, [])

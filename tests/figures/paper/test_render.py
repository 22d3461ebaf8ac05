import io
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from PIL import Image

from embedlab import read_graph
from embedlab.figures.colours import SCALE, Colouring
from embedlab.figures.maps import Box, Highlight, Panel, Scene, Sizing, View
from embedlab.figures.paper.render import render
from embedlab.figures.paper.settings import Paper
from embedlab.figures.style import MARK, PALETTE
from tests.figures.paper.reading import (
    pdf_bitmaps,
    pdf_pixels,
    pdf_text,
    pdf_words,
    pixels,
    poppler,
    svg_texts,
    where,
)

BARE = Paper(width=85, legend=False)
EAST, WEST = PALETTE[:2]


def blobs(nodes=60, **options):
    """A path whose nodes lie in a western and an eastern cloud in turn."""
    ids = [f"n{row:06}" for row in range(nodes)]
    graph = read_graph(pd.DataFrame({"source": ids[:-1], "target": ids[1:]}))
    is_east = np.arange(nodes) % 2
    points = np.random.default_rng(0).uniform(-0.5, 0.5, (nodes, 2)) + np.outer(2 * is_east - 1, [1, 0])
    colouring = Colouring.of_column("coast", pd.Series(np.array(["west", "east"])[is_east]))
    return Scene(graph, [Panel("Clouds", points)], colouring, **options)


def drawn(scene, paper=BARE, kind="pdf"):
    return render(scene, paper, kind).data


@pytest.mark.parametrize("width", [85, 183.5])
def test_every_format_has_the_width_asked_for_and_type_at_print_size(width):
    scene, paper = blobs(), Paper(width=width, title="A title")
    size = re.search(rb"Page size: +([\d.]+)", poppler("pdfinfo", drawn(scene, paper)))
    assert float(size[1]) / 72 * 25.4 == pytest.approx(width, abs=0.01)
    svg = drawn(scene, paper, "svg")
    assert float(ElementTree.fromstring(svg).get("width").removesuffix("pt")) / 72 * 25.4 == pytest.approx(
        width
    )
    sizes = {float(size) for size in re.findall(rb"font-size: ([\d.]+)px", svg)}
    assert (min(sizes), max(sizes)) == (6, 9)
    image = Image.open(io.BytesIO(drawn(scene, paper, "png")))
    assert (image.width, round(image.info["dpi"][0])) == (round(width / 25.4 * 300), 300)
    assert image.convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)


def test_a_small_graph_is_all_vectors_with_embedded_truetype():
    pdf = drawn(blobs(edges=True), Paper())
    fonts = poppler("pdffonts", pdf).decode().splitlines()[2:]
    assert fonts and all(re.search("TrueType.* yes yes yes", font) for font in fonts)
    assert pdf_bitmaps(pdf) == 0


@pytest.mark.parametrize("nodes", [20_000, 150_000])
def test_a_large_graph_is_a_bitmap_in_the_right_place_under_real_text(nodes):
    pdf = drawn(blobs(nodes, pinned=(7,)))
    assert pdf_bitmaps(pdf) > 0 and len(pdf) < 500_000
    assert {"n000007", "east", "west"} < set(pdf_text(pdf).split())
    assert ("density" in pdf_text(pdf)) == (nodes > 60_000)
    image = pdf_pixels(pdf)
    blueness = (image[..., 2] - image[..., 0]).mean(axis=0)
    west, middle, east = (blueness[int(share * len(blueness))] for share in (0.2, 0.5, 0.8))
    assert west < -50 < -5 < middle < 5 < 50 < east


def test_names_overlap_neither_each_other_nor_the_edge_of_the_page():
    words = pdf_words(drawn(blobs(3000, max_names=150), Paper(width=120, title="Title")))
    assert len(words) > 60
    assert all(left >= 0 and top >= 0 and right <= 120 / 25.4 * 72 for _, left, top, right, _ in words)
    for (_, left, top, right, bottom), (_, *other) in combinations(words, 2):
        assert min(right, other[2]) <= max(left, other[0]) or min(bottom, other[3]) <= max(top, other[1])


def test_a_regions_name_hides_none_of_its_nodes():
    scene = blobs(400, max_names=0)
    scene = replace(scene, view=View({0: Box(-2, 2, -1.2, 1.2)}))
    named, bare = (pixels(drawn(replace(scene, region_names=each), kind="png")) for each in (True, False))
    is_node = np.ptp(bare, axis=2) > 80
    assert (named != bare).any() and not (is_node & (named.min(axis=2) > 250)).any()


def test_a_hidden_class_has_no_nodes_edges_names_or_legend_entry():
    scene = blobs(edges=True, view=View(hidden=frozenset({"west"})))
    words = set(pdf_text(drawn(scene, Paper())).split())
    assert "east" in words and "west" not in words
    assert {int(word[1:]) % 2 for word in words if word.startswith("n0")} == {1}
    image = pdf_pixels(drawn(scene))
    assert len(where(image, EAST)[0]) and (image[40:, : image.shape[1] // 2] == 255).all()


def test_a_zoomed_panel_shows_only_what_is_in_view():
    scene = blobs(view=View({0: Box(0.4, 1.6, -0.6, 0.6)}))
    image = pdf_pixels(drawn(scene))
    assert np.ptp(where(image, EAST)[1]) > 0.7 * image.shape[1] and not len(where(image, WEST)[0])


def test_a_selection_stays_bright_and_the_node_in_focus_is_ringed_and_named():
    pdf = drawn(blobs(highlight=Highlight(np.arange(1, 60, 2), 5), max_names=0, region_names=False))
    image = pdf_pixels(pdf, 300)
    assert len(where(image, EAST)[0]) and not len(where(image, WEST)[0])
    ((_, left, top, right, bottom),) = (word for word in pdf_words(pdf) if word[0].startswith("n0"))
    y, x = (places.mean() * 72 / 300 for places in where(image, MARK))
    assert "n000005" in pdf_text(pdf) and left - 8 < x < right + 8 and top - 8 < y < bottom + 8


def test_numbers_set_colours_and_sizes_and_the_legend_gives_their_range():
    scene = blobs(max_names=0)
    values = 10 + 80.0 * (np.arange(60) % 2)
    scene = replace(scene, colouring=Colouring.of_values("age", values), sizing=Sizing("mass", values + 1))
    image = pdf_pixels(drawn(scene), 300)
    low, high = (where(image, stop[1])[1] for stop in (SCALE[0], SCALE[-1]))
    assert low.max() < high.min() and len(high) > 3 * len(low)
    assert {"age", "10", "90", "mass", "11", "91"} < set(pdf_text(drawn(scene, Paper())).split())


def test_panels_are_lettered_and_the_legend_counts_groups_and_sides():
    pairs = pd.DataFrame({"user": list("aabbc"), "film": list("xyxyy")})
    graph = read_graph(pairs, bipartite="yes")
    panels = [Panel(title, np.random.default_rng(0).random((5, 2))) for title in ("One\nq=2", "Two")]
    texts = svg_texts(drawn(Scene(graph, panels, Colouring.plain(5), max_names=0), Paper(), "svg"))
    assert texts == ["a", "One", "q=2", "b", "Two", "Side", "3", "user", "2", "film"]


def test_pinned_names_without_room_are_reported():
    assert render(blobs(pinned=(0, 1)), BARE, "svg").warnings == ()
    rendered = render(blobs(600, pinned=tuple(range(300))), BARE, "svg")
    named = sum(text.startswith("n0") and int(text[1:]) < 300 for text in svg_texts(rendered.data))
    assert rendered.warnings[0].startswith(f"There is no room for {300 - named} of the pinned names.")


@pytest.mark.parametrize("width", [50, 180])
def test_degenerate_scenes_are_drawn(width):
    scene, paper = blobs(4, edges=True), Paper(width=width, title="x" * 300)
    long_names = Colouring.of_column("y" * 300, pd.Series(["z" * 300, "z" * 300, "\0", None]))
    for odd in (
        replace(scene, panels=[Panel("", np.zeros((4, 2)))]),
        replace(scene, view=View(hidden=frozenset({"east", "west"}))),
        replace(scene, view=View({0: Box(8, 9, 8, 9)}), highlight=Highlight(focus=0)),
        replace(scene, colouring=long_names, sizing=Sizing("void", np.full(4, np.nan))),
        replace(scene, colouring=Colouring.of_values("void", np.full(4, np.nan))),
    ):
        assert "x" * 300 in "".join(filter(None, svg_texts(drawn(odd, paper, "svg"))))
        assert all(word[3] <= width / 25.4 * 72 for word in pdf_words(drawn(odd, paper)))


@pytest.mark.parametrize("kind", ["pdf", "svg", "png"])
def test_equal_input_gives_equal_bytes_in_any_thread_and_style(kind, monkeypatch):
    scene = blobs(edges=True)
    first = drawn(scene, kind=kind)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    with matplotlib.rc_context({"text.usetex": True, "savefig.bbox": "tight", "pdf.fonttype": 3}):
        before = dict(matplotlib.rcParams)
        with ThreadPoolExecutor(3) as pool:
            assert set(pool.map(lambda _: drawn(scene, kind=kind), range(3))) == {first}
        assert dict(matplotlib.rcParams) == before


@pytest.mark.slow
def test_matplotlib_loads_only_for_paper_and_another_process_writes_the_same_bytes(tmp_path):
    script = """import sys, embedlab as el, embedlab.cli.plot, embedlab.ui.app_shell
embedding = el.embed(el.load_dataset("karate"), "spectral", dim=4)
embedding.plot(projection="pca")
assert "matplotlib" not in sys.modules
for kind in ("pdf", "svg"):
    embedding.plot(f"{sys.argv[1]}.{kind}", projection="pca", title="Клуб")
assert "matplotlib.pyplot" not in sys.modules"""
    for name in "ab":
        subprocess.run([sys.executable, "-c", script, tmp_path / name], check=True)
    for kind in ("pdf", "svg"):
        assert (tmp_path / f"a.{kind}").read_bytes() == (tmp_path / f"b.{kind}").read_bytes()

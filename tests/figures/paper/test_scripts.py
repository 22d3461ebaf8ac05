import re

import numpy as np
import pandas as pd
import pytest
from scipy import ndimage

from embedlab import read_graph
from embedlab.figures.colours import Colouring
from embedlab.figures.maps import Panel, Scene
from embedlab.figures.paper.render import render
from embedlab.figures.paper.settings import Paper
from tests.figures.paper.reading import pdf_pixels, pdf_text, pixels, poppler, svg_texts

SIGNS = [
    "$x_1$",
    "a\\$b",
    "\\alpha",
    "<b>x</b>",
    "R&D",
    "50%{(",
    "Толстой",
    "Ωμέγα",
    "Nguyễn",
    "القاهرة",
    "ירושלים",
]
NEED_NOTO = ["北京大学", "東京タワー", "서울특별시", "विश्वविद्यालय", "กรุงเทพน้ำ"]


def scene_of(names):
    graph = read_graph(pd.DataFrame({"source": names[:-1], "target": names[1:]}))
    points = np.column_stack(divmod(np.arange(len(names)), 4)).astype(float)
    return Scene(graph, [Panel("", points)], Colouring.of_column("kind", pd.Series(graph.ids)))


def title_ink(text, kind):
    """The dark pixels of a title, cropped."""
    scene = Scene(scene_of(["a", "b"]).graph, [Panel("", np.eye(2))], Colouring.plain(2), max_names=0)
    data = render(scene, Paper(width=50, title=text, dpi=600), kind).data
    ink = (pdf_pixels(data, 600) if kind == "pdf" else pixels(data))[:127].max(axis=2) < 110
    return ink[ndimage.find_objects(ink.astype(int))[0]]


@pytest.fixture
def noto(unavailable):
    if render(scene_of(NEED_NOTO), Paper(), "svg").warnings:
        unavailable("needs fonts-noto-core and fonts-noto-cjk")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("names", [SIGNS, NEED_NOTO], ids=["any machine", "noto"])
def test_names_come_back_as_typed_from_the_map_and_the_legend(names, request):
    if names is NEED_NOTO:
        request.getfixturevalue("noto")
    pdf, svg = (render(scene_of(names), Paper(), kind) for kind in ("pdf", "svg"))
    assert pdf.warnings == () and b"LastResort" not in poppler("pdffonts", pdf.data)
    # pdftotext puts direction marks around right-to-left text, which it reorders only without -raw.
    words = re.sub("[\u202a-\u202e]", " ", poppler("pdftotext", pdf.data, output="-").decode()).split()
    assert [(words.count(name), svg_texts(svg.data).count(name)) for name in names] == [(2, 2)] * len(names)


@pytest.mark.parametrize("kind", ["pdf", "png"])
def test_arabic_is_joined_and_hebrew_runs_from_the_right(kind):
    # These four letters have no dots, so joined they are one stroke.
    assert ndimage.label(title_ink("محمد", kind))[1] == 1
    # Lamed is the one letter that rises above the others.
    ink = title_ink("לבבב", kind)
    assert np.flatnonzero(ink[2]).min() > 0.7 * ink.shape[1]


@pytest.mark.parametrize("kind", ["pdf", "png"])
def test_devanagari_forms_conjuncts(noto, kind):
    # Ka, virama and ssa are one glyph, about as wide as either letter.
    assert title_ink("क्ष", kind).shape[1] < 0.7 * title_ink("कष", kind).shape[1]


def test_an_svg_asks_for_the_measured_font_before_any_default(noto):
    svg = render(scene_of(["กรุงเทพ", "b"]), Paper(), "svg").data.decode()
    assert re.search(r"font-family: 'Arial', [^;]*Thai', 'DejaVu Sans', sans-serif[^>]*>กรุงเทพ<", svg)


@pytest.mark.filterwarnings("error")
def test_a_character_without_a_font_is_named_in_a_sentence():
    rendered = render(scene_of(["a\U0010fffd", "b"]), Paper(), "pdf")
    (sentence,) = rendered.warnings
    assert "U+10FFFD in 'a\U0010fffd'" in sentence and "Install a font" in sentence
    assert "b" in pdf_text(rendered.data).split()


def test_a_font_that_was_installed_after_matplotlib_listed_them_is_found(noto, monkeypatch):
    from matplotlib.font_manager import fontManager

    monkeypatch.setattr(
        fontManager, "ttflist", [each for each in fontManager.ttflist if "Thai" not in each.name]
    )
    assert render(scene_of(["กรุงเทพ", "b"]), Paper(), "png").warnings == ()

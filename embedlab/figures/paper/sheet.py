"""A sheet to draw on, in points. y is 0 at its top and negative below, so its height can be found last."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.image import BboxImage
from matplotlib.markers import MarkerStyle
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform, TransformedBbox

from embedlab.figures.maps import Box
from embedlab.figures.paper.fonts import Font, Fonts
from embedlab.figures.paper.matplotlib_internals import SearchableText

POINTS_PER_INCH = 72
INK, SOFT_INK = "#1a1f26", "#5b6470"
LEADING = 1.2
HALO_WIDTH = 1.7
MAX_RUNS = 150
_ALIGNMENTS = {"left": 0, "center": 0.5, "right": 1}
# With the factors at which the shapes look equally large.
_MARKERS = {"circle": ("o", 1.0), "diamond": ("D", 0.86), "triangle-up": ("^", 1.05), "square": ("s", 0.9)}
# A line may end at a space, or after a Chinese or Japanese character.
_WORD = re.compile(r"[^ \u3040-\u9fff]*[\u3040-\u9fff] ?|[^ \u3040-\u9fff]+ ?")


class Style(NamedTuple):
    size: float
    bold: bool = False
    colour: str = INK

    @property
    def line_height(self) -> float:
        return LEADING * self.size


class Sheet:
    def __init__(self, width: float) -> None:
        self.width = width
        self.figure = Figure(facecolor="white")
        self.written: list[tuple[str, Font]] = []
        self._fonts, self._lift = Fonts(), Affine2D()
        self._transform = self._lift + Affine2D().scale(1 / POINTS_PER_INCH) + self.figure.dpi_scale_trans

    def cut(self, height: float) -> None:
        self._lift.clear().translate(0, height)
        self.figure.set_size_inches(self.width / POINTS_PER_INCH, height / POINTS_PER_INCH)

    def measure(self, text: str, style: Style) -> float:
        text = printable(text)
        font = self._fonts.for_text(text, style.bold).at(style.size)
        return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] if text else 0

    def wrap(self, text: str, style: Style, width: float) -> list[str]:
        """The lines of `text`. A word is broken only if it is wider than a line."""
        lines = [""]
        for word in _WORD.findall(printable(text)):
            for piece in [word] if self.measure(word, style) <= width else _syllables(word):
                if lines[-1] and self.measure(lines[-1] + piece, style) > width:
                    lines.append("")
                lines[-1] += piece
        return [line.strip() for line in lines if line.strip()]

    def breaks_words(self, text: str, style: Style, width: float) -> bool:
        return any(self.measure(word, style) > width for word in _WORD.findall(printable(text)))

    def text(
        self, text: str, x: float, y: float, style: Style, align: str = "left", halo: bool = False
    ) -> None:
        """One line, whose middle is at the height `y`."""
        text = printable(text)
        font = self._fonts.for_text(text, style.bold)
        self.written.append((text, font))
        baseline, properties = y - 0.34 * style.size, font.at(style.size)
        if halo and text:
            left = x - _ALIGNMENTS[align] * self.measure(text, style)
            self._halo(text, properties, left, baseline)
        options: dict[str, Any] = {
            "color": style.colour,
            "horizontalalignment": align,
            "fontproperties": properties,
        }
        self._add(SearchableText(x, baseline, text, transform=self._transform, zorder=3, **options))

    def _halo(self, text: str, font: FontProperties, left: float, baseline: float) -> None:
        """matplotlib's own halo would turn the text into outlines. A coarse one takes few bytes."""
        vertices, codes = map(np.asarray, text_to_path.get_text_path(font, text))
        vertices = vertices * font.get_size_in_points() / text_to_path.FONT_SCALE + [left, baseline]
        coarse = Path(
            vertices.round(1), np.where(np.isin(codes, (Path.CURVE3, Path.CURVE4)), Path.LINETO, codes)
        )
        style: dict[str, Any] = {
            "color": "white",
            "linewidth": HALO_WIDTH,
            "joinstyle": "round",
            "snap": False,
        }
        self._add(PathPatch(coarse, transform=self._transform, zorder=2, **style))

    def paragraph(self, text: str, x: float, top: float, style: Style, width: float) -> float:
        """Returns the height at which it ends."""
        for line in self.wrap(text, style, width):
            self.text(line, x, top - style.line_height / 2, style)
            top -= style.line_height
        return top

    def markers(
        self,
        points: Any,
        diameters: Any,
        shape: str,
        colours: Any,
        rim: tuple[Any, float] = ("white", 0),
        clip: Box | None = None,
        rasterised: bool = False,
    ) -> None:
        """`shape` is one of Plotly's symbols. `rim` is the colour and width of a filled one's outline."""
        symbol, factor = _MARKERS[shape.removesuffix("-open")]
        marker, diameters = MarkerStyle(symbol), np.atleast_1d(diameters)
        if shape.endswith("-open"):
            rim, colours = (colours, float(np.clip(0.16 * np.median(diameters), 0.25, 0.8))), "none"
        paths, points = [marker.get_path().transformed(marker.get_transform())], np.asarray(points)
        style: dict[str, Any] = {
            "edgecolors": rim[0] if rim[1] else "none",
            "linewidths": rim[1],
            "zorder": 1,
            "snap": False,
        }
        style |= {
            "offset_transform": self._transform,
            "transform": IdentityTransform(),
            "rasterized": rasterised,
        }
        # A file defines a marker once for a collection of equal ones, and otherwise repeats its outline.
        runs = np.split(np.arange(len(points)), np.flatnonzero(np.diff(diameters)) + 1)
        for run in runs if len(runs) <= MAX_RUNS and not rasterised else [np.arange(len(points))]:
            sizes = (factor * diameters[run]) ** 2
            sizes = sizes if np.ptp(sizes) else sizes[:1]
            fill = _simplified(colours, run)
            own = style | {"edgecolors": _simplified(style["edgecolors"], run)}
            self._add(PathCollection(paths, sizes, offsets=points[run], facecolors=fill, **own), clip)

    def lines(
        self, lines: Any, colour: Any, width: float, clip: Box | None = None, rasterised: bool = False
    ) -> None:
        style: dict[str, Any] = {"colors": colour, "linewidths": width, "rasterized": rasterised, "zorder": 1}
        self._add(LineCollection(lines, transform=self._transform, **style), clip)

    def boxes(self, boxes: Sequence[Box], colours: Any) -> None:
        corners = [[(x0, y0), (x1, y0), (x1, y1), (x0, y1)] for x0, x1, y0, y1 in boxes]
        self._add(
            PolyCollection(corners, facecolors=colours, linewidths=0, transform=self._transform, zorder=1)
        )

    def image(self, pixels: np.ndarray, box: Box) -> None:
        """`pixels` has its bottom row first."""
        image = BboxImage(self._placed(box), origin="lower", interpolation="bilinear", zorder=1)
        image.set(data=pixels, rasterized=True)
        self._add(image)

    def _placed(self, box: Box) -> TransformedBbox:
        return TransformedBbox(Bbox([[box.left, box.bottom], [box.right, box.top]]), self._transform)

    def _add(self, artist: Artist, clip: Box | None = None) -> None:
        self.figure.add_artist(artist)
        if clip is not None:
            artist.set_clip_box(self._placed(clip))


def printable(text: str) -> str:
    """On one line, and without the characters that XML forbids."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text).split())


def _simplified(colours: Any, rows: np.ndarray) -> Any:
    """The colours of `rows`, as one if they are equal."""
    if not isinstance(colours, np.ndarray):
        return colours
    return colours[rows] if np.ptp(colours[rows], axis=0).any() else colours[rows[:1]]


def _syllables(word: str) -> list[str]:
    """Each character with the marks that follow it."""
    pieces: list[str] = []
    for character in word:
        if pieces and unicodedata.category(character).startswith("M"):
            pieces[-1] += character
        else:
            pieces.append(character)
    return pieces

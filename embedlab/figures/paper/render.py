"""A scene as the bytes of a PDF, SVG or PNG file."""

import re
import threading
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import matplotlib.style

from embedlab.figures.maps import Scene
from embedlab.figures.paper.fonts import SANS_SERIF
from embedlab.figures.paper.layout import draw_figure
from embedlab.figures.paper.settings import Paper
from embedlab.figures.paper.sheet import POINTS_PER_INCH, Sheet
from embedlab.text import pluralise

POINTS_PER_MM = POINTS_PER_INCH / 25.4
_STYLE = {
    "font.sans-serif": SANS_SERIF,
    "svg.fonttype": "none",
    "svg.hashsalt": "embedlab",
    "text.parse_math": False,
    "text.hinting": "no_hinting",
}
_WITHOUT_DATE: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
# matplotlib is not thread-safe, and reads these settings from one table for the whole process.
_drawing = threading.Lock()


@dataclass(frozen=True)
class Rendered:
    data: bytes
    height: float
    """In millimetres."""
    warnings: tuple[str, ...]


def render(scene: Scene, paper: Paper, kind: str) -> Rendered:
    """`kind` is "pdf", "svg" or "png". The user's own matplotlib style has no effect."""
    with _drawing, matplotlib.style.context(["default", _STYLE]):
        sheet = Sheet(paper.width * POINTS_PER_MM)
        height, warnings = draw_figure(sheet, scene, paper)
        sheet.cut(height)
        if kind == "png":
            sheet.figure.set_size_inches((sheet.figure.get_size_inches() * paper.dpi).round() / paper.dpi)
        # Publishers prefer Type 42, but matplotlib embeds PostScript outlines validly only as Type 3.
        matplotlib.rcParams["pdf.fonttype"] = 42 if all(font.is_truetype for _, font in sheet.written) else 3
        file = BytesIO()
        sheet.figure.savefig(file, format=kind, dpi=paper.dpi, metadata=_WITHOUT_DATE[kind])
    data = _for_viewers(file.getvalue()) if kind == "svg" else file.getvalue()
    return Rendered(data, height / POINTS_PER_MM, (*warnings, *_missing_glyphs(sheet)))


def _for_viewers(svg: bytes) -> bytes:
    """A viewer sets the text anew. It must take the fonts that were measured, and the same direction."""
    svg = re.sub(rb"(, 'DejaVu Sans', sans-serif)((?:, '[^'<>]+')+)", rb"\2\1", svg)
    return svg.replace(b"</style>", b" text{unicode-bidi: plaintext}</style>", 1)


def _missing_glyphs(sheet: Sheet) -> list[str]:
    boxed = {text: font.missing for text, font in sheet.written if font.missing}
    if not boxed:
        return []
    (text, missing), *others = boxed.items()
    more = f", or some characters of {pluralise(len(others), 'other text')}" if others else ""
    return [
        f"No installed font has the character U+{ord(min(missing)):04X} in '{text}'{more}, so PDF and PNG "
        "show boxes there. Install a font for that script, such as one of the Noto fonts, and draw again."
    ]

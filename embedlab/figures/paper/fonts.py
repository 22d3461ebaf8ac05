"""Choosing fonts. matplotlib shapes every script, but falls back only on the fonts that it is given."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager, get_font
from matplotlib.ft2font import FT2Font

SANS_SERIF = ["Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"]
"""What journals ask for. The first three have equal widths, and the last comes with matplotlib."""
LAST_RESORT = "Last Resort High-Efficiency"
"""Draws a box for any character. matplotlib warns of each box unless this font is asked for by name."""
# Chinese, Japanese and Korean share characters but not their shapes. These fonts are of Linux, macOS and
# Windows, by the first word of a character's Unicode name.
_JAPANESE = ("Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic")
_USUAL = {
    "HIRAGANA": _JAPANESE,
    "KATAKANA": _JAPANESE,
    "HANGUL": ("Noto Sans CJK KR", "Apple SD Gothic Neo", "Malgun Gothic"),
    "CJK": ("Noto Sans CJK SC", "Hiragino Sans GB", "Microsoft YaHei"),
}
_TEX_FONT = re.compile(r"cm\w+10|STIX(NonUnicode|Size\w+)")
"""These come with matplotlib, and hold other glyphs than their character codes say."""


@dataclass(frozen=True)
class Font:
    families: tuple[str, ...]
    weight: str
    missing: frozenset[str]
    """The characters that no installed font has."""

    def at(self, size: float) -> FontProperties:
        families = [*self.families, LAST_RESORT] if self.missing else list(self.families)
        return FontProperties(family=families, weight=self.weight, size=size)

    @property
    def is_truetype(self) -> bool:
        """Whether all its outlines are; the `maxp` table of PostScript outlines has version 0.5."""
        tables = (_face(family, self.weight).get_sfnt_table("maxp") for family in self.families)
        return all(table is not None and table["version"] == (1, 0) for table in tables)


class Fonts:
    """The installed fonts, as they are when one figure is drawn."""

    def __init__(self) -> None:
        self._chosen: dict[tuple[str, bool], Font] = {}

    def for_text(self, text: str, bold: bool = False) -> Font:
        if (text, bold) not in self._chosen:
            font = self._choose(text, "bold" if bold else "normal")
            is_boxed = bold and font.missing
            self._chosen[text, bold] = self._choose(text, "normal") if is_boxed else font
        return self._chosen[text, bold]

    def _choose(self, text: str, weight: str) -> Font:
        families = ["sans-serif"]
        missing = _lacking(_face(families[0], weight), filter(_needs_glyph, text))
        while missing and (family := self._fallback(missing, weight)):
            families.append(family)
            missing = _lacking(_face(family, weight), missing)
        return Font(tuple(families), weight, missing)

    def _fallback(self, characters: frozenset[str], weight: str) -> str | None:
        """The most suitable family that has any of `characters`."""
        scripts = {unicodedata.name(each, "?").split()[0] for each in characters}
        usual = [family for script, families in _USUAL.items() if script in scripts for family in families]

        def rank(family: str) -> tuple[int, bool, bool, int, str]:
            is_for_script = not scripts.isdisjoint(family.upper().split())
            place = usual.index(family) if family in usual else len(usual)
            return place, not is_for_script, "Sans" not in family, len(family), family

        ranked = sorted(self._families[weight], key=rank)
        return next(
            (each for each in ranked if _lacking(_face(each, weight), characters) != characters), None
        )

    @cached_property
    def _families(self) -> dict[str, set[str]]:
        # matplotlib lists the fonts once, and would miss the one that a user installs on our advice.
        for path in sorted(set(findSystemFonts()) - {each.fname for each in fontManager.ttflist}):
            with suppress(OSError, RuntimeError, ValueError):  # Bitmap fonts and damaged files.
                fontManager.addfont(path)
        usable = [
            each
            for each in fontManager.ttflist
            if each.style == "normal" and each.name != LAST_RESORT and not _TEX_FONT.fullmatch(each.name)
        ]
        weights = {"normal": 400, "bold": 700}
        return {name: {each.name for each in usable if each.weight == weights[name]} for name in weights}


def _face(family: str, weight: str) -> FT2Font:
    return get_font(findfont(FontProperties(family=[family], weight=weight)))


def _lacking(face: FT2Font, characters: Iterable[str]) -> frozenset[str]:
    return frozenset(each for each in characters if not face.get_char_index(ord(each)))


def _needs_glyph(character: str) -> bool:
    """Joiners, direction marks and variation selectors only steer the shaping."""
    return unicodedata.category(character) != "Cf" and "VARIATION SELECTOR" not in unicodedata.name(
        character, ""
    )

"""The works in references.toml, as citations and as BibTeX."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

_ACCENTS = {"\u0300": "`", "\u0301": "'", "\u0308": '"', "\u030c": "v"}


@dataclass(frozen=True)
class Reference:
    key: str
    type: str
    fields: Mapping[str, str]
    """As plain text. Authors are "Surname, Given names", joined by "and"."""

    @property
    def citation(self) -> str:
        """Such as "Grover and Leskovec, 2016"."""
        surnames = [author.partition(",")[0] for author in self.fields["author"].split(" and ")]
        authors = f"{surnames[0]} et al." if len(surnames) > 2 else " and ".join(surnames)
        return f"{authors}, {self.fields.get('year', 'n.d.')}"

    @property
    def bibtex(self) -> str:
        lines = [f"  {name} = {{{_as_latex(name, text)}}},\n" for name, text in self.fields.items()]
        return f"@{self.type}{{{self.key},\n{''.join(lines)}}}\n"


def references_for(name: str) -> list[Reference]:
    """Those of a dataset, a method, a projection or a grouping."""
    return [reference for names, reference in _references() if name in names]


@cache
def _references() -> list[tuple[list[str], Reference]]:
    entries = tomllib.loads(files(__package__).joinpath("references.toml").read_text("utf-8"))
    return [(each.pop("for"), Reference(key, each.pop("type"), each)) for key, each in entries.items()]


def _as_latex(name: str, text: str) -> str:
    """In ASCII, which classic BibTeX needs. Braces keep a title's capitals, and a group's name whole."""
    text = re.sub(
        f"(.)([{''.join(_ACCENTS)}])",
        lambda found: f"{{\\{_ACCENTS[found[2]]}{{{found[1]}}}}}",
        unicodedata.normalize("NFD", text),
    )
    is_whole = name == "title" or (name == "author" and "," not in text)
    return f"{{{text}}}" if is_whole else text

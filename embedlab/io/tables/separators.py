"""The separators of delimited text, and which of them a file uses."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from embedlab.io.tables.cells import is_number

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "space": " ", "double-colon": "::"}


def split_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").lstrip(" ") for line in lines)
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        cells = [cell.strip() for cell in row]
        yield cells[:-1] if separator == " " and cells and not cells[-1] else cells


def split_line(line: str, separator: str) -> list[str]:
    return next(split_rows([line], separator))


def detect_separator(lines: list[str]) -> str:
    """The separator that splits most lines, and most evenly. Space comes last: names contain it too."""
    fit = {separator: _fit(lines, separator) for separator in SEPARATORS.values()}
    best = max("\t;,|", key=fit.__getitem__)
    spaced = [line.partition(" # ")[0].split() for line in lines]
    if fit["::"] > max(fit[best], 0.75):
        # In `Gene::1 Gene::2`, the colons are part of the ids.
        inside_ids = fit[" "] == 1 and all(line.count("::") == 2 for line in lines)
        return " " if inside_ids and all("::" in row[0] and "::" in row[-1] for row in spaced) else "::"
    if fit[best] < 0.5 and fit[best] < fit[" "]:
        return " "
    if best == "\t" and fit[best] < 1 and len({len(row) for row in spaced}) == 1:
        return " "
    if best == "\t" and all(is_number(cell) and cell[-1] != "," for row in spaced for cell in row):
        return "\t" if all(" " not in line.strip() for line in lines) else " "
    if best == "," and all(len(row) > 2 and "," not in row[0] + row[1] for row in spaced):
        only_decimals = all(is_number(cell) for row in spaced for cell in row if "," in cell)
        return " " if only_decimals else ","
    return best


def _fit(lines: list[str], separator: str) -> float:
    """From 0, if no row is split, to 1, if all are split into as many cells."""
    text = "\n".join(lines)
    if '"' in text:
        text = re.sub(rf'(?m)(^|{re.escape(separator)}) *"(?:[^"]++|"")*+"|(?<= )"[^"\n]*"', r"\1cell", text)
    rows = text.split("\n")
    if separator == " ":
        counts = [len([cell for cell in row.strip().split(" ") if cell]) - 1 for row in rows]
    else:
        counts = [row.count(separator) for row in rows]
    widths = Counter(count for count in counts if count > 0)
    return (widths.total() + max(widths.values(), default=0)) / (2 * len(rows))

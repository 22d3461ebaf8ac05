"""Adjacency lists and SIF: a node and its neighbours on each line."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from embedlab.errors import EmbedlabError
from embedlab.io.files import File
from embedlab.io.options import ReadOptions
from embedlab.io.raw_graph import RawGraph
from embedlab.io.tables.cells import is_number
from embedlab.io.tables.column_names import endpoint_columns, has_role, is_heading, stem
from embedlab.io.tables.profiles import shape

_ENDS = ["source", "target"]


def is_adjacency_list(padded: list[list[str]]) -> bool:
    """Whether each row is another node, followed by nothing but nodes."""
    rows = [row[: max(i for i, cell in enumerate(row) if cell) + 1] for row in padded if any(row)]
    if len(rows) < 2 or any("" in row for row in rows):
        return False
    if all(row[0].endswith(":") for row in rows):
        return True
    lists = {row[0]: row[1:] for row in rows}
    beyond = [cell for row in rows for cell in row[2:]]
    if len(lists) < len(rows) or not beyond or endpoint_columns(rows[0]) or any(map(is_heading, rows[0])):
        return False
    if any(len(set(others)) < len(others) for others in lists.values()):
        return False
    if all(node in lists.get(other, ()) for node, others in lists.items() for other in others):
        return True
    # Neighbours are not of another kind than the nodes, and no place in the lists has a single value.
    places = list(zip(*rows, strict=False))
    if len(rows) >= 5 and any(len(set(cells)) == 1 and cells[0] not in lists for cells in places[2:]):
        return False
    if all(map(is_number, places[0])) and not any(map(is_number, beyond)):
        return False
    widths = {len(row) for row in rows}
    if all(cell.isdecimal() for row in rows for cell in row):
        return len(widths) > 2 or (len(widths) == 2 and widths != {2, 3})
    known = {cell for row in rows for cell in row[:2]}
    # Uneven rows are evidence only if what lengthens them looks like nodes, and not like a flag.
    tails = {cell for row in rows[1:] for cell in row[len(places) :]}
    if len(tails) == 1 and shape(*tails) not in map(shape, known):
        return False
    share = np.mean([cell in known for cell in beyond])
    shapes = {re.sub(r"\d+", "0", cell) if len(cell) > 1 else cell.isalpha() for cell in known | {*beyond}}
    return len(widths) > 1 and not any(map(is_number, beyond)) and bool(share >= 0.3 or len(shapes) == 1)


def has_matrix_rows(rows: list[list[str]]) -> bool:
    """Whether the rows are equally long and repeat their numbers, which lists of neighbours do not."""
    body = [row[1:] for row in rows[1:]]
    repeats = sum(len(set(row)) < len(row) and all(map(is_number, row)) for row in body)
    return len({len(row) for row in body}) == 1 and (2 * repeats > len(body) or _is_binary(rows))


def _is_binary(rows: list[list[str]]) -> bool:
    return len(rows) > 2 and {cell for row in rows for cell in row} <= {"0", "1"}


def read_adjacency_list(name: str, rows: Iterable[list[str]], header: str = "auto") -> RawGraph:
    lists = [cells for row in rows if (cells := [cell for cell in row if cell])]
    # A line that was pasted from a web page may be divided by no-break spaces.
    known = {cell for cells in lists for cell in cells}
    for cells in lists:
        if len(cells) == 1 and not known.isdisjoint(parts := cells[0].split("\xa0")):
            cells[:] = filter(None, parts)
    notes = ["Read each line as a node and its neighbours."]
    if lists and (header == "yes" or (header == "auto" and _is_header(lists[0], lists[1:]))):
        notes.append(f"The first row ({', '.join(lists.pop(0)[:4])}) is a header.")
    for cells in lists:
        cells[0] = cells[0].removesuffix(":")
    edges = pd.DataFrame([(cells[0], other) for cells in lists for other in cells[1:]], columns=_ENDS)
    nodes = list(dict.fromkeys(cell for cells in lists for cell in cells))
    return RawGraph(name, edges, nodes=pd.DataFrame(index=nodes), notes=tuple(notes))


def _is_header(first: list[str], body: list[list[str]]) -> bool:
    """Column names, such as `student, friend1, friend2`, none of which is a node further down."""
    stems = {stem(cell) for cell in first}
    enumerated = len(first) > 2 and len({stem(cell) for cell in first[1:]}) == 1 and len(stems) == 2
    if not (enumerated or endpoint_columns(first) or is_heading(first[0]) or has_role(first[0])):
        return False
    below = {cell for cells in body for cell in cells}
    return (
        not any(map(is_number, first)) and below.isdisjoint(first) and stem(first[-1]) not in map(stem, below)
    )


def read_sif(file: File, options: ReadOptions) -> RawGraph:
    """In SIF, the type of interaction stands between a node and its neighbours."""
    separator = "\t" if b"\t" in file.utf8 else None
    nodes: dict[str, None] = {}
    edges = []
    for number, line in enumerate(file.text.split("\n"), 1):
        cells = [cell.strip() for cell in line.split(separator) if cell.strip()]
        if len(cells) == 2:
            raise EmbedlabError(
                f"Line {number} of {file.name} has two cells, but SIF needs a source, an interaction and a "
                "target. Complete the line or remove it."
            )
        nodes |= dict.fromkeys(cells[:1] + cells[2:])
        edges += [(cells[0], other, cells[1]) for other in cells[2:]]
    frame = pd.DataFrame(edges, columns=[*_ENDS, "interaction"])
    edge_type = "interaction" if frame["interaction"].nunique() > 1 else None
    declared = pd.DataFrame(index=list(nodes))
    return RawGraph(
        file.name, frame, edge_type=edge_type, nodes=declared, notes=(*file.notes, "Read as SIF.")
    )

"""The nodes that a user names by id or by name, one at a time or in a pasted list."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from embedlab.errors import EmbedlabError, unknown
from embedlab.graph import Graph
from embedlab.io.node_data.attributes import node_lookup
from embedlab.io.node_data.id_matching import NodeLookup, quoted
from embedlab.text import pluralise

MAX_QUOTED = 10
_CELL = re.compile(r'\s*"[^"]*"|[^,;\t]+')


def named_rows(graph: Graph, nodes: Iterable[object]) -> np.ndarray:
    """The row of each id or name. One that fits no node, or several, is refused."""
    entries = [str(node) for node in nodes]
    matches = _matches(graph, entries)
    for entry in entries:
        if not matches[entry]:
            raise unknown("node", entry, graph.names.append(graph.ids).unique())
        if len(matches[entry]) > 1:
            raise EmbedlabError(_ambiguity(graph, entry, matches[entry]))
    return np.array([matches[entry][0] for entry in entries], int)


def listed_rows(graph: Graph, pasted_text: str) -> tuple[np.ndarray, list[str]]:
    """The rows of the ids or names in the text, and sentences on the entries that were left out."""
    matches = _matches(graph, _entries(graph, pasted_text))
    if not matches:
        raise EmbedlabError("The list is empty. Paste ids or names, one to a line.")
    notes = [_ambiguity(graph, entry, rows) for entry, rows in matches.items() if len(rows) > 1]
    if len(notes) > MAX_QUOTED:
        notes[MAX_QUOTED:] = [f"Other entries that fit several nodes: {len(notes) - MAX_QUOTED:,}."]
    if missing := [entry for entry, rows in matches.items() if not rows]:
        shown = quoted(missing, MAX_QUOTED)
        notes.append(f"Entries of the list that are not nodes: {len(missing):,} ({shown}).")
    found = np.unique([rows[0] for rows in matches.values() if len(rows) == 1])
    if not len(found):
        raise EmbedlabError(" ".join([*notes, f"List ids or names, such as {quoted(graph.names[:3])}."]))
    return found, notes


def label_from_ids(graph: Graph, pasted_text: str, column_name: str = "listed") -> Graph:
    """Divide the nodes into two classes: those in a list, and all others.

    Parameters
    ----------
    graph : Graph
        The graph, which is not changed.
    pasted_text : str
        Ids or display names, separated by line breaks, commas, semicolons, tabs or spaces. Entries that
        match no node, or several, are left out and named in the result's `report`.
    column_name : str, default "listed"
        The name of the new node column. It replaces any column of that name.

    Returns
    -------
    Graph
        A copy whose class column is `column_name`, with the values "listed" and "other".

    Examples
    --------
    >>> import embedlab as el
    >>> graph = el.label_from_ids(el.load_dataset("karate"), "0, 32, 33", "leaders")
    >>> graph.label
    'leaders'
    >>> graph.nodes["leaders"].value_counts().to_dict()
    {'other': 31, 'listed': 3}
    """
    rows, notes = listed_rows(graph, pasted_text)
    listed = np.isin(np.arange(graph.n_nodes), rows)
    nodes = graph.nodes.assign(**{column_name: np.where(listed, "listed", "other")})
    source = f"Classes come from the list '{column_name}': {pluralise(len(rows), 'node')}."
    return replace(graph, nodes=nodes).with_label(column_name).with_notes(source, *notes)


def _matches(graph: Graph, entries: Sequence[str]) -> dict[str, list[int]]:
    """The rows that each entry may mean: by id or name as written or, failing that, in any case."""
    lookup, keys = node_lookup(graph), pd.Index(entries, dtype="str").unique()
    columns = [column for column in (lookup.ids, lookup.names) if column is not None]
    # A film that has a title is still "movie 7", and a bare 7 fits a node of each side.
    aliases = [graph.default_names, graph.ids.str[1:]] if graph.side_prefixes else []
    # One node's id may be another's name. It is read as most of the entries are, and on a tie as an id.
    readings = [NodeLookup(column).rows(keys) for column in columns]
    readings.sort(key=lambda rows: (rows < 0).sum())
    rows = np.where(readings[0] >= 0, readings[0], readings[-1])
    matches = {key: [row] if row >= 0 else [] for key, row in zip(keys, rows.tolist(), strict=True)}
    if len(rest := keys[rows < 0]):
        wanted = _caseless(rest)
        spellings = pd.concat(pd.Series(range(graph.n_nodes), _caseless(each)) for each in columns + aliases)
        fitting = spellings[spellings.index.isin(wanted)].groupby(level=0).unique()
        matches |= {key: sorted(fitting.get(each, [])) for key, each in zip(rest, wanted, strict=True)}
    return matches


def _caseless(texts: pd.Index) -> pd.Index:
    return texts.str.normalize("NFKC").str.strip().str.casefold()


def _entries(graph: Graph, pasted_text: str) -> list[str]:
    """The lines of the text, cut at separators or spaces only where that finds nodes."""
    lines = _unquoted(pasted_text.splitlines(), quotes="")
    cells = {line: _unquoted(_CELL.findall(line)) for line in lines}
    words = {cell: _unquoted(cell.split()) for parts in cells.values() for cell in parts}
    matches = _matches(graph, [*lines, *words, *(word for parts in words.values() for word in parts)])

    def of_cell(cell: str) -> list[str]:
        # Most words must be nodes, or a misspelt "Gene 4" would be taken for the node 4.
        is_list = not matches[cell] and 2 * _count_found(words[cell], matches) > len(words[cell])
        return words[cell] if is_list else [cell]

    def of_line(line: str) -> list[str]:
        parts = [entry for cell in cells[line] for entry in of_cell(cell)]
        return parts if not matches[line] and _count_found(parts, matches) else [line]

    return [entry for line in lines for entry in of_line(line)]


def _count_found(entries: Iterable[str], matches: Mapping[str, list[int]]) -> int:
    return sum(bool(matches[entry]) for entry in entries)


def _unquoted(texts: Iterable[str], quotes: str = "\"'") -> list[str]:
    return [text.strip().strip(quotes) or text.strip() for text in texts if text.strip()]


def _ambiguity(graph: Graph, entry: str, rows: list[int]) -> str:
    ids = quoted(graph.ids[rows], MAX_QUOTED)
    return f"'{entry}' fits {len(rows):,} nodes, so give one of their ids: {ids}."

"""Node features, from a file or from node columns. Columns that would leak the classes are left out."""

import csv
import json
import re
from collections.abc import Iterable
from dataclasses import replace
from io import StringIO
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from embedlab.errors import EmbedlabError
from embedlab.graph import SIDE, Graph
from embedlab.io.files import File, open_files, parsing
from embedlab.io.node_data.attributes import attribute_columns, node_lookup, typed_columns
from embedlab.io.node_data.id_matching import matched_rows, open_table, quoted, split_id_choice, table_keys
from embedlab.io.options import NONE, ReadOptions
from embedlab.io.readers import matrix_files
from embedlab.io.tables.cells import find_column, numbers
from embedlab.io.tables.column_names import CLASSES, by_name
from embedlab.io.tables.sheets import ROW_NAMES, Sheet
from embedlab.labels import Labels
from embedlab.leakage import features_following, leaking_columns
from embedlab.progress import SILENT, Progress
from embedlab.text import pluralise

MAX_FEATURES = 5_000_000
MAX_WORDS = 5000
_MAX_CATEGORIES = 200
_ALL = "all"


def column_list(text: str) -> list[str]:
    """The names that `text` joins by commas. One with a comma of its own is in double quotes, as in CSV."""
    with parsing("the list of columns"):
        return list(chain.from_iterable(csv.reader(StringIO(text, newline=""), skipinitialspace=True)))


def joined_columns(names: Iterable[str]) -> str:
    """Undo `column_list`. Columns called all or none are quoted too, to tell them from those choices."""

    def written(name: str) -> str:
        needs_quotes = re.search(r'[,"\r\n]|^ ', name) or name.lower() in (_ALL, NONE)
        return '"' + name.replace('"', '""') + '"' if needs_quotes else name

    return ",".join(map(written, names))


def with_features(graph: Graph, block: Any, origin: str, rows: np.ndarray | None = None) -> Graph:
    """Add features, whose rows belong to the nodes at `rows`; those at -1 are dropped."""
    block = sparse.csr_array(block, dtype=np.float32)
    if not np.isfinite(block.data).all():
        raise EmbedlabError(f"Some features from {origin} are not finite numbers. Correct or remove them.")
    notes = [f"Took {pluralise(block.shape[1], 'feature')} from {origin}."]
    if rows is not None:
        nodes, places = np.unique(rows, return_index=True)
        nodes, places = nodes[nodes >= 0], places[nodes >= 0]
        picks = (np.ones(len(nodes), np.float32), (nodes, places))
        block = sparse.csr_array(picks, shape=(graph.n_nodes, len(rows))) @ block
        if missing := graph.n_nodes - len(nodes):
            notes.append(f"Nodes without a row of features, given zeros: {missing:,}.")
        if unused := len(rows) - len(nodes):
            notes.append(f"Rows of features whose id is unknown or repeated, left out: {unused:,}.")
    if graph.features is not None:
        block = sparse.hstack([graph.features, block], format="csr")
    block.sum_duplicates()
    block.indices, block.indptr = block.indices.astype(np.int32), block.indptr.astype(np.int32)
    return replace(graph, features=block).with_notes(*notes)


def attach_features(graph: Graph, source: Any, options: ReadOptions, progress: Progress = SILENT) -> Graph:
    """From JSON lists by id, a table with ids, or a matrix whose rows follow numbered nodes."""
    if sparse.issparse(source) or isinstance(source, np.ndarray):
        return _from_matrix(graph, source, "the matrix")
    if isinstance(source, pd.DataFrame | Sheet):
        return _from_table(graph, source, options)
    file = source if isinstance(source, File) else open_files(source, options.encoding, progress=progress)[0]
    with parsing(file.name, "features"):
        if matrix_files.is_matrix_file(file):
            arrays = matrix_files.named_arrays(file)
            block = max((each for each in arrays.values() if each.ndim == 2), key=lambda each: each.shape[1])
            if "ids" not in arrays:
                return _from_matrix(graph, block, file.name)
            ids = arrays["ids"].astype(str)
        elif file.suffix == ".mtx":
            return _from_matrix(graph, matrix_files.market_matrix(file), file.name)
        elif not (file.is_parquet or file.is_workbook) and re.match(rb"\s*\{", file.utf8):
            lists = json.loads(file.text)
            ids, block = list(lists), _from_lists(list(lists.values()))
        else:
            return _from_table(graph, file, options)
        return with_features(graph, block, file.name, matched_rows(ids, node_lookup(graph), file.name))


def _from_lists(lists: list[list[float]]) -> Any:
    """Each list is a whole vector, or the numbers of the features that a node has."""
    lengths = np.fromiter(map(len, lists), int)
    values = np.fromiter(chain.from_iterable(lists), float)
    are_indices = (values % 1 == 0).all() and (values >= 0).all()
    are_index_sets = are_indices and all(len({*each}) == len(each) for each in lists)
    if lengths.min() == lengths.max() and not are_index_sets:
        return values.reshape(len(lists), -1)
    if not are_indices or values.max() >= MAX_FEATURES:
        raise ValueError(f"its lists must be equally long, or hold whole numbers below {MAX_FEATURES:,}")
    indptr = np.r_[0, lengths.cumsum()]
    block = sparse.csr_array((np.ones(len(values), bool), values.astype(np.int32), indptr))
    block.sum_duplicates()
    return block


def _from_matrix(graph: Graph, block: Any, name: str) -> Graph:
    if block.ndim != 2 or block.shape[0] != graph.n_nodes or not graph.ids.str.isdecimal().all():
        raise EmbedlabError(
            f"The features in {name} have no ids, so the nodes must be numbered and have one row each "
            f"({graph.n_nodes:,}, not {block.shape[0]:,}). Give a table with a column of ids instead."
        )
    return with_features(graph, block, name)


def _from_table(graph: Graph, table: Any, options: ReadOptions) -> Graph:
    lookup = node_lookup(graph)
    sheet = open_table(table, lookup)
    is_chosen = options.id in sheet.cells or split_id_choice(options.id, lookup)[0]
    keys, rows, _ = table_keys(sheet, lookup, options.id if is_chosen else "")
    unused = [keys.name, ROW_NAMES, *([SIDE] if graph.bipartite else [])]
    columns = sheet.cells.drop(columns=unused, errors="ignore").set_axis(rows)
    columns = columns[(rows >= 0) & ~columns.index.duplicated()].reindex(range(graph.n_nodes))
    columns = typed_columns(columns, options.decimal)
    classes = by_name(list(columns.columns), CLASSES[:4])
    graph = encode_columns(graph, columns.drop(columns=classes), sheet.name, scale=False)
    notes = [f"Kept out of the features, as classes: {quoted(classes)}."] if classes else []
    if missing := graph.n_nodes - len(np.unique(rows[rows >= 0])):
        notes.append(f"Nodes without a row of features: {missing:,}.")
    return graph.with_notes(*sheet.notes, *notes)


def features_from_columns(graph: Graph, wanted: str) -> Graph:
    """Add features made of node columns: a `column_list`, or 'all'."""
    nodes = graph.nodes
    if wanted in nodes:
        names = [wanted]
    elif wanted.lower() in ("", NONE):
        return graph
    elif wanted.lower() == _ALL:
        names = [name for name in attribute_columns(graph) if name not in (graph.name_column, graph.label)]
    else:
        names = [find_column(name, nodes.columns, "node column") for name in column_list(wanted)]
    return encode_columns(graph, nodes[list(dict.fromkeys(names))], "node columns", scale=True)


def without_target_copies(graph: Graph) -> Graph:
    """Features that came as a matrix have no names, and may hold a numeric class column again."""
    if graph.features is None or graph.label is None:
        return graph
    has_copies = features_following(graph.features, graph.nodes[graph.label]).any()
    return graph.with_label(graph.label) if has_copies else graph


def encode_columns(graph: Graph, columns: pd.DataFrame, origin: str, *, scale: bool) -> Graph:
    """Numbers as they are or standardised, categories one-hot encoded, and free text by TF-IDF."""
    leaks = leaking_columns(columns, None if graph.label is None else graph.nodes[graph.label])
    if leaks:
        note = f"Kept out of the features, as the classes or a copy of them: {quoted(leaks)}."
        graph = graph.with_notes(note)
    columns = columns.drop(columns=leaks)
    blocks = [_encoded(column, scale) for _, column in columns.set_axis(graph.ids).items()]
    if not blocks:
        raise EmbedlabError(
            f"Apart from the classes, there are no features in {origin}. Choose other columns."
        )
    graph, numeric = with_features(graph, sparse.hstack(blocks), origin), columns.select_dtypes("number")
    if len(texts := columns.columns.difference(numeric.columns, sort=False)):
        graph = graph.with_notes(f"Columns of text, encoded as categories or words: {quoted(texts)}.")
    if gaps := int(numeric[columns.notna().any(axis=1)].isna().to_numpy().sum()):
        stand_in = "the column's mean, or 0 in a column of 0 and 1" if scale else "0"
        graph = graph.with_notes(f"Numbers missing from the features, taken as {stand_in}: {gaps:,}.")
    return graph


def _refuse_spoilt_numbers(column: pd.Series) -> None:
    """Measurements with a cell such as `#DIV/0!` are not categories, as the codes 1, 2 and X may be."""
    cells = column.dropna()
    values = numbers(cells)  # Raises where these are numbers with an ambiguous comma.
    valid = np.isfinite(values)
    is_measured = (values[valid] % 1 != 0).any() or values[valid].nunique() > _MAX_CATEGORIES
    if is_measured and 0.5 <= valid.mean() < 1:
        node, cell = next(cells[~valid].items())
        raise EmbedlabError(
            f"The column '{column.name}' holds numbers, but has {quoted([str(cell)])} for the node '{node}'. "
            "Write it as a plain number, or leave the cell blank."
        )


def _encoded(column: pd.Series, scale: bool) -> sparse.csc_array:
    if column.dtype.kind in "iuf":
        values = column.to_numpy(float)
        if scale and not np.isin(values[~np.isnan(values)], (0, 1)).all():
            values = (values - np.nanmean(values)) / (np.nanstd(values) or 1)
        return sparse.csc_array(np.where(np.isnan(values), 0, values)[:, None])
    _refuse_spoilt_numbers(column)
    categories = Labels.from_column(column)
    is_free_text = column.dropna().str.count(" ").mean() >= 3
    if not is_free_text and len(categories.classes) <= min(_MAX_CATEGORIES, max(10, column.count() / 2)):
        return sparse.csc_array(categories.members, dtype=np.float32)
    from sklearn.feature_extraction.text import TfidfVectorizer

    words = TfidfVectorizer(max_features=MAX_WORDS, sublinear_tf=True, token_pattern=r"\w+")
    with parsing(f"the column '{column.name}'", "words"):
        return sparse.csc_array(words.fit_transform(column.fillna("")))

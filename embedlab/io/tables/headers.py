"""Whether the first row of an edge table is a header, a line of counts or an edge."""

import re
from dataclasses import replace

import pandas as pd

from embedlab.io.ambiguity import ask
from embedlab.io.options import ReadOptions
from embedlab.io.tables.cells import MISSING, NUMBER, is_number
from embedlab.io.tables.column_names import endpoint_columns, is_heading, names_endpoints
from embedlab.io.tables.profiles import shape
from embedlab.io.tables.sheets import Sheet

_SAMPLE = 2000
_FEW_ROWS = 10


def name_edge_columns(sheet: Sheet, options: ReadOptions) -> Sheet:
    if sheet.named:
        return sheet
    comment = list(sheet.last_comment)
    may_be_header = options.header != "no" and sheet.comment_fits_columns
    if may_be_header and _names_edges(comment) and not endpoint_columns(sheet.first):
        return sheet.with_names(comment).with_notes(f"The header is the comment '{', '.join(comment[:4])}'.")
    shown = ", ".join(filter(None, sheet.first[:4]))
    if options.header == "yes" or (options.header == "auto" and _is_header(sheet, options)):
        return sheet.with_header().with_notes(f"The first row ({shown}) is a header.")
    return sheet.with_names().with_notes(f"There is no header: the first row ({shown}) is an edge.")


def words_above_numbers(first: list[str], body: pd.DataFrame) -> list[bool]:
    """For each column, whether a word stands above numbers, dates or codes."""
    flags = []
    for cell, (_, column) in zip(first[:50], body.head(_SAMPLE).items(), strict=False):
        filled = column[~column.isin(MISSING)]
        word = cell not in MISSING and not is_number(cell) and cell.lower().lstrip("+-") != "inf"
        pattern = NUMBER if re.search(r"\d", cell) else r".*\d.*"
        flags.append(word and len(filled) > 0 and bool(filled.str.fullmatch(pattern).all()))
    return flags


def _names_edges(row: list[str]) -> bool:
    return names_endpoints(row) or all(map(is_heading, row[:2]))


def _is_header(sheet: Sheet, options: ReadOptions) -> bool:
    """The evidence, strongest first."""
    first, body = sheet.first, sheet.cells.iloc[1:]
    chosen = {options.source_column, options.target_column, options.weight} - {""}
    if endpoint_columns(first) or any(name in first and not name.isdecimal() for name in chosen):
        return True
    if body.empty:
        return all(map(is_heading, first[:2]))
    if first[0] and len(first) > 2 and (body.iloc[:_SAMPLE, 0] == "").mean() > 0.5:  # It holds no ends.
        return _is_header(replace(sheet, cells=sheet.cells.iloc[:, 1:]), options)
    sample = body.head(_SAMPLE)
    ends = pd.concat([sample.iloc[:, 0], sample.iloc[:, 1]])
    if not first[0] and len(first) > 2 and sample.iloc[:, 0].is_unique:
        return True  # Above the row names of pandas and R.
    if first == [str(column) for column in range(len(first))] and not ends.str.isdecimal().any():
        return True  # The column numbers of pandas.
    contrasts = words_above_numbers(first, body)
    recurs = ends.isin(first[:2]).any() or any(body.iloc[:, end].isin(first[:2]).any() for end in (0, 1))
    # Beside ids that recur, `#DIV/0!` above numbers is a bad weight, not a column's name.
    if any(contrasts[2:]) and (not recurs or any(map(is_heading, first[2:]))):
        return True
    if recurs or any(map(is_number, first)):
        return False
    unfamiliar = not {shape(cell) for cell in first[:2]} & {shape(cell) for cell in ends.unique()}
    if endpoint_columns(first, enumerated=True) and len(first[0]) > 1:
        stem = re.escape(re.sub(r"(\d+|[A-Za-z])$", "", first[0]))
        return not ends.str.fullmatch(rf"{stem}(\d+|[A-Za-z])").any()
    if all(contrasts[:2]) or all(map(is_heading, first[:2])) or any(map(is_heading, first[2:])):
        return True
    question = ask(
        f"The first row of {sheet.name} ({', '.join(first[:4])}) could be a header or an edge: its names "
        "occur nowhere else.",
        ("The first row is a header", {"header": "yes"}),
        ("The first row is an edge", {"header": "no"}),
    )
    stands_out = unfamiliar and ends.map(shape).nunique() <= len(body) / 5
    if len(body) < _FEW_ROWS:
        if stands_out and not any(map(is_heading, first)):
            raise question
        return unfamiliar and any(map(is_heading, first))
    if any(map(is_heading, first)) or stands_out:
        return True
    uses = ends.map(ends.value_counts()).to_numpy().reshape(2, -1)
    if re.search(r"\d", first[0] + first[1]) or (uses == 1).all(axis=0).mean() > 0.05:
        return False
    raise question


def without_size_line(sheet: Sheet, options: ReadOptions) -> Sheet:
    """Without a first row that states how many nodes and edges follow."""
    if sheet.named or options.header != "auto" or options.skip_lines or len(sheet.cells) < 3:
        return sheet
    stated, body = [cell for cell in sheet.first if cell], sheet.cells.iloc[1:]
    if len(stated) > 3 or not all(cell.isascii() and cell.isdecimal() and len(cell) < 12 for cell in stated):
        return sheet
    counts = [int(cell) for cell in stated]
    if not _states_counts(counts, body):
        return sheet
    filled = (body != "").sum(axis=1)
    if (filled == len(counts)).any():
        raise ask(
            f"The first row of {sheet.name} ({', '.join(stated)}) could count the nodes and edges below it.",
            ("The first row states the counts", {"skip_lines": int(sheet.cells.index[0])}),
            ("The first row is an edge", {"header": "no"}),
        )
    body = body.loc[:, (body != "").any() | (body.columns.isin(body.columns[:2]))]
    return replace(sheet, cells=body).with_notes(f"Skipped the line of counts ({', '.join(stated)}).")


def _states_counts(counts: list[int], body: pd.DataFrame) -> bool:
    """Nodes alone, nodes and edges, or rows, columns and edges. Nodes without edges are counted too."""
    if len(counts) > 1 and len(body) not in (counts[-1], 2 * counts[-1]):
        return False
    ids = pd.concat([body.iloc[:, 0], body.iloc[:, 1]]).drop_duplicates()
    largest = pd.to_numeric(ids, errors="coerce").max()
    if len(counts) == 1:
        return counts[0] in (len(body), len(ids), largest, largest + 1)
    return counts[0] == len(ids) or (max(counts[:-1]) >= largest and sum(counts[:-1]) >= len(ids))

"""Which two columns of an edge table hold the nodes.

Two columns are accepted only on evidence: their names, nodes that they share beyond chance, or the usual
layout `u v [weight] [time]` with nothing against it. Anything else is asked about. Values can prompt a
question and order its answers, but resemblance alone never moves the ends.
"""

from collections.abc import Iterator
from itertools import combinations

from embedlab.errors import EmbedlabError
from embedlab.io.ambiguity import Choice, ask
from embedlab.io.options import NONE, ReadOptions
from embedlab.io.readers.edge_roles import given_columns, possible_weights
from embedlab.io.tables.cells import find_column, normalise_name
from embedlab.io.tables.column_names import (
    CLASSES,
    EDGE_IDS,
    EDGE_TYPES,
    NAMES,
    TIMES,
    WEIGHTS,
    are_different_kinds,
    by_name,
    endpoint_columns,
    is_heading,
    kind_of_node,
    side_names,
    stem,
)
from embedlab.io.tables.profiles import MIN_OVERLAP, Column, Pair
from embedlab.io.tables.sheets import ROW_NAMES
from embedlab.text import pluralise

_MAX_CANDIDATES = 12
_MAX_UNNAMED_COLUMNS = 30
_ROW_NUMBERS = set(EDGE_IDS) - {"id"}
_MIN_ROWS = 5
"""In fewer rows, numbers coincide too easily to count as evidence."""
_MAX_OFFERED_PAIRS = 6
_FEW_VALUES = 5
_CHOOSE = "If it does hold edges, choose their columns (--source-column, --target-column)."


def choose_ends(name: str, columns: list[Column], options: ReadOptions) -> Pair:
    names = [column.name for column in columns]
    given = [options.source_column, options.target_column]
    if not any(given):
        return _infer_ends(name, columns, options)
    source, target = (columns[names.index(find_column(each, names))] if each else None for each in given)
    usual = _named_ends(columns, options) or Pair(*_candidates(columns, options)[:2])
    return Pair(
        source or (usual.target if target is usual.source else usual.source),
        target or (usual.source if source is usual.target else usual.target),
    )


def _infer_ends(name: str, columns: list[Column], options: ReadOptions) -> Pair:
    named = _named_ends(columns, options)
    if named and (named.source.sample.empty or endpoint_columns([c.name for c in named.columns])):
        return named
    candidates = _candidates(columns, options)
    ends = named or Pair(*candidates[:2])
    if ends.source.sample.empty:
        return ends
    if len(columns) > _MAX_UNNAMED_COLUMNS and ends.target.is_unnamed:
        raise _not_edges(name)
    if options.layout == "auto":
        _check_further_columns(name, columns, ends, is_named=named is not None)
    return named or _ends_by_values(name, candidates, columns, options)


def _named_ends(columns: list[Column], options: ReadOptions) -> Pair | None:
    names = [column.name for column in columns]
    if places := endpoint_columns(names):
        return Pair(columns[places[0]], columns[places[1]])
    first, *pairs = (Pair(*two) for two in combinations(_candidates(columns, options), 2))
    kinds = [pair for pair in (first, *pairs) if are_different_kinds(pair.source.name, pair.target.name)]
    if first in kinds:
        return first
    if not (places := endpoint_columns(names, enumerated=True)):
        has_one_set = first.overlap >= MIN_OVERLAP and not side_names(first.source.name, first.target.name)
        has_one_set |= any(pair.is_text and pair.shares_nodes for pair in (first, *pairs))
        return kinds[0] if len(kinds) == 1 and not has_one_set else None
    pair = Pair(columns[places[0]], columns[places[1]])
    # Names such as score1 and score2, or x and y, are enumerated too.
    measures = any(column.has_fractions or column.has_dates for column in pair.columns)
    is_row_id = first.source.is_unique and not first.is_text and first.overlap < pair.overlap / 2
    outranked = first.source.place < places[0] and (measures or (first.overlap > 0 and not is_row_id))
    return None if pair.source.is_unnamed or outranked else pair


def _candidates(columns: list[Column], options: ReadOptions) -> list[Column]:
    """The columns that can hold ids: those without another role, by an option, a name or their values."""
    names = [column.name for column in columns]
    given = given_columns(names, options)
    free = [column for column in columns if column.name not in {*given, ROW_NAMES, "Unnamed: 0"}]
    if len(free) <= 2:
        return free if len(free) == 2 else columns
    first = Pair(*free[:2])
    named = by_name(names, (*WEIGHTS, *EDGE_TYPES, *TIMES))
    named += [column.name for column in free if column.step and normalise_name(column.name) in _ROW_NUMBERS]
    are_ids = first.overlap >= MIN_OVERLAP and first.source.has_fractions == first.target.has_fractions
    later = [c for c in free[_MAX_CANDIDATES:] if kind_of_node(c.name) or is_heading(stem(c.name))]
    found = [
        column
        for column in free[:_MAX_CANDIDATES] + later[:_MAX_CANDIDATES]
        if column.name not in named
        and (
            (column in first.columns and are_ids)
            or not (column.is_mostly_absent or column.has_fractions or column.has_dates)
        )
    ]
    return found if len(found) > 1 else free[:2]


def _ends_by_values(name: str, candidates: list[Column], columns: list[Column], options: ReadOptions) -> Pair:
    first, *others = (Pair(*two) for two in combinations(candidates, 2))
    # Columns that mostly agree, such as a status before and after, are not two ends.
    others = [pair for pair in others if 2 * pair.loops <= len(pair.source.sample)]
    pairs = [first, *others]
    doubt = ""
    if not (ends := _evident_ends(first, others, columns)):
        doubt = _against_first(first, others, columns, options)
        ends = min(pairs, key=_rank) if doubt else first
    _refuse_other_tables(name, columns, ends, options)
    if doubt:
        likely = [pair for pair in sorted(pairs, key=_rank) if _oddities(pair) <= _oddities(ends)]
        offered = dict.fromkeys([*likely[:_MAX_OFFERED_PAIRS], first])
        raise ask(
            f"It is not clear which columns of {name} hold the nodes: {doubt}.",
            *(choice for pair in offered for choice in _choices(pair, columns, options)),
            *_other_layouts(ends, columns, options),
        )
    if len(choices := _choices(ends, columns, options)) > 1:
        cause = f"The nodes of {name} are in {ends}, but it is not clear which numbers are weights."
        raise ask(cause, *choices)
    return ends


def _evident_ends(first: Pair, others: list[Pair], columns: list[Column]) -> Pair | None:
    """The only columns that share their nodes, or else the ends of triples such as `oslo lies_in norway`."""
    if first.shares_nodes:
        return first
    if sharing := sorted((pair for pair in others if pair.shares_nodes), key=_rank):
        best = sharing[0]
        displaced = [column for column in first.columns if column not in best.columns]
        is_explained = (best.is_text and len(displaced) == 1) or all(_what_else(c, best) for c in displaced)
        is_alone = all(pair is best or pair.renames(best) for pair in sharing)
        return best if is_explained and is_alone else None
    if len(columns) == 3 and all(column.is_text for column in columns):
        subject, verb, _ = columns
        if len(verb.values) == 1 and min(verb.values)[0].islower() and not verb.shapes & subject.shapes:
            return Pair(subject, columns[2])
    return None


def _against_first(first: Pair, others: list[Pair], columns: list[Column], options: ReadOptions) -> str:
    """What speaks against the first two columns that can hold ids, if anything does."""
    rows = len(first.source.sample)
    for pair in sorted(others, key=_rank):
        added = [column for column in pair.columns if column not in first.columns]
        displaced = [column for column in first.columns if column not in pair.columns]
        is_plausible = (rows >= _MIN_ROWS or pair.is_text) and not any(
            _cannot_be_an_end(c, first) for c in added
        )
        for column in displaced if is_plausible else ():
            if what := _what_else(column, pair):
                return f"{column} {what}"
        # Weights overlap small ids too, but take fewer values than the ends.
        is_varied = is_plausible and len(added[0].values) > max(len(displaced[0].values), _FEW_VALUES)
        fits_better = pair.overlap > first.overlap or pair.loops_and_repeats < first.loops_and_repeats
        if pair.shares_nodes or (is_varied and fits_better and pair.overlap >= MIN_OVERLAP):
            return f"{pair} have values in common"
    if not first.source.is_unnamed:
        return ""
    if first.target.place > 1 and others:
        return "it has no header, and does not start with two columns of ids"
    if first.target.place > 1 and first.overlap:
        return f"it has no header, and {first} may number one set of nodes or two"
    numbers = [c for c in columns[first.target.place + 1 :] if c.is_numeric and c.is_unnamed]
    if len(numbers) > 2 and options.layout == "auto":
        return "it has no header, and more columns of numbers than a weight and a time"
    return ""


def _cannot_be_an_end(column: Column, first: Pair) -> bool:
    """Whether a further column is too unlike the first two to take the place of either."""
    source, target = first.columns
    if source.is_text and source.shapes <= target.shapes and not column.shapes & target.shapes:
        return True
    is_clock = column.step or (column.has_times and 2 * len(column.values) > len(column.sample))
    return column.is_written_as_floats or bool(is_clock and not (source.step or target.step))


def _rank(pair: Pair) -> tuple[bool, bool, int, float]:
    """The likeliest ends sort first."""
    return not (pair.shares_nodes and pair.is_text), not pair.shares_nodes, _oddities(pair), -pair.overlap


def _oddities(pair: Pair) -> int:
    return sum(bool(column.step or column.has_times or len(column.values) == 1) for column in pair.columns)


def _what_else(column: Column, ends: Pair) -> str:
    """What a column looks like beside `ends`, if not like nodes."""
    count = len(column.values)
    if normalise_name(column.name) in EDGE_IDS and column.is_unique:
        return "numbers the rows"
    if column.step and not all(end.step for end in ends.columns):
        return "counts the rows" if column.step == 1 else "ticks like a clock"
    if column.has_times and not any(end.has_times for end in ends.columns):
        return "looks like times"
    if column.is_written_as_floats and not any(end.is_written_as_floats for end in ends.columns):
        return "looks like measurements"
    is_one_set = ends.overlap >= MIN_OVERLAP or ends.shares_nodes
    fewest = len(ends.nodes) if is_one_set else min(len(end.values) for end in ends.columns)
    if column.is_text and (count <= 3 or ends.source.place < column.place < ends.target.place):
        fewest *= 2  # A relation.
    is_category = column.is_text or count <= _FEW_VALUES or is_one_set
    if is_category and 2 * count <= min(fewest, len(column.sample)):
        return f"has only {pluralise(count, 'value')}"
    if column.is_text and column.is_unique and all(len(end.values) > 1 for end in ends.columns):
        return "differs in every row"
    return ""


def _choices(ends: Pair, columns: list[Column], options: ReadOptions) -> list[Choice]:
    edges = f"Edges between {ends}"
    if options.weight or not (numbers := possible_weights(columns, ends, options)):
        return [(edges, ends.options)]
    weighted = [(f"{edges}, weighted by {c}", ends.options | {"weight": c.option}) for c in numbers[:3]]
    return [(f"{edges}, without weights", ends.options | {"weight": NONE}), *weighted]


def _other_layouts(ends: Pair, columns: list[Column], options: ReadOptions) -> Iterator[Choice]:
    if options.bipartite == "auto" and ends.overlap and not ends.shares_nodes:
        yield f"Edges between {ends}, as two sides", ends.options | {"bipartite": "yes"}
    if options.layout == "auto" and len(columns) > 3 and all(column.is_numeric for column in columns[1:]):
        yield "A matrix", {"layout": "matrix"}


def _refuse_other_tables(name: str, columns: list[Column], ends: Pair, options: ReadOptions) -> None:
    source, target = ends.columns
    key, after = source, columns[columns.index(source) + 1]
    one_row_each = key.is_unique and not ends.overlap
    has_node_columns = normalise_name(key.name) in ("id", "node", "name") and by_name(
        [after.name], NAMES + CLASSES
    )
    if has_node_columns or (one_row_each and normalise_name(key.name) == "id"):
        raise EmbedlabError(
            f"{name} looks like a table of nodes. Give it beside the edges (--nodes). {_CHOOSE}"
        )
    if normalise_name(target.name) == "weight" or (after.has_fractions and one_row_each):
        raise _not_edges(name)
    rows = len(source.sample)
    as_edges = f"Edges between {ends}", ends.options
    if rows >= _MIN_ROWS and ends.nodes <= {"0", "1"}:
        as_matrix = [("A matrix", {"layout": "matrix"})] if options.layout == "auto" else []
        raise ask(f"All ids in {ends} of {name} are 0 or 1.", *as_matrix, as_edges)
    are_classes = target.values == {"0", "1"} or not target.shapes & source.shapes
    if rows >= 20 and source.is_unique and len(target.values) == 2 and are_classes:
        raise ask(
            f"In {name}, {target} has only 2 values, like the classes in a table of nodes. Give such a "
            "table beside the edges (--nodes).",
            as_edges,
        )


def _not_edges(name: str) -> EmbedlabError:
    return EmbedlabError(f"{name} looks like vectors or measurements, not like edges. {_CHOOSE}")


def _check_further_columns(name: str, columns: list[Column], ends: Pair, is_named: bool) -> None:
    """A third column of the same nodes makes each row a list of neighbours, or leaves some out."""
    if ends.target.place > 2 or len(columns) < 3:
        return
    listed = [column for column in columns if column.name != ROW_NAMES]
    others = [column for column in listed if column not in ends.columns and column.values]
    if is_named and ends.source is listed[0]:
        others = [column for column in others if stem(column.name) == stem(ends.target.name)]
    further = [column for column in others if _holds_nodes(column, ends, listed[0])]
    if further:
        first = Pair(*listed[:2])
        header = {} if listed[0].is_unnamed else {"header": "yes"}
        raise ask(
            f"In {name}, {further[0]} holds the same nodes as {ends}.",
            ("Each row is a node and its neighbours", {"layout": "adjacency", **header}),
            *(
                (f"Edges between {pair} only", pair.options)
                for pair in {str(p): p for p in (first, ends)}.values()
            ),
        )


def _holds_nodes(column: Column, ends: Pair, key: Column) -> bool:
    # A column that repeats one of its row's ends, such as the winner of a match, adds no node.
    is_new = (column.ids != ends.source.ids) & (column.ids != ends.target.ids)
    cells = column.filled[is_new[column.filled.index]]
    if 2 * len(cells) <= len(column.filled):
        return False
    if column is not key and not column.is_unnamed and stem(column.name) == stem(ends.target.name):
        return True
    share = cells.isin(ends.nodes).mean()
    is_list = key.is_unique and len(cells) == len(column.filled)
    is_ragged = column.is_unnamed and len(column.filled) < len(column.sample)
    if column.is_text:
        is_ragged_list = is_list and is_ragged and ends.overlap > 0 and column.shapes <= key.shapes
        return bool(is_ragged_list or (share >= 0.3 and ends.overlap > 0))
    is_list &= column.is_unnamed or column is key
    varied = 3 * len(column.values) >= min(len(ends.nodes), len(cells))
    return bool(is_list and varied and share >= 0.8 and len(column.sample) >= _MIN_ROWS)

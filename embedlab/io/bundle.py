"""Which sheet of a workbook, or file of an archive, holds the edges, the node table and the features."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from embedlab.errors import EmbedlabError
from embedlab.io.ambiguity import Choice, ask
from embedlab.io.archive import read_members, zipped
from embedlab.io.files import File, Source, Upload, open_contents, open_files
from embedlab.io.options import NONE, ReadOptions
from embedlab.io.parts import Part, parts_of
from embedlab.io.raw_graph import RawGraph
from embedlab.io.readers.formats import can_be_cut, read_raw_graph
from embedlab.io.readers.readings import settle
from embedlab.io.tables.cells import find_column
from embedlab.io.tables.sheets import Sheet
from embedlab.progress import SILENT, Progress

_MAX_LISTED = 20
_EVIDENCE_OF_EDGES: tuple[Callable[[Part], bool], ...] = (
    lambda part: not part.has_one_column,
    lambda part: part.named_as_edges,
    lambda part: part.has_edge_header,
    lambda part: not (part.named_as_nodes or part.named_as_features or part.named_as_document),
)
"""Strongest first. Each narrows the candidates, unless it would leave none."""


@dataclass(frozen=True)
class Bundle:
    """A source's edges, with the node data that came in the same archive, workbook or folder."""

    edges: File | Sheet
    nodes: File | Sheet | None = None
    features: File | Sheet | None = None
    notes: tuple[str, ...] = ()
    """For the report: the sheets or files that have none of these roles."""
    names: tuple[str, ...] = ()
    """The sheets or files to choose from. A single table has none."""


def as_upload(path: Path) -> Upload:
    """All that reading `path` takes from the disk, as one file."""
    if path.is_dir():
        return Upload(path.name, zipped(read_members(path)))
    if companion := _companion(path):
        return Upload(
            f"{path.stem}.zip", zipped({each.name: each.read_bytes() for each in (path, companion)})
        )
    return Upload(path.name, path.read_bytes())


def _companion(path: Path) -> Path | None:
    """The node table that lies beside a LINQS edge list."""
    content = path.with_suffix(".content")
    return content if path.suffix == ".cites" and content.is_file() else None


def open_bundle(
    source: Source, options: ReadOptions, head: int | None = None, progress: Progress = SILENT
) -> Bundle:
    contents = open_contents(source, options.encoding, head, progress, can_be_cut)
    files = contents.files
    if not isinstance(source, Upload) and (companion := _companion(Path(source))):
        files = files + open_files(companion, options.encoding, head)
    if len(files) == 1 and not (contents.is_archive or files[0].is_workbook):
        return Bundle(files[0])
    parts = parts_of(files)
    choices = [part for part in parts if not part.is_empty]
    visible = [part for part in choices if not part.is_hidden]
    nodes = _chosen(options.node_sheet, choices) if options.node_sheet.lower() not in ("", NONE) else None
    candidates = _edge_candidates([part for part in visible if part is not nodes] or visible)
    if len(candidates) > 1 and not options.sheet:
        _ask_for_edges(candidates, options)
    edges = _chosen(options.sheet, choices) if options.sheet else candidates[0]
    if edges is nodes:
        raise EmbedlabError(
            f"{edges.name} cannot hold both the edges and the node table. Change one (--sheet, --node-sheet)."
        )
    rest = [part for part in visible if part not in (edges, nodes)]
    features = next((part for part in rest if part.named_as_features), None)
    if not options.node_sheet:
        rivals = [part for part in candidates if part.repeats_first_column]
        nodes = _node_part([part for part in rest if part not in (features, *rivals)], edges)
    return Bundle(
        edges.open(options.skip_lines),
        _opened_last(nodes, progress),
        _opened_last(features, progress),
        _notes([part for part in parts if part not in (edges, nodes, features)], contents.skipped),
        tuple(part.name for part in choices),
    )


def _chosen(name: str, parts: list[Part]) -> Part:
    names = [part.name for part in parts]
    return parts[names.index(find_column(name, names, "sheet or file"))]


def _opened_last(part: Part | None, progress: Progress) -> File | Sheet | None:
    """Node data is read after the edges, so its progress must not start again."""
    opened = part.open() if part else None
    return replace(opened, progress=progress.part(1, 1)) if isinstance(opened, File) else opened


def _edge_candidates(parts: list[Part]) -> list[Part]:
    """Only its name sets a table of edges above others that resemble it."""
    candidates = parts
    for suggests_edges in _EVIDENCE_OF_EDGES:
        if len(candidates) > 1:
            candidates = list(filter(suggests_edges, candidates)) or candidates
    if len(candidates) > 1:
        candidates = _without_node_tables(candidates)
    if len(candidates) == 1 < len(parts) and not candidates[0].named_as_edges:
        others = [part for part in parts if not (part in candidates or part.named_as_features)]
        candidates += [part for part in others if part.resembles(candidates[0])]
    return candidates


def _without_node_tables(parts: list[Part]) -> list[Part]:
    """A node table lists each node once. Nothing is known of a file that is no table."""
    repeating = [part for part in parts if part.repeats_first_column]
    if len(repeating) != 1:
        return parts
    return [part for part in parts if part in repeating or part.named_as_edges or not part.columns]


def _ask_for_edges(candidates: list[Part], given: ReadOptions) -> None:
    """Always raises, with the size of each graph."""
    names = [part.name for part in candidates]

    def read(options: ReadOptions) -> RawGraph:
        choices: list[Choice]
        if not options.sheet:
            choices = [(f"The edges of {name}", {"sheet": name}) for name in names[:_MAX_LISTED]]
            raise ask(f"The edges could be in any of {_listed(names)} (--sheet).", *choices)
        return read_raw_graph(_chosen(options.sheet, candidates).open(options.skip_lines), options)

    settle(read, given)


def _node_part(parts: list[Part], edges: Part) -> Part | None:
    """The table that is named as one of nodes or, failing that, has the most ids of the edges."""
    tables = [part for part in parts if not (part.named_as_edges or part.resembles(edges))]
    named = [part for part in tables if part.named_as_nodes]
    others = [part for part in tables if len(part.columns) > 1 and not part.named_as_document]
    if len(parts) > 1 and len(others) > 1:
        others = [part for part in others if part.count_ids_of(edges)]
    return max(
        named or others, key=lambda part: (not part.has_one_column, part.count_ids_of(edges)), default=None
    )


def _notes(unused: list[Part], skipped: list[str]) -> tuple[str, ...]:
    names = [
        f"{part.name} (empty)" if part.is_empty else f"{part.name} (hidden)" if part.is_hidden else part.name
        for part in unused
    ]
    if not (names := names + skipped):
        return ()
    return (f"Sheets or files that are not used: {_listed(names)} (--sheet, --node-sheet).",)


def _listed(names: list[str]) -> str:
    shown = ", ".join(names[:_MAX_LISTED])
    return f"{shown} and {len(names) - _MAX_LISTED:,} more" if len(names) > _MAX_LISTED else shown

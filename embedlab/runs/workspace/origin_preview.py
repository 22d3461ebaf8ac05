"""What an origin would open as, and what it asks, before it is opened."""

from dataclasses import replace

from embedlab.graph import Graph
from embedlab.io import Preview, Upload, preview
from embedlab.io.ambiguity import AmbiguousInput
from embedlab.io.archive import is_workspace
from embedlab.io.preview import Question, question_of
from embedlab.io.table_head import NODE_ROLES
from embedlab.progress import Progress
from embedlab.runs.workspace.graph_origin import Origin


def is_saved_workspace(origin: Origin) -> bool:
    """Whether it opens with its runs and settings, not as a graph to which something is done."""
    return is_workspace(origin.source) and origin == Origin(origin.source)


def has_edge_file(origin: Origin) -> bool:
    """Whether its edges are read from a file, and so could be read in another way."""
    return not (origin.parent or origin.is_dataset or is_workspace(origin.source))


def adding(origin: Origin, tables: tuple[Upload, ...], features: Upload | None) -> Origin:
    """With more node data. A table replaces an earlier one of the same name."""
    names = {table.name for table in tables}
    kept = [each for each in origin.nodes if not (isinstance(each, Upload) and each.name in names)]
    return replace(origin, nodes=(*kept, *tables), features=features or origin.features)


def without_table(origin: Origin, place: int) -> Origin:
    """Without one of its node tables, and the options that may name that table's columns."""
    stale = (*NODE_ROLES, "feature_columns")
    options = {name: value for name, value in origin.options.items() if name not in stale}
    return replace(origin, nodes=origin.nodes[:place] + origin.nodes[place + 1 :], options=options)


def preview_of(origin: Origin, progress: Progress) -> Preview:
    source, options = _source(origin, progress), dict(origin.options)
    if is_workspace(origin.source) and isinstance(source, Graph) and source.label:
        options.setdefault("label", source.label)  # Saved work keeps its class column when it is read.
    return preview(source, origin.nodes, progress=progress, **options)


def load_or_ask(origin: Origin, progress: Progress) -> Graph | Question:
    try:
        return origin.load(progress)
    except AmbiguousInput as asked:
        return question_of(asked, _source(origin, progress), origin.options, progress)


def _source(origin: Origin, progress: Progress) -> str | Upload | Graph:
    if origin.added:
        return origin.all_edges(progress)
    if has_edge_file(origin):
        return origin.source
    return origin.unedited.load(progress)

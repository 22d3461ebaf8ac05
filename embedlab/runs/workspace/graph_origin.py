"""Where a graph came from, so that it can be opened again: here, in Python, or on the command line."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from embedlab.datasets import datasets, load_dataset, open_graph
from embedlab.graph import Graph, toggle_edges
from embedlab.hashing import digest
from embedlab.io import ReadOptions, Upload, label_from_ids, read_graph
from embedlab.io.archive import is_workspace
from embedlab.io.bundle import as_upload
from embedlab.io.flags import command_line, flags
from embedlab.io.more_edges import header_option, with_more_edges
from embedlab.io.options import NONE
from embedlab.io.table_head import NODE_ROLES
from embedlab.params import Value, as_text, assignments
from embedlab.progress import SILENT, Progress
from embedlab.runs.workspace.tags import Tag, tag_columns, with_tags

File = str | Upload
EDGE_OPTIONS = ("sheet", "source_column", "target_column")
"""The reading options that take another graph from the same file."""
_LATER_OPTIONS = (
    "feature_columns", "keep_types", "since", "until", "strongest", "min_weight", "min_degree",
    "largest_component",
)  # fmt: skip
"""The reading options that apply once all edges are together."""


@dataclass(frozen=True)
class Origin:
    source: File
    """A dataset's name, a path or an upload."""
    nodes: tuple[File, ...] = ()
    """The node tables, in the order in which they are joined."""
    features: File | None = None
    options: Mapping[str, Value] = field(default_factory=dict)
    """The reading options that are not at their defaults."""
    settings: Mapping[str, Value] = field(default_factory=dict)
    """A generator's settings."""
    listed: str = ""
    """Pasted ids, which become a class column."""
    toggled: tuple[tuple[int, int], ...] = ()
    """Pairs of the source's rows whose edge was added, or removed, by hand."""
    tags: tuple[Tag, ...] = ()
    parent: "Origin | None" = None
    """For a graph that was opened from a selection, the graph in which that was made. They share a source."""
    subset: tuple[str, ...] = ()
    """The ids of that selection."""
    added: tuple[Upload, ...] = ()
    """Files of further edges. Node data and filters apply to all edges together."""
    extends: "Origin | None" = None
    """The origin before the last of those came, for as long as runs extend its vectors and do not train."""

    def __post_init__(self) -> None:
        ReadOptions.of(self.options)  # Refuses `nodes`, through which a link could name a path.

    @classmethod
    def named(
        cls, text: str, nodes: tuple[File, ...], features: File | None, options: Mapping[str, Value]
    ) -> "Origin":
        """A command line's GRAPH, where a generator's settings follow a colon: `tree:depth=3,branching=2`."""
        name, colon, settings = text.partition(":")
        if colon and name in datasets() and not Path(text).exists():
            return cls(name, nodes, features, options, assignments(settings.split(",")))
        return cls(text, nodes, features, options)

    @property
    def is_dataset(self) -> bool:
        return isinstance(self.source, str) and self.source in datasets() and not Path(self.source).is_file()

    @property
    def is_public(self) -> bool:
        """Whether any embedlab can open it from its description alone."""
        has_files = self.nodes or self.added or self.features is not None
        return self.is_dataset and not has_files and (self.parent is None or self.parent.is_public)

    @property
    def uploads(self) -> list[Upload]:
        files = (self.source, *self.nodes, self.features, *self.added)
        inherited = [file for each in (self.parent, self.extends) if each for file in each.uploads]
        return [each for each in files if isinstance(each, Upload)] + inherited

    @property
    def unedited(self) -> "Origin":
        return Origin(self.source, settings=self.settings, parent=self.parent, subset=self.subset)

    @property
    def edges_key(self) -> str:
        """The same for two origins of one graph, however each was labelled, trimmed or edited.

        Shared ids would prove nothing: most graphs number their nodes.
        """
        if self.parent:
            return digest(self.parent.edges_key, self.subset)
        source = self.source.fingerprint if isinstance(self.source, Upload) else self.source
        return digest(
            source, sorted(self.settings.items()), [self.options.get(name) for name in EDGE_OPTIONS]
        )

    def in_memory(self) -> "Origin":
        """With the content of its files in place of their paths, so that it does not depend on the disk."""
        return replace(
            self,
            source=self.source if self.is_dataset else _in_memory(self.source),
            nodes=tuple(map(_in_memory, self.nodes)),
            features=self.features and _in_memory(self.features),
        )

    def load(self, progress: Progress = SILENT) -> Graph:
        graph = with_tags(self._read(progress), self.tags) if self.tags else self._read(progress)
        graph = graph.with_label(self._tag_as_label) if self._tag_as_label else graph
        return label_from_ids(graph, self.listed) if self.listed.strip() else graph

    def all_edges(self, progress: Progress = SILENT) -> Graph:
        """The source with the added edges, before any node table or filter."""
        later = (*_LATER_OPTIONS, *(NODE_ROLES if self.nodes or self.features else ()))
        options = {name: value for name, value in self._read_options.items() if name not in later}
        steps = len(self.added) + 1
        graph = replace(self.unedited, options=options, toggled=self.toggled)._read(progress.step(0, steps))
        options = {name: value for name, value in options.items() if name not in NODE_ROLES}
        is_file = not (self.parent or self.is_dataset or is_workspace(self.source))
        for place, file in enumerate(self.added, 1):
            header = {"header": header_option(_in_memory(self.source), file, options)} if is_file else {}
            graph = with_more_edges(graph, file, options | header, progress.step(place, steps))
        return graph

    def _read(self, progress: Progress) -> Graph:
        extras = {"nodes": self.nodes, "features": self.features, **self._read_options}
        if self.added:
            graph = self.all_edges(progress)
        elif self.parent:
            whole = self.parent.load(progress)
            graph = whole.subgraph(np.flatnonzero(whole.ids.isin(self.subset)))
            note = f"These nodes were selected among the {whole.n_nodes:,} of {whole.title}."
            graph = replace(graph, title=f"Part of {whole.title}", report=(note,))
        elif isinstance(self.source, Upload):
            return read_graph(self.source, progress=progress, **extras)
        elif self.settings or self.toggled:
            graph = load_dataset(self.source, progress, **self.settings)
            # Before any filter, which would renumber the rows.
            graph = toggle_edges(graph, self.toggled) if self.toggled else graph
        else:
            return open_graph(self.source, progress, **extras)
        return read_graph(graph, progress=progress, **extras) if self._read_arguments else graph

    def python(self) -> str:
        """Code that leaves this graph in `graph`."""
        extras = keywords(self._read_arguments)
        if self.parent or self.added or self._tag_as_label:
            return 'graph = el.load_workspace("work.embedlab").graph  # Save the workspace under this name.'
        if not self.is_dataset:
            lines = [f"graph = el.read_graph({file_name(self.source)!r}{extras})"]
        else:
            lines = [f"graph = el.load_dataset({self.source!r}{keywords(self.settings)})"]
            if self.toggled:
                lines.append(f"graph = el.toggle_edges(graph, {list(self.toggled)})")
            if extras:
                lines.append(f"graph = el.read_graph(graph{extras})")
        if self.listed.strip():
            lines.append(f"graph = el.label_from_ids(graph, {self.listed!r})")
        return "\n".join(lines)

    def arguments(self) -> str | None:
        """GRAPH and its options; None if the graph was changed by hand, which no option can say."""
        if self.listed.strip() or self.toggled or self.parent or self.added or self._tag_as_label:
            return None
        settings = ",".join(f"{name}={as_text(value)}" for name, value in self.settings.items())
        graph = f"{file_name(self.source)}:{settings}" if settings else file_name(self.source)
        return f"{command_line([graph])} {flags(self._read_arguments)}".rstrip()

    def toggling(self, first: int, second: int) -> "Origin":
        pair = (min(first, second), max(first, second))
        return replace(self, toggled=tuple(sorted(set(self.toggled) ^ {pair})))

    @property
    def _tag_as_label(self) -> str | None:
        label = str(self.options.get("label"))
        return label if label in tag_columns(self.tags) else None

    @property
    def _read_options(self) -> Mapping[str, Value]:
        """Tags are added after reading, which therefore cannot take the classes from one."""
        return {**self.options, "label": NONE} if self._tag_as_label else self.options

    @property
    def _read_arguments(self) -> dict[str, Value | list[str]]:
        """The names of the attached files, and the reading options that are not at their defaults."""
        tables = [file_name(each) for each in self.nodes]
        files = {"nodes": tables[0] if len(tables) == 1 else tables, "features": file_name(self.features)}
        return {key: name for key, name in files.items() if name} | ReadOptions.of(
            self._read_options
        ).changed()


def keywords(values: Mapping[str, object]) -> str:
    return "".join(f", {name}={value!r}" for name, value in values.items())


def file_name(file: File | None) -> str:
    return file.name if isinstance(file, Upload) else file or ""


def _in_memory(file: File) -> Upload:
    return file if isinstance(file, Upload) else as_upload(Path(file).expanduser())

"""What a map can be coloured by, for the app, the command line and Python alike."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from embedlab.errors import unknown
from embedlab.figures.colours import Colouring, Source
from embedlab.figures.maps import Sizing
from embedlab.figures.maps.sizes import MEASURES
from embedlab.graph import Graph
from embedlab.io.options import NONE
from embedlab.labels import Labels
from embedlab.params import Value
from embedlab.progress import SILENT, Progress
from embedlab.runs.results.groups.choices import chosen_grouping, chosen_resolution, with_chosen_names
from embedlab.runs.results.groups.grouping import KMEANS, LOUVAIN, Grouping
from embedlab.runs.run import Run

COLUMN, LEARNED = "column ", "learned "
_SYNONYMS = {LOUVAIN: "community", KMEANS: "cluster", "class": "label"}


@dataclass(frozen=True, eq=False, kw_only=True)
class GroupColouring(Colouring):
    grouping: Grouping


def colour_titles(run: Run) -> dict[str, str]:
    """The title of each kind of colouring; the default first."""
    graph = run.graph
    columns = [name for name in graph.nodes if name not in (graph.label, graph.name_column)]
    return {
        **({"label": f"Class ({graph.label})"} if graph.labels else {}),
        **{f"{LEARNED}{name}": f"{name} ({run.method.title})" for name in run.colourings},
        "community": "Louvain community",
        "cluster": "k-means cluster",
        **MEASURES,
        **{f"{COLUMN}{name}": name for name in columns},
    }


def colour_kind(run: Run, name: str | None) -> str:
    """The kind that a user means by `name`. A column comes before anything else of its name."""
    graph, titles = run.graph, colour_titles(run)
    if name is None:
        return next(iter(titles))
    if name in graph.nodes:
        return "label" if name == graph.label else f"{COLUMN}{name}"
    known = {kind.removeprefix(LEARNED).lower(): kind for kind in titles if not kind.startswith(COLUMN)}
    known |= {synonym: kind for synonym, kind in _SYNONYMS.items() if kind in titles} | {NONE: NONE}
    if name.lower() not in known:
        raise unknown("colouring or node column", name, [*known, *graph.nodes])
    return known[name.lower()]


def needs_vectors(kind: str) -> bool:
    return kind == "cluster" or kind.startswith(LEARNED)


def colouring_of(run: Run, kind: str, choices: Mapping[str, Value], progress: Progress = SILENT) -> Colouring:
    """`kind` is a key of `colour_titles`, or "none". `choices` are those that `group_choices` picks."""
    graph = run.graph
    if kind == "community":
        source = Source(LOUVAIN, {"resolution": chosen_resolution(choices)})
        return _of_groups(chosen_grouping(run, LOUVAIN, choices, progress), source)
    if kind == "cluster":
        clusters = chosen_grouping(run, KMEANS, choices, progress)
        return _of_groups(clusters, Source(KMEANS, {"k": len(clusters.groups.classes)}, run))
    if kind in MEASURES:
        measure = Sizing.of_measure(graph, kind)
        return Colouring.of_values(measure.title, measure.values.astype(float))
    if kind.startswith(LEARNED):
        name, source = kind.removeprefix(LEARNED), Source(run.method.name, {}, run)
        values = run.embedding(progress).named("colour")[name]
        if values.dtype.kind == "f":
            return replace(Colouring.of_values(name, values), source=source)
        return _of_groups(with_chosen_names(Grouping(graph, name, Labels.numbered(values)), choices), source)
    if kind == NONE:
        return Colouring.plain(graph.n_nodes)
    column = str(graph.label) if kind == "label" else kind.removeprefix(COLUMN)
    plain = label_colouring(graph) if kind == "label" else Colouring.of_column(column, graph.nodes[column])
    if not plain.classes:
        return plain
    classes = Grouping(graph, column, Labels.from_column(graph.nodes[column]), column)
    return _of_groups(with_chosen_names(classes, choices))


def _of_groups(grouping: Grouping, source: Source | None = None) -> GroupColouring:
    named = Colouring.of_labels(grouping.title, grouping.labels)
    return GroupColouring(named.title, named.groups, named.captions, source=source, grouping=grouping)


def label_colouring(graph: Graph) -> Colouring:
    if graph.label_obstacle:
        return Colouring.of_values(str(graph.label), graph.nodes[graph.label].to_numpy(float))
    if graph.labels:
        return Colouring.of_labels(str(graph.label), graph.labels)
    return Colouring.plain(graph.n_nodes)

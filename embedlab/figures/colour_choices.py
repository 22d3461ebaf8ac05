"""What a map can be coloured by, for the app, the command line and Python alike."""

from dataclasses import dataclass, replace

from embedlab.errors import unknown
from embedlab.figures.colours import Colouring, Source
from embedlab.figures.maps import Sizing
from embedlab.figures.maps.sizes import MEASURES
from embedlab.graph import Graph
from embedlab.io.options import NONE
from embedlab.labels import Labels
from embedlab.progress import SILENT, Progress
from embedlab.runs.results.groups.grouping import KMEANS, LOUVAIN, grouping_of
from embedlab.runs.run import Run

COLUMN, LEARNED = "column ", "learned "
_SYNONYMS = {LOUVAIN: "community", KMEANS: "cluster", "class": "label"}


def colour_titles(run: Run) -> dict[str, str]:
    """The title of each kind of `ColourChoice`; the default first."""
    graph = run.graph
    columns = [name for name in graph.nodes if name not in (graph.label, graph.name_column)]
    return {
        **({"label": f"Class ({graph.label})"} if graph.labels else {}),
        **{f"{LEARNED}{name}": f"{name} ({run.method.title})" for name in run.method.colourings},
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


@dataclass(frozen=True)
class ColourChoice:
    kind: str
    """A key of `colour_titles`, or "none"."""
    clusters: int | None = None
    resolution: float = 1.0

    @property
    def needs_vectors(self) -> bool:
        return self.kind == "cluster" or self.kind.startswith(LEARNED)

    def colouring(self, run: Run, progress: Progress = SILENT) -> Colouring:
        graph, kind = run.graph, self.kind
        if kind in ("community", "cluster"):
            return self._of_groups(run, progress)
        if kind in MEASURES:
            measure = Sizing.of_measure(graph, kind)
            return Colouring.of_values(measure.title, measure.values.astype(float))
        if kind.startswith(LEARNED):
            return _learned_colouring(run, kind.removeprefix(LEARNED), progress)
        if kind.startswith(COLUMN):
            return Colouring.of_column(kind.removeprefix(COLUMN), graph.nodes[kind.removeprefix(COLUMN)])
        return label_colouring(graph) if kind == "label" else Colouring.plain(graph.n_nodes)

    def _of_groups(self, run: Run, progress: Progress) -> Colouring:
        by = LOUVAIN if self.kind == "community" else KMEANS
        found = grouping_of(
            run.graph, by, run, resolution=self.resolution, clusters=self.clusters, progress=progress
        )
        if by == LOUVAIN:
            source = Source(by, {"resolution": self.resolution})
        else:
            source = Source(by, {"k": len(found.groups.classes)}, run)
        return replace(Colouring.of_labels(found.title, found.labels), source=source)


def label_colouring(graph: Graph) -> Colouring:
    if graph.label_obstacle:
        return Colouring.of_values(str(graph.label), graph.nodes[graph.label].to_numpy(float))
    if graph.labels:
        return Colouring.of_labels(str(graph.label), graph.labels)
    return Colouring.plain(graph.n_nodes)


def _learned_colouring(run: Run, name: str, progress: Progress) -> Colouring:
    values = run.embedding(progress).named("colour")[name]
    if values.dtype.kind == "f":
        colouring = Colouring.of_values(name, values)
    else:
        colouring = Colouring.of_labels(name, Labels.numbered(values))
    return replace(colouring, source=Source(run.method.name, {}, run))

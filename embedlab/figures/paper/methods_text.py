"""How a figure was made, as a paragraph for a paper's methods, with its references."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from embedlab.datasets import datasets
from embedlab.figures.maps import Scene
from embedlab.figures.maps.sizes import MEASURES
from embedlab.figures.paper.references import Reference, references_for
from embedlab.graph import Graph
from embedlab.io import ReadOptions
from embedlab.methods.base import Method
from embedlab.params import Value, as_text
from embedlab.runs.precomputed import Imported
from embedlab.runs.results.groups.grouping import KMEANS, LOUVAIN
from embedlab.runs.results.maps import Picture
from embedlab.runs.run import Run
from embedlab.runs.workspace.graph_origin import Origin, file_name
from embedlab.text import pluralise

_EDITS = {
    "keep_types": "only edges of the types {} were kept",
    "since": "edges from before {} were dropped",
    "until": "edges from after {} were dropped",
    "min_weight": "edges that weigh less than {} were dropped",
    "strongest": "only each node's {} strongest edges were kept",
    "min_degree": "nodes were dropped until all had at least {} neighbours",
    "largest_component": "only the largest connected component was kept",
}


@dataclass(frozen=True)
class MethodsText:
    paragraph: str
    bibtex: str
    warnings: tuple[str, ...]


def methods_text(scene: Scene, origin: Origin | None) -> MethodsText:
    """`origin` is that of the scene's graph, if it is known."""
    writer, source = _Writer(), scene.colouring.source
    pictures = [panel.picture for panel in scene.panels if panel.picture]
    runs = [*(each.run for each in pictures), *([source.run] if source and source.run else [])]
    sentences = [
        *writer.graph(scene.graph, origin),
        *map(writer.run, {run.fingerprint: run for run in runs}.values()),
        *dict.fromkeys(map(writer.projection, pictures)),
        # They say which settings had to be adjusted, and how faithful the map is.
        *(note for each in pictures for note in _notes(each, is_alone=len(pictures) == 1)),
        *writer.drawing(scene),
        writer.software(),
    ]
    bibtex = "\n".join(each.bibtex for each in writer.cited.values())
    return MethodsText(" ".join(sentences), bibtex, tuple(dict.fromkeys(writer.warnings)))


@dataclass
class _Writer:
    """Writes sentences, and keeps what they cite."""

    cited: dict[str, Reference] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def cite(self, name: str, values: Mapping[str, Value] | None = None) -> str:
        """Such as " (McInnes et al., 2018; seed = 0)"."""
        references = references_for(name)
        self.cited |= {each.key: each for each in references}
        parts = [*(each.citation for each in references), _listed(values or {})]
        return f" ({text})" if (text := "; ".join(filter(None, parts))) else ""

    def graph(self, graph: Graph, origin: Origin | None) -> list[str]:
        kinds = {"directed": graph.directed, "weighted": graph.weighted, "bipartite": graph.bipartite}
        kind = ", ".join(name for name, holds in {"undirected": not graph.directed, **kinds}.items() if holds)
        size = f"{pluralise(graph.n_nodes, 'node')} and {pluralise(graph.n_edges, 'edge')} ({kind})"
        if origin is None:
            return [f"The graph, {graph.title}, has {size}."]
        edits = "; ".join(_edits(origin))
        while origin.parent:
            origin = origin.parent
        if origin.is_dataset:
            name = str(origin.source)
            source = f"is the dataset {datasets()[name].title}{self.cite(name, origin.settings)}"
        else:
            source = f"was read from {Path(file_name(origin.source)).name}"
        if edits:
            return [f"The graph {source}.", f"{edits[0].upper()}{edits[1:]}.", f"The result has {size}."]
        return [f"The graph {source}, with {size}."]

    def run(self, run: Run) -> str:
        if run.growth:
            how = "by the trained model" if run.method.inductive() else "from their neighbours' vectors"
            return (
                f"{self.run(run.lineage[-1])} Nodes that were added later ({len(run.growth.new_rows):,}) "
                f"were placed {how}, without training again, and then put on the map of the others."
            )
        if isinstance(run.method, Imported):
            return f"The nodes' vectors were computed elsewhere ({run.method.title})."
        uses = f", using the nodes' {' and '.join(run.uses)}," if run.uses else ""
        return f"Nodes were embedded by {self._method(run.method)}{uses} with the random seed {run.seed}."

    def _method(self, method: Method) -> str:
        if not references_for(method.name):
            self.warnings.append(f"embedlab has no full reference for {method.title}, so none is cited.")
        if (inner := method.inner) is None:
            return method.title + self.cite(method.name, method.values())
        own = {
            name: value for name, value in method.values().items() if name not in (*inner.values(), "base")
        }
        return f"{method.title}{self.cite(method.name, own)} applied to {self._method(inner)}"

    def projection(self, picture: Picture) -> str:
        if picture.in_poincare_disk:
            return "The vectors are drawn as they are, in the Poincaré disk."
        if (projection := picture.projection) is None:
            self.warnings.append("The map is still a preview. Export it again when it is finished.")
            return "The vectors are shown in a preliminary projection."
        name = projection.title + self.cite(projection.name, projection.values())
        return f"The vectors were projected to two dimensions by {name}."

    def drawing(self, scene: Scene) -> list[str]:
        sentences = []
        if any(panel.edges and not panel.picture for panel in scene.panels):
            sentences.append("The network itself is drawn by a force-directed layout.")
        if scene.colouring.title:
            sentences.append(f"Colour shows {self._colour(scene)}.")
        if (sizing := scene.sizing) is not None:
            is_pagerank = sizing.title == MEASURES["pagerank"]
            cited = self.cite("pagerank") if is_pagerank else ""
            sentences.append(f"Size shows {_quantity(sizing.title)}{cited}, on a {sizing.scale.kind} scale.")
        if hidden := [each.name for each in scene.colouring.groups if each.name in scene.view.hidden]:
            sentences.append(f"Not shown: {'; '.join(hidden)}.")
        if scene.view.zoomed:
            sentences.append("A part of the map is shown enlarged.")
        if selected := len(scene.highlight.rows):
            sentences.append(f"All but a selection of {pluralise(selected, 'node')} are faded.")
        return [*sentences, *scene.notes]

    def _colour(self, scene: Scene) -> str:
        colouring, source = scene.colouring, scene.colouring.source
        if source is None:
            cited = self.cite("pagerank") if colouring.title == MEASURES["pagerank"] else ""
            scale = f", on a {colouring.scale.kind} scale" if colouring.scale else ""
            return _quantity(colouring.title) + cited + scale
        if source.name not in (LOUVAIN, KMEANS):
            return f"“{colouring.title}”, as learned by that method"
        found = {
            LOUVAIN: "the communities that the Louvain method found",
            KMEANS: "the clusters that k-means found among the normalised vectors",
        }
        return found[source.name] + self.cite(source.name, source.settings)

    def software(self) -> str:
        release = version("embedlab")
        fields = {
            "author": "The embedlab authors",
            "title": "embedlab",
            "note": f"Software, version {release}",
        }
        self.cited["embedlab"] = Reference("embedlab", "misc", fields)
        return f"The analysis and the figure were made with embedlab {release}."


def _notes(picture: Picture, is_alone: bool) -> list[str]:
    if is_alone or not picture.notes:
        return list(picture.notes)
    return [f"For {picture.run.title}:", *picture.notes]


def _edits(origin: Origin) -> list[str]:
    """What was done to the graph, as clauses."""
    edits = []
    if origin.parent:
        edits += [*_edits(origin.parent), f"a selection of {pluralise(len(origin.subset), 'node')} was taken"]
    if origin.toggled:
        edits.append(f"edges were added or removed between {pluralise(len(origin.toggled), 'pair')} of nodes")
    edits += [f"the edges of {each.name} were added" for each in origin.added]
    if files := [Path(file_name(each)).name for each in (*origin.nodes, origin.features) if each]:
        edits.append(f"node data came from {' and '.join(files)}")
    options = ReadOptions.of(origin.options).changed()
    if reading := {name: value for name, value in options.items() if name not in _EDITS}:
        edits.append(f"it was read with {_listed(reading)}")
    edits += [text.format(as_text(options[name])) for name, text in _EDITS.items() if name in options]
    if origin.listed.strip():
        edits.append("classes came from a list of nodes")
    return edits


def _listed(values: Mapping[str, Value]) -> str:
    return ", ".join(f"{name} = {as_text(value)}" for name, value in values.items() if value != "")


def _quantity(title: str) -> str:
    return {"Degree": "degree", "PageRank": "PageRank"}.get(title, f"the column “{title}”")

"""Cached maps of runs, and the previews that stand in until they are ready."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.kernels.linalg.pca import plane_coordinates
from embedlab.progress import SILENT, Progress, ProgressWrapper
from embedlab.projection import Map, Projection, Umap
from embedlab.projection.geometry import aligned, framed
from embedlab.projection.layout import force_layout
from embedlab.runs import result_cache
from embedlab.runs.extension.growth import Growth
from embedlab.runs.extension.points import with_new_points
from embedlab.runs.result_cache import Record
from embedlab.runs.run import Run
from embedlab.spaces import POINCARE_BALL

FIRST_PREVIEW_SECONDS = 0.4
PREVIEW_EVERY_SECONDS = 2.5
QUICK_UMAP_NODES = 50_000


@dataclass(frozen=True, eq=False)
class Picture:
    """A run's map or, while `finished` is false, a PCA of its vectors or its layout so far."""

    run: Run
    points: np.ndarray
    title: str
    finished: bool = False
    embedding: Embedding | None = None
    notes: tuple[str, ...] = ()
    losses: Mapping[str, Sequence[float] | np.ndarray] = field(default_factory=dict)
    in_poincare_disk: bool = False
    """Whether the points are the vectors themselves, in the Poincaré disk."""
    projection: Projection | None = None
    """What made the points of a finished map."""

    def aligned_to(self, reference: np.ndarray | None) -> "Picture":
        """Rotated to match `reference`: earlier positions of all nodes, or of the first few."""
        return self if reference is None else replace(self, points=aligned(self.points, reference))


def map_of(run: Run, projection: Projection, progress: Progress = SILENT) -> Map:
    return _cached_map(run, projection, run.embedding, progress)


def layout_of(graph: Graph, progress: Progress = SILENT) -> np.ndarray:
    """Positions for drawing the graph itself."""

    def compute(progress: Progress) -> Record:
        placed = graph.degrees > 0 if graph.n_edges else np.ones(graph.n_nodes, bool)
        points = force_layout(graph.undirected[placed][:, placed], progress=progress)
        return Record({"points": _pca_map(points, placed)})

    key = result_cache.key_of("layout", graph.fingerprint)
    return result_cache.cached(key, compute, progress).arrays["points"]


def layout_and_reference(
    graph: Graph, growth: Growth | None, progress: Progress = SILENT
) -> tuple[np.ndarray, np.ndarray]:
    """The graph's layout, and what to align a map beside it to: for a grown graph, the same as before."""
    if growth is None:
        return (layout_of(graph, progress),) * 2
    reference = growth.carried(layout_and_reference(growth.before, growth.earlier, progress.part(0, 0.5))[1])
    return aligned(layout_of(graph, progress.part(0.5, 1)), reference), reference


def picture_of(
    run: Run,
    projection: Projection,
    progress: Progress = SILENT,
    publish: Callable[[Picture], None] = lambda picture: None,
) -> Picture:
    """Embed and project, publishing previews on the way if that takes a while.

    An extended run has none: they would be those of its base, which has other nodes.
    """

    def while_training(vectors: np.ndarray) -> Picture:
        linked = run.graph.degrees > 0
        return Picture(run, _pca_map(np.nan_to_num(vectors)[linked], linked), "PCA, while training")

    share = 0 if run.is_ready else 0.75
    training = _Previews(progress.part(0, share), while_training, publish, FIRST_PREVIEW_SECONDS)
    embedding = run.embedding(training.listener if run.base else training)
    placed = ~embedding.uninformative

    def picture(points: np.ndarray, title: str, finished: bool, notes: tuple[str, ...] = ()) -> Picture:
        return Picture(run, points, title, finished, embedding, (*embedding.notes, *notes), embedding.losses)

    def while_laying_out(points: np.ndarray) -> Picture:
        return picture(framed(points, placed), f"Laying out {projection.title}", False)

    if embedding.space is POINCARE_BALL and embedding.vectors.shape[1] == 2:
        return replace(picture(embedding.vectors, "Poincaré disk", True), in_poincare_disk=True)
    # Drawing one more preview would only delay a map that is about to come.
    is_quick = projection == Umap() and run.graph.n_nodes <= QUICK_UMAP_NODES
    if not (run.base or (is_quick and training.has_published) or result_cache.has(_map_key(run, projection))):
        preview = _pca_map(embedding.euclidean[placed], placed)
        publish(picture(preview, f"PCA, until {projection.title} is ready", False))
    previews = _Previews(progress.part(share, 1), while_laying_out, publish, PREVIEW_EVERY_SECONDS)
    projected = _cached_map(run, projection, lambda _: embedding, previews.listener if run.base else previews)
    return replace(picture(projected.points, projection.title, True, projected.notes), projection=projection)


def pictures_of(
    runs: Sequence[Run],
    projection: Projection,
    progress: Progress = SILENT,
    publish: Callable[[list[Picture]], None] = lambda pictures: None,
) -> list[Picture]:
    """The maps of several runs of one graph, each aligned with the first."""
    done: list[Picture] = []

    def with_next(picture: Picture) -> list[Picture]:
        return [*done, picture.aligned_to(done[0].points if done else None)]

    for index, run in enumerate(runs):
        part = progress.step(index, len(runs))
        done = with_next(picture_of(run, projection, part, lambda preview: publish(with_next(preview))))
        publish(done)
    return done


def _cached_map(
    run: Run, projection: Projection, embedding: Callable[[Progress], Embedding], progress: Progress
) -> Map:
    def compute(progress: Progress) -> Record:
        if run.base and run.growth:
            old = run.growth.carried(map_of(run.base, projection, progress).points)
            return Record(
                {"points": with_new_points(old, run.growth.rows < 0, embedding(progress), projection)},
                {"notes": ["The map was laid out before the new nodes came."]},
            )
        projected = projection.project(embedding(progress), progress)
        return Record({"points": projected.points}, {"notes": projected.notes})

    record = result_cache.cached(_map_key(run, projection), compute, progress)
    return Map(record.arrays["points"], tuple(record.metadata["notes"]))


def _map_key(run: Run, projection: Projection) -> str:
    return result_cache.key_of("map", run.result_key, projection.name, projection.values())


def _pca_map(vectors: np.ndarray, placed: np.ndarray) -> np.ndarray:
    """Points for all nodes, from the `vectors` of those marked in `placed`."""
    return framed(plane_coordinates(vectors), placed)


class _Previews(ProgressWrapper):
    """Publishes a picture of some of the previews that it is offered, the first after `delay` seconds."""

    def __init__(
        self,
        listener: Progress,
        draw: Callable[[np.ndarray], Picture],
        publish: Callable[[Picture], None],
        delay: float,
    ) -> None:
        self.listener, self.draw, self.publish = listener, draw, publish
        self.interval, self.has_published = PREVIEW_EVERY_SECONDS, False
        self.due = time.monotonic() + delay
        self.losses: dict[str, list[float]] = {}

    def loss(self, curve: str, value: float) -> None:
        self.losses.setdefault(curve, []).append(value)

    def preview(self, vectors: Callable[[], np.ndarray]) -> None:
        if time.monotonic() < self.due:
            return
        began = time.monotonic()
        picture = self.draw(vectors())
        losses = {curve: list(values) for curve, values in self.losses.items()}
        self.publish(replace(picture, losses=losses or picture.losses))
        self.has_published = True
        # Previews must not take more than a tenth of the time.
        self.due = time.monotonic() + max(self.interval, 10 * (time.monotonic() - began))
        self.interval = min(1.5 * self.interval, 4 * PREVIEW_EVERY_SECONDS)  # Later ones differ less.

"""Projections of an embedding to a two-dimensional map: UMAP, t-SNE and PCA."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from embedlab.embedding import Embedding
from embedlab.kernels.runtime.threads import using_threads
from embedlab.kernels.umap.fuzzy_set import fuzzy_simplicial_set
from embedlab.kernels.umap.initialisation import initial_layout
from embedlab.kernels.umap.optimiser import optimise_layout
from embedlab.params import Settings, param
from embedlab.progress import SILENT, Progress
from embedlab.projection import umap_learn
from embedlab.projection.geometry import framed, principal_plane
from embedlab.projection.neighbour_preservation import NEIGHBOURS, neighbour_preservation, sample_of
from embedlab.projection.neighbours import interpolate_from_landmarks, nearest_others, smoothed_pca
from embedlab.spaces import unit_rows

MIN_FOR_NEIGHBOURS = 5


@dataclass(frozen=True, eq=False)
class Map:
    """A two-dimensional projection of an embedding, from `project`.

    Attributes
    ----------
    points : ndarray of shape (n_nodes, 2)
        Row i belongs to the embedding's `ids[i]`. Uninformative nodes stand in a ring around the others.
    notes : tuple of str
        Sentences on how much of the vectors' structure the map keeps, and on any adjusted setting.

    Examples
    --------
    >>> import embedlab as el
    >>> embedding = el.embed(el.load_dataset("karate"), "spectral", dim=2)
    >>> pca = el.project(embedding, "pca")
    >>> pca.points.shape, pca.notes[-1]
    ((34, 2), 'These two axes hold 100% of the variance.')
    """

    points: np.ndarray
    notes: tuple[str, ...] = ()


class Projection(Settings):
    title: ClassVar[str]

    def transform(self, vectors: np.ndarray, notes: list[str], progress: Progress) -> np.ndarray:
        raise NotImplementedError

    def project(self, embedding: Embedding, progress: Progress = SILENT) -> Map:
        """The previews that `progress` is offered are layouts of the informative nodes, not yet framed."""
        placed = ~embedding.uninformative
        notes = []
        if not placed.all():
            notes.append("Nodes of which the method knew nothing stand in a ring around the map.")
        projection = self
        if placed.sum() < MIN_FOR_NEIGHBOURS and not isinstance(self, Pca):
            notes.append(f"There are too few nodes for {self.title}, so PCA is shown.")
            projection = Pca()
        with using_threads():
            points = framed(projection.transform(embedding.euclidean[placed], notes, progress), placed)
        if placed.sum() > 2 * NEIGHBOURS:
            kept = neighbour_preservation(embedding, points)
            note = f"Of a node's {NEIGHBOURS} nearest vectors, {kept:.0%} are also nearest on the map."
            notes.insert(0, note)
        return Map(points, tuple(notes))


class Pca(Projection):
    name = "pca"
    title = "PCA"

    def transform(self, vectors: np.ndarray, notes: list[str], progress: Progress) -> np.ndarray:
        points, share = principal_plane(vectors)
        notes.append(f"These two axes hold {share:.0%} of the variance.")
        return points


class NeighbourProjection(Projection):
    """Preserves local neighbourhoods, by cosine distance, and not long distances."""

    seed: int = param(0, "Another seed gives another, equally valid, picture.", high=2**32 - 1)


class Umap(NeighbourProjection):
    name = "umap"
    title = "UMAP"

    neighbours: int = param(
        15,
        "Few neighbours show fine detail; many show the overall shape.",
        low=3,
        high=200,
        stops=(3, 5, 10, 15, 30, 50, 100),
        main=True,
    )
    min_dist: float = param(
        0.3,
        "How tightly points may pack.",
        high=1,
        stops=(0, 0.05, 0.1, 0.3, 0.5, 0.8, 1),
        main=True,
        title="Minimum distance",
    )
    engine: str = param(
        "builtin",
        "What lays out the map; umap-learn is the slower reference, and first compiles for a minute or two.",
        choices=("builtin", "umap-learn"),
    )

    def transform(self, vectors: np.ndarray, notes: list[str], progress: Progress) -> np.ndarray:
        count = min(self.neighbours, len(vectors) - 1)
        if count < self.neighbours:
            notes.append(f"The graph is small, so UMAP looks at {count} neighbours.")
        if self.engine == "umap-learn":
            notes.append("umap-learn, an outside engine, laid out this map.")
            return umap_learn.lay_out(vectors, count, self.min_dist, self.seed, progress)
        directions, random = unit_rows(vectors), np.random.default_rng(self.seed)
        # UMAP counts a point among its own neighbours.
        graph = fuzzy_simplicial_set(*nearest_others(directions, count - 1, progress.part(0, 0.5)))
        start = initial_layout(graph, directions, random, progress.part(0.5, 0.6))
        return optimise_layout(graph, start, self.min_dist, random, progress.part(0.6, 1))


class Tsne(NeighbourProjection):
    name = "tsne"
    title = "t-SNE"
    EARLY_STEPS: ClassVar = 50
    STEPS: ClassVar = 200
    # It runs on one thread, on which a million nodes would take many minutes.
    MAX_LAID_OUT: ClassVar = 60_000
    LANDMARKS: ClassVar = 25_000

    perplexity: float = param(
        30.0,
        "Roughly how many neighbours each point tries to keep close.",
        low=1,
        high=200,
        stops=(2, 5, 10, 20, 30, 50, 100),
        main=True,
    )

    def transform(self, vectors: np.ndarray, notes: list[str], progress: Progress) -> np.ndarray:
        if len(vectors) <= self.MAX_LAID_OUT:
            return self._lay_out(vectors, notes, progress)
        notes.append(f"t-SNE lays out a random {self.LANDMARKS:,} nodes; the others stand by their nearest.")
        rows = sample_of(np.ones(len(vectors), bool), self.LANDMARKS)
        landmarks = self._lay_out(vectors[rows], notes, progress.part(0, 0.7))
        return interpolate_from_landmarks(vectors, rows, landmarks, progress.part(0.7, 1))

    def _lay_out(self, vectors: np.ndarray, notes: list[str], progress: Progress) -> np.ndarray:
        from openTSNE import TSNE, affinity, nearest_neighbors

        perplexity = min(self.perplexity, (len(vectors) - 1) / 3)
        if perplexity < self.perplexity:
            notes.append(f"The graph is small, so t-SNE uses a perplexity of {perplexity:.3g}.")
        k = min(int(np.ceil(3 * perplexity)), len(vectors) - 1)
        directions = unit_rows(vectors)
        neighbours, distances = nearest_others(directions, k, progress.part(0, 0.1))
        start = smoothed_pca(directions, neighbours, self.seed)
        # It squares the distances that it is given, and a cosine distance is already a square.
        index = nearest_neighbors.PrecomputedNeighbors(neighbours, np.sqrt(2.0 * distances, dtype=float))
        # OpenMP hangs in a forked process if it has had threads in the parent.
        affinities = affinity.PerplexityBasedNN(perplexity=perplexity, knn_index=index, n_jobs=1)

        total = self.EARLY_STEPS + self.STEPS
        steps = iter(range(25, total + 1, 25))
        model = TSNE(
            early_exaggeration_iter=self.EARLY_STEPS,
            n_iter=self.STEPS,
            theta=0.8,
            n_jobs=1,  # Its threads add up forces in no fixed order.
            callbacks=lambda *_: progress.update(0.1 + 0.9 * next(steps) / total, "Laying out t-SNE"),
            callbacks_every_iters=25,
            random_state=self.seed,
        )
        return np.asarray(model.fit(affinities=affinities, initialization=start.astype(float) * 1e-4))


PROJECTIONS: dict[str, type[Projection]] = {each.name: each for each in (Umap, Tsne, Pca)}

from types import SimpleNamespace

import networkx as nx
import numpy as np

from embedlab.methods import configure
from embedlab.projection import Pca, Umap
from embedlab.runs.results import maps
from embedlab.runs.results.maps import picture_of, pictures_of
from embedlab.runs.run import Run
from tests.factories import communities, graph_of


def test_previews_come_before_the_finished_picture(monkeypatch):
    monkeypatch.setattr(maps, "FIRST_PREVIEW_SECONDS", 0)
    previews = []
    final = picture_of(Run(communities(), configure("deepwalk")), Pca(), publish=previews.append)
    assert (previews[0].embedding, previews[-1].finished, final.finished) == (None, False, True)
    assert all(np.isfinite(preview.points).all() for preview in previews)


def test_a_slow_layout_shows_its_epochs_and_ends_as_it_would_unwatched(monkeypatch):
    monkeypatch.setattr(maps, "PREVIEW_EVERY_SECONDS", 0)
    monkeypatch.setattr(maps, "time", SimpleNamespace(monotonic=lambda: 0))  # So that previews cost nothing.
    network = nx.disjoint_union(nx.cycle_graph(200), nx.empty_graph(3))
    run, previews = Run(graph_of(network), configure("deepwalk")), []
    final = picture_of(run, Umap(), publish=previews.append)
    epochs = [each for each in previews if each.title == "Laying out UMAP"]
    assert len({each.points.tobytes() for each in epochs}) > 1
    assert all(each.points.shape == (203, 2) and each.embedding and not each.finished for each in epochs)
    assert np.array_equal(final.points, Umap().project(run.embedding()).points)


def test_maps_side_by_side_are_aligned():
    runs = [Run(communities(), configure("deepwalk"), seed) for seed in range(4)]
    first, *others = pictures_of(runs, Pca())
    assert all(np.linalg.norm(other.points - first.points, axis=1).mean() < 0.3 for other in others)

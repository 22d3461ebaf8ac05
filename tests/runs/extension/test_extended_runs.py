"""A workspace that grows: its runs, maps, scores and files."""

from dataclasses import replace

import numpy as np
import pytest

import embedlab as el
from embedlab.errors import EmbedlabError
from embedlab.io import Upload
from embedlab.methods import configure
from embedlab.methods.base import Method
from embedlab.progress import SILENT
from embedlab.projection import Pca, Umap
from embedlab.runs.evaluation.extension_loss import extension_loss
from embedlab.runs.evaluation.scoring import run_in, score
from embedlab.runs.precomputed import imported
from embedlab.runs.results.maps import map_of
from embedlab.runs.run import Run
from embedlab.runs.workspace import autosave
from embedlab.runs.workspace.edits import edit_title, with_added_edges, with_options
from embedlab.runs.workspace.file_format import read_workspace, workspace_bytes
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.library import Library
from embedlab.runs.workspace.origin_preview import adding, preview_of
from embedlab.runs.workspace.state import Workspace
from embedlab.runs.workspace.tags import Tag
from embedlab.tasks import TASKS

FIRST = Upload("monday.csv", b"from,to\nAnn,0\nAnn,1\nBob,33\n5,20\nx,y\n")
SECOND = Upload("tuesday.csv", b"from,to\nCy,Ann\nCy,32\nAnn,30\n")


def edit(workspace, origin):
    workspace.edit(origin.load(), origin)
    return workspace


def grown(*files, method="fastrp"):
    workspace = Workspace.first()
    workspace.choices["method"] = method
    for file in files:
        edit(workspace, with_added_edges(workspace.origin, file))
    return workspace


@pytest.mark.parametrize("projection", [Umap(), Pca()])
def test_each_file_leaves_all_earlier_vectors_and_points_as_they_were(projection):
    for files in ([], [FIRST]):
        before, after = grown(*files).run, grown(*[FIRST, SECOND][: len(files) + 1]).run
        rows = after.graph.ids.get_indexer(before.graph.ids)
        assert after.embedding().vectors[rows].tobytes() == before.embedding().vectors.tobytes()
        assert np.array_equal(map_of(after, projection).points[rows], map_of(before, projection).points)
    assert after.graph.ids[after.growth.new_rows].tolist() == ["Ann", "Bob", "Cy", "x", "y"]


def test_a_node_with_one_neighbour_stands_at_it_and_one_without_a_path_outside():
    run = grown(FIRST).run
    bob, hub, lost = map(run.graph.row, ("Bob", "33", "x"))
    points = map_of(run, Pca()).points
    assert points[bob] == pytest.approx(points[hub], abs=1e-3)
    points = map_of(run, Umap()).points
    assert np.linalg.norm(points[bob] - points[hub]) < 0.2
    assert np.linalg.norm(points[lost]) > np.linalg.norm(points[:34], axis=1).max()


def test_extended_vectors_never_stand_for_trained_ones():
    workspace = grown(FIRST)
    extended, trained = workspace.run.embedding(), Run(workspace.graph, workspace.run.method)
    assert not trained.is_ready
    assert (extended.title, trained.title) == ("FastRP (extended)", "FastRP")
    workspace.edit(workspace.graph, replace(workspace.origin, extends=None))
    assert np.array_equal(workspace.run.embedding().vectors, trained.method.embed(workspace.graph).vectors)
    assert edit_title(*workspace.origins[1:]) == "Trained again on all nodes"
    workspace.return_to(workspace.graph, workspace.earlier[-1])
    assert np.array_equal(workspace.run.embedding().vectors, extended.vectors)


@pytest.mark.parametrize("way", ["file", "restart"])
def test_vectors_and_map_come_back_without_the_cache_and_without_training(way, tmp_path, monkeypatch):
    monkeypatch.setenv("EMBEDLAB_DATA", str(tmp_path / "data"))
    workspace = grown(FIRST, SECOND)
    vectors, points = workspace.run.embedding().vectors, map_of(workspace.run, Umap()).points
    file, name = Upload("work.embedlab", workspace_bytes(workspace)), Library("me").add(workspace).name
    autosave.flush()
    monkeypatch.setenv("EMBEDLAB_HOME", str(tmp_path / "another home"))
    monkeypatch.delattr(Method, "embed")
    library = Library("me")
    again = read_workspace(file) if way == "file" else library.load(library.entries[name])
    assert again.origins == workspace.origins
    assert np.array_equal(again.run.embedding().vectors, vectors)
    assert np.array_equal(map_of(again.run, Umap()).points, points)
    assert not Run(again.graph, again.run.method).is_ready
    assert np.array_equal(el.load_workspace(file).embeddings["FastRP (extended)"].vectors, vectors)
    edit(again, with_added_edges(again.origin, Upload("more.csv", b"from,to\nzed,0\n")))
    assert np.array_equal(again.run.embedding().vectors[:-1], vectors)


def id_pairs(graph, pairs):
    return set(map(frozenset, graph.ids.to_numpy()[pairs].tolist()))


def test_no_version_of_the_graph_has_the_held_out_edges():
    run, task = grown(FIRST, SECOND).run, TASKS["link"]()
    split = task.split(run.graph, 0)
    hidden = id_pairs(run.graph, run.graph.pairs) - id_pairs(run.graph, split.visible.pairs)
    assert id_pairs(run.graph, split.held_out[split.held_out[:, 2] == 1, :2]) <= hidden
    for whole, part in zip(run.lineage, run_in(run, split).lineage, strict=True):
        assert id_pairs(whole.graph, whole.graph.pairs) & hidden
        assert id_pairs(part.graph, part.graph.pairs) == id_pairs(whole.graph, whole.graph.pairs) - hidden
    assert score(run.graph, [run], task).runs[0].split_results[0].metrics["auc"] > 0.5


def test_no_version_of_the_graph_has_the_held_out_labels():
    run = grown(FIRST, SECOND).run
    split = TASKS["classify"]().split(run.graph, 0)
    shown = set(run.graph.ids[:34]) - set(run.graph.ids[split.held_out])
    for part in run_in(run, split).lineage:
        assert set(part.graph.ids[part.graph.labels.labelled]) == shown
    assert run_in(run, TASKS["cluster"]().split(run.graph, 0)).lineage[-1].graph.labels is None


def test_a_table_of_the_new_nodes_keeps_the_vectors_and_other_classes_or_filters_do_not():
    workspace = grown(FIRST)
    vectors = workspace.run.embedding().vectors
    origin = adding(workspace.origin, (Upload("new.csv", b"id,club\nAnn,Mr. Hi\nBob,Officer\n"),), None)
    assert not preview_of(origin, SILENT).problem
    edit(workspace, origin)
    assert workspace.graph.labels.sizes.tolist() == [18, 18]
    assert np.array_equal(workspace.run.embedding().vectors, vectors)
    for options in ({"label": "none"}, {"min_degree": 2}):
        assert edit(workspace.copy(), with_options(origin, options)).run.base is None


def test_imported_vectors_are_extended_unless_they_have_the_new_nodes():
    workspace = grown()
    frame = workspace.run.embedding().to_frame()
    workspace.switch_to(workspace.run_of(imported(frame, "old.csv")))
    edit(workspace, with_added_edges(workspace.origin, FIRST))
    assert workspace.run.embedding()["Bob"] == pytest.approx(frame.loc["33"].to_numpy())
    frame.loc["Bob"] = np.float32(7)
    assert (workspace.run_of(imported(frame, "all.csv")).embedding()["Bob"] == 7).all()


def test_a_file_is_added_once():
    with pytest.raises(EmbedlabError, match="in the graph already"):
        grown(FIRST, FIRST)


@pytest.mark.parametrize(("label", "metric"), [(True, "micro-F1"), (False, "AUC")])
def test_the_loss_is_measured_on_nodes_that_training_never_saw(label, metric, monkeypatch):
    graph, seen, embed = Origin("football").load(), [], Method.embed
    monkeypatch.setattr(Method, "embed", lambda self, on, *rest: seen.append(on) or embed(self, on, *rest))
    loss = extension_loss(
        Run(graph if label else graph.with_label(None), configure("prone", {"dim": 16})), draws=1
    )
    assert metric in loss.sentence
    assert (loss.scores.mean() > 0.75).all()
    assert [each.n_nodes for each in seen] == [103, 115]
    rest, whole = seen
    assert whole.ids[whole.labels.labelled].equals(rest.ids) if label else whole.n_edges < graph.n_edges


def lines(text):
    return Upload("edges.csv", text.replace(" ", "\n").encode())


@pytest.mark.parametrize(("options", "more"), [({}, "paper,cites q,p1"), ({"header": "yes"}, "q,p1 q,p2")])
def test_a_short_file_has_a_header_if_it_repeats_that_of_the_first(options, more):
    ring = " ".join(f"p{i},p{(i + step) % 50}" for i in range(50) for step in (1, 7))
    graph = with_added_edges(Origin(lines(f"paper,cites {ring}"), options=options), lines(more)).load()
    assert (graph.n_nodes, graph.degrees[graph.row("q")]) == (51, more.count("q,"))


def test_tags_outlast_the_coming_of_prefixes():
    origin = Origin(
        lines("user,movie 1,8 2,8 2,9"), options={"bipartite": "yes"}, tags=(Tag("t", ("1", "9")),)
    )
    graph = with_added_edges(origin, lines("user,movie 8,9")).load()
    assert graph.ids[graph.nodes["t"] == "t"].tolist() == ["L1", "R9"]

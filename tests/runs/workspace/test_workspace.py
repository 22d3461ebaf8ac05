import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import embedlab as el
from embedlab.errors import EmbedlabError
from embedlab.io import Upload, archive
from embedlab.io.archive import read_members, zipped
from embedlab.methods import configure, registry
from embedlab.methods.base import Method
from embedlab.params import param
from embedlab.runs.precomputed import imported
from embedlab.runs.workspace.file_format import read_workspace, workspace_bytes
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.share_link import MAX_CHARACTERS, Link, can_link, decode, encode
from embedlab.runs.workspace.state import Workspace
from tests.conftest import STORED

EDGES = Upload("edges.csv", "from,to,weight\n01,=1+1,2\n=1+1,é b,1\né b,01,3\n01,NA,1\n".encode())
NODES = Upload("nodes.csv", "id,kind,size\n01,x,1\n=1+1,x,2\né b,y,3\nNA,y,4\n".encode())


def worked_on():
    origin = Origin(EDGES, (NODES,), options={"feature_columns": "size"})
    workspace = Workspace(origin.load(), origin)
    outside = imported(pd.DataFrame(np.eye(4, dtype=np.float32), workspace.graph.ids), "outside.emb")
    workspace.switch_to(workspace.run_of(outside))
    workspace.keep(workspace.run)
    workspace.switch_to(workspace.run_of(configure("node2vec", {"q": 2, "dim": 4}), seed=7))
    workspace.choices["colour"] = "degree"
    workspace.run.embedding()
    return workspace


def test_a_workspace_reopens_whole_on_another_machine_without_computing(monkeypatch, tmp_path):
    before = worked_on()
    vectors = before.run.embedding().vectors
    (tmp_path / "work.embedlab").write_bytes(workspace_bytes(before))
    monkeypatch.setenv("EMBEDLAB_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.delattr(Method, "embed")

    after = read_workspace(str(tmp_path / "work.embedlab"))
    pd.testing.assert_frame_equal(after.graph.nodes, before.graph.nodes)
    for part in ("fingerprint", "label_fingerprint", "feature_fingerprint"):
        assert getattr(after.graph, part) == getattr(before.graph, part)
    assert (after.run.title, after.choices["colour"]) == ("node2vec (dim=4, q=2, seed=7)", "degree")
    assert np.array_equal(after.run.embedding().vectors, vectors)
    assert np.array_equal(after.compared[0].embedding().vectors, np.eye(4))
    assert el.read_graph(tmp_path / "work.embedlab").fingerprint == before.graph.fingerprint


def test_a_workspace_and_a_model_of_format_1_still_open(monkeypatch):
    model = el.load_model(STORED / "format-1.model")
    assert model.embed(el.load_dataset("karate")).vectors.shape == (34, 4)
    monkeypatch.delattr(Method, "embed")
    workspace = read_workspace(str(STORED / "format-1.embedlab"))
    assert workspace.graph.ids.tolist() == ["01", "=1+1", "NA", "é b"]
    assert workspace.run.embedding().vectors.shape == (4, 4)
    assert workspace.compared[0].title == "outside.emb"


def test_a_workspace_of_format_2_still_opens(monkeypatch):
    monkeypatch.delattr(Method, "embed")
    workspace = read_workspace(str(STORED / "format-2.embedlab"))
    records = workspace.graph.edge_records
    assert workspace.graph.ids[records["source"]].tolist() == ["01", "01", "=1+1", "é b"]
    assert records["type"].tolist() == ["calls", "writes", "calls", "writes"]
    assert records["time"].dt.year.tolist() == [2020, 2021, 2022, 2023]
    assert records["weight"].tolist() == [2, 0.5, 1, 3]
    assert workspace.run.embedding().vectors.shape == (4, 4)
    assert el.read_graph(STORED / "format-2.embedlab", keep_types="calls").n_edges == 2


@pytest.mark.parametrize(
    "name", ["format-1", "format-1-graphsage", "format-1-features", "format-2", "format-3"]
)
def test_a_stored_workspace_is_saved_again_whole(name, monkeypatch):
    monkeypatch.delattr(Method, "embed")
    stored = read_workspace(STORED / f"{name}.embedlab")
    again = reopened(stored)
    assert (titles(again), again.origins, again.choices) == (titles(stored), stored.origins, stored.choices)
    assert again.origin.load().feature_fingerprint == stored.graph.feature_fingerprint
    assert again.origin.load().fingerprint == stored.graph.fingerprint
    assert np.array_equal(again.run.embedding().vectors, stored.run.embedding().vectors)


def test_a_workspace_of_format_3_still_opens(monkeypatch):
    monkeypatch.delattr(Method, "embed")
    workspace = read_workspace(STORED / "format-3.embedlab")
    assert [each.options for each in workspace.origins] == [
        {"feature_columns": "size"},
        {"feature_columns": "size", "min_degree": 2},
        {"min_degree": 2},
    ]
    assert (workspace.origin.uploads, workspace.selected.tolist()) == ([EDGES, NODES], [0, 2])
    assert workspace.graph.ids.tolist() == ["01", "=1+1", "é b"]
    work = el.load_workspace(STORED / "format-3.embedlab")
    shapes = {title: each.vectors.shape for title, each in work.embeddings.items()}
    assert shapes == {"node2vec (dim=4, q=2, seed=7)": (3, 4), "outside.emb": (3, 4)}


def test_a_feature_column_of_format_1_does_not_leak_once_it_is_the_class_column():
    workspace = read_workspace(STORED / "format-1-features.embedlab")
    graph = replace(workspace.origin, options={"label": "shift"}).load()
    assert (workspace.graph.features.shape, graph.features.shape) == ((40, 4), (40, 1))
    assert np.corrcoef(graph.features.toarray()[:, 0], graph.nodes["age"])[0, 1] == pytest.approx(1)
    by_path = el.read_graph(STORED / "format-1-features.embedlab", label="shift")
    assert by_path.feature_fingerprint == graph.feature_fingerprint


def test_saved_vectors_outlast_a_new_parameter_and_new_defaults(monkeypatch):
    before = worked_on()
    saved, vectors = Upload("work.embedlab", workspace_bytes(before)), before.run.embedding().vectors

    class Later(registry()["node2vec"]):
        novelty: int = param(5, "New.")
        p: float = param(3.0, "Changed.")

    monkeypatch.setitem(registry(), "node2vec", Later)
    monkeypatch.delattr(Method, "embed")
    run = read_workspace(saved).run
    assert (run.method.novelty, run.method.p) == (5, 1)
    assert np.array_equal(run.embedding().vectors, vectors)


def test_saved_vectors_outlast_their_method(monkeypatch):
    before = worked_on()
    saved, vectors = Upload("work.embedlab", workspace_bytes(before)), before.run.embedding().vectors
    monkeypatch.delitem(registry(), "node2vec")
    run = read_workspace(saved).run
    assert run.title == "node2vec (dim=4, q=2, seed=7)"
    assert np.array_equal(run.embedding().vectors, vectors)


def test_a_workspace_past_the_limit_on_files_opens_but_a_zip_that_swells_past_it_does_not(monkeypatch):
    origin = Origin(Upload("edges.csv", b"from,to\n" + b"a,b\n" * 50_000))
    workspace = Workspace(origin.load(), origin)
    compressed = workspace_bytes(workspace)
    monkeypatch.setattr(archive, "MAX_BYTES", 100_000)
    assert reopened(workspace).origin == origin
    with pytest.raises(EmbedlabError, match="unpacks to more"):
        read_workspace(Upload("work.embedlab", compressed))


def test_under_a_budget_the_vectors_that_do_not_fit_are_saved_as_settings():
    workspace = Workspace.first()
    for seed in range(3):
        workspace.switch_to(workspace.run_of(configure("fastrp", {"dim": 256}), seed))
        workspace.run.embedding()
        workspace.remember(workspace.run)
    budget = workspace.nbytes + 2.5 * 34 * 256 * 4
    after = read_workspace(Upload("work.embedlab", workspace_bytes(workspace, budget)))
    assert [(run.seed, run.fingerprint in after.saved) for run in after.tried] == [
        (2, True),
        (1, True),
        (0, False),
    ]
    assert after.nbytes <= budget


def test_a_workspace_on_paths_does_not_need_them_later(tmp_path):
    (tmp_path / "a.cites").write_text("p1\tp2\np2\tp3\np3\tp4\n")
    (tmp_path / "a.content").write_text("".join(f"p{n}\t{n % 2}\t1\t{'xy'[n // 3]}\n" for n in range(1, 5)))
    origin = Origin(str(tmp_path / "a.cites"))
    graph, held = origin.load(), origin.in_memory()
    for name in ("a.cites", "a.content"):
        (tmp_path / name).unlink()
    after = reopened(Workspace(graph, held)).origin.load()
    assert (after.fingerprint, after.labels.classes, after.title) == (graph.fingerprint, ("x", "y"), "a")


def test_edges_edited_by_hand_stay_between_their_nodes_when_a_filter_renumbers_the_rows():
    graph = Origin("karate", options={"min_degree": 2}, toggled=((16, 26),)).load()
    assert "11" not in graph.ids
    assert graph.ids[graph.neighbours(graph.row("16"))].tolist() == ["5", "6", "26"]


def changed(members, **fields):
    return zipped(
        members | {"workspace.json": json.dumps(json.loads(members["workspace.json"]) | fields).encode()}
    )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda members: zipped(members)[:400], "Cannot read"),
        (lambda members: b"a,b\n", "as a workspace"),
        (lambda members: changed(members, format=4), "newer embedlab"),
        (
            lambda members: changed(members, run={"method": "nothing", "params": {}, "seed": 0}),
            "no method 'nothing'",
        ),
        (
            lambda members: changed(
                members, graph=next(name for name in members if name.startswith("vectors"))
            ),
            "Cannot read",
        ),
    ],
)
def test_a_damaged_workspace_is_refused_with_a_sentence(damage, message):
    members = read_members(Upload("work.embedlab", workspace_bytes(worked_on())))
    with pytest.raises(EmbedlabError, match=message):
        read_workspace(Upload("work.embedlab", damage(members)))


def test_a_link_brings_back_a_generated_graph_with_its_edits_and_runs():
    origin = Origin("tree", settings={"depth": 2}, toggled=((1, 2),))
    before = Workspace(origin.load(), origin)
    before.switch_to(before.run_of(configure("neu", {"base": "node2vec", "p": 4})))
    before.keep(before.run_of(configure("spectral"), seed=2))
    after = Link.read(Link(before).to_text()).workspace
    assert (after.run.key, after.compared[0].key) == (before.run.key, before.compared[0].key)
    assert (can_link(before), can_link(worked_on())) == (True, False)


def test_a_link_of_format_1_still_opens():
    link = Link.read((STORED / "format-1.link").read_text().strip())
    workspace = link.workspace
    assert (workspace.graph.n_nodes, workspace.graph.n_edges) == (13, 13)
    assert (workspace.run.title, workspace.compared[0].method.dim) == ("node2vec (q=2, seed=3)", 4)
    assert (workspace.choices["colour"], workspace.selected.tolist(), workspace.focus) == (
        "degree",
        [2, 5],
        1,
    )
    assert link.anchors.tolist() == [[0.5, 0.25], [-1, 0]]


def test_a_link_holds_the_whole_selection_or_is_shortened():
    origin = Origin("tree", settings={"depth": 8, "branching": 4})
    workspace, draws = Workspace(origin.load(), origin), np.random.default_rng(0)
    workspace.select(rows := np.sort(draws.choice(20_000, 10_000, replace=False)))
    assert np.array_equal(Link.read(Link(workspace).shortened().to_text()).workspace.selected, rows)
    workspace.select(draws.choice(workspace.graph.n_nodes, 40_000, replace=False))
    short = Link(workspace).shortened()
    assert (len(short.workspace.selected), len(workspace.selected)) == (0, 40_000)
    assert len(short.to_text()) < MAX_CHARACTERS


def test_a_link_cut_anywhere_gets_a_sentence():
    text = Link(Workspace.first()).to_text()
    for length in range(len(text) - 8):
        with pytest.raises(EmbedlabError, match=r"^Cannot read this link: it was cut short"):
            Link.read(text[:length])


@pytest.mark.parametrize("part", ["source", "features", "nodes"])
def test_a_link_cannot_name_a_file(tmp_path, part):
    (path := tmp_path / "private.csv").write_text("a,b\n")
    fields = decode(Link(Workspace.first()).to_text())
    fields["origin"][part] = [str(path)] if part == "nodes" else str(path)
    with pytest.raises(EmbedlabError, match=r"no dataset|Cannot read this link"):
        Link.read(encode(fields))


def numbered(name, nodes, step=1):
    """A file of a ring, and of a leaf that a trim removes."""
    edges = [*((node, (node + step) % nodes) for node in range(nodes)), (0, nodes)]
    return Origin(Upload(name, "".join(f"{u},{v}\n" for u, v in edges).encode()))


def with_imported(origin):
    """Imported vectors are the current run, and have been tried and kept for Compare."""
    workspace = Workspace(origin.load(), origin)
    frame = pd.DataFrame(np.eye(workspace.graph.n_nodes, dtype=np.float32), workspace.graph.ids)
    for run in (workspace.run, workspace.run_of(imported(frame, "outside.emb"))):
        workspace.switch_to(run)
        workspace.remember(run)
        workspace.keep(run)
    return workspace


def opening(workspace, origin):
    workspace = workspace.copy()
    workspace.edit(origin.load(), origin)
    return workspace


def titles(workspace):
    lists = [workspace.run], workspace.tried, workspace.compared or [], workspace.imported_runs
    return [[run.title for run in runs] for runs in lists]


def reopened(workspace):
    return read_workspace(Upload("work.embedlab", workspace_bytes(workspace)))


TWO_GRAPHS = Upload("both.csv", b"source,target,other\n0,1,2\n1,2,3\n2,3,0\n3,0,1\n")


@pytest.mark.parametrize(
    ("own", "other"),
    [
        (Origin("karate"), numbered("football.csv", 115)),
        (numbered("edges.csv", 9), numbered("edges.csv", 9, step=2)),
        (Origin("tree", settings={"depth": 2}), Origin("tree", settings={"depth": 3})),
        (Origin(TWO_GRAPHS), Origin(TWO_GRAPHS, options={"target_column": "other"})),
    ],
    ids=["dataset", "same name and ids", "generator", "other columns"],
)
def test_imported_vectors_stay_with_their_graph(own, other):
    before = with_imported(own)
    away = opening(before, other)
    assert titles(away) == titles(reopened(away)) == [["node2vec"], ["node2vec"], ["node2vec"], []]
    assert titles(before.successor(other.load(), other)) == [["node2vec"], [], [], []]
    for workspace in (away, reopened(away)):
        workspace.return_to(own.load(), workspace.earlier[-1])
        (back,) = workspace.imported_runs
        assert np.array_equal(back.embedding().vectors, np.eye(before.graph.n_nodes))


@pytest.mark.parametrize("saved", [False, True], ids=["open", "saved and reopened"])
@pytest.mark.parametrize("own", [Origin("karate"), numbered("edges.csv", 9)], ids=["dataset", "file"])
@pytest.mark.parametrize(
    "change",
    [
        {"options": {"label": "none"}},
        {"options": {"min_degree": 2}},
        {"listed": "1 2"},
    ],
    ids=["label", "trim", "pasted list"],
)
@pytest.mark.slow
def test_imported_vectors_survive_a_change_to_their_graph(own, change, saved):
    before = reopened(with_imported(own)) if saved else with_imported(own)
    after = opening(before, replace(before.origin, **change))
    assert titles(after) == titles(before) == titles(reopened(after))
    assert after.run.title == "outside.emb"
    assert after.run.embedding().vectors.argmax(axis=1).tolist() == after.graph.ids.astype(int).tolist()

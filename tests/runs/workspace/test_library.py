import json
import os
import stat
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

import embedlab as el
from embedlab import paths
from embedlab.cli import main
from embedlab.errors import EmbedlabError
from embedlab.io import Upload
from embedlab.methods import configure
from embedlab.methods.base import Method
from embedlab.runs.workspace import autosave
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.library import Library
from embedlab.runs.workspace.state import Workspace


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    autosave.flush()
    monkeypatch.setenv("EMBEDLAB_DATA", str(tmp_path / "data"))
    yield tmp_path / "data"
    autosave.flush()


def uploaded(nodes=30, name="secret.csv"):
    edges = "".join(f"person{node},person{(node + 1) % nodes}\n" for node in range(nodes))
    origin = Origin(Upload(name, f"from,to\n{edges}".encode()))
    workspace = Workspace(origin.load(), origin, {"known": "person3"})
    workspace.switch_to(workspace.run_of(configure("fastrp", {"dim": 4})))
    workspace.run.embedding()
    workspace.keep(workspace.run)
    return workspace


def files_in(folder):
    autosave.flush()
    return [each for each in folder.rglob("*") if each.is_file()]


def test_work_is_back_after_a_restart_even_with_the_cache_cleared(monkeypatch, tmp_path):
    before = uploaded()
    vectors, name = before.run.embedding().vectors, Library("me").add(before).name
    library = Library("me")
    monkeypatch.setenv("EMBEDLAB_HOME", str(tmp_path / "empty"))
    monkeypatch.delattr(Method, "embed")
    after = library.load(library.entries[name])
    assert (after.origin, after.choices, after.run.key) == (before.origin, before.choices, before.run.key)
    assert np.array_equal(after.compared[0].embedding().vectors, vectors)
    assert Library("somebody else").entries == {}


@pytest.mark.skipif(os.name != "posix", reason="Windows has no modes; its data folder is private already")
def test_only_the_user_can_read_what_is_kept(data):
    Library("me").add(uploaded())
    assert len(files_in(data)) == 4
    assert {stat.S_IMODE(each.stat().st_mode) for each in data.rglob("*")} == {0o600, 0o700}


def test_a_knob_rewrites_neither_the_file_nor_the_graph_and_leaves_no_old_vectors(data):
    library = Library("me")
    entry = library.add(workspace := uploaded())
    stamps = {
        each.name: each.stat().st_ino for each in files_in(data) if each.name.startswith(("file", "graph"))
    }
    for seed in (1, 2, 3):
        workspace.choices["seed"] = seed
        workspace.run.embedding()
        library.save(entry)
        autosave.flush()
    assert stamps.items() <= {each.name: each.stat().st_ino for each in files_in(data)}.items()
    assert sum(each.name.startswith("vectors") for each in files_in(data)) == 2


@pytest.mark.parametrize("writes", [0, 1])
def test_a_write_that_stops_half_way_leaves_the_last_whole_workspace(monkeypatch, writes):
    library = Library("me")
    entry = library.add(workspace := uploaded())
    autosave.flush()
    first, replacing, allowed = workspace.origin, paths.replacing, iter(range(writes))

    def failing(path):
        if next(allowed, None) is None:
            raise EmbedlabError("No space left on device.")
        return replacing(path)

    monkeypatch.setattr(paths, "replacing", failing)
    workspace.edit((origin := replace(first, listed="person1")).load(), origin)
    library.close(entry)
    assert (entry.workspace, library.problem) == (
        workspace,
        "Your work is not being autosaved. No space left on device.",
    )
    assert Library("me").latest(Workspace.first).workspace.origin == first


def test_closing_keeps_work_on_disk_until_it_is_deleted(data):
    library = Library("me")
    entry, untouched = library.add(uploaded()), library.add(Workspace.first())
    for each in (entry, untouched):
        library.close(each)
    library = Library("me")
    assert (library.open_entries, list(library.entries), library.nbytes) == ([], [entry.name], 0)
    assert library.load(library.entries[entry.name]).graph.n_nodes == 30
    library.delete(library.entries[entry.name])
    assert files_in(data) == []


def test_a_server_that_keeps_no_files_keeps_choices_and_writes_nothing_of_an_upload(data):
    library, public = Library("guest", writes_files=False), Workspace.first()
    public.keep(public.run_of(configure("spectral")))
    names = [library.add(each).name for each in (uploaded(), public)]
    written = b"".join(each.read_bytes() for each in files_in(data))
    assert (len(files_in(data)), b"person" in written, b"secret" in written) == (2, False, False)
    library = Library("guest", writes_files=False)
    lost, kept = (library.entries[name] for name in names)
    assert (lost.summary.lost_files, library.load(lost).run.title) == (True, "FastRP (dim=4)")
    assert library.load(kept).compared[0].method.name == "spectral"


def test_a_visitor_is_held_to_the_budget_and_gets_it_back_by_closing():
    library = Library("guest", writes_files=False, max_bytes=1.5 * uploaded(1000).nbytes)
    entry = library.add(first := uploaded(1000))
    with pytest.raises(EmbedlabError, match="gives each visitor"):
        library.add(uploaded(999))
    table = Upload(
        "notes.csv", ("id,note\n" + "".join(f"person{n},{n:0>99}\n" for n in range(1000))).encode()
    )
    with pytest.raises(EmbedlabError, match="gives each visitor"):
        library.edit(first, (origin := replace(first.origin, nodes=(table,))).load(), origin)
    assert first.earlier == ()
    library.close(entry)
    assert library.add(uploaded(999)).summary.nodes == 999


def test_the_same_work_is_added_once_and_other_work_under_a_title_of_its_own():
    library = Library("me")
    entries = [library.add(each) for each in (uploaded(), uploaded(), uploaded(31))]
    assert [each.summary.title for each in entries] == ["secret", "secret", "secret (2)"]
    assert len(library.entries) == 2


def test_the_graph_that_the_server_is_started_on_resumes_its_work():
    entry = Library("me").add_first(uploaded())
    assert Library("me").add_first(uploaded()).name == entry.name
    assert Library("me").add_first(uploaded(31)).name != entry.name


def test_the_command_line_lists_what_is_kept_and_opens_it():
    Library("me").add(uploaded())
    autosave.flush()
    (row,) = json.loads(CliRunner().invoke(main, ["workspaces", "--json"]).stdout)
    assert (row["title"], row["nodes"]) == ("secret", 30)
    assert list(el.load_workspace(row["path"]).embeddings) == ["FastRP (dim=4)"]
    assert json.loads(CliRunner().invoke(main, ["info", row["path"], "--json"]).stdout)["nodes"] == 30


def test_settings_on_the_hosts_own_graph_outlast_a_restart_though_no_file_is_written(data):
    library = Library("guest", writes_files=False)
    entry = library.add_first(uploaded())
    entry.workspace.choices["fastrp.dim"] = 16
    library.save(entry)
    assert len(files_in(data)) == 1
    again = Library("guest", writes_files=False).add_first(uploaded())
    assert (again.name, again.workspace.graph.n_nodes, again.workspace.run.method.dim) == (entry.name, 30, 16)


def test_closing_a_dataset_keeps_a_name_that_was_given_in_it():
    library, workspace = Library("me"), Workspace.first()
    workspace.choices["name of a group"] = "Loyalists"
    library.close(entry := library.add(workspace))
    assert library.load(entry).choices["name of a group"] == "Loyalists"

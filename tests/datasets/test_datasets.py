import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import networkx as nx
import pytest

from embedlab.datasets import datasets, load_dataset, open_graph
from embedlab.errors import EmbedlabError
from embedlab.progress import Cancelled, Progress


@pytest.fixture
def serve(monkeypatch):
    servers = []

    def serve(folder):
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("EMBEDLAB_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        servers.append(server)

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


class Listener(Progress):
    def __init__(self, patience=1.0):
        self.patience, self.fractions = patience, []

    def update(self, fraction, stage):
        self.fractions.append(fraction)
        if fraction > self.patience:
            raise Cancelled


def left_behind(home):
    return [path for path in home.rglob("*") if path.is_file()]


def test_a_download_reports_progress_and_is_cached(shared, serve, tmp_path):
    serve(shared / "mirror")
    assert not datasets()["cora"].is_downloaded
    graph = load_dataset("cora", listener := Listener())
    assert (graph.features.shape, len(graph.labels.classes)) == ((2708, 1433), 7)
    assert len(set(listener.fractions)) > 5
    serve(tmp_path)
    assert datasets()["cora"].is_downloaded
    assert load_dataset("cora").fingerprint == graph.fingerprint


def test_cancel_leaves_nothing(shared, serve, home):
    serve(shared / "mirror")
    with pytest.raises(Cancelled):
        load_dataset("cora", Listener(patience=0.3))
    assert not left_behind(home)


def test_missing_and_damaged_files_leave_nothing(serve, home, tmp_path):
    serve(tmp_path)
    with pytest.raises(EmbedlabError, match="needs the network"):
        load_dataset("cora")
    damaged = tmp_path / datasets()["cora"].files["edges"].path
    damaged.parent.mkdir(parents=True)
    damaged.write_text("half")
    with pytest.raises(EmbedlabError, match="checksum"):
        load_dataset("cora")
    assert not left_behind(home)


@pytest.mark.parametrize("name", [name for name, entry in datasets().items() if entry.kind == "download"])
def test_the_catalogue_states_true_sizes(shared, name):
    graph, entry = load_dataset(name), datasets()[name]
    assert (graph.n_nodes, graph.n_edges) == (entry.nodes, entry.edges)
    assert (graph.labels is None) == ("labels." in entry.description)


def test_planted_follows_its_knobs():
    graph = load_dataset("planted", nodes=1000, communities=4, degree=8, mixing=0.25)
    sources, targets = graph.adjacency.nonzero()
    assert graph.degrees.mean() == 8
    assert (graph.labels.codes[sources] != graph.labels.codes[targets]).mean() == 0.25
    assert graph.labels.sizes.tolist() == [250] * 4
    assert load_dataset("planted").fingerprint == load_dataset("planted").fingerprint
    assert load_dataset("planted").fingerprint != load_dataset("planted", seed=1).fingerprint


@pytest.mark.parametrize(
    ("name", "settings", "network"),
    [
        ("barbell", {"clique": 5, "path": 3}, nx.barbell_graph(5, 3)),
        ("tree", {"branching": 2, "depth": 3}, nx.balanced_tree(2, 3)),
        ("mirrored-karate", {"bridges": 0}, nx.disjoint_union(*[nx.karate_club_graph()] * 2)),
    ],
)
def test_generators_match_networkx(name, settings, network):
    expected = nx.to_numpy_array(network, sorted(network), weight=None)
    assert (load_dataset(name, **settings).adjacency.toarray() == expected).all()


def test_options_apply_to_datasets_and_typos_get_a_hint():
    assert not open_graph("les-miserables", weight="none").weighted
    assert open_graph("barbell", label="part").labels.classes == ("left", "path", "right")
    with pytest.raises(EmbedlabError, match="Did you mean 'karate'"):
        open_graph("karat")

"""One server for a class. Everything here talks to servers that the test starts, on this machine."""

import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from embedlab.cli import main
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.state import Workspace
from embedlab.ui.server.access_code import access_code
from tests.classroom import Student
from tests.server_fixture import APP, PATIENCE_SECONDS, serving
from tests.sockets import SocketVisitor

pytestmark = pytest.mark.slow

CODE = "open-sesame-1"


@pytest.fixture(scope="module")
def home_of_server(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def address(home_of_server):
    with serving(
        [*APP, "--access-code", CODE], env=os.environ | {"EMBEDLAB_HOME": str(home_of_server)}
    ) as found:
        yield found


@pytest.fixture
def admitted(address, client):
    client.post(address, {"code": CODE})
    token = {name: value for name, value in client.cookies.items() if name.startswith("embedlab-access")}
    visitors = []

    def admit(**cookies):
        visitors.append(SocketVisitor(address, token | cookies))
        return visitors[-1]

    yield admit
    for visitor in visitors:
        visitor.socket.close()


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.7", "teaching.example", ""])
def test_any_host_beyond_loopback_gets_a_code_of_its_own(host):
    assert re.fullmatch(r"\w{4}-\w{4}-\w{4}", access_code(host, None))
    assert access_code(host, None) != access_code(host, None)


def test_loopback_needs_no_code_and_a_short_one_is_refused():
    assert [access_code(host, None) for host in ("127.0.0.1", "::1", "localhost")] == [None] * 3
    result = CliRunner().invoke(main, ["app", "--access-code", "1234"])
    assert (result.exit_code, "at least 8 characters" in result.stderr) == (2, True)


def test_a_server_on_every_address_prints_its_code_and_asks_for_it(client):
    with subprocess.Popen(
        [*APP, "--host", "0.0.0.0", "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            port = re.search(r":(\d+) ", server.stdout.readline())[1]
            code, address = server.stdout.readline().split()[-1], f"http://127.0.0.1:{port}"
            assert client.get(address).status_code == 401
            assert client.post(address, {"code": code.upper().replace("-", " ")}).status_code == 200
        finally:
            server.kill()


@pytest.mark.parametrize(
    "path", ["/", "/learn", "/plotly.min.js", "/media/x.csv", "/_stcore/metrics", "/_stcore/upload_file/a/b"]
)
def test_nothing_is_served_without_the_code(address, client, path):
    answers = [
        client.get(address + path),
        client.put(address + path),
        client.post(address + path, {"code": "wrong"}),
    ]
    assert [(answer.status_code, "access code" in answer.text) for answer in answers] == [(401, True)] * 3


def test_no_socket_opens_without_the_code_or_from_another_site(address, admitted, client):
    with pytest.raises(InvalidStatus):
        SocketVisitor(address)
    cookie = {"Cookie": "; ".join(f"{name}={value}" for name, value in client.cookies.items())}
    with pytest.raises(InvalidStatus):
        connect(
            f"ws{address[4:]}/_stcore/stream",
            origin="http://127.0.0.1:1",
            additional_headers=cookie,
            proxy=None,
        ).__enter__()
    admitted().open().sees("node2vec")


def test_a_link_survives_the_form(address, client):
    assert client.post(f"{address}/learn?lesson=3", {"code": CODE}).url == f"{address}/learn?lesson=3"


def test_the_visitor_cookie_outlasts_the_browser_and_only_one_of_our_making_is_kept(address, client):
    client.post(address, {"code": CODE})
    (cookie,) = (each for each in client.cookies if each.name == "embedlab")
    assert cookie.expires > time.time() + 365 * 24 * 3600
    assert client.get(address).cookies["embedlab"] == cookie.value
    client.cookies.set("embedlab", "../guess", domain=cookie.domain)
    assert re.fullmatch("[0-9a-f]{32}", client.get(address).cookies["embedlab"])


def test_without_a_code_only_this_machines_own_names_are_answered(client):
    with serving(APP) as address:
        answers = [
            client.get(address, headers={"Host": host})
            for host in ("localhost:1", "[::1]:1", "other.example")
        ]
    assert [answer.status_code for answer in answers] == [200, 200, 403]


def test_visitors_at_once_each_get_their_own_maps(admitted):
    students = [Student(admitted(), number) for number in range(5)]
    with ThreadPoolExecutor(len(students)) as pool:
        for step in (Student.arrive, Student.move_a_slider, Student.move_a_slider):
            list(pool.map(step, students))
    assert [student.wrong_maps() for student in students] == [0] * 5


def test_two_tabs_computing_at_once_both_finish(admitted):
    tabs = [Student(admitted(embedlab="one browser"), number) for number in (10, 11)]
    for tab in tabs:
        tab.arrive()
    list(ThreadPoolExecutor(2).map(Student.move_a_slider, tabs))
    assert [(len(tab.maps), tab.wrong_maps()) for tab in tabs] == [(1, 0)] * 2


def test_a_visitor_sees_nothing_of_anothers_graph_or_job(admitted):
    origin = Origin("planted", settings={"nodes": 3000})
    busy = admitted(embedlab="busy").open(Workspace(origin.load(), origin, {"node2vec.epochs": 1000}))
    assert busy.watch(PATIENCE_SECONDS, lambda: any("Training" in text for text in busy.texts))
    other = admitted().open()
    other.sees("node2vec · UMAP")
    assert not [text for text in other.texts if "3,000 nodes" in text or "epochs" in text]
    busy.open(Workspace(Origin("karate").load(), Origin("karate"))).sees("node2vec")  # Ends the long job.


def test_without_a_network_every_page_works_and_a_download_says_what_it_needs(monkeypatch):
    """The server is left no way to connect to anything."""
    refuse = "import socket\ndef refuse(*_): raise OSError(101, 'unreachable')\n"
    refuse += "socket.getaddrinfo = socket.socket.connect = refuse"
    monkeypatch.delenv("EMBEDLAB_MIRROR")
    with serving(
        [sys.executable, "-c", f"{refuse}\nfrom embedlab.cli import main; main()", "app"]
    ) as address:
        visitor = SocketVisitor(address)
        for page in ("graph", "evaluate", "compare", "tune", "predict", "learn", "methods"):
            visitor.texts.clear()
            visitor.open(page=page)
            assert visitor.watch(
                PATIENCE_SECONDS, lambda: any("Up to date" in text for text in visitor.texts)
            )
            assert not [text for text in visitor.texts if 'class="notice"' in text]
        visitor.open(Workspace(Origin("karate").load(), Origin("cora")))
        assert visitor.watch(
            PATIENCE_SECONDS, lambda: any("needs the network" in text for text in visitor.texts)
        )
        visitor.socket.close()


def test_a_run_that_another_visitor_made_is_not_computed_again(admitted, home_of_server):
    workspace = Workspace(Origin("les-miserables").load(), Origin("les-miserables"))
    entry, files = home_of_server / "cache" / f"{workspace.run.result_key}.npz", []
    for _ in range(2):
        admitted().open(workspace).sees("node2vec · UMAP")
        files.append(entry.stat().st_ino)
    assert files[0] == files[1]


@pytest.mark.parametrize("option", ["nodes", "features"])
def test_a_link_cannot_make_the_server_read_a_file(admitted, tmp_path, option):
    (private := tmp_path / "private.csv").write_text("id,kind\n0,secret\n1,secret\n2,other\n3,other\n")
    workspace = Workspace(Origin("karate").load(), origin := Origin("karate"))
    origin.options[option] = str(private)
    visitor = admitted().open(workspace)
    assert visitor.watch(
        60, lambda: any(f"no reading parameter &#x27;{option}" in text for text in visitor.texts)
    )
    visitor.sees("node2vec")
    assert "secret" not in visitor.map["figure"]

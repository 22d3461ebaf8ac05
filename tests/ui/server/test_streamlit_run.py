"""`streamlit run app.py`, on servers that the test starts. They end if they so much as try the network."""

import os
import subprocess

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.conftest import ROOT
from tests.server_fixture import STREAMLIT_RUN, free_port, serving
from tests.sockets import SocketVisitor

pytestmark = pytest.mark.slow

RUN = [*STREAMLIT_RUN, str(ROOT / "app.py")]
CODE = "open-sesame-1"


def test_by_default_only_this_machine_is_served_and_not_through_a_proxy(client, tmp_path):
    with serving(RUN, cwd=tmp_path) as address:
        visitor = SocketVisitor(address).open(page="")
        visitor.sees("node2vec")
        visitor.socket.close()
        refused = [
            {"Host": "other.example"},
            {"Origin": "http://other.example"},
            {"X-Forwarded-For": "127.0.0.1"},
            {"X-Forwarded-Host": "other.example"},
        ]
        assert [client.get(address, headers=each).status_code for each in refused] == [403] * 4
        with pytest.raises(InvalidStatus):
            connect(f"ws{address[4:]}/_stcore/stream", origin="http://other.example", proxy=None).__enter__()
        assert client.get(address).status_code == 200


def test_on_every_address_even_loopback_needs_the_code_that_it_prints(client):
    command = [*RUN, "--server.address", "0.0.0.0", "--server.port", str(port := free_port())]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            code = next(line for line in server.stdout if "Access code" in line).split()[-1]
            address = f"http://127.0.0.1:{port}"
            assert client.get(address).status_code == 401
            assert client.get(f"{address}/_stcore/health").text == "ok"
            assert client.post(address, {"code": code}).status_code == 200
        finally:
            server.kill()


@pytest.mark.parametrize("place", ["secrets", "environment"])
def test_the_host_gives_a_code_which_stays_out_of_the_log(client, tmp_path, place):
    (tmp_path / ".streamlit").mkdir()
    if place == "secrets":
        (tmp_path / ".streamlit" / "secrets.toml").write_text(f'EMBEDLAB_ACCESS_CODE = "{CODE}"')
    env = os.environ | ({"EMBEDLAB_ACCESS_CODE": CODE} if place == "environment" else {})
    with (tmp_path / "log").open("w") as log, serving(RUN, cwd=tmp_path, env=env, stdout=log) as address:
        assert client.get(address).status_code == 401
        assert client.post(address, {"code": CODE}).status_code == 200
    assert address in (tmp_path / "log").read_text()
    assert CODE not in (tmp_path / "log").read_text()


@pytest.mark.parametrize(
    ("name", "sentence"),
    [("EMBEDLAB_ACCESS_CODE", "at least 8 characters"), ("EMBEDLAB_KEEP_UPLOADS", "must be true or false")],
)
def test_a_bad_setting_gets_a_sentence(name, sentence):
    command = [*RUN, "--server.port", str(free_port())]
    result = subprocess.run(command, env=os.environ | {name: "maybe"}, capture_output=True, text=True)
    assert (result.returncode, sentence in result.stderr, "Traceback" in result.stderr) == (1, True, False)

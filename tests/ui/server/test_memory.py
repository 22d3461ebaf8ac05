"""What the server holds for a tab, and for how long. The server is the real one, around a small page."""

import os
import sys
import time

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.server_fixture import PATIENCE_SECONDS, serving

pytestmark = pytest.mark.slow

SMALL_APP = """
import os, tempfile, types, weakref
import streamlit as st
from starlette.responses import JSONResponse
from starlette.routing import Route
import embedlab.ui
from embedlab.ui.server import assets, streamlit_internals as internals
from embedlab.ui.server.hosting import HOSTING

class Work:
    pass

alive, probes, temporary = weakref.WeakSet(), [], []

def page(first):
    if "work" not in st.session_state:
        st.session_state.work = work = Work()
        alive.add(work)
        probes.append(internals.connection_probe())
    file = st.file_uploader("File", key=f"file {st.session_state.get('batch')}")
    if file:
        alive.add(st.session_state[f"file {st.session_state.get('batch')}"])
        if st.query_params.get("discard"):
            internals.release_uploads([file])
            st.session_state.batch = file.file_id
            st.rerun()
    st.download_button("Save", lambda work=st.session_state.work: b"saved")

def report(request):  # Starlette calls this in a thread of its own.
    server = st.runtime.get_instance()
    return JSONResponse({
        "alive": len(alive), "connected": [probe() for probe in probes], "temporary": len(temporary),
        "uploads": server.uploaded_file_mgr._total_bytes, "limit": st.get_option("server.maxUploadSize"),
        **vars(HOSTING),
    })

make_file = tempfile.TemporaryFile
tempfile.TemporaryFile = lambda **options: temporary.append(1) or make_file(**options)
assets.routes = lambda: [Route("/report", report)]
embedlab.ui.startup = types.SimpleNamespace(run_app=page, precompute_first_page=lambda: None)
internals.CLEANING_SECONDS, internals.CLOSED_TAB_SECONDS = 0.05, 0.5
internals.DOWNLOAD_SECONDS = float(os.environ.get("DOWNLOAD_SECONDS", 0.5))
from embedlab.cli import main
main()
"""
COMMAND = [sys.executable, "-c", SMALL_APP, "app"]
CODE = "open-sesame-1"


class Tab:
    def __init__(self, address, client):
        self.address, self.client, self.elements = address, client, {}
        client.post(address, {"code": CODE})
        client.get(f"{address}/_stcore/health")
        cookies = {"Cookie": "; ".join(f"{name}={value}" for name, value in client.cookies.items())}
        self.socket = connect(
            f"ws{address[4:]}/_stcore/stream", additional_headers=cookies, proxy=None
        ).__enter__()
        self.rerun()

    def ask(self, answered, **request):
        self.socket.send(BackMsg(**request).SerializeToString())
        while True:
            message = ForwardMsg.FromString(self.socket.recv(PATIENCE_SECONDS))
            if kind := message.delta.new_element.WhichOneof("type"):
                self.elements[kind] = getattr(message.delta.new_element, kind)
            if message.HasField("new_session"):
                self.id = message.new_session.initialize.session_id
            if answered(message):
                return message

    def rerun(self, **state):
        self.ask(
            lambda each: each.HasField("script_finished") and not each.script_finished, rerun_script=state
        )

    def upload(self, name, data):
        """Returns the state of the widgets with that file."""
        token = {"X-Xsrftoken": self.client.cookies["_streamlit_xsrf"]}
        place = f"{self.address}/_stcore/upload_file/{self.id}/{name}"
        self.client.put(place, files={"file": data}, headers=token).raise_for_status()
        files = {"uploaded_file_info": [{"file_id": name}]}
        return {"widgets": [{"id": self.elements["file_uploader"].id, "file_uploader_state_value": files}]}

    def download(self, file):
        request = {"request_id": "1", "session_id": self.id, "deferred_file": {"file_id": file}}
        answer = self.ask(
            lambda each: each.HasField("backend_operation_response"), backend_operation_request=request
        )
        return self.address + answer.backend_operation_response.deferred_file.url

    def report(self, *names):
        found = self.client.get(f"{self.address}/report").json()
        return [found[name] for name in names]


def eventually(condition):
    end = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.05)


def test_a_released_upload_is_freed(client):
    with serving(COMMAND) as address:
        tab = Tab(address, client)
        for name in "abc":
            tab.rerun(widget_states=(widgets := tab.upload(name, bytes(1000))))
            assert tab.report("uploads", "alive") == [1000, 2]
            tab.rerun(widget_states=widgets, query_string="discard=1")
            assert tab.report("uploads", "alive") == [0, 1]


def test_a_closed_tab_is_known_to_be_closed_and_is_freed_with_its_uploads_on_a_quiet_server(client):
    with serving(COMMAND) as address:
        closed, kept = Tab(address, client), Tab(address, client)
        closed.rerun(widget_states=closed.upload("a", bytes(1000)))
        assert kept.report("connected", "uploads", "alive") == [[True, True], 1000, 3]
        closed.socket.close()
        eventually(lambda: kept.report("connected", "uploads", "alive") == [[False, True], 0, 1])


def test_a_download_outlasts_reruns_between_the_click_and_the_fetch(client):
    with serving(COMMAND, env=os.environ | {"DOWNLOAD_SECONDS": "inf"}) as address:
        tab = Tab(address, client)
        clicked = tab.elements["download_button"].deferred_file_id
        tab.rerun()
        file = tab.download(clicked)
        for _ in range(3):
            tab.rerun()
        assert client.get(file).content == b"saved"


def test_a_download_is_freed_on_a_quiet_server_and_its_button_still_works(client):
    with serving(COMMAND) as address:
        tab = Tab(address, client)
        button = tab.elements["download_button"].deferred_file_id
        file = tab.download(button)
        eventually(lambda: client.get(file).status_code == 404)
        assert tab.download(button) == file


@pytest.mark.parametrize(
    ("options", "settings", "expected"),
    [
        ([], {}, [False, False, 1_000_000, 1]),
        (["--access-code", CODE], {}, [True, False, 500, 0]),
        (
            ["--access-code", CODE, "--keep-uploads"],
            {"EMBEDLAB_VISITOR_GB": "0.9"},
            [True, True, 900, 0],
        ),
        (["--access-code", CODE], {"EMBEDLAB_KEEP_UPLOADS": "1"}, [True, True, 500, 0]),
    ],
)
def test_a_shared_server_limits_uploads_and_receives_them_without_the_disk(
    client, options, settings, expected
):
    with serving([*COMMAND, *options], env=os.environ | settings) as address:
        tab = Tab(address, client)
        tab.upload("a", bytes(3_000_000))
        assert tab.report("shared", "keeps_uploads", "limit", "temporary") == expected

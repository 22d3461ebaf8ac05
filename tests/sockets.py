"""A visitor without a browser, who speaks Streamlit's protocol. Thirty fit beside the server."""

import base64
import json
import secrets
import time
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from embedlab.runs.workspace.share_link import Link
from tests.server_fixture import PATIENCE_SECONDS


class SocketVisitor:
    """Like a browser, it sends back its widgets' values, and polls whenever the page asks it to."""

    def __init__(self, address, cookies=None):
        cookies = {"embedlab": secrets.token_hex(16)} | (cookies or {})
        self.address = address
        self.headers = {"Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items())}
        opening = connect(
            f"{address.replace('http', 'ws')}/_stcore/stream",
            subprotocols=["streamlit"],
            additional_headers=self.headers,
            max_size=None,
            proxy=None,
        )
        self.socket = opening.__enter__()
        self.sliders, self.values, self.polls, self.map, self.texts = {}, {}, {}, {"shows": ""}, []

    def open(self, workspace=None, page="", query=""):
        """Open a page, by a link to `workspace` if there is one."""
        self.page = page
        self._rerun(
            query_string=urlencode({"view": Link(workspace).to_text()}) if workspace else query,
            is_history_navigation=True,
        )
        return self

    def set_slider(self, label, stop):
        self.values[self.sliders[label]] = stop
        self._rerun()

    def sees(self, text, patience=PATIENCE_SECONDS):
        """Wait for a map whose title has `text`."""
        assert self.watch(patience, lambda: text in self.map["shows"]), (
            text,
            self.map["shows"],
            self.texts[-5:],
        )

    def watch(self, seconds, until=lambda: False):
        end = time.monotonic() + seconds
        while not until() and (now := time.monotonic()) < end:
            for fragment, (due, pace) in list(self.polls.items()):
                if due <= now:
                    self.polls[fragment] = now + pace, pace
                    self._rerun(fragment_id=fragment, is_auto_rerun=True)
            try:
                wait = min([end, *(due for due, _ in self.polls.values())]) - now
                self._take(ForwardMsg.FromString(self.socket.recv(wait)))
            except TimeoutError:
                continue
        return until()

    def points(self):
        """The last panel of the map, by row."""
        array = json.loads(self.map["figure"])["map"]["panels"][-1]["points"]
        if "bdata" in array:
            content = base64.b64decode(array["bdata"])
        else:
            request = Request(f"{self.address}/{array['address']}", headers=self.headers)
            with build_opener(ProxyHandler({})).open(request) as response:
                content = response.read()
        return np.frombuffer(content, array["dtype"]).reshape(-1, 2)

    def _rerun(self, **state):
        message = BackMsg(rerun_script=state | {"page_name": self.page})
        for widget, stop in self.values.items():
            message.rerun_script.widget_states.widgets.add(id=widget, string_array_value={"data": [stop]})
        self.socket.send(message.SerializeToString())

    def _take(self, message):
        element = message.delta.new_element
        assert not message.session_event.HasField("script_compilation_exception"), message
        assert not element.HasField("exception"), element.exception
        if message.HasField("new_session") and not message.metadata.run.fragment_ids:
            self.polls.clear()
        elif message.HasField("auto_rerun"):
            pace = message.auto_rerun.interval
            self.polls[message.auto_rerun.fragment_id] = time.monotonic() + pace, pace
        elif element.HasField("slider"):
            self.sliders[element.slider.label] = element.slider.id
        elif element.HasField("html"):
            self.texts.append(element.html.body)
        elif element.HasField("bidi_component"):
            data = json.loads(element.bidi_component.json or element.bidi_component.mixed.json)
            self.map = data if data["name"] == "map" else self.map

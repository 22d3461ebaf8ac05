"""Clicks on a page that polls a job, in a busy browser or over a slow network."""

import sys

import pytest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.browser.page_object import Visitor
from tests.server_fixture import serving

# The app with a job that never ends and costs nothing, and with controls that count what reaches them.
BUSY_APP = """
import streamlit as st
from embedlab.ui.state import session
from embedlab.ui.widgets import job_status

def wait(job):
    while True:
        job.sleep(0.1)

def note(event):
    st.session_state.events = st.session_state.get("events", "") + event

def addresses():
    seen, step = st.session_state.setdefault("steps", []), st.query_params.get("step", "")
    seen += [] if seen[-1:] == [step] else [step]
    st.text(f"Addresses: {' '.join(seen)}")

def status(show=job_status.job_status):
    session.current().job("test", 0, "Waiting", wait, patience=0)
    st.button("With a callback", on_click=note, args="c")
    if st.button("Without one"):
        note("b")
    st.checkbox("A box", on_change=note, args="x")
    if st.button("Move on"):
        st.query_params["step"] = "2"
    st.text(f"Events: [{st.session_state.get('events', '')}]")
    if "step" in st.query_params:
        st.fragment(addresses, run_every=0.25)()
    show()

job_status.job_status = status
from embedlab.cli import main
main()
"""
# A click is sent by a timer of its own. In a busy browser, a poll that is overdue fires before that one.
SLOW_CLICKS = """{
    const { setInterval, clearInterval, setTimeout } = window, polls = new Map();
    window.setInterval = (poll, pause) => {
        const id = setInterval(poll, pause);
        if (pause >= 250) polls.set(id, poll);
        return id;
    };
    window.clearInterval = (id) => (polls.delete(id), clearInterval(id));
    window.setTimeout = (task, pause, ...rest) => {
        if (pause !== 0 || !(window.event instanceof MouseEvent)) return setTimeout(task, pause, ...rest);
        return setTimeout(() => {
            polls.forEach((poll) => poll());
            for (const end = performance.now() + 200; performance.now() < end; );
            task();
        });
    };
}"""
# While `held` is a list, requests stay in it until the test lets them go.
SLOW_NETWORK = """{
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (message) {
        const copy = message.slice();
        window.held ? window.held.push(() => send.call(this, copy)) : send.call(this, copy);
    };
}"""
RELEASE = "() => { const requests = held; held = null; requests.forEach((send) => send()); }"


@pytest.fixture(scope="module")
def busy_address(browser):
    with serving([sys.executable, "-c", BUSY_APP, "app"]) as found:
        yield found


@pytest.fixture
def visit(browser):
    visitor = Visitor(browser)

    def open_page(address, script):
        visitor.context.add_init_script(script)
        visitor.page.goto(address)
        return visitor

    yield open_page
    visitor.context.close()
    assert visitor.faults == []


def after_some_polls(visitor, text):
    """What the page then says in the element that has `text`."""
    visitor.page.evaluate(
        """() => new Promise((done) => {
            const send = WebSocket.prototype.send;
            let left = 8;
            WebSocket.prototype.send = function (message) {
                send.call(this, message);
                if (!--left) (WebSocket.prototype.send = send), done();
            };
        })"""
    )
    visitor.page.wait_for_function(
        "!window.unanswered && document.querySelector('[data-test-script-state=notRunning]')"
    )
    return visitor.page.get_by_text(text).first.inner_text()


def test_each_click_on_a_confusion_cell_counts_once(visit, busy_address):
    visitor = visit(f"{busy_address}/evaluate", SLOW_CLICKS)
    visitor.sees("out of fold")
    visitor.sees("node2vec")
    for cell, club in [(0, "Mr. Hi"), (3, "Officer")] * 2:
        visitor.page.mouse.move(*visitor.positions("confusion-matrix")[cell], steps=2)
        visitor.page.wait_for_timeout(150)
        visitor.page.mouse.down()
        visitor.page.mouse.up()
        assert f"of “{club}”, predicted as “{club}”" in after_some_polls(visitor, "ighlight")


def test_each_click_on_a_button_or_box_counts_once(visit, busy_address):
    visitor = visit(f"{busy_address}/methods", SLOW_CLICKS)
    events = ""
    for label, event in [("With a callback", "c"), ("Without one", "b"), ("A box", "x")] * 2:
        visitor.switch(label)
        events += event
        assert after_some_polls(visitor, "Events:") == f"Events: [{events}]"


def test_clicks_that_arrive_together_all_count(visit, busy_address):
    visitor = visit(f"{busy_address}/methods", SLOW_NETWORK)
    visitor.reads("Events:")
    visitor.page.evaluate("window.held = []")
    for label in ("With a callback", "A box", "Without one"):
        visitor.switch(label)
    visitor.page.wait_for_timeout(100)
    visitor.page.evaluate(RELEASE)
    assert sorted(after_some_polls(visitor, "Events:")) == sorted("Events: [cxb]")


def test_a_late_poll_does_not_bring_back_the_address_that_the_page_has_left(visit, busy_address):
    visitor = visit(f"{busy_address}/methods?step=1", SLOW_NETWORK)
    visitor.reads("Addresses: 1")
    visitor.page.evaluate("window.held = []")
    visitor.page.wait_for_function("held.length > 3")
    visitor.page.evaluate("window.late = held; held = null")
    visitor.switch("Move on")
    visitor.reads("Addresses: 1 2")
    visitor.page.evaluate("late.forEach((send) => send())")
    assert after_some_polls(visitor, "Addresses:") == "Addresses: 1 2"


def test_back_over_a_slow_network_leaves_the_page_alive(visit, address):
    """Back is pressed while Streamlit's cache would hold the first page's figures, and arrives too late."""
    visitor = visit("about:blank", SLOW_NETWORK)
    with visitor.page.expect_websocket() as socket:
        visitor.page.goto(f"{address}/graph")
    visitor.settle()
    visitor.go_to("Methods")
    visitor.settle()
    visitor.page.evaluate("window.held = []")
    for _ in range(2):
        visitor.go_to("Methods")
    visitor.page.evaluate("history.back()")
    visitor.page.wait_for_function("held.length === 3")
    for _ in range(2):
        with socket.value.expect_event(
            "framereceived", lambda data: ForwardMsg.FromString(data).HasField("script_finished")
        ):
            visitor.page.evaluate("held.shift()()")
    visitor.page.evaluate(RELEASE)
    visitor.page.wait_for_selector(".st-key-degrees .plot-frame[data-shows], [role=dialog]")
    assert visitor.page.get_by_role("dialog").all_inner_texts() == []

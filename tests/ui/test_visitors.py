import os
import time

import pytest

from embedlab import limits
from embedlab.errors import EmbedlabError
from embedlab.runs.workspace import autosave
from embedlab.runs.workspace.state import Workspace
from embedlab.ui.server.hosting import HOSTING
from embedlab.ui.state import visitors
from embedlab.ui.state.job_slots import JobSlots
from embedlab.ui.state.visitors import GRACE_SECONDS, KEPT_DAYS, tidy, visitor_of


@pytest.fixture(autouse=True)
def server(monkeypatch):
    monkeypatch.setattr(visitors, "_visitors", {})
    monkeypatch.setattr(visitors, "_start_tidying", lambda: None)
    monkeypatch.setattr(HOSTING, "shared", True)


def endless(job):
    while True:
        job.sleep(0.01)


def test_a_job_stops_once_its_tab_has_been_closed_for_the_grace_period():
    tabs, connected = [JobSlots("a"), JobSlots("a")], [True, True]
    jobs = [tab.job("map", 0, "Endless", endless, patience=0) for tab in tabs]
    visitor_of("a").tabs |= {tabs[0]: lambda: connected[0], tabs[1]: lambda: connected[1]}
    for now, is_connected in ((0, False), (GRACE_SECONDS - 1, True), (GRACE_SECONDS + 1, False)):
        connected[0] = is_connected
        tidy(now)
    assert [job.running for job in jobs] == [True, True]
    tidy(2 * GRACE_SECONDS + 1)
    assert (jobs[0].wait(10), jobs[1].running) == (True, True)
    tabs[1].end()


def test_a_full_server_frees_the_absent_and_otherwise_refuses(monkeypatch):
    monkeypatch.setattr(limits, "memory_bytes", lambda: 2 * 2.5 * Workspace.first().nbytes)
    absent, present = visitor_of("absent"), visitor_of("present")
    name = absent.library.add(Workspace.first()).name
    present.library.add(Workspace.first())
    absent.seen -= 2 * GRACE_SECONDS
    visitor_of("new").library.add(Workspace.first())
    with pytest.raises(EmbedlabError, match="memory is full"):
        visitor_of("late").library.add(Workspace.first())
    assert visitor_of("absent") is not absent
    assert name in visitor_of("absent").library.entries


def test_a_shared_server_deletes_old_work_of_visitors_but_never_the_hosts_own(monkeypatch):
    folders = []
    for cookie, shared, days in (
        ("old", True, KEPT_DAYS + 1),
        ("recent", True, KEPT_DAYS - 1),
        ("own", False, 999),
    ):
        monkeypatch.setattr(HOSTING, "shared", shared)
        library = visitor_of(cookie).library
        folders.append(library.folder(library.add(Workspace.first())))
        autosave.flush()
        os.utime(folders[-1] / "workspace.json", (then := time.time() - days * 86400, then))
    visitors.delete_abandoned()
    assert [each.exists() for each in folders] == [False, True, True]

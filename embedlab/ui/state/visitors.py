"""The server's visitors and their tabs, and freeing what the absent ones hold."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from embedlab import limits
from embedlab.errors import EmbedlabError
from embedlab.hashing import digest
from embedlab.runs.workspace import autosave
from embedlab.runs.workspace.library import Library
from embedlab.ui.server.hosting import HOSTING
from embedlab.ui.state.job_slots import JobSlots

GRACE_SECONDS = 60.0
"""How long a closed tab's jobs go on, so that a reload or a dropped connection does not end them."""
MAX_ABSENT = 200
KEPT_DAYS = 30
"""How long a shared server keeps a workspace that nobody changes."""


@dataclass(eq=False)
class Visitor:
    """One browser."""

    library: Library
    tabs: dict[JobSlots, Callable[[], bool]] = field(default_factory=dict)
    """The sessions of its tabs, each with whether it is connected."""
    closed: dict[JobSlots, float] = field(default_factory=dict)
    """When each of those was first found disconnected."""
    seen: float = field(default_factory=time.monotonic)
    has_come: bool = False
    """Whether it has had a tab since the server started."""

    def closed_tabs(self) -> list[JobSlots]:
        return [tab for tab, is_connected in list(self.tabs.items()) if not is_connected()]

    def forget(self, tab: JobSlots) -> None:
        self.tabs.pop(tab, None)
        self.closed.pop(tab, None)


_lock = threading.Lock()
_visitors: dict[str, Visitor] = {}


def visitor_of(cookie: str) -> Visitor:
    _start_tidying()
    with _lock:
        if cookie not in _visitors:
            _visitors[cookie] = Visitor(_library_of(cookie))
        _visitors[cookie].seen = time.monotonic()
        return _visitors[cookie]


def _library_of(cookie: str) -> Library:
    """The folder's name is a hash, so that whoever lists the folders learns no cookie."""
    if not HOSTING.shared:
        return Library(f"local-{digest(cookie)}")
    return Library(f"visitor-{digest(cookie)}", HOSTING.keeps_uploads, limits.visitor_bytes(), _make_room)


def _make_room(size: int) -> None:
    """All visitors together may hold half as much as runs may. Those absent longest give way first."""
    for cookie in _absent():
        if _held() + size > limits.memory_bytes() / 2:
            _visitors.pop(cookie, None)
    if _held() + size > limits.memory_bytes() / 2:
        raise EmbedlabError("This server's memory is full. Close one of your graphs, or try again later.")


def _held() -> int:
    return sum(visitor.library.nbytes for visitor in list(_visitors.values()))


def _absent() -> list[str]:
    """The longest absent first."""
    long_ago = time.monotonic() - GRACE_SECONDS
    absent = {
        cookie: each.seen
        for cookie, each in list(_visitors.items())
        if not each.tabs and each.seen < long_ago
    }
    return sorted(absent, key=absent.__getitem__)


def tidy(now: float) -> None:
    """End the tabs that have been closed for the grace period."""
    for visitor in list(_visitors.values()):
        visitor.closed = {tab: visitor.closed.get(tab, now) for tab in visitor.closed_tabs()}
        for tab in [tab for tab, since in visitor.closed.items() if now - since >= GRACE_SECONDS]:
            visitor.forget(tab)
            tab.end()
    for cookie in _absent()[:-MAX_ABSENT]:
        _visitors.pop(cookie, None)


def delete_abandoned() -> None:
    for folder, _, changed in list(autosave.listing("visitor-*")):
        if time.time() - changed > KEPT_DAYS * 24 * 3600:
            autosave.delete(folder)


@cache
def _start_tidying() -> None:
    def forever() -> None:
        while True:
            delete_abandoned()
            next_day = time.monotonic() + 24 * 3600
            while (now := time.monotonic()) < next_day:
                tidy(now)
                time.sleep(GRACE_SECONDS / 10)

    threading.Thread(target=forever, name="tidying", daemon=True).start()

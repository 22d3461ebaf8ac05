"""All Python code that relies on private or undocumented parts of Streamlit.

The selectors for Streamlit's own elements are in static/streamlit_internals.css.
"""

import asyncio
import gc
import sys
import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from importlib.resources import files
from typing import Any

from streamlit import config, delta_generator, runtime
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState
from streamlit.typing import UploadedFile

HIDDEN_OPTIONS = {
    # Without it, a full garbage collection follows every rerun.
    "runner.postScriptGC": False,
    # No message cache. A request lists what the browser has cached, and the browser evicts from that list
    # while the request is under way. The server then refers to a message that is gone, which ends the page.
    "global.minCachedMessageSize": sys.maxsize,
}
_REMOVE_STALE_WIDGETS = SessionState._remove_stale_widgets
CLOSED_TAB_SECONDS, DOWNLOAD_SECONDS, CLEANING_SECONDS = 60.0, 10.0, 2.0


def configure(options: Mapping[str, object]) -> None:
    """Set Streamlit's options over the user's, also whenever it reads their file again."""

    def apply() -> None:
        for name, value in {**options, **HIDDEN_OPTIONS}.items():
            config.set_option(name, value)

    apply()
    config.on_config_parsed(apply, force_connect=True)
    # Otherwise the first page inspects every loaded module, to learn whether it runs in a REPL.
    delta_generator._use_warning_has_been_displayed = True
    AppSession._handle_rerun_script_request = _handle_rerun  # type: ignore[method-assign, assignment]
    SessionState._remove_stale_widgets = _remove_stale_widgets  # type: ignore[method-assign, assignment]


def _remove_stale_widgets(state: SessionState, active: frozenset[str]) -> None:
    """Also forget their callbacks, which Streamlit would keep, with any file that they refer to."""
    _REMOVE_STALE_WIDGETS(state, active)
    context, metadata = get_script_run_ctx(), state._new_widget_state.widget_metadata
    if context and not context.fragment_ids_this_run:
        # A component's events have an id of their own, which is never listed as active.
        for widget in metadata.keys() - active - {f"$$STREAMLIT_INTERNAL_KEY_{at}__events" for at in active}:
            del metadata[widget]


def _handle_rerun(tab: AppSession, request: ClientState) -> None:
    """Let a timer's rerun, which is how a page polls its jobs, only draw its fragment.

    The browser sends it with all widgets and its address. On a busy browser, that includes a click which is
    about to be sent anyway, so that it counts twice, or an address which the server has just left.
    """
    if request.is_auto_rerun:
        if tab._scriptrunner is not None:  # The page is being drawn.
            return
        request.ClearField("widget_states")
        request.query_string = tab._client_state.query_string
        request.page_script_hash = tab._client_state.page_script_hash
    tab.request_rerun(request)


def index_page(extra_html: str) -> str:
    """Streamlit's own empty page, with `extra_html` at the end of its body."""
    page = (files("streamlit") / "static" / "index.html").read_text("utf-8")
    return page.replace("</body>", f"{extra_html}</body>")


def release_uploads(files: Iterable[UploadedFile]) -> None:
    """Free files that this tab uploaded, which Streamlit would keep for as long as the tab's session.

    Their uploader holds them too, until a rerun ends without it: give it a new key.
    """
    context = get_script_run_ctx()
    assert context
    for file in files:
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]


def connection_probe() -> Callable[[], bool]:
    """Call this during a rerun. Its result tells, from any thread, whether that tab is connected now."""
    context = get_script_run_ctx()
    assert context
    session_id = context.session_id
    # Pages under test run without a server.
    return lambda: not runtime.exists() or runtime.get_instance().is_active_session(session_id)


async def free_unused_memory() -> None:
    """Free closed tabs and downloads after a fixed time, for as long as the server runs.

    Streamlit frees a closed tab only once another closes, and a download after any two reruns of anybody's:
    never on a quiet server, and on a busy one before the browser has fetched it.
    """
    server: Any = runtime.get_instance()
    media = server.media_file_mgr
    media.remove_orphaned_files = lambda: None
    tabs, downloads = _Expiry(CLOSED_TAB_SECONDS), _Expiry(DOWNLOAD_SECONDS)
    while True:
        await asyncio.sleep(CLEANING_SECONDS)
        closed = tabs.due(info.session.id for info in server._session_mgr._session_storage.list())
        for session_id in closed:
            server.close_session(session_id)
        with media._lock:
            shown = {file for each in media._files_by_session_and_coord.values() for file in each.values()}
            # A file that is made again gets new metadata, and so a new time.
            held = [*media._file_metadata.items(), *((file, None) for file in media._deferred_callables)]
            for file, metadata in downloads.due(each for each in held if each[0] not in shown):
                (media._delete_file if metadata else media._drop_deferred_id)(file)
        if closed:
            gc.collect()  # A session is full of reference cycles.


class _Expiry:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.since: dict[Hashable, float] = {}

    def due(self, unused: Iterable[Hashable]) -> list[Any]:
        """Those that have been `unused` at every call for long enough."""
        now = time.monotonic()
        self.since = {each: self.since.get(each, now) for each in unused}
        return [each for each, since in self.since.items() if now - since >= self.seconds]


def is_history_navigation() -> bool:
    """Whether this rerun comes from the browser's Back or Forward."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)

"""The web application, however it is started. The pages are imported late, so that it answers at once."""

import asyncio
import math
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware

from embedlab import limits
from embedlab.ui.server import assets, streamlit_internals
from embedlab.ui.server.auth_middleware import AuthMiddleware
from embedlab.ui.server.headers_middleware import HeadersMiddleware
from embedlab.ui.server.hosting import HOSTING

if TYPE_CHECKING:
    from embedlab.runs.workspace.state import Workspace

LOOPBACK_UPLOAD_MEGABYTES = 1_000_000
"""No limit, but Streamlit needs a number."""
OPTIONS = {
    "server.headless": True,
    "server.fileWatcherType": "none",
    "browser.gatherUsageStats": False,
    "client.toolbarMode": "viewer",
    "client.showErrorDetails": "type",
    "client.showErrorLinks": False,
    # One rerun of a tab at a time. Otherwise a new one discards the clicks of the last, and runs beside it.
    "runner.fastReruns": False,
    "runner.magicEnabled": False,
    "theme.baseFontSize": 15,
    "theme.light.primaryColor": "#1f6fb5",
    "theme.light.textColor": "#1f2630",
    "theme.light.secondaryBackgroundColor": "#f3f5f8",
    "theme.dark.primaryColor": "#4a9fe3",
    "theme.dark.backgroundColor": "#11151b",
    "theme.dark.secondaryBackgroundColor": "#1c222b",
}


def app_arguments(
    first: "Workspace | None", port: int, code: str | None, keep_uploads: bool
) -> dict[str, Any]:
    """Set up this process as a server, and return the arguments of its `st.App`.

    Visitors start on a copy of the `first` workspace. With a `code`, the server is shared.
    """

    def prepare() -> None:
        from embedlab.ui import startup

        if first is None:
            startup.precompute_first_page()

    def run_app() -> None:
        from embedlab.ui import startup

        startup.run_app(first)

    @asynccontextmanager
    async def lifespan(app: object) -> AsyncIterator[None]:
        # Any sooner, our imports would hold up Streamlit's start, and with it the browser's.
        threading.Thread(target=prepare, daemon=True).start()
        cleaning = asyncio.create_task(streamlit_internals.free_unused_memory())
        yield
        cleaning.cancel()

    HOSTING.shared, HOSTING.keeps_uploads = code is not None, keep_uploads
    if HOSTING.shared:
        MultiPartParser.spool_max_size = sys.maxsize  # Or uploads would pass through a temporary file.
    # Any workspace that fits a visitor's budget must fit an upload too.
    megabytes = math.ceil(limits.visitor_bytes() / 10**6) if HOSTING.shared else LOOPBACK_UPLOAD_MEGABYTES
    streamlit_internals.configure(OPTIONS | {"server.maxUploadSize": megabytes, "server.port": port})
    # While a job runs Python code, a page waits this long each time that it reacquires the GIL.
    sys.setswitchinterval(0.0005)
    return {
        "script_path": run_app,
        "routes": assets.routes(),
        "middleware": [Middleware(HeadersMiddleware), Middleware(AuthMiddleware, code, port)],
        "lifespan": lifespan,
    }

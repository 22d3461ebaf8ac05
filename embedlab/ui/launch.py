"""Starting the server. Heavy modules are imported late, so that the port opens at once."""

import errno
import socket
import threading
import webbrowser
from contextlib import suppress
from typing import TYPE_CHECKING

from embedlab.errors import EmbedlabError
from embedlab.ui.server.access_code import access_code

if TYPE_CHECKING:
    from embedlab.runs.workspace.state import Workspace

FIRST_PORT = 8501


def serve(
    first: "Workspace | None",
    host: str,
    port: int | None,
    chosen_code: str | None,
    keep_uploads: bool,
    open_browser: bool,
) -> None:
    """Serve the app until interrupted, starting visitors on a copy of the `first` workspace."""
    code = access_code(host, chosen_code)
    listener = _listen(host, port)
    port = listener.getsockname()[1]
    address = server_address(host, port)
    announce(address, code)
    if open_browser:  # It starts meanwhile, and its request waits.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    import streamlit as st
    import uvicorn

    from embedlab.ui.application import app_arguments

    app = st.App(**app_arguments(first, port, code, keep_uploads))
    config = uvicorn.Config(app, log_level="error", ws_per_message_deflate=False, timeout_graceful_shutdown=1)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in [port] if port else range(FIRST_PORT, FIRST_PORT + 100):
        try:
            return socket.create_server((host, candidate), family=family)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise EmbedlabError(
                    f"Cannot listen on '{host}'. Give --host an address of this machine, or 0.0.0.0 for all."
                ) from error
    raise EmbedlabError(f"Port {port or FIRST_PORT} is not free. Choose another with --port.")


def server_address(host: str, port: int, scheme: str = "http") -> str:
    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"{scheme}://{name}:{port}"


def announce(address: str, code: str | None) -> None:
    print(f"embedlab is at {address} (Ctrl+C stops it)", flush=True)
    if code:
        print(f"Access code: {code}", flush=True)

"""Starting the server. Nothing heavy is imported here, so that the port opens at once."""

import gc
import socket
import sys
import threading
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from embedlab.errors import EmbedlabError

if TYPE_CHECKING:
    from embedlab.runs.workspace import Workspace

ADDRESS = "127.0.0.1"
FIRST_DATASET = "karate"
UPLOAD_MEGABYTES = 1024
FIRST_PICTURE_SECONDS = 2.5
OPTIONS = {
    "server.address": ADDRESS,
    "server.headless": True,
    "server.fileWatcherType": "none",
    "server.maxUploadSize": UPLOAD_MEGABYTES,
    "browser.gatherUsageStats": False,
    "client.toolbarMode": "viewer",
    "client.showErrorLinks": False,
    "logger.hideWelcomeMessage": True,
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,
    "theme.baseFontSize": 15,
    "theme.light.primaryColor": "#1f6fb5",
    "theme.light.textColor": "#1f2630",
    "theme.light.secondaryBackgroundColor": "#f3f5f8",
    "theme.dark.primaryColor": "#4a9fe3",
    "theme.dark.backgroundColor": "#11151b",
    "theme.dark.secondaryBackgroundColor": "#1c222b",
}

_first: "Workspace | None" = None


def serve(first: "Workspace | None", port: int | None, open_browser: bool) -> None:
    """Serve the app until interrupted, starting visitors on a copy of the `first` workspace."""
    global _first
    _first = first
    port = _free_port(port)

    gc.disable()  # Until `_announce` is done: importing makes many objects and no garbage.
    from streamlit.web import bootstrap

    # A page waits this long for the GIL each time that it lets go of it while a job is busy in Python.
    sys.setswitchinterval(0.0005)
    options = {name.replace(".", "_"): value for name, value in (OPTIONS | {"server.port": port}).items()}
    bootstrap.load_config_options(options)
    threading.Thread(target=_announce, args=(port, open_browser), daemon=True).start()
    # With pages/ beside its entry script, Streamlit would skip app.py on a link straight to a page.
    bootstrap.run(str(Path(__file__).with_name("static") / "entry.py"), False, [], options)


def first_workspace() -> "Workspace":
    from embedlab.runs.origin import Origin
    from embedlab.runs.workspace import Workspace

    origin = Origin(FIRST_DATASET)
    return _first.copy() if _first else Workspace(origin.load(), origin)


@cache
def warm_up() -> None:
    """When the first visitor arrives: load UMAP, but only once their first picture has been drawn."""
    from embedlab.projection import umap_runner

    def load() -> None:
        umap_runner.held_back.clear()
        umap_runner.load_umap()

    umap_runner.held_back.set()
    timer = threading.Timer(FIRST_PICTURE_SECONDS, load)
    timer.daemon = True
    timer.start()


def _free_port(wanted: int | None) -> int:
    for port in [wanted] if wanted else range(8501, 8601):
        try:
            socket.create_server((ADDRESS, port)).close()
            return port
        except OSError:
            continue
    raise EmbedlabError(f"Port {wanted or 8501} is not free. Choose another with --port.")


def _announce(port: int, open_browser: bool) -> None:
    import time
    import webbrowser

    while True:
        with socket.socket() as probe:
            if not probe.connect_ex((ADDRESS, port)):
                break
        time.sleep(0.05)
    address = f"http://{ADDRESS}:{port}"
    print(f"embedlab is at {address} (Ctrl+C stops it)", flush=True)
    if open_browser:
        webbrowser.open(address)
    # The browser takes a second or two to start, which is time enough for these.
    try:
        import_module("embedlab.ui.views.explore")
        import_module("embedlab.methods").registry()
    finally:
        gc.freeze()
        gc.enable()

"""Preparing the first page, and starting each visitor's session. Importing this loads all that they need."""

import threading
import time
from contextlib import suppress
from functools import cache
from importlib import import_module

import embedlab.ui.views.explore  # noqa: F401  (the landing page)
from embedlab.errors import EXPECTED
from embedlab.methods import registry
from embedlab.runs import result_cache
from embedlab.runs.results.maps import layout_of
from embedlab.runs.workspace.state import Workspace
from embedlab.ui import app_shell
from embedlab.ui.server.hosting import HOSTING
from embedlab.ui.state import address, session

FIRST_PICTURE_SECONDS = 2.5

# Under this module's import lock, because two threads that import numba at once can both fail.
registry()
if HOSTING.shared and not HOSTING.keeps_uploads:
    result_cache.keep_private_results_in_memory()


def precompute_first_page() -> None:
    with suppress(*EXPECTED):  # The first page reports it.
        workspace = Workspace.first()
        workspace.run.embedding()
        layout_of(workspace.graph)


def run_app(first: Workspace | None) -> None:
    """One rerun."""
    session.start(first, address.named_workspace())
    _start_warm_up()
    app_shell.show()


@cache
def _start_warm_up() -> None:
    """Load scikit-learn, once the first visitor's picture is drawn."""

    def load() -> None:
        time.sleep(FIRST_PICTURE_SECONDS)
        for name in ("metrics", "cluster", "linear_model"):
            import_module(f"sklearn.{name}")

    threading.Thread(target=load, daemon=True).start()

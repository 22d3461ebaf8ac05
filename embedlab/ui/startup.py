"""Preparing the first page, and starting each visitor's session. Importing this loads all that they need."""

import threading
import time
from contextlib import suppress
from functools import cache
from importlib import import_module

import embedlab.ui.views.explore  # noqa: F401  (the landing page)
from embedlab.errors import EXPECTED
from embedlab.methods import registry
from embedlab.runs.results.maps import layout_of
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.state import Workspace
from embedlab.ui import app_shell
from embedlab.ui.state import session

FIRST_DATASET = "karate"
FIRST_PICTURE_SECONDS = 2.5

# Under this module's import lock, because two threads that import numba at once can both fail.
registry()


def precompute_first_page() -> None:
    with suppress(*EXPECTED):  # The first page reports it.
        workspace = _default_workspace()
        workspace.run.embedding()
        layout_of(workspace.graph)


def run_app(first: Workspace | None) -> None:
    """One rerun."""
    session.start(first.copy if first else _default_workspace)
    _start_warm_up()
    app_shell.show()


def _default_workspace() -> Workspace:
    origin = Origin(FIRST_DATASET)
    return Workspace(origin.load(), origin)


@cache
def _start_warm_up() -> None:
    """Load scikit-learn, once the first visitor's picture is drawn."""

    def load() -> None:
        time.sleep(FIRST_PICTURE_SECONDS)
        for name in ("metrics", "cluster", "linear_model"):
            import_module(f"sklearn.{name}")

    threading.Thread(target=load, daemon=True).start()

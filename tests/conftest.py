import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
STORED = ROOT / "tests" / "stored"


@pytest.fixture(scope="session", autouse=True)
def data_folder(tmp_path_factory):
    """Servers that tests start must not autosave into the developer's own folder."""
    os.environ["EMBEDLAB_DATA"] = str(tmp_path_factory.mktemp("data"))


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker("browser")
    elif not item.get_closest_marker("slow"):
        item.add_marker("quick")


@pytest.fixture(scope="session")
def unavailable():
    """Skip for want of something, except in CI, where everything must be there."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def shared(unavailable):
    if not (SHARED / "data").is_dir():
        unavailable("needs the public graphs in ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty store for every test, and a mirror that keeps downloads off the network."""
    monkeypatch.setenv("EMBEDLAB_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("EMBEDLAB_MIRROR", str(SHARED / "mirror"))
    return tmp_path / "home"

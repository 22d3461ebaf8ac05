import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.page_object import Visitor, launch
from tests.conftest import SHARED
from tests.server_fixture import APP, serving


@pytest.fixture(scope="package")
def browser(unavailable):
    if not shutil.which("chromium"):
        unavailable("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield launch(playwright, "--disable-gpu-compositing")  # Far cheaper than on a pretended GPU.


@pytest.fixture(scope="package")
def address(browser, tmp_path_factory):
    places = {
        "EMBEDLAB_HOME": str(tmp_path_factory.mktemp("home")),
        "EMBEDLAB_MIRROR": str(SHARED / "mirror"),
    }
    with serving(APP, env=os.environ | places) as found:
        yield found


@pytest.fixture
def arrive(browser, address):
    """Opens an address in a new browser context. Every visit must end without a fault."""
    visitors = []

    def open_page(path="/", code=None, **context):
        visitors.append(visitor := Visitor(browser, **context))
        visitor.page.goto(path if "://" in path else address + path)
        if code:
            visitor.page.get_by_label("access code").fill(code)
            visitor.press("Enter")
        visitor.settle()
        return visitor

    yield open_page
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []

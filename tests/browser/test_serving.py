"""The ways to host the app, as docs/how-to/host-a-class.md gives them. Every server is the test's own."""

import io
import os
import re
import shutil
import subprocess
import zipfile
from contextlib import contextmanager

import pytest

from tests.browser.page_object import Visitor
from tests.browser.test_installing import installed  # noqa: F401  (a fixture)
from tests.conftest import ROOT
from tests.server_fixture import APP, STREAMLIT_RUN, free_port, running, serving

CODE = "choose-your-own"
RING = "source,target\n" + "".join(
    f"n{node},n{(node + step) % 30}\n" for node in range(30) for step in (1, 2)
)
NGINX = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp;
    fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    include site.conf;
}
"""


def documented(fence):
    page = (ROOT / "docs" / "how-to" / "host-a-class.md").read_text("utf-8")
    (block,) = re.findall(rf"```{re.escape(fence)}\n(.*?)```", page, re.DOTALL)
    return block


@pytest.fixture
def visitor(browser):
    found = Visitor(browser, ignore_https_errors=True)
    yield found
    found.context.close()
    assert found.faults == []


def type_code(visitor):
    visitor.page.get_by_label("access code").fill(CODE)
    visitor.press("Enter")


def upload_map_and_download(visitor):
    visitor.go_to("Graph")
    visitor.settle()
    # More than nginx takes by default.
    visitor.upload(0, "ring.csv", RING.encode() + RING.partition("\n")[2].encode() * 3000)
    visitor.open_previewed("30 nodes")
    saved = visitor.download(lambda: visitor.press("Workspace"))
    assert zipfile.ZipFile(io.BytesIO(saved)).testzip() is None
    visitor.go_to("Explore")
    visitor.sees("node2vec")


@pytest.fixture
def nginx(tmp_path, unavailable):
    program = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not (program and shutil.which("openssl")):
        unavailable("needs nginx and openssl")
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=x -keyout embedlab.key -out embedlab.pem"
    subprocess.run(request.split(), cwd=tmp_path, check=True, capture_output=True)

    @contextmanager
    def in_front_of(address):
        port, site = free_port(), documented("nginx")
        ours = {
            "listen 443": f"listen 127.0.0.1:{port}",
            "http://127.0.0.1:8501": address,
            "/etc/ssl/certs": str(tmp_path),
            "/etc/ssl/private": str(tmp_path),
        }
        for old, new in ours.items():
            assert old in site
            site = site.replace(old, new)
        (tmp_path / "site.conf").write_text(site)
        (tmp_path / "nginx.conf").write_text(NGINX)
        with running([program, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"], port):
            yield f"https://127.0.0.1:{port}"

    return in_front_of


def test_through_nginx_with_tls(visitor, nginx):
    with serving(APP, env=os.environ | {"EMBEDLAB_ACCESS_CODE": CODE}) as inner, nginx(inner) as address:
        visitor.page.goto(address)
        type_code(visitor)
        upload_map_and_download(visitor)
        cookies = {re.sub(r"-\d+", "", each["name"]): each["secure"] for each in visitor.context.cookies()}
        assert cookies == {"embedlab": True, "embedlab-access": True, "_streamlit_xsrf": True}


def test_under_a_base_path_from_the_users_config(visitor, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text('[server]\nbaseUrlPath = "class/graphs"')
    with serving([*APP, "--access-code", CODE], cwd=tmp_path) as address:
        visitor.page.goto(address)
        type_code(visitor)
        upload_map_and_download(visitor)
        visitor.page.goto(f"{address}/class/graphs/learn")
        visitor.page.wait_for_selector(".plot-frame[data-shows]")


@pytest.mark.parametrize("options", [[], ["--access-code", CODE]], ids=["loopback", "shared"])
def test_an_open_tab_returns_to_its_address_after_a_restart(visitor, options):
    port = free_port()
    with serving([*APP, *options], port) as address:
        visitor.page.goto(f"{address}/methods?note=a%20b")
        if options:
            type_code(visitor)
        visitor.settle()
        before = visitor.page.url
        visitor.page.evaluate("window.fromBefore = true")
    with serving([*APP, *options], port):
        visitor.page.wait_for_function("!window.fromBefore")
        if options:
            type_code(visitor)
        visitor.settle()
        assert (visitor.page.url, visitor.page.title()) == (before, "Methods · embedlab")
        assert "note=a" in before


@pytest.mark.parametrize("installed", ["wheel"], indirect=True)
def test_a_hosts_own_app_runs_the_installed_wheel(visitor, installed, tmp_path):  # noqa: F811
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text(documented("toml"))
    for language, name in [("python", "app.py"), ("toml", ".streamlit/secrets.toml")]:
        (tmp_path / name).write_text(documented(f'{language} title="{name}"'))
    with serving([*STREAMLIT_RUN, "app.py"], **installed[1]) as address:
        visitor.page.goto(f"{address}/evaluate")
        type_code(visitor)
        visitor.sees("out of fold")


@pytest.mark.parametrize("width", [1024, 900])
def test_streamlits_menu_button_covers_no_page(arrive, width):
    page = arrive("/methods", viewport={"width": width, "height": 720}).page
    last = page.locator(".st-key-menu a").last
    if width < 1024:
        last.evaluate("link => link.scrollIntoView()")
    link, button = last.bounding_box(), page.get_by_test_id("stMainMenu").bounding_box()
    assert link["x"] + link["width"] <= button["x"]

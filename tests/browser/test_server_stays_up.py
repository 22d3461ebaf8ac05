import os
import sys
import time

from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.share_link import Link
from embedlab.runs.workspace.state import Workspace
from tests.browser.uploading import server_megabytes, server_process, upload_and_let_go
from tests.server_fixture import APP, PATIENCE_SECONDS, serving

IMPATIENT = """
from embedlab.cli import main
from embedlab.ui.state import visitors
visitors.GRACE_SECONDS = 3
main()
"""


def test_discarded_and_closed_uploads_are_freed(arrive, tmp_path):
    with serving(APP) as address:
        visitor, sizes = arrive(f"{address}/graph"), []
        for number in range(12):
            upload_and_let_go(visitor, tmp_path, number, megabytes=50, opens=number % 3 == 0)
            sizes.append(server_megabytes(address))
        visitor.context.close()
    assert min(sizes[-3:]) < max(sizes[:3]) + 100  # Kept, the nine that came later would add 450 MB.


def test_a_visitor_over_the_budget_is_told_so(arrive):
    with serving(
        [*APP, "--access-code", "class-of-27"], env=os.environ | {"EMBEDLAB_VISITOR_GB": "0.001"}
    ) as address:
        visitor = arrive(f"{address}/graph", code="class-of-27")
        for place in (0, 1):
            visitor.upload(place, f"{place}.csv", b"a,b\n" * 150_000)
        visitor.reads("gives each visitor 1.0 MB")
        visitor.has_open("34 nodes")
        visitor.context.close()


def test_a_job_outlasts_a_reload_but_not_its_tab(arrive):
    origin = Origin("planted", settings={"nodes": 3000})
    link = Link(Workspace(origin.load(), origin, {"node2vec.epochs": 1000})).to_text()
    with serving([sys.executable, "-c", IMPATIENT, "app"]) as address:
        visitor, server = arrive(f"{address}/methods"), server_process(address)
        visitor.page.goto(f"{address}/?view={link}")
        bar = visitor.page.locator(".job progress")
        visitor.page.wait_for_function("document.querySelector('.job progress')?.value > 0.003")
        done = bar.evaluate("bar => bar.value")
        visitor.page.reload()
        assert bar.evaluate("bar => bar.value") >= done
        visitor.context.close()
        end = time.monotonic() + min(PATIENCE_SECONDS, 30)
        while server.cpu_percent(1) > 5:
            assert time.monotonic() < end, "the server is still computing"

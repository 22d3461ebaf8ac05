"""Beside another checkout: Compare and Predict at 10,000 nodes in Chromium, and how clustering grows."""

import argparse
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.app import SETTLED_SECONDS
from benchmarks.checkouts import THIS, environment_of, run_script
from benchmarks.harness import print_rows
from embedlab.methods.walk.node2vec import Node2Vec
from tests.browser.page_object import Visitor, launch
from tests.server_fixture import APP, serving

Rows = Iterator[dict[str, object]]
LAST_WORDS = {"Compare": "Significance is by a paired t-test", "Predict": "On held-out data"}
WARM_UP = "facebook-politician"
SIZES = (10_000, 100_000)


@contextmanager
def visit(browser: Browser, checkout: Path) -> Iterator[Visitor]:
    """A visitor at a new server with an empty cache, once it has drawn its first page."""
    with tempfile.TemporaryDirectory() as home:
        environment = environment_of(checkout) | {"EMBEDLAB_HOME": home}
        with serving(APP, env=environment, cwd=checkout) as address:
            visitor = Visitor(browser)
            visitor.page.goto(address)
            visitor.sees("node2vec · UMAP")
            visitor.settle()
            yield visitor
            visitor.context.close()


def page_seconds(browser: Browser, checkout: Path, graph: str, page: str, biased: bool = False) -> float:
    """From the click on `page` until all its maps are drawn and all its scores are in."""
    with visit(browser, checkout) as visitor:
        if biased:
            visitor.nudge(Node2Vec.params()["q"].label)
            visitor.sees("q=2")
        visitor.open_dataset(graph)
        visitor.settle()
        time.sleep(SETTLED_SECONDS)
        started = time.perf_counter()
        visitor.go_to(page)
        visitor.reads(LAST_WORDS[page])
        visitor.sees("q=2" if biased else "node2vec")
        visitor.settle()
        return time.perf_counter() - started


def pages(options: argparse.Namespace) -> Rows:
    """At q = 1, Compare's node2vec and DeepWalk are one computation, so it is timed at q = 2 as well."""
    checkouts = THIS, options.other
    cases = [(graph, page, False) for graph, page in product(options.graphs, LAST_WORDS)]
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for checkout in checkouts:  # So that every kernel is compiled.
            page_seconds(browser, checkout, WARM_UP, "Predict")
            run_script(checkout, "cluster_seconds.py", {"method": "spectral", "sizes": []})
        for graph, page, biased in [*cases, (options.graphs[0], "Compare", True)]:
            ours, theirs = (page_seconds(browser, checkout, graph, page, biased) for checkout in checkouts)
            yield {
                "graph": graph,
                "page": f"{page}, q=2" if biased else page,
                "seconds": f"{ours:.1f}",
                "the other checkout": f"{theirs:.1f}",
                "ratio": f"{ours / theirs:.2f}",
            }


def cluster(options: argparse.Namespace) -> Rows:
    for method, (name, checkout) in product(options.methods, {"this": THIS, "other": options.other}.items()):
        (small, _), (large, nmi) = run_script(
            checkout, "cluster_seconds.py", {"method": method, "sizes": SIZES}
        )
        yield {
            "method": method,
            "checkout": name,
            f"seconds at {SIZES[0]:,} nodes": f"{small:.1f}",
            f"at {SIZES[1]:,}": f"{large:.1f}",
            "growth": f"{large / small:.1f}",
            f"NMI at {SIZES[1]:,}": f"{nmi:.3f}",
        }


PARTS = {part.__name__: part for part in (pages, cluster)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the checkout to compare with")
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--graphs", nargs="+", default=["blogcatalog", "facebook-public_figure"])
    parser.add_argument("--methods", nargs="+", default=["fastrp", "deepwalk"], help="to cluster")
    options = parser.parse_args()
    for name in options.parts:
        print_rows(PARTS[name](options))
        print()


if __name__ == "__main__":
    main()

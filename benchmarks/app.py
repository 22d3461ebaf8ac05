"""What a person waits for in the app, measured in Chromium from the action to the drawn figure."""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from playwright.sync_api import Browser, sync_playwright

from benchmarks.harness import print_rows
from embedlab.datasets import Download, datasets
from embedlab.methods import registry
from embedlab.progress import SILENT
from embedlab.ui.lessons import LESSONS
from tests.browser.page_object import Visitor, launch
from tests.server_fixture import APP, serving

Row = tuple[str, float]
SETTLED_SECONDS = 4


@contextmanager
def visit(browser: Browser, home: str, *graph: str, **environment: str) -> Iterator[tuple[Visitor, float]]:
    """A visitor at a new server, and the moment at which its command was given."""
    visitor, started = Visitor(browser), time.perf_counter()
    with serving(
        [*APP, *graph], env=os.environ | {"EMBEDLAB_HOME": home, "EMBEDLAB_DATA": home} | environment
    ) as address:
        visitor.page.goto(address, wait_until="commit")
        yield visitor, started
    visitor.context.close()


def redraw_seconds(visitor: Visitor, action: Callable[[], None], figure: str = "") -> float:
    """From the action's key or click until a figure that shows `figure` is drawn, by the page's clock."""
    visitor.page.evaluate(
        """figure => {
            for (const kind of ["keydown", "pointerdown"])
                addEventListener(kind, () => (window.acted = performance.now()), {capture: true, once: true});
            window.waited = new Promise(done => new MutationObserver(changes => {
                if (changes.some(change => change.target.dataset.shows.includes(figure)))
                    requestAnimationFrame(() => done(performance.now() - window.acted));
            }).observe(document.body, {subtree: true, attributeFilter: ["data-shows"]}));
        }""",
        figure,
    )
    action()
    return visitor.page.evaluate("window.waited") / 1000


def start(browser: Browser, home: str) -> Iterator[Row]:
    for run in ("with nothing cached", "again"):
        with visit(browser, home) as (visitor, started):
            visitor.sees("node2vec")
            yield f"First picture after the command, {run}", time.perf_counter() - started
            visitor.settle()


def first_start(browser: Browser, home: str) -> Iterator[Row]:
    with (
        tempfile.TemporaryDirectory() as empty,
        visit(browser, empty, NUMBA_CACHE_DIR=empty) as (visitor, started),
    ):
        visitor.sees("node2vec")
        yield "First picture after the command, with no kernel compiled", time.perf_counter() - started
        visitor.sees("node2vec · UMAP")
        yield "The first UMAP after that command", time.perf_counter() - started


def knobs(browser: Browser, home: str) -> Iterator[Row]:
    for graph in ("planted:nodes=1000", "cora"):
        with visit(browser, home, graph) as (visitor, _):
            waits = []
            for name, shown in (("q", "q=2"), ("p", "p=2"), ("q", "p=2, q=4")):
                visitor.settle()
                time.sleep(0 if waits else SETTLED_SECONDS)
                nudge = partial(visitor.nudge, registry()["node2vec"].params()[name].label)
                waits.append(redraw_seconds(visitor, nudge, f"· UMAP {shown}"))
            yield f"Slider to new UMAP, {graph} (median of 3)", statistics.median(waits)


def facebook(browser: Browser, home: str) -> Iterator[Row]:
    with visit(browser, home) as (visitor, _):
        visitor.settle()
        visitor.open_dataset("facebook-pages")
        visitor.settle()
        time.sleep(SETTLED_SECONDS)
        started = time.perf_counter()
        visitor.go_to("Explore")
        visitor.sees("node2vec")
        yield "facebook-pages: first preview", time.perf_counter() - started
        visitor.sees("node2vec · UMAP")
        yield "facebook-pages: finished UMAP", time.perf_counter() - started
        started = time.perf_counter()
        visitor.go_to("Evaluate")
        visitor.sees("out of fold")
        yield "facebook-pages: then its first score and confusion matrix", time.perf_counter() - started


def artist(browser: Browser, home: str) -> Iterator[Row]:
    entry = datasets()["facebook-artist"]
    assert isinstance(entry, Download)
    entry.files["edges"].fetch(SILENT)
    with visit(browser, home) as (visitor, _):
        visitor.go_to("Graph")
        visitor.settle()
        time.sleep(SETTLED_SECONDS)
        started, waits = time.perf_counter(), []
        visitor.page.locator("input[type=file]").first.set_input_files(entry.files["edges"].local)
        visitor.press("Open graph")
        visitor.reads("819,090 edges")
        visitor.go_to("Explore")
        visitor.sees("node2vec")
        yield "facebook-artist: from the dropped file to a preview", time.perf_counter() - started
        while not visitor.page.locator("[data-shows*='· UMAP']").count():
            if time.perf_counter() - started > 6 * (len(waits) + 1):
                waits.append(-time.perf_counter())
                visitor.switch("More settings")
                visitor.page.get_by_text("Negative samples").wait_for(
                    state="visible" if len(waits) % 2 else "detached"
                )
                waits[-1] += time.perf_counter()
            time.sleep(0.2)
        yield "facebook-artist: to the finished UMAP", time.perf_counter() - started
        yield f"facebook-artist: the slowest of {len(waits)} answers to a click meanwhile", max(waits)


def huge(browser: Browser, home: str) -> Iterator[Row]:
    with visit(browser, home, "planted:nodes=500000,degree=20") as (visitor, _):
        visitor.page.wait_for_selector(".job progress")
        started = time.perf_counter()
        visitor.choose("Method", "FastRP")
        visitor.sees("FastRP · UMAP")
        yield "500,000 nodes: FastRP and its UMAP", time.perf_counter() - started
        started = time.perf_counter()
        visitor.type("Find a node", "499999")
        visitor.reads("Graph neighbours")
        yield "500,000 nodes: finding one", time.perf_counter() - started


def lessons(browser: Browser, home: str) -> Iterator[Row]:
    with visit(browser, home) as (visitor, _):
        visitor.settle()
        time.sleep(SETTLED_SECONDS)
        visitor.go_to("Learn")
        for number, lesson in enumerate(LESSONS, 1):
            visitor.page.wait_for_selector(f".st-key-lesson-{number} [data-shows]")
            waits = {}
            for name, declared in sorted(lesson.params().items(), key=lambda pair: pair[0] == "view"):
                visitor.settle()
                if declared.choices:
                    other = next(choice for choice in declared.choices if choice != declared.default)
                    action = visitor.page.get_by_test_id("stSidebar").get_by_text(other, exact=True).click
                else:
                    action = partial(visitor.nudge, declared.label)
                waits[name] = redraw_seconds(visitor, action)
            yield (
                f"Lesson {number}: " + ", ".join(f"{name} {wait:.2f}" for name, wait in waits.items()),
                max(waits.values()),
            )
            if number < len(LESSONS):
                visitor.press("Next")


PARTS = {part.__name__: part for part in (start, knobs, facebook, artist, huge, lessons, first_start)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as home:
        browser = launch(playwright)
        time.sleep(SETTLED_SECONDS)  # Or the first wait would include the browser's own start.
        rows = (row for name in parser.parse_args().parts for row in PARTS[name](browser, home))
        print_rows({"wait": what, "seconds": f"{seconds:.2f}"} for what, seconds in rows)


if __name__ == "__main__":
    main()

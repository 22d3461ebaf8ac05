"""Every method, task, reader, export and page: in Python, on the command line and in the app.

Python's time, in a warm process, is the yardstick. The gap is what the slowest other way adds to it.
"""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import networkx as nx
import pandas as pd
from playwright.sync_api import sync_playwright
from scipy import io as scipy_io
from scipy import sparse

import embedlab as el
from benchmarks.app import visit
from benchmarks.harness import print_rows
from embedlab.graph import Graph
from embedlab.io.writers.tables_and_graphs import GRAPH_FORMATS, table_xlsx, to_networkx
from embedlab.io.writers.vectors import VECTOR_FORMATS
from embedlab.methods import registry
from embedlab.runs.run import SEED, Run
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.tasks import TASKS
from tests.browser.page_object import Visitor, launch
from tests.server_fixture import APP

# No default was chosen on either.
GRAPHS = ("polbooks", "planted:nodes=10000,communities=8,degree=14,mixing=0.3,seed=7")
PAGES = ("Graph", "Evaluate", "Compare", "Tune", "Predict", "Learn", "Methods", "Explore")
QUICKEST = "fastrp"
Action = Callable[[], object] | None


@dataclass(frozen=True)
class Bench:
    name: str
    graph: Graph
    visitor: Visitor

    def row(self, what: str, python: Action, words: list[str], app: Action) -> dict[str, object]:
        command = words and partial(subprocess.run, [*APP[:-1], *words], check=True, capture_output=True)
        self.visitor.settle()
        times = {"Python": _timed(python), "command line": _timed(command or None), "app": _timed(app)}
        gap = max(each for each in times.values() if each is not None) - (times["Python"] or 0)
        cells = {way: "" if each is None else f"{each:.2f}" for way, each in times.items()}
        return {"graph": self.name.partition(":")[0], "what": what, **cells, "gap": f"{gap:.1f}"}

    def show(self, name: str) -> None:
        self.visitor.choose("Method", f"{registry()[name].title} ·")
        title = " + ".join([registry()[name].title, *Run(self.graph, registry()[name]()).uses])
        self.visitor.page.wait_for_selector(f'[data-shows*="{title} · PCA "]')


def _timed(action: Action) -> float | None:
    if action is None:
        return None
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def methods(bench: Bench) -> Iterator[dict[str, object]]:
    """In the app, up to the finished PCA map."""
    bench.visitor.switch("PCA")
    bench.visitor.settle()
    bench.visitor.switch("More settings")
    bench.visitor.type(SEED.label, "1")  # The app has already shown two methods with seed 0.
    for name in registry():
        el.embed(el.load_dataset("planted", nodes=50), name, cache=False)
        words = ["embed", bench.name, "-m", name, "-o", "vectors.npz", "--no-cache"]
        yield bench.row(
            name, partial(el.embed, bench.graph, name, cache=False), words, partial(bench.show, name)
        )


def tasks(bench: Bench) -> Iterator[dict[str, object]]:
    """Five splits of the quickest method, with all baselines."""

    def score(place: int, title: str) -> None:
        bench.visitor.switch(title)
        bench.visitor.type(SEED.label, str(place + 1))  # Or Explore would have scored it already.
        bench.visitor.settle()

    bench.visitor.go_to("Evaluate")
    bench.visitor.switch("More settings")
    for place, (name, task) in enumerate(TASKS.items()):
        el.evaluate(el.load_dataset("karate"), QUICKEST, name, cache=False)
        python = partial(el.evaluate, bench.graph, QUICKEST, name, cache=False)
        words = ["evaluate", bench.name, "-m", QUICKEST, "--task", name, "--no-cache"]
        yield bench.row(f"task {name}", python, words, partial(score, place, task.title))


def readers(bench: Bench) -> Iterator[dict[str, object]]:
    """In the app, from the drop through the preview to the open graph."""

    def drop(path: Path) -> None:
        bench.visitor.page.locator("input[type=file]").first.set_input_files(path)
        bench.visitor.press("Open graph")
        bench.visitor.page.wait_for_selector(f".open-graph b:has-text('{path.stem}')")

    bench.visitor.go_to("Graph")
    for path in _files(bench.graph):
        el.read_graph(path)
        yield bench.row(
            f"read {path.suffix}", partial(el.read_graph, path), ["info", str(path)], partial(drop, path)
        )


def _files(graph: Graph) -> Iterator[Path]:
    network, matrix = to_networkx(graph, graph.nodes), sparse.coo_array(graph.undirected)
    table = pd.DataFrame(graph.pairs, columns=["source", "target"])
    writers: dict[str, Callable[[Path], object]] = {
        "csv": partial(table.to_csv, index=False),
        "gz": partial(table.to_csv, index=False),
        "xlsx": lambda path: path.write_bytes(table_xlsx(table)),
        "parquet": table.to_parquet,
        "sif": partial(
            table.assign(kind="pp")[["source", "kind", "target"]].to_csv, sep="\t", index=False, header=False
        ),
        "adjlist": partial(nx.write_adjlist, network),
        "graphml": partial(nx.write_graphml, network),
        "gexf": partial(nx.write_gexf, network),
        "gml": partial(nx.write_gml, network),
        "net": partial(nx.write_pajek, nx.Graph(network.edges)),
        "json": lambda path: path.write_text(json.dumps(nx.node_link_data(network))),
        "mtx": lambda path: scipy_io.mmwrite(path, matrix),
        "mat": lambda path: scipy_io.savemat(path, {"network": matrix}),
        "npz": lambda path: sparse.save_npz(path, matrix),
    }
    for suffix, write in writers.items():
        write(path := Path(f"as-{suffix}.{suffix}"))
        yield path


def exports(bench: Bench) -> Iterator[dict[str, object]]:
    """The app's graph files also hold positions, communities and clusters, which the first has to find."""
    embedding, visitor = el.embed(bench.graph, QUICKEST), bench.visitor

    def save(button: str) -> Action:
        return partial(visitor.download, visitor.page.get_by_role("button", name=button).first.click)

    visitor.page.locator(".st-key-map .plot").hover()
    visitor.press("Save figure")
    dialog = visitor.page.get_by_role("dialog")
    dialog.locator("img").wait_for()
    for kind in ("PDF", "SVG", "PNG", "HTML"):
        words = ["plot", bench.name, "-m", QUICKEST, "-o", path := f"map.{kind.lower()}"]
        download = partial(visitor.download, dialog.get_by_role("button", name=kind).click)
        yield bench.row(f"export figure, {kind}", partial(embedding.plot, path), words, download)
    dialog.get_by_role("button", name="Close").click()
    visitor.press("Export")
    for each in VECTOR_FORMATS.values():
        words = ["embed", bench.name, "-m", QUICKEST, "-o", path := f"vectors{each.extension}"]
        yield bench.row(f"export {each.title}", partial(embedding.save, path), words, save(each.title))
    for each in GRAPH_FORMATS.values():
        yield bench.row(f"export {each.title}", partial(each.encode, bench.graph), [], save(each.title))
    for title in ("Excel", "Workspace"):
        yield bench.row(f"export {title}", None, [], save(title))
    visitor.page.keyboard.press("Escape")
    visitor.go_to("Compare")
    yield bench.row("export report", None, [], save("Report"))


def pages(bench: Bench) -> Iterator[dict[str, object]]:
    """Until nothing runs any more, which includes every split and takes 0.4 s to be sure of."""

    def open_page(title: str) -> None:
        bench.visitor.go_to(title)
        bench.visitor.settle()

    def open_study() -> None:
        bench.visitor.go_to("Study")
        bench.visitor.sees("HopGAT")

    for title in PAGES:
        yield bench.row(f"page {title}", None, [], partial(open_page, title))
    yield bench.row("page Study, to its maps", None, [], open_study)


PARTS = {part.__name__: part for part in (methods, tasks, readers, exports, pages)}


def rows(graphs: list[str], parts: list[str]) -> Iterator[dict[str, object]]:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for name in graphs:
            graph = Origin.named(name, (), None, {}).load()
            for part in parts:
                with tempfile.TemporaryDirectory() as home, visit(browser, home, name) as (visitor, _):
                    bench = Bench(name, graph, visitor)
                    visitor.choose("Method", f"{registry()[QUICKEST].title} ·")
                    visitor.sees(registry()[QUICKEST].title, "· UMAP")
                    yield from PARTS[part](bench)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graphs", nargs="+", default=GRAPHS, help="labelled datasets")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        print_rows(rows(options.graphs, options.parts))


if __name__ == "__main__":
    main()

"""What a UMAP map costs beside training, umap-learn and a sampled map, and the recall of its neighbours."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from playwright.sync_api import sync_playwright

import embedlab as el
from benchmarks import app
from benchmarks.harness import HERE, Contender, print_rows
from embedlab.datasets.generators import Planted
from embedlab.embedding import Embedding
from embedlab.kernels.linalg.knn import largest_products
from embedlab.methods.walk.node2vec import Node2Vec
from embedlab.progress import SILENT
from embedlab.projection import Umap
from embedlab.projection.neighbour_preservation import neighbour_preservation, sample_of
from embedlab.projection.neighbours import nearest_others
from embedlab.spaces import unit_rows
from tests.browser.page_object import launch

Row = dict[str, object]
Result = TypeVar("Result")

HELD_OUT = ("facebook-new_sites", "facebook-artist")
"""No constant of the layout or of the neighbour search was chosen on these."""
HUGE = "planted, 500,000 nodes"
SAMPLING_COMMIT = "c671b24"
"""Past 60,000 nodes it laid out a sample of 25,000, and placed the others by their nearest."""
MAPPER = Contender("embedlab", "embedlab_map.py")


def row(what: str, ours: float, other: float | None, result: str, target: str, met: bool | None) -> Row:
    return {
        "what": what,
        "ours": f"{ours:.3g}",
        "against": "" if other is None else f"{other:.3g}",
        "result": result,
        "target": target,
        "met": {True: "yes", False: "MISSED", None: ""}[met],
    }


def ratio(what: str, ours: float, other: float, limit: float) -> Row:
    return row(what, ours, other, f"{ours / other:.2f} times", f"at most {limit:g}", ours <= limit * other)


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


@cache
def embedding_of(graph: str, method: str) -> Embedding:
    built = Planted(nodes=500_000, degree=20).build() if graph == HUGE else el.load_dataset(graph)
    return el.embed(built, method, cache=False)


def uncompiled() -> Iterator[Row]:
    def seconds(*arguments: str) -> float:
        with tempfile.TemporaryDirectory() as empty:
            command = [sys.executable, "-m", "embedlab", "embed", *arguments, "-o", "vectors.csv"]
            environment = os.environ | {"NUMBA_CACHE_DIR": empty, "EMBEDLAB_HOME": empty}
            run = partial(
                subprocess.run, command, cwd=empty, env=environment, check=True, capture_output=True
            )
            return timed(run)[0]

    # FastRP compiles least, so the map weighs most beside it.
    for graph, method in (("karate", "node2vec"), ("karate", "fastrp"), ("planted:nodes=20000", "deepwalk")):
        alone, mapped = (seconds(graph, "-m", method, *more) for more in ((), ("--map", "map.csv")))
        yield ratio(
            f"Nothing compiled, {graph}, {method}: seconds with --map, against without", mapped, alone, 2
        )


def click() -> Iterator[Row]:
    Umap().project(embedding_of("cora", "node2vec"))  # So that the server finds its kernels compiled.
    training = embedding_of("facebook-pages", "node2vec").seconds
    with (
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as home,
        closing(app.facebook(launch(playwright), home)) as waits,
    ):
        waited = next(seconds for what, seconds in waits if "finished UMAP" in what)
    yield ratio("facebook-pages: seconds from the click to the map, against training", waited, training, 1.5)


def knob() -> Iterator[Row]:
    """The first step says which knob is in use. Each further one comes after a pause."""
    embedding_of("karate", "node2vec")  # So that loading the kernels is not timed as training.
    stops, label = (2, 4, 10), Node2Vec.params()["q"].label
    cora = el.load_dataset("cora")
    training = statistics.median(el.embed(cora, "node2vec", q=q, cache=False).seconds for q in stops)
    with (
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as home,
        app.visit(launch(playwright), home, "cora") as (visitor, _),
    ):
        waits = []
        for q in stops:
            visitor.settle()
            time.sleep(app.SETTLED_SECONDS)
            waits.append(app.redraw_seconds(visitor, partial(visitor.nudge, label), f"· UMAP q={q}"))
    yield row("cora: seconds for a knob's first step, against training", waits[0], training, "", "", None)
    yield ratio(
        "cora: seconds for its next steps, against training", statistics.mean(waits[1:]), training, 0.5
    )


def huge() -> Iterator[Row]:
    vectors = embedding_of(HUGE, "fastrp").vectors
    unused = replace(el.load_dataset("karate"), title=HUGE)  # The script reads only the vectors.
    with tempfile.TemporaryDirectory() as earlier:
        archive = subprocess.check_output(["git", "archive", SAMPLING_COMMIT], cwd=HERE.parent)
        subprocess.run(["tar", "-x", "-C", earlier], input=archive, check=True)
        ours, sampled = (
            MAPPER.measure(unused, {"source": str(source)}, vectors=vectors)
            for source in (HERE.parent, Path(earlier))
        )
    yield ratio(
        "500,000 nodes: seconds for all, against a sample of 25,000", ours.seconds, sampled.seconds, 2
    )
    gigabytes = ours.megabytes / 1e3
    yield row("500,000 nodes: peak GB", gigabytes, None, "", "at most 4", gigabytes <= 4)


def recall() -> Iterator[Row]:
    k = Umap().neighbours - 1
    cases = [(graph, method) for graph in HELD_OUT for method in ("deepwalk", "prone", "fastrp")]
    for graph, method in [*cases, (HUGE, "fastrp")]:
        directions = unit_rows(embedding_of(graph, method).vectors)
        rows = sample_of(directions.any(axis=1))
        # By distance, since either of two equal vectors is as good a neighbour as the other.
        furthest = 1 - largest_products(directions[rows], directions, k + 1)[1][:, -1:]
        found = (nearest_others(directions, k, SILENT)[1][rows] <= furthest + 1e-6).mean()
        yield row(f"{graph}, {method}: recall of {k} neighbours", found, None, "", "", None)


def umap_learn() -> Iterator[Row]:
    from umap import UMAP

    def theirs(vectors: np.ndarray) -> np.ndarray:
        # Its new pipeline, which is faster than its default.
        return UMAP(
            Umap().neighbours,
            metric="cosine",
            min_dist=Umap().min_dist,
            random_state=0,
            compatibility_layout=False,
        ).fit_transform(vectors)

    warm_up = embedding_of(HELD_OUT[0], "deepwalk").subset(np.arange(12_000))
    theirs(warm_up.vectors)
    Umap().project(warm_up)
    for graph in HELD_OUT:
        embedding = embedding_of(graph, "deepwalk")
        runs = [timed(partial(Umap(seed=seed).project, embedding)) for seed in range(3)]
        ours = statistics.median(seconds for seconds, _ in runs)
        other, points = timed(partial(theirs, embedding.vectors))
        what = f"{graph} ({len(points):,} nodes), against umap.UMAP"
        yield row(
            f"{what}: seconds", ours, other, f"{other / ours:.1f} times as fast", "3", other >= 3 * ours
        )
        kept = statistics.mean(neighbour_preservation(embedding, each.points) for _, each in runs)
        gain = kept - (their_kept := neighbour_preservation(embedding, points))
        yield row(
            f"{what}: neighbours kept", kept, their_kept, f"{gain:+.3f}", "at least -0.01", gain >= -0.01
        )


PARTS = {part.__name__: part for part in (uncompiled, click, knob, huge, recall, umap_learn)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    print_rows(each for name in parser.parse_args().parts for each in PARTS[name]())

"""How time and memory grow from 50,000 nodes and 500,000 edges to ten times that, at the defaults."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import reading
from benchmarks.harness import print_rows
from benchmarks.walk_methods import OURS
from embedlab.datasets.generators import Planted
from embedlab.methods import configure

NODES = (50_000, 500_000)
STEPS = {
    "loading": {},
    "fastrp": {},
    "prone": {},
    "deepwalk": {},
    "node2vec": {"p": 0.5, "q": 2},
    "hopgat": {},
}


def measure(step: str, nodes: int, mixing: float) -> tuple[float, float, float | None]:
    """Seconds, the peak gigabytes of a fresh process, and those that the method expects to add."""
    if step == "loading":
        with tempfile.TemporaryDirectory() as folder:
            reading.write_edges(path := Path(folder, "edges.csv"), 10 * nodes)
            seconds, kilobytes, _ = reading.measure("embedlab", path)
        return seconds, kilobytes * 1024 / 1e9, None
    graph = Planted(nodes=nodes, degree=20, communities=20, mixing=mixing).build()
    result = OURS.measure(graph, {"method": step, **STEPS[step]})
    return result.seconds, result.megabytes / 1e3, configure(step, STEPS[step]).memory(graph) / 1e9


def growth(step: str, mixing: float) -> dict[str, object]:
    (small, *_), (large, peak, expected) = (measure(step, nodes, mixing) for nodes in NODES)
    return {
        "step": step,
        **{
            f"seconds at {nodes:,}": f"{seconds:.3g}"
            for nodes, seconds in zip(NODES, (small, large), strict=True)
        },
        "growth": f"{large / small:.1f}",
        "peak GB": f"{peak:.1f}",
        "estimate for the method alone": "" if expected is None else f"{expected:.1f}",
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", default=list(STEPS), help=", ".join(STEPS))
    parser.add_argument("--mixing", type=float, default=0.2, help="0.95 spreads the edges uniformly")
    options = parser.parse_args()
    print_rows(growth(step, options.mixing) for step in options.steps)

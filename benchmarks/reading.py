"""Read a CSV of edges with text ids, beside networkx: `python -m benchmarks.reading [EDGES]`."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from benchmarks.harness import print_rows

READERS = {
    "embedlab": ("from embedlab.io import read_graph", "read_graph(path)", "graph.n_nodes"),
    "networkx": ("import networkx", "networkx.read_edgelist(path, delimiter=',')", "len(graph)"),
}
SCRIPT = """
import sys, time
{}
path, start = sys.argv[1], time.perf_counter()
graph = {}
seconds = time.perf_counter() - start
print(seconds, open("/proc/self/status").read().split("VmHWM:")[1].split()[0], {})
"""


def write_edges(path: Path, count: int) -> None:
    ids = pa.array("user_" + pd.RangeIndex(count // 10).astype("str"))
    sources, targets = np.random.default_rng(0).integers(len(ids), size=(2, count))
    table = pa.table({"source": ids.take(sources), "target": ids.take(targets)})
    csv.write_csv(table, path, csv.WriteOptions(include_header=False, quoting_style="none"))


def measure(reader: str, path: Path) -> list[float]:
    """Seconds, peak kilobytes and nodes, in a fresh process."""
    command = [sys.executable, "-c", SCRIPT.format(*READERS[reader]), str(path)]
    return [float(each) for each in subprocess.check_output(command).split()]


def main(count: int = 5_000_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_edges(path := Path(folder, "edges.csv"), count)
        results = {reader: measure(reader, path) for reader in READERS}
    rows = [
        {
            "reader": reader,
            "nodes": f"{nodes:,.0f}",
            "seconds": f"{seconds:.1f}",
            "times networkx": f"{results['networkx'][0] / seconds:.1f}",
            "peak MB": f"{kilobytes * 1024 / 1e6:,.0f}",
        }
        for reader, (seconds, kilobytes, nodes) in results.items()
    ]
    print_rows(rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

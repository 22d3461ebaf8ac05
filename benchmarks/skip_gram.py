"""DeepWalk beside NumPy's float32 matrix product of as many operations, with and without AVX-512."""

import argparse
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.checkouts import THIS, run_script
from benchmarks.graphs import load
from benchmarks.harness import print_rows
from embedlab.graph import Graph
from embedlab.kernels.runtime.numba_internals import target_features
from embedlab.kernels.runtime.simd import AVX512
from embedlab.kernels.skipgram.sgd_step import TILE
from embedlab.kernels.skipgram.trainer import NEGATIVE_WEIGHT
from embedlab.kernels.walks.random_walks import Walker
from embedlab.methods.walk.deepwalk import DeepWalk

WITHOUT_AVX512 = {
    "NUMBA_CPU_FEATURES": ",".join(each.replace("+avx512", "-avx512") for each in target_features()),
    "OPENBLAS_CORETYPE": "Haswell",
}


def products(graph: Graph) -> float:
    """How many dot products DeepWalk takes: each centre with its tile's distinct contexts and negatives."""
    method = DeepWalk()
    corpus = Walker.on(graph.undirected).corpus(method.walks, method.walk_length, seed=0)
    contexts = [
        len(set(walk[max(first - method.window, 0) : first + TILE + method.window]))
        for walk in corpus.read(0, min(corpus.n_walks, 2000))
        for first in range(0, len(walk), TILE)
    ]
    negatives = math.ceil(method.negatives * (method.window + 1) / NEGATIVE_WEIGHT)
    return corpus.n_walks * corpus.length * (float(np.mean(contexts)) + negatives)


def compare(name: str, dims: list[int], other: Path | None) -> Iterator[dict[str, object]]:
    pairs = products(load(name))
    processors = {"AVX-512": {}, "AVX2": WITHOUT_AVX512} if AVX512 else {"its own": {}}
    hashes: dict[str, str] = {}
    for processor, environment in processors.items():
        job = {"graph": name, "dims": dims}
        ours = run_script(THIS, "deepwalk_seconds.py", job, environment)
        theirs = other and run_script(other, "deepwalk_seconds.py", job, environment)
        for dim, (seconds, digest) in ours["runs"].items():
            # A product and a sum for each column, in the score and in the steps of both vectors.
            operations = 6 * int(dim) * pairs
            row = {
                "instructions": processor,
                "dim": dim,
                "billion operations": f"{operations / 1e9:.0f}",
                "seconds": f"{seconds:.2f}",
                "times the matrix product": f"{seconds * ours['flops'] / operations:.2f}",
            }
            digests = {digest, hashes.setdefault(dim, digest)}
            if theirs:
                row["times the other checkout"] = f"{seconds / theirs['runs'][dim][0]:.2f}"
                digests.add(theirs["runs"][dim][1])
            yield row | {"vectors": "identical bytes" if len(digests) == 1 else "differ"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graph", default="facebook-pages")
    parser.add_argument("--dims", nargs="+", type=int, default=[128, 24, 8])
    parser.add_argument("--against", type=Path, help="another checkout, to time as well")
    options = parser.parse_args()
    print_rows(compare(options.graph, options.dims, options.against))


if __name__ == "__main__":
    main()

"""DeepWalk's best time and a hash of its vectors for each dimension, and the speed of a matrix product."""

import json
import sys
import timeit

import numpy as np

from embedlab.datasets import load_dataset
from embedlab.hashing import digest
from embedlab.methods import configure

SIDE, REPEATS = 4096, 2

job, matrix = json.loads(sys.argv[1]), np.random.default_rng(0).random((SIDE, SIDE), np.float32)
graph, runs = load_dataset(job["graph"]), {}
for dim in job["dims"]:
    method = configure("deepwalk", {"dim": dim})
    vectors = method.embed(graph).vectors
    seconds = min(timeit.repeat(lambda: method.embed(graph), number=1, repeat=REPEATS))  # noqa: B023
    runs[dim] = seconds, digest(vectors)
product = min(timeit.repeat(lambda: matrix @ matrix, number=1, repeat=REPEATS))
print(json.dumps({"runs": runs, "flops": 2 * SIDE**3 / product}))

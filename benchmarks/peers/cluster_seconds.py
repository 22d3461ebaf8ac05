"""The cluster task's seconds and NMI on planted graphs of each size, with baselines and no cache."""

import json
import sys
import time

import embedlab as el

job, results = json.loads(sys.argv[1]), []
for nodes in (1000, *job["sizes"]):  # The first only loads the kernels.
    graph, started = el.load_dataset("planted", nodes=nodes), time.perf_counter()
    table = el.evaluate(graph, job["method"], "cluster", splits=2, cache=False)
    results.append((time.perf_counter() - started, table.iloc[0]["nmi"]))
print(json.dumps(results[1:]))

"""Time summaries, count chance traits, and find planted faults: `python -m benchmarks.groups`."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import embedlab as el
from benchmarks.harness import print_rows
from benchmarks.planted import MIN_DEGREE, noise_columns, with_bridges, with_outliers, with_wrong_labels
from embedlab.runs.results.groups.grouping import grouping_of
from embedlab.runs.results.groups.summaries import selection_summary, summarise
from embedlab.runs.results.groups.traits import traits_of

SEEDS = range(3)
FAULTS = {"label_doubt": with_wrong_labels, "outlier": with_outliers, "bridge": with_bridges}


def summary_seconds() -> Iterator[dict[str, object]]:
    """The first summary of a graph also indexes its columns and words."""
    graph = el.load_dataset("facebook-pages")
    groups, random = grouping_of(graph).groups, np.random.default_rng(0)
    selections = {
        "10 random nodes": random.choice(graph.n_nodes, 10, replace=False),
        "the largest community": np.flatnonzero(groups.codes == 0),
        "a random half": random.choice(graph.n_nodes, graph.n_nodes // 2, replace=False),
        "all nodes but one": np.arange(1, graph.n_nodes),
    }
    jobs: dict[str, Callable[..., object]] = {
        **{title: partial(selection_summary, rows=rows, others=groups) for title, rows in selections.items()},
        f"all {len(groups.classes)} communities": partial(summarise, members=groups.members, others=groups),
    }
    for title, job in jobs.items():
        fresh, seconds = replace(graph), {}
        for turn in ("first", "later"):
            start = time.perf_counter()
            job(fresh)
            seconds[f"{turn}, seconds"] = f"{time.perf_counter() - start:.3f}"
        yield {"summary on facebook-pages": title, **seconds}


def chance_traits(trials: int = 40) -> Iterator[dict[str, object]]:
    for name in ("football", "cora", "facebook-pages"):
        graph = el.load_dataset(name)
        groups, counts = grouping_of(graph).groups, []
        for seed in range(trials):
            nodes = pd.DataFrame(noise_columns(groups.codes, seed), graph.ids)
            noisy = replace(graph, nodes=nodes, label=None, name_column=None)
            counts.append(sum(map(len, traits_of(noisy, groups.members))))
        yield {
            "20 columns of noise on": name,
            "communities": len(groups.classes),
            "trials with any trait": f"{np.count_nonzero(counts)} of {trials}",
            "traits in all trials": sum(counts),
        }


def planted_faults() -> Iterator[dict[str, object]]:
    """Only nodes of a degree that may be rewired are compared, so that degree gives nothing away."""
    for (score, plant), name, method in product(
        FAULTS.items(), ("cora", "lastfm-asia"), ("deepwalk", "prone")
    ):
        if score == "bridge" and method == "deepwalk":
            continue
        original, results = el.load_dataset(name), []
        compared = original.degrees >= (0 if score == "label_doubt" else MIN_DEGREE)
        for seed in SEEDS:
            graph, planted = plant(original, seed)
            table = el.audit(graph if score == "label_doubt" else graph.with_label(None), method)
            scores, truth = table[[score, "degree"]].fillna(0)[compared], planted[compared]
            first = np.argsort(-scores[score].to_numpy(), kind="stable")[: truth.sum()]
            results.append([*(roc_auc_score(truth, scores[each]) for each in scores), truth[first].mean()])
        auc, by_degree, precision = np.transpose(results)
        yield {
            "score": score,
            "graph": name,
            "method": "none" if score == "bridge" else method,
            "AUC": f"{auc.mean():.3f}",
            "lowest AUC": f"{auc.min():.3f}",
            "AUC of degree": f"{by_degree.mean():.3f}",
            "R-precision": f"{precision.mean():.2f}",
        }


if __name__ == "__main__":
    for rows in (summary_seconds(), chance_traits(), planted_faults()):
        print_rows(rows)
        print()

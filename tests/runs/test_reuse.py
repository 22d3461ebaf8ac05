"""A wrapper's base is a run of its own, and equivalent methods share their results."""

from dataclasses import replace

import numpy as np
import pytest

from embedlab import limits
from embedlab.methods import configure, registry
from embedlab.methods.base import Method
from embedlab.progress import Progress
from embedlab.runs import result_cache
from embedlab.runs.evaluation.scoring import score
from embedlab.runs.run import Run
from embedlab.tasks.classify import Classify
from embedlab.tasks.link import Link
from tests.references import reference_graph

GRAPH = reference_graph()


def run_of(name, **values):
    return Run(GRAPH, configure(name, {"dim": 8} | values))


def contents(embedding):
    arrays = (
        embedding.vectors,
        embedding.uninformative,
        *embedding.losses.values(),
        *embedding.extras.values(),
    )
    return [each.tobytes() for each in arrays], embedding.notes, [*embedding.losses, *embedding.extras]


@pytest.fixture(autouse=True)
def trained(monkeypatch):
    """The graph of each training of a method that wraps no other, from an empty cache."""
    graphs, embed = [], Method.embed

    def spy(method, graph, *rest):
        if method.inner is None:
            graphs.append(graph)
        return embed(method, graph, *rest)

    monkeypatch.setattr(Method, "embed", spy)
    with result_cache.caching(False):
        yield graphs


@pytest.mark.parametrize("base", ["deepwalk", "vgraph"])
@pytest.mark.parametrize(("name", "knob"), [("neu", "repeats"), ("graphzoom", "refinements")])
def test_a_wrappers_knob_trains_nothing_and_gives_what_training_would(name, knob, base, trained):
    run_of(name, base=base).embedding()
    turned = run_of(name, base=base, **{knob: 1})
    reused = turned.embedding()
    assert len(trained) == 1
    assert reused.losses
    assert contents(reused) == contents(turned.method.embed(GRAPH))


def test_a_wrapper_takes_the_plain_run_of_its_base_and_counts_its_time(trained):
    base = run_of("deepwalk").record()
    base.metadata["seconds"] = 1000
    assert run_of("neu").embedding().seconds > 1000
    assert len(trained) == 1


def test_what_changes_the_base_trains_it_again(trained):
    first = run_of("graphzoom")
    runs = first, replace(first, seed=1), first.varied({"levels": 2}), first.varied({"walks": 3})
    assert len({run.embedding().vectors.tobytes() for run in runs}) == len(trained) == 4


@pytest.mark.parametrize("name", ["neu", "graphzoom"])
@pytest.mark.parametrize(
    ("task", "values"),
    [(Link(splits=2, scoring="decoder"), {}), (Classify(splits=2), {"base": "gcn"})],
    ids=["edges", "labels"],
)
def test_a_base_that_saw_the_whole_graph_is_not_reused_in_a_split(name, task, values, trained):
    run = run_of(name, **values)
    run.embedding()
    (row,) = score(GRAPH, [run], task, baselines=()).runs
    assert len(trained) == 1 + task.splits
    for index, result in enumerate(row.split_results):
        split = task.split(GRAPH, index)
        afresh = task.score(split, run.method.embed(split.visible), Progress())
        assert all(np.array_equal(each, result.details[key]) for key, each in afresh.details.items())


@pytest.mark.parametrize("name", ["neu", "node2vec"])
def test_vectors_from_a_workspace_file_reach_no_other_run(name):
    record = run_of("prone").record()
    run = replace(run_of(name), saved={run_of("deepwalk").fingerprint: record})
    assert contents(run.embedding()) == contents(run.method.embed(GRAPH))


def test_a_wrapper_and_its_base_do_not_wait_for_each_others_memory(monkeypatch):
    class Impatient(Progress):
        def update(self, fraction, stage):
            assert stage != "Waiting for memory"

    run = run_of("neu")
    monkeypatch.setattr(limits, "memory_bytes", lambda: 1.5 * run.method.memory(GRAPH))
    assert run.embedding(Impatient()).vectors.any()


def test_unbiased_node2vec_shares_deepwalks_vectors_and_scores(trained):
    runs = [run_of("node2vec", walks=3), run_of("deepwalk", walks=3)]
    board = score(GRAPH, runs, Link(splits=2, scoring="decoder"), baselines=())
    assert [row.run.method.name for row in board.runs] == ["node2vec", "deepwalk"]
    assert len(trained) == 2
    assert contents(runs[0].method.embed(GRAPH)) == contents(runs[0].method.equivalent.embed(GRAPH))


def test_no_other_settings_have_an_equivalent():
    methods = [configure(name) for name in registry() if name != "node2vec"]
    methods += [configure("node2vec", {bias: 2}) for bias in "pq"]
    assert all(method.equivalent is method for method in methods)

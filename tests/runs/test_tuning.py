import subprocess
import sys
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from embedlab.errors import EmbedlabError
from embedlab.methods import configure
from embedlab.methods.base import Method
from embedlab.progress import Cancelled
from embedlab.runs import race as racing
from embedlab.runs import store
from embedlab.runs.race import race
from embedlab.runs.run import Run
from embedlab.runs.sweep import plan_sweep, run_sweep
from embedlab.tasks import TASKS
from embedlab.tasks.classify import Classify
from embedlab.tasks.link import Link
from embedlab.tasks.pairs import pair_codes
from tests.making import communities, graph_of
from tests.serving import free_port

GRID = {"walk_length": [2, 40], "walks": [1, 5]}


def plan(task, grid=GRID, graph=None):
    return plan_sweep(Run(graph or communities(), configure("deepwalk", {"dim": 16})), grid, task)


@pytest.mark.parametrize("name", TASKS)
def test_a_sweep_prefers_real_walks_and_tests_its_winner_beside_the_baselines(name):
    sweep = run_sweep(plan(TASKS[name](splits=3)))
    assert sweep.cells[sweep.winner].method.walk_length == 40
    table, tested = sweep.to_frame(), f"test_{sweep.board.metric}"
    assert table[table[tested].notna()]["baseline"].tolist() == [False] + [True] * len(sweep.baselines)
    assert table[f"{tested}_std"].notna().sum() == 1 + len(sweep.baselines)


@pytest.mark.parametrize("name", ["classify", "cluster"])
def test_changing_the_test_labels_changes_no_validation_score(name, monkeypatch):
    graph, task = communities(), TASKS[name](splits=2)
    tuning, tests = task.seal(graph)
    assert not tuning.labels.counts[tests[0].held_out].any()
    first = run_sweep(plan(task))

    kinds = graph.nodes["kind"].to_numpy(copy=True)
    kinds[tests[0].held_out] = np.random.default_rng(0).permutation(kinds[tests[0].held_out])
    other = replace(graph, nodes=graph.nodes.assign(kind=kinds))
    sealed = other.hiding_labels(tests[0].held_out), [replace(test, whole=other) for test in tests]
    monkeypatch.setattr(type(task), "seal", lambda self, graph: sealed)
    with store.caching(False):
        second = run_sweep(plan(task, graph=other))
    metric = first.board.metric
    assert second.to_frame()[metric].tolist() == first.to_frame()[metric].tolist()
    assert second.test.runs[0].mean(metric) < first.test.runs[0].mean(metric) - 0.3


def test_no_test_edge_is_in_the_graph_that_is_tuned_on():
    tuning, (test,) = Link().seal(communities())
    assert not np.isin(pair_codes(tuning.pairs), pair_codes(test.held_out[:, :2])).any()


def test_an_interrupted_sweep_repeats_no_finished_cell(monkeypatch):
    embedded, embed = [], Method.embed
    monkeypatch.setattr(Method, "embed", lambda self, *rest: embedded.append(self) or embed(self, *rest))

    def stop_halfway(sweep):
        if len(sweep.validation) == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        run_sweep(plan(Classify()), publish=stop_halfway)
    store._recent.clear()
    assert len(run_sweep(plan(Classify())).validation) == len(embedded) == len(set(embedded)) == 4


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"p": [1]}, "no deepwalk parameter 'p'"),
        ({"walks": []}, "needs a parameter"),
        ({"walks": range(1, 3000)}, "limit"),
    ],
)
def test_a_bad_grid_is_refused_before_any_work(grid, message):
    with pytest.raises(EmbedlabError, match=message):
        plan(Classify(), grid)


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """A scheduler and two workers on loopback, each worker with a store of its own."""
    address, started = f"tcp://127.0.0.1:{free_port()}", []

    def start(*arguments):
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        with monkeypatch.context() as patch:
            patch.setenv("EMBEDLAB_HOME", str(tmp_path / f"worker-{len(started)}"))
            started.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))

    start("scheduler", "--host", address)
    for _ in range(2):
        start("worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny")
    from distributed import Client

    with Client(address, timeout=60, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
    yield address, started[1:]
    for process in started:
        process.kill()
        process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_same_table(cluster):
    address, workers = cluster
    sweep = plan(Link(splits=3), {"walks": [2, 4, 6, 8], "window": [2, 5, 9]}, communities(size=80))

    def kill_one(so_far):
        if len(so_far.validation) == 2:
            workers[0].kill()

    remote = run_sweep(sweep, publish=kill_one, scheduler=address)
    assert workers[0].wait(10) != 0
    with store.caching(False):
        local = run_sweep(sweep)
    pd.testing.assert_frame_equal(*(each.to_frame().drop(columns="seconds") for each in (remote, local)))


@pytest.fixture
def few_methods(monkeypatch):
    methods = {name: racing.registry()[name] for name in ("deepwalk", "spectral", "role2vec")}
    monkeypatch.setattr(racing, "registry", lambda: methods)


@pytest.mark.usefixtures("few_methods")
def test_the_race_halves_the_field_and_finds_the_kind_of_method_that_suits():
    network = nx.disjoint_union_all([nx.lollipop_graph(4, 3)] * 90)
    result = race(
        graph_of(network, [f"place {max(node % 7, 2)}" for node in network]), Classify(), budget=600
    )
    splits = [len(row.outcomes) for row in result.standings]
    assert (splits[0], splits[-1]) == (5, 1)
    assert splits.count(5) <= len(splits) / 4
    assert result.winner.method.name != "deepwalk"
    assert result.recommendation().startswith("Use ")


@pytest.mark.usefixtures("few_methods")
def test_the_race_says_when_a_baseline_is_as_good():
    assert "baseline" in race(communities(), Classify(splits=3), budget=600).recommendation().split(".")[0]


def test_the_race_leaves_out_what_it_has_no_time_for(monkeypatch):
    ticks = iter(np.arange(0, 1e6, 0.05))
    monkeypatch.setattr(racing, "time", type("Clock", (), {"monotonic": lambda: next(ticks)}))
    result = race(communities(), Classify(), budget=1)
    assert result.untried
    assert result.test is not None

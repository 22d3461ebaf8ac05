"""Training sees the past alone."""

import numpy as np
import pandas as pd
import pytest

import embedlab as el
from embedlab.methods import configure
from embedlab.runs import run as run_module
from embedlab.runs.evaluation.scoring import score, split_key
from embedlab.runs.result_cache import caching
from embedlab.runs.run import Run
from embedlab.tasks.link import Link, training_pairs
from embedlab.tasks.link_ranking import LinkRanking
from embedlab.tasks.rank import Rank
from embedlab.tasks.support.link_heuristics import pair_codes
from embedlab.tasks.support.time_splits import split_in_time

USERS, ITEMS, EACH = 40, 60, 20


def log(future_seed, n_future):
    """Each user has 20 items. The last `n_future` come at time 100, when old ones are repeated too."""
    past, future, rows = np.random.default_rng(0), np.random.default_rng(future_seed), []
    for user in range(USERS):
        items, n_past = past.permutation(ITEMS), EACH - n_future
        rows += [(user, item, past.integers(1, 6), past.uniform(0, 99)) for item in items[:n_past]]
        later = [*future.choice(items[n_past:], n_future, replace=False), *future.choice(items[:n_past], 5)]
        rows += [(user, item, future.integers(1, 500), 100) for item in later]
    return pd.DataFrame(rows, columns=["user", "item", "weight", "time"])


def read(table):
    return el.read_graph(table, bipartite="yes", time="time")


@pytest.mark.parametrize(
    "task", [Link(), Rank(), Rank(holdout="time"), LinkRanking()], ids=["link", "rank", "one cut", "suggest"]
)
def test_another_future_changes_neither_training_nor_the_scorer(task, monkeypatch):
    trained, embed = [], run_module.timed_embedding

    def spy(method, graph, *rest):
        trained.append(graph)
        return embed(method, graph, *rest)

    monkeypatch.setattr(run_module, "timed_embedding", spy)
    seen = []
    for future_seed in (1, 2):
        table = log(future_seed, round(EACH * task.held_share))
        graph = read(table)
        trained.clear()
        with caching(False):
            (row,) = score(graph, [Run(graph, configure("prone", {"dim": 8}))], task, baselines=()).rows
        assert len(trained) == 2
        assert all(each.edge_records["time"].max() < 100 for each in trained)
        assert trained[1].fingerprint == read(table[table["time"] < 100]).fingerprint
        assert trained[0].edge_records["time"].mean() < trained[1].edge_records["time"].mean()
        details = row.split_results[0].details
        chosen = row.scorer, details.get("model", np.zeros(0)).tolist()
        seen.append(([each.fingerprint for each in trained], chosen, row.metric_columns()))
    assert seen[0][:2] == seen[1][:2]
    assert seen[0][2] != seen[1][2]


def test_the_pairs_that_fit_an_operator_do_not_depend_on_the_future():
    first, second = (training_pairs(Link().split(read(log(seed, 2)), 0))[0] for seed in (1, 2))
    assert np.array_equal(first, second)


@pytest.mark.parametrize("task", [Link(), Rank()])
def test_the_same_edges_in_another_order_share_no_cached_score(task):
    table = log(1, round(EACH * task.held_share))
    graphs = (
        read(table),
        read(table.assign(time=table["time"].where(table["time"] == 100, 99 - table["time"]))),
    )
    splits = [task.split(graph, 0) for graph in graphs]
    assert splits[0].visible.fingerprint == splits[1].visible.fingerprint
    assert np.array_equal(splits[0].held_out, splits[1].held_out)
    run = Run(graphs[0], configure("prone"))
    assert split_key(run, task, splits[0]) != split_key(run, task, splits[1])
    assert task.data_key(graphs[0]) != task.data_key(graphs[1])


def test_each_sources_last_fifth_is_held_out_and_the_groups_divide_the_sources():
    graph, task = el.load_dataset("ratings", readers=60, books=120), Rank()
    by_source = graph.edge_records.groupby("source")["time"]
    is_late = by_source.rank(ascending=False) <= (0.2 * by_source.transform("size")).round()
    late = graph.edge_records.loc[is_late, ["source", "target"]].to_numpy()
    splits = [task.split(graph, index) for index in range(5)]
    late = late[splits[0].visible.degrees[late[:, 1]] > 0]
    assert sorted(np.concatenate([pair_codes(split.held_out) for split in splits])) == sorted(
        pair_codes(late)
    )
    assert sum(len(task.sources_of(split)) for split in splits) == len(np.unique(late[:, 0]))
    assert "each reader's latest edges" in task.protocol(graph)
    assert "5 disjoint groups of sources" in task.protocol(graph)


def test_repeats_ties_reversals_new_ends_and_missing_times():
    rows = ["a b 1 1", "b c 1 2", "c d 1 3", "d e 1 3", "a b 7 4", "c b 9 4", "a a 2 4", "a c 1 4", "a z 1 5"]
    table = pd.DataFrame([row.split() for row in rows], columns=["source", "target", "weight", "time"])
    table.loc[len(table)] = ["b", "d", "1", None]
    graph = el.read_graph(table, directed="yes", bipartite="no", time="time")
    times = split_in_time(graph, 0.5)
    arcs = times.past.adjacency.tocoo()
    assert list(zip(graph.ids[arcs.row] + graph.ids[arcs.col], arcs.data, strict=True)) == [
        (arc, 1) for arc in ("ab", "bc", "cd", "de")
    ]
    assert not times.past.loops.any()
    assert (times.pairs.tolist(), times.n_cold, times.n_undated) == ([[0, 2]], 1, 1)


@pytest.mark.parametrize(("share", "expected"), [(0.05, 240), (0.3, 240), (0.55, 480), (0.9, 480)])
def test_whole_years_are_held_out_and_one_is_always_left(share, expected):
    table = log(1, 0)[lambda rows: rows["time"] < 100]
    years = np.tile(np.repeat([2001, 2002, 2003], [8, 6, 6]), USERS)
    for side in (None, 1):
        times = split_in_time(read(table.assign(time=years)), share, side)
        assert len(times.pairs) + times.n_cold == expected


def test_new_ends_are_counted_and_are_in_no_tested_pair():
    table = log(1, 2)
    newcomers = pd.DataFrame({"user": [77, 77, 78], "item": [1, 2, 3], "weight": 1, "time": 100})
    graph = read(pd.concat([table, newcomers]))
    assert "83 or 10%. Of these, 3 had a new end" in Link().protocol(graph)
    for split in (Link().split(graph, index) for index in range(5)):
        assert split.visible.degrees[split.held_out[:, :2]].all()


def test_without_a_future_to_test_on_random_edges_are_hidden_and_that_is_said():
    graph = read(log(1, 2).assign(time=5))
    assert Link().split(graph, 0).holdout == "random"
    assert "whatever their times. Too few of the latest edges" in Link().protocol(graph)
    assert "Too few" in Link(holdout="time").obstacle(graph)

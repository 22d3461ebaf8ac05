import networkx as nx
import numpy as np
import pytest

import embedlab as el
from embedlab.errors import EmbedlabError
from embedlab.methods import configure
from embedlab.methods.base import Method
from embedlab.params import param
from embedlab.progress import Cancelled
from embedlab.runs import result_cache
from embedlab.runs.evaluation import successive_halving as racing
from embedlab.runs.evaluation.grid_search import plan_sweep, run_sweep
from embedlab.runs.run import Run
from embedlab.tasks import TASKS
from embedlab.tasks.classify import Classify
from embedlab.tasks.link import Link
from embedlab.tasks.support.link_heuristics import pair_codes
from tests.factories import communities, graph_of, priced_communities, with_numbers

pytestmark = pytest.mark.slow

GRID = {"walk_length": [2, 40], "walks": [1, 5]}


def plan(task, grid=GRID, graph=None):
    return plan_sweep(Run(graph or communities(), configure("deepwalk", {"dim": 16})), grid, task)


@pytest.mark.parametrize("name", TASKS)
def test_a_sweep_prefers_real_walks_and_sets_its_nested_estimate_beside_the_baselines(name):
    sweep = run_sweep(plan(TASKS[name](splits=3), graph=priced_communities() if name == "regress" else None))
    assert sweep.cells[sweep.winner].method.walk_length == 40
    assert {run.method.walk_length for run in sweep.nested.runs[0].candidate.chosen} == {40}
    table, tested = sweep.to_frame(), f"test_{sweep.board.metric}"
    assert table[table[tested].notna()]["baseline"].tolist() == [False] + [True] * len(sweep.baselines)
    assert table[f"{tested}_std"].notna().sum() == 1 + len(sweep.baselines)


@pytest.mark.usefixtures("few_methods")
@pytest.mark.parametrize("task", TASKS)
def test_a_run_has_one_score_in_a_sweep_in_the_race_and_on_its_own(task):
    graph = el.load_dataset("planted", nodes=80, mixing=0.4)
    if task == "regress":
        graph = with_numbers(graph, graph.labels.codes + np.linspace(0, 0.5, 80))
    metric = next(iter(TASKS[task].metrics))
    swept = el.sweep(graph, "spectral", {"dim": [2, 8]}, task, splits=3)
    alone = el.evaluate(graph, [("spectral", {"dim": dim}) for dim in (2, 8)], task, splits=3, cache=False)
    assert swept[metric].tolist() == alone[metric].tolist()

    result = el.recommend(graph, task, budget=600, splits=3)
    table = result.to_frame()[: len(result.runs)].dropna(subset=metric)
    finalists = [(run.method.name, run.method.values()) for run in result.runs[: len(table)]]
    alone = el.evaluate(graph, finalists, task, splits=3, cache=False)
    assert table[metric].tolist() == alone[metric].tolist()[: len(table)]
    assert f"{alone[metric][0]:.3f} ±" in result.recommendation()


class Noise(Method):
    name = title = "noise"
    draw: int = param(0, "Which random vectors.")

    def fit(self, graph, fitting):
        return np.random.default_rng(self.draw).normal(size=(graph.n_nodes, 3))


def test_the_best_of_many_useless_settings_looks_good_but_its_nested_estimate_is_chance():
    winners, estimates = [], []
    for seed in range(4):
        labels = np.random.default_rng(seed).permutation(["a", "b"] * 30)
        base = Run(graph_of(nx.cycle_graph(60), labels), Noise())
        with result_cache.caching(False):
            sweep = run_sweep(plan_sweep(base, {"draw": range(20)}, Classify(classifier="logistic")))
        tested = np.concatenate([outcome.details["tested"] for outcome in sweep.nested.runs[0].split_results])
        assert sorted(tested) == list(range(60))
        winners.append(sweep.scores[sweep.winner].mean("micro_f1"))
        estimates.append(sweep.nested.runs[0].mean("micro_f1"))
    assert np.mean(winners) > 0.6
    assert np.mean(estimates) == pytest.approx(0.5, abs=0.065)


def nested_split(task, index):
    return task.nested_split([task.split(communities(), each) for each in range(task.splits)], index)


@pytest.mark.parametrize("index", range(5))
@pytest.mark.parametrize("name", ["classify", "cluster"])
def test_no_validation_split_holds_a_label_of_its_test(name, index):
    nested = nested_split(TASKS[name](), index)
    for split in nested.validation:
        assert len(split.held_out)
        assert not split.whole.labels.counts[nested.test.held_out].any()
        assert split.visible.labels is None or not split.visible.labels.counts[nested.test.held_out].any()


def test_no_validation_split_holds_an_edge_of_its_test():
    nested = nested_split(Link(), 1)
    (split,) = nested.validation
    assert not np.isin(pair_codes(split.whole.pairs), pair_codes(nested.test.held_out[:, :2])).any()


def test_an_interrupted_sweep_repeats_no_finished_cell(monkeypatch):
    embedded, embed = [], Method.embed
    monkeypatch.setattr(Method, "embed", lambda self, *rest: embedded.append(self) or embed(self, *rest))

    def stop_halfway(sweep):
        if len(sweep.scores) == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        run_sweep(plan(Classify()), publish=stop_halfway)
    result_cache._recent.clear()
    assert len(run_sweep(plan(Classify())).scores) == len(embedded) == len(set(embedded)) == 4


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
def few_methods(monkeypatch):
    methods = {name: racing.registry()[name] for name in ("deepwalk", "spectral", "role2vec")}
    monkeypatch.setattr(racing, "registry", lambda: methods)

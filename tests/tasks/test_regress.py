"""Node regression against scikit-learn, planted numbers and noise."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import RidgeCV

import embedlab as el
from embedlab.figures.scores import score_figure
from embedlab.figures.tables import format_table
from embedlab.kernels.runtime.threads import using_threads
from embedlab.methods import configure, registry
from embedlab.progress import SILENT
from embedlab.runs.evaluation.comparison import SHARE, comparison
from embedlab.runs.evaluation.prediction import PREDICTION_TASKS
from embedlab.runs.evaluation.scoring import score
from embedlab.runs.run import Run
from embedlab.tasks import TASKS, usual_task
from embedlab.tasks.base import LOWER_IS_BETTER, Split
from embedlab.tasks.classify import Classify
from embedlab.tasks.regress import Regress, error_table, values_of
from embedlab.tasks.support.regressors import PENALTIES, REGRESSORS
from tests.factories import communities, embedding_of, graph_of, priced_communities, with_numbers

N = 400
RANDOM = np.random.default_rng(0)
RING = graph_of(nx.cycle_graph(N))
VECTORS = RANDOM.normal(size=(N, 12)).astype(np.float32)
NOISE = RANDOM.normal(size=N)
PLANTED = 3 * VECTORS[:, 0].astype(float) + NOISE
"""The vectors explain 9 parts in 10 of its variance."""


def scored(task, graph, vectors=VECTORS):
    with using_threads():
        splits = [task.split(graph, index) for index in range(task.splits)]
        return [task.score(split, embedding_of(graph, vectors), SILENT) for split in splits]


def mean(results, metric):
    return np.mean([each.metrics[metric] for each in results])


def baseline(graph, title, held_out):
    (found,) = (each for each in Regress().baselines(graph) if each.title.startswith(title))
    with using_threads():
        return found.score(Split(graph, graph.hiding_labels(held_out), np.array(held_out), 0), SILENT)


@pytest.mark.parametrize("regressor", REGRESSORS)
def test_predictions_are_scikit_learns_and_scores_follow_their_formulas(regressor):
    task, graph = Regress(regressor=regressor, splits=2), with_numbers(RING, PLANTED)
    split, result = task.split(graph, 0), scored(task, graph)[0]
    train, test = np.setdiff1d(np.arange(N), split.held_out), split.held_out
    if regressor == "ridge":
        model, table = RidgeCV(PENALTIES), VECTORS / np.sqrt(VECTORS[train].var(axis=0, dtype=float).sum())
    else:
        model = RandomForestRegressor(max_features="sqrt", min_samples_leaf=5, random_state=split.seed)
        table = VECTORS
    expected = model.fit(table[train], PLANTED[train]).predict(table[test])
    expected = expected.clip(PLANTED[train].min(), PLANTED[train].max())
    np.testing.assert_allclose(result.details["predicted"], expected, atol=1e-6)
    errors = expected - PLANTED[test]
    formulas = {"r2": 1 - (errors**2).mean() / PLANTED[test].var(), "mae": abs(errors).mean()}
    assert result.metrics == pytest.approx(formulas, abs=1e-6)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e9])
def test_a_planted_target_is_found_as_far_as_its_noise_allows_in_any_unit(unit):
    results = scored(Regress(), with_numbers(RING, unit * (PLANTED + 1000)))
    assert mean(results, "r2") == pytest.approx(1 - NOISE.var() / PLANTED.var(), abs=0.015)
    assert mean(results, "mae") / unit == pytest.approx(abs(NOISE).mean(), rel=0.05)


@pytest.mark.parametrize("regressor", REGRESSORS)
def test_noise_scores_about_zero_even_with_many_dimensions(regressor):
    vectors = np.random.default_rng(1).normal(size=(N, 128))
    assert -0.06 < mean(scored(Regress(regressor=regressor), with_numbers(RING, NOISE), vectors), "r2") < 0.02


@pytest.mark.parametrize("regressor", REGRESSORS)
def test_no_held_out_number_reaches_a_prediction_or_a_validation_split(regressor):
    task = Regress(regressor=regressor, splits=2)
    graph = replace(with_numbers(RING, PLANTED), features=sparse.csr_array(VECTORS))
    held_out = task.split(graph, 0).held_out
    changed = with_numbers(graph, np.where(np.isin(np.arange(N), held_out), 1e6 + NOISE, PLANTED))

    def seen(graph):
        split = task.split(graph, 0)
        with using_threads():
            results = [each.score(split, SILENT) for each in task.baselines(graph)]
            results.append(task.score(split, embedding_of(graph, VECTORS), SILENT))
        validation = task.nested_split([split], 0).validation
        return [each.details["predicted"].tolist() for each in results], [v.fingerprint for v in validation]

    assert seen(graph) == seen(changed)


def test_the_neighbours_mean_weighs_training_neighbours_and_falls_back_on_the_mean():
    network = nx.Graph([(0, 1, {"weight": 3}), (0, 2), (0, 3), (0, 4), (3, 5)])
    graph = with_numbers(graph_of(network), [7, 10, 20, 500, np.nan, 60])
    assert baseline(graph, "Neighbours", [0, 3]).details["predicted"].tolist() == [12.5, 60]
    assert baseline(graph, "Neighbours", [3, 5]).details["predicted"] == pytest.approx([7, 37 / 3])
    assert baseline(graph, "Mean", [0, 3]).details["predicted"].tolist() == [30, 30]


def test_where_only_one_side_has_numbers_the_neighbours_are_two_steps_away():
    graph = graph_of(nx.Graph([(0, 2), (0, 3), (0, 4), (1, 4), (1, 5), (1, 6)]))
    graph = replace(graph, nodes=graph.nodes.assign(side=["user"] * 2 + ["film"] * 5))
    graph = with_numbers(graph, [np.nan, np.nan, 1, 10, 5, 30, 50])
    assert baseline(graph, "Neighbours' mean, two steps", [2, 4]).details["predicted"].tolist() == [10, 25]


@pytest.mark.parametrize("width", [3, 300])
def test_raw_features_count_alike_in_any_unit(width):
    words = (np.random.default_rng(0).random((N, width)) < 0.1).astype(np.float32)
    features = sparse.csr_array(words * np.r_[1e-4, np.full(width - 1, 1e3)].astype(np.float32))
    graph = replace(with_numbers(RING, 10 * words[:, 0] + 0.1 * NOISE), features=features)
    assert baseline(graph, "Raw features", np.arange(100)).metrics["r2"] > 0.95


def test_a_node_with_an_uninformative_vector_gets_the_mean():
    graph = with_numbers(graph_of(nx.disjoint_union(nx.cycle_graph(N - 1), nx.empty_graph(1))), PLANTED)
    visible, last = graph.hiding_labels([N - 1]), np.array([N - 1])
    predicted = Regress().predict(visible, embedding_of(graph, VECTORS), last, 0, SILENT)
    assert predicted == pytest.approx([PLANTED[:-1].mean()])


def test_each_node_has_one_out_of_fold_error_and_the_largest_comes_first():
    graph = with_numbers(RING, PLANTED + 40 * (np.arange(N) == 7))
    table = error_table(graph, scored(Regress(splits=7), graph))
    assert (len(table), table["id"].nunique(), table["id"][0]) == (N, N, "7")
    assert table["error"][0] == pytest.approx(-40, abs=3)


@pytest.mark.parametrize(
    ("numbers", "settings", "reason"),
    [
        ([*map(str, NOISE[1:]), "#DIV/0!"], {}, "has '#DIV/0!' for the node '399'"),
        ([np.inf, *NOISE[1:]], {}, "finite numbers"),
        (np.arange(N).astype("datetime64[D]"), {}, "has '1970-01-01'"),
        ([2.5] * N, {}, "nothing to predict"),
        (np.where(np.arange(N) < 19, NOISE, np.nan), {}, "at least 20 nodes"),
        (np.where(np.arange(N) < 50, NOISE, np.nan), {"train_share": 0.99}, "2 test nodes"),
        (NOISE, {"train_share": 0.001}, "3 training nodes"),
    ],
)
def test_what_cannot_be_scored_is_refused_with_its_cause(numbers, settings, reason):
    with pytest.raises(el.EmbedlabError, match=reason):
        el.evaluate(with_numbers(RING, numbers), "spectral", "regress", **settings)


def test_regression_is_the_usual_task_for_measurements_only():
    assert usual_task(with_numbers(RING, NOISE)) is Regress
    assert usual_task(with_numbers(RING, NOISE.round(1))) is Regress
    assert usual_task(with_numbers(RING, np.arange(N) % 40)) is Classify
    assert usual_task(with_numbers(RING, np.arange(N) % 10 / 2)) is Classify


def test_no_method_takes_measurements_for_classes():
    methods = [
        kind(use_labels=True) if "use_labels" in kind.params() else kind() for kind in registry().values()
    ]
    supervised = [method for method in methods if method.uses_labels]
    assert {"gcn", "gat", "hopgat", "pte"} <= {method.name for method in supervised}
    for method in [*supervised, configure("neu", {"base": "gcn"})]:
        with pytest.raises(el.EmbedlabError, match="'price' holds measurements"):
            method.embed(priced_communities())
    with pytest.raises(el.EmbedlabError, match="each number for a class"):
        el.evaluate(with_numbers(RING, np.arange(N) % 40), "gcn", "regress")


def test_numbered_classes_stay_classes_when_few_labels_are_visible():
    graph = with_numbers(communities(), np.arange(90) // 9)
    split = Classify(train_share=0.12).split(graph, 0)
    assert configure("gcn", {}).obstacle(split.visible) is None
    assert set(split.visible.labels.classes) == set(graph.labels.classes)
    assert np.nanmax(values_of(split.visible)) == 9


def test_no_task_is_ranked_by_an_error():
    for task in [*TASKS.values(), *PREDICTION_TASKS.values()]:
        assert next(iter(task.metrics)) not in LOWER_IS_BETTER


def test_the_best_row_has_the_smallest_error_which_is_legible_in_a_tiny_unit():
    graph = with_numbers(RING, 1e-5 * np.sin(np.arange(N) / 8))
    board = score(graph, [Run(graph, configure("spectral", {"dim": 2}))], Regress())
    table, best = board.to_frame(), board.best(board.rows)
    assert best.candidate.title == table["method"][table["mae"].idxmin()] == "Neighbours' mean"
    assert "is beaten by" in board.summary()
    assert float(best.text("mae").split()[0]) == pytest.approx(best.mean("mae"), rel=0.01)
    assert best.text("mae") in format_table(table)["Mean absolute error"].tolist()
    layout = score_figure(board)["layout"]
    assert layout["xaxis2"]["range"][1] < 2 * table["mae"].max()
    assert "lower is better" in layout["annotations"][1]["text"]


def test_the_learning_curve_leaves_out_shares_too_small_to_learn_from():
    runs = [Run(priced_communities(), configure(name, {"dim": 4})) for name in ("spectral", "fastrp")]
    tables = comparison(runs, Regress(splits=2))
    assert tables["fewer labels"][SHARE].unique().tolist() == [0.05, 0.1, 0.2, 0.5, 0.8]
    assert tables["stability"]["r2"][0] > 0.95

"""Node regression: hold out the numbers of some nodes, and predict them from the vectors."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.methods.base import Method
from embedlab.params import param
from embedlab.progress import Progress
from embedlab.tasks.base import Baseline, Split, SplitResult, pooled
from embedlab.tasks.supervised import SupervisedTask
from embedlab.tasks.support.classifiers import TREES, Table
from embedlab.tasks.support.regressors import REGRESSORS

MIN_LABELLED = 20
MIN_TRAINING, MIN_TESTED = 3, 2
MAX_DENSE_FEATURES = 256
REGRESSOR_TITLES = {"ridge": "Ridge regression", "forest": f"A random forest of {TREES} trees"}


class Regress(SupervisedTask):
    name = "regress"
    title = "Node regression"
    metrics: ClassVar = {"r2": "R²", "mae": "Mean absolute error"}
    min_to_search: ClassVar = 10

    regressor: str = param(
        "ridge",
        "What predicts numbers from the vectors: ridge regression, which is linear, or a slower random "
        "forest.",
        choices=tuple(REGRESSORS),
        main=True,
    )

    def obstacle(self, graph: Graph) -> str | None:
        if graph.label is None:
            return f"{self.title} needs numbers to predict. Choose a numeric column as the class column."
        if reason := _why_not_numbers(graph.nodes[graph.label]):
            return reason
        values = values_of(graph)[self.labelled(graph)]
        if len(values) < MIN_LABELLED:
            return f"{self.title} needs at least {MIN_LABELLED} nodes with a '{graph.label}'."
        if not np.ptp(values):
            return f"Every labelled node has the same '{graph.label}', so there is nothing to predict."
        tested = [len(self.held_out(graph, index)) for index in range(self.splits)]
        if min(tested) < MIN_TESTED:
            return f"R² needs at least {MIN_TESTED} test nodes in each split. Lower train_share."
        if len(values) - max(tested) < MIN_TRAINING:
            return f"{self.title} needs at least {MIN_TRAINING} training nodes. Raise train_share."
        return None

    def leakage_reason(self, method: Method) -> str | None:
        if method.uses_labels:
            return (
                f"{method.title} learns classes here, and would take each number for a class of its own. "
                "Choose a method that uses no labels."
            )
        return None

    def protocol(self, graph: Graph) -> str:
        return (
            f"{REGRESSOR_TITLES[self.regressor]} learns '{graph.label}' from {self.train_share * 100:g}% of "
            f"the labelled nodes and is tested on the rest, in {self.splits} splits that all methods share. "
            f"{self.coverage(graph)} R² is 1 for perfect predictions and about 0 for the mean. For the mean "
            "absolute error, lower is better."
        )

    def labelled(self, graph: Graph) -> np.ndarray:
        return np.flatnonzero(~np.isnan(values_of(graph)))

    def score(self, split: Split, embedding: Embedding, progress: Progress) -> SplitResult:
        return _evaluate(split, self.predict(split.visible, embedding, split.held_out, split.seed, progress))

    def baselines(self, graph: Graph) -> list[Baseline]:
        two_steps = labelled_side(graph) is not None
        baselines = [
            Baseline("Mean", _mean),
            Baseline(
                "Neighbours' mean, two steps away" if two_steps else "Neighbours' mean",
                partial(_neighbours_mean, steps=2 if two_steps else 1),
            ),
            Baseline("Degree alone", self._by_degree),
        ]
        if graph.features is not None:
            baselines.append(Baseline("Raw features", self._by_features, uses_features=True))
        return baselines

    def predict(
        self, graph: Graph, embedding: Embedding, rows: np.ndarray, seed: int, progress: Progress
    ) -> np.ndarray:
        """A number for each of `rows`, learned from `graph`. An uninformative vector gets the mean."""
        values, known = values_of(graph), self.labelled(graph)
        predicted = np.full(len(rows), values[known].mean())
        known, informative = known[~embedding.uninformative[known]], ~embedding.uninformative[rows]
        if len(known) >= MIN_TRAINING and informative.any():
            train, test = embedding.euclidean[known], embedding.euclidean[rows[informative]]
            predicted[informative] = REGRESSORS[self.regressor](train, values[known], test, seed, progress)
        return predicted

    def _by_degree(self, split: Split, progress: Progress) -> SplitResult:
        return self._by_table(split, np.log1p(split.visible.degrees)[:, None], progress)

    def _by_features(self, split: Split, progress: Progress) -> SplitResult:
        return self._by_table(split, _in_common_units(split.visible.features), progress)

    def _by_table(self, split: Split, table: Table, progress: Progress) -> SplitResult:
        known = self.labelled(split.visible)
        training = table[known], values_of(split.visible)[known]
        regressor = REGRESSORS[self.regressor]
        return _evaluate(split, regressor(*training, table[split.held_out], split.seed, progress))


def values_of(graph: Graph) -> np.ndarray:
    """Each node's number in the class column, or NaN."""
    return graph.nodes[graph.label].astype(float).to_numpy()


def labelled_side(graph: Graph) -> np.ndarray | None:
    """A mask of one side, if only that side of a bipartite graph has numbers, as only films have a year."""
    if graph.sides is None:
        return None
    sides = np.unique(graph.sides.codes[~np.isnan(values_of(graph))])
    return graph.sides.codes == sides[0] if len(sides) == 1 else None


def out_of_fold(graph: Graph, split_results: Sequence[SplitResult]) -> pd.DataFrame:
    """By row, each tested node's `true` number, and the one `predicted` when it was first held out."""
    rows, first = np.unique(pooled(split_results, "tested"), return_index=True)
    true, predicted = values_of(graph)[rows], pooled(split_results, "predicted")[first]
    return pd.DataFrame({"true": true, "predicted": predicted, "error": predicted - true}, rows)


def error_table(graph: Graph, split_results: Sequence[SplitResult]) -> pd.DataFrame:
    """`out_of_fold` with ids and names, from the largest error to the smallest."""
    table = out_of_fold(graph, split_results).sort_values("error", key=abs, ascending=False, kind="stable")
    names = {"name": graph.names[table.index]} if graph.has_names else {}
    return pd.DataFrame({"id": graph.ids[table.index], **names}).join(table.reset_index(drop=True))


def _why_not_numbers(column: pd.Series) -> str | None:
    cells = column.dropna() if column.dtype.kind in "iuf" else column.dropna().astype("str")
    wrong = cells[~np.isfinite(pd.to_numeric(cells, errors="coerce").astype(float))]
    if not len(wrong):
        return None
    return (
        f"Regression needs finite numbers, but '{column.name}' has '{wrong.iloc[0]}' for the node "
        f"'{wrong.index[0]}'. Choose a numeric column as the class column, or leave such cells blank."
    )


def _in_common_units(features: sparse.csr_array) -> Table:
    """Few features standardised, and many, which stay sparse, scaled to a largest value of 1."""
    from sklearn.preprocessing import maxabs_scale, scale

    if features.shape[1] <= MAX_DENSE_FEATURES:
        return scale(features.toarray().astype(np.float64))
    return maxabs_scale(features)


def _mean(split: Split, progress: Progress) -> SplitResult:
    return _evaluate(split, np.full(len(split.held_out), np.nanmean(values_of(split.visible))))


def _neighbours_mean(split: Split, progress: Progress, steps: int) -> SplitResult:
    """The weighted mean of the training nodes where walks of `steps` end, or of all if they reach none."""
    values, edges = values_of(split.visible), split.visible.undirected
    overall = np.nanmean(values)
    for _ in range(steps):
        totals, weights = edges @ np.nan_to_num(values), edges @ ~np.isnan(values)
        values = np.divide(totals, weights, out=np.full(len(values), np.nan), where=weights > 0)
    return _evaluate(split, np.nan_to_num(values[split.held_out], nan=overall))


def _evaluate(split: Split, predicted: np.ndarray) -> SplitResult:
    from sklearn.metrics import mean_absolute_error, r2_score

    true = values_of(split.whole)[split.held_out]
    metrics = {"r2": float(r2_score(true, predicted)), "mae": float(mean_absolute_error(true, predicted))}
    return SplitResult(metrics, {"tested": split.held_out, "predicted": predicted})

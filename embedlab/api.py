"""The functions that `import embedlab` offers."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import pandas as pd

from embedlab.embedding import Embedding
from embedlab.errors import EmbedlabError, unknown
from embedlab.io import as_graph
from embedlab.io.readers.vectors import read_vectors
from embedlab.kernels.runtime.threads import using_threads
from embedlab.methods import configure, method_class
from embedlab.methods.base import Method
from embedlab.params import Param
from embedlab.projection import PROJECTIONS, Map
from embedlab.runs import result_cache
from embedlab.runs.evaluation.comparison import comparison
from embedlab.runs.evaluation.grid_search import plan_sweep, run_sweep
from embedlab.runs.evaluation.prediction import PREDICTION_TASKS, Prediction, predict_for_task
from embedlab.runs.evaluation.scoring import score
from embedlab.runs.evaluation.successive_halving import Race, race
from embedlab.runs.precomputed import imported
from embedlab.runs.run import Run
from embedlab.runs.trained_model import Model
from embedlab.tasks import task_class
from embedlab.tasks.base import Task

TaskT = TypeVar("TaskT", bound=Task)
MethodChoice: TypeAlias = str | tuple[str, Mapping[str, object]] | Embedding | pd.DataFrame | PathLike[str]
THREADS = Param(1, "How many threads to use.", low=1, high=1024, name="threads")


def embed(
    graph: Any,
    method: str = "deepwalk",
    *,
    seed: int = 0,
    preset: str = "default",
    threads: int | None = None,
    cache: bool = True,
    **params: object,
) -> Embedding:
    """Learn a vector for every node of a graph.

    The same seed gives the same bytes with any number of threads, except with `trainer="gensim"`.

    Parameters
    ----------
    graph : Graph, networkx graph, DataFrame or SciPy sparse matrix
        The graph. A DataFrame is an edge list, and a matrix is an adjacency matrix.
    method : str, default "deepwalk"
        The name of a method, as `embedlab methods` lists them.
    seed : int, default 0
        The random seed of the embedding.
    preset : {"default", "paper"}, default "default"
        Whether parameters start from our defaults or from the published settings.
    threads : int, optional
        How many threads to use; all cores by default.
    cache : bool, default True
        Whether to reuse earlier results, and keep these.
    **params
        The method's parameters, which `embedlab methods NAME` lists.

    Returns
    -------
    Embedding

    Examples
    --------
    >>> import embedlab as el
    >>> graph = el.load_dataset("karate")
    >>> el.embed(graph, "node2vec", p=0.5, q=2, dim=16)
    <Embedding: 34 nodes, 16 dimensions>
    """
    with computing(threads, cache):
        embedding = Run(as_graph(graph), configure(method, params, preset), seed).embedding()
    # A copy, so that the caller cannot change what the cache holds.
    return replace(embedding, vectors=embedding.vectors.copy())


def train(
    graph: Any, method: str = "graphsage", *, seed: int = 0, preset: str = "default", **params: object
) -> Model:
    """Train an inductive method, whose model embeds new nodes and other graphs.

    Parameters
    ----------
    graph : Graph, networkx graph, DataFrame or SciPy sparse matrix
        The graph. A DataFrame is an edge list, and a matrix is an adjacency matrix.
    method : str, default "graphsage"
        The name of an inductive method, such as "graphsage" or "role2vec".
    seed : int, default 0
        The random seed of the embedding.
    preset : {"default", "paper"}, default "default"
        Whether parameters start from our defaults or from the published settings.
    **params
        The method's parameters, which `embedlab methods NAME` lists.

    Returns
    -------
    Model

    Examples
    --------
    >>> import embedlab as el
    >>> model = el.train(el.load_dataset("karate"), "role2vec", dim=8)
    >>> model.embed(el.load_dataset("les-miserables"))
    <Embedding: 77 nodes, 8 dimensions>
    """
    return Model.of(Run(as_graph(graph), configure(method, params, preset), seed))


def evaluate(
    graph: Any,
    methods: MethodChoice | Sequence[MethodChoice] = "deepwalk",
    task: str = "classify",
    *,
    seed: int = 0,
    preset: str = "default",
    threads: int | None = None,
    cache: bool = True,
    **settings: object,
) -> pd.DataFrame:
    """Score methods beside the task's baselines, on the same splits.

    Parameters
    ----------
    graph : Graph, networkx graph, DataFrame or SciPy sparse matrix
        The graph. A DataFrame is an edge list, and a matrix is an adjacency matrix.
    methods : method or list of methods, default "deepwalk"
        Each is a name, a pair such as `("node2vec", {"q": 2})`, or precomputed vectors: an
        `Embedding`, a `Path`, or a DataFrame indexed by id.
    task : {"classify", "regress", "link", "cluster", "reconstruct"}, default "classify"
        Node classification, link prediction, community detection or graph reconstruction.
    seed : int, default 0
        The random seed of the embedding.
    preset : {"default", "paper"}, default "default"
        Whether parameters start from our defaults or from the published settings.
    threads : int, optional
        How many threads to use; all cores by default.
    cache : bool, default True
        Whether to reuse earlier results, and keep these.
    **settings
        Each goes to the task (`splits=10`), or else to every method that has it (`dim=32`).

    Returns
    -------
    DataFrame
        A row for each method and baseline, with each metric's mean over the splits, its standard
        deviation under `_std`, and a `verdict` on whether it differs significantly from the best.

    Examples
    --------
    >>> import embedlab as el
    >>> graph = el.load_dataset("karate")
    >>> scores = el.evaluate(graph, ["spectral", ("node2vec", {"q": 2})], splits=3, dim=4)
    >>> scores.query("baseline")["method"].tolist()
    ['Majority', "Neighbours' vote", 'Degree alone']
    >>> bool(scores["micro_f1"][0] > 0.8)
    True
    """
    runs, evaluation = _runs_and_task(graph, methods, task, seed, preset, settings)
    with computing(threads, cache):
        return score(runs[0].graph, runs, evaluation).to_frame()


def compare(
    graph: Any,
    methods: Sequence[MethodChoice],
    task: str = "classify",
    *,
    seed: int = 0,
    preset: str = "default",
    **settings: object,
) -> dict[str, pd.DataFrame]:
    """Compare methods by their scores, their stability, and how far their vectors agree.

    Parameters
    ----------
    graph : Graph, networkx graph, DataFrame or SciPy sparse matrix
        The graph. A DataFrame is an edge list, and a matrix is an adjacency matrix.
    methods : list of methods
        As for `evaluate`.
    task : {"classify", "regress", "link", "cluster", "reconstruct"}, default "classify"
        Node classification, link prediction, community detection or graph reconstruction.
    seed : int, default 0
        The random seed of the embedding.
    preset : {"default", "paper"}, default "default"
        Whether parameters start from our defaults or from the published settings.
    **settings
        Each goes to the task (`splits=10`), or else to every method that has it (`dim=32`).

    Returns
    -------
    dict of str to DataFrame
        The scores of `evaluate`, and tables of stability across seeds, scores with fewer labelled
        nodes, agreement between the methods, and the nodes on which they differ.

    Examples
    --------
    >>> import embedlab as el
    >>> graph = el.load_dataset("karate")
    >>> tables = el.compare(graph, ["spectral", "fastrp"], splits=2, dim=4)
    >>> list(tables)
    ['scores', 'stability', 'fewer labels', 'agreement', 'moved most', 'disputed']
    """
    return comparison(*_runs_and_task(graph, methods, task, seed, preset, settings))


def project(embedding: Embedding, projection: str = "umap", **settings: object) -> Map:
    """Project an embedding to two dimensions.

    Parameters
    ----------
    embedding : Embedding
        The vectors.
    projection : {"umap", "tsne", "pca"}, default "umap"
        The algorithm.
    **settings
        `neighbours`, `min_dist`, `engine` and `seed` for UMAP; `perplexity` and `seed` for t-SNE.

    Returns
    -------
    Map
        Its `points`, and `notes` on how much of the vectors' structure it keeps.

    Examples
    --------
    >>> import embedlab as el
    >>> embedding = el.embed(el.load_dataset("karate"), "spectral", dim=4)
    >>> el.project(embedding, "pca").points.shape
    (34, 2)
    """
    if projection not in PROJECTIONS:
        raise unknown("projection", projection, PROJECTIONS)
    return PROJECTIONS[projection].of(settings).project(embedding)


def sweep(
    graph: Any,
    method: str,
    grid: Mapping[str, Sequence[object]],
    task: str = "classify",
    *,
    seed: int = 0,
    preset: str = "default",
    scheduler: str | None = None,
    threads: int | None = None,
    **settings: object,
) -> pd.DataFrame:
    """Grid search: score every combination of some parameter values, as `evaluate` would.

    Parameters
    ----------
    graph : Graph, networkx graph, DataFrame or SciPy sparse matrix
        The graph. A DataFrame is an edge list, and a matrix is an adjacency matrix.
    method : str
        The name of a method.
    grid : mapping of str to sequence
        The values to try for each parameter, such as `{"p": [0.5, 2], "q": [0.5, 2]}`.
    task : {"classify", "regress", "link", "cluster", "reconstruct"}, default "classify"
        Node classification, link prediction, community detection or graph reconstruction.
    seed : int, default 0
        The random seed of the embedding.
    preset : {"default", "paper"}, default "default"
        Whether parameters start from our defaults or from the published settings.
    scheduler : str, optional
        The address of a Dask cluster to run on.
    threads : int, optional
        How many threads to use; all cores by default.
    **settings
        Each goes to the task (`splits=10`), or else to the method (`dim=32`).

    Returns
    -------
    DataFrame
        A row for each combination and baseline. The `test_` columns hold the search's nested
        cross-validation estimate, in the winner's row, and the baselines' scores on the same splits.

    Examples
    --------
    >>> import embedlab as el
    >>> graph = el.load_dataset("karate")
    >>> table = el.sweep(graph, "spectral", {"dim": [2, 4]}, splits=2).query("not baseline")
    >>> table["dim"].tolist(), int(table["test_micro_f1"].count())
    ([2.0, 4.0], 1)
    """
    evaluation = _pop_task(task_class(task), settings)
    plan = plan_sweep(Run(as_graph(graph), configure(method, settings, preset), seed), grid, evaluation)
    with computing(threads):
        return run_sweep(plan, scheduler=scheduler).to_frame()


def recommend(
    graph: Any,
    task: str = "classify",
    budget: float = 60,
    *,
    seed: int = 0,
    threads: int | None = None,
    **settings: object,
) -> Race:
    """Find the best method for a task within a time budget, by successive halving.

    How many methods are tried depends on the machine's speed, so the result may vary between calls.

    Parameters
    ----------
    graph : Graph, networkx graph, DataFrame or SciPy sparse matrix
        The graph. A DataFrame is an edge list, and a matrix is an adjacency matrix.
    task : {"classify", "regress", "link", "cluster", "reconstruct"}, default "classify"
        Node classification, link prediction, community detection or graph reconstruction.
    budget : float, default 60
        About how many seconds to search.
    seed : int, default 0
        The random seed of the embedding.
    threads : int, optional
        How many threads to use; all cores by default.
    **settings
        The task's parameters, such as `splits=10`.

    Returns
    -------
    Race
        See its `winner`, `recommendation()` and `to_frame()`.

    Examples
    --------
    >>> import embedlab as el
    >>> race = el.recommend(el.load_dataset("karate"), budget=1, splits=2)
    >>> len(race.winner.embedding())
    34
    """
    with computing(threads):
        return race(as_graph(graph), task_class(task).of(settings), budget, seed)


def predict(
    graph: Any,
    method: str = "deepwalk",
    task: str = "classify",
    *,
    known: str | Sequence[object] = (),
    node: object = None,
    top: int | None = None,
    seed: int = 0,
    preset: str = "default",
    threads: int | None = None,
    **settings: object,
) -> Prediction:
    """Predict missing classes or numbers, missing links, or more nodes like some known ones.

    Parameters
    ----------
    graph : Graph, networkx graph, DataFrame or SciPy sparse matrix
        The graph. A DataFrame is an edge list, and a matrix is an adjacency matrix.
    method : str, default "deepwalk"
        The name of a method, as `embedlab methods` lists them.
    task : {"classify", "regress", "link", "rank", "alike"}, default "classify"
        What to predict. Classes and numbers are learned from all labelled nodes, whatever `train_share` says.
    known : str or sequence, optional
        For "alike": the ids or names of the known nodes.
    node : str or int, optional
        For "link" and "rank": the id or name of the one node whose links are wanted.
    top : int, optional
        For "link", how many links to return at most (1000); for "rank", how many for each source (20).
    seed : int, default 0
        The random seed of the embedding.
    preset : {"default", "paper"}, default "default"
        Whether parameters start from our defaults or from the published settings.
    threads : int, optional
        How many threads to use; all cores by default.
    **settings
        Each goes to the task (`splits=10`), or else to the method (`dim=32`).

    Returns
    -------
    Prediction
        See its `to_frame()`, `notes` and `held_out_score()`.

    Examples
    --------
    >>> import embedlab as el
    >>> graph = el.load_dataset("karate")
    >>> alike = el.predict(graph, "spectral", "alike", known=["4", "5", "6"], dim=4)
    >>> sorted(alike.table["id"][:2])
    ['10', '16']
    """
    if task not in PREDICTION_TASKS:
        raise unknown("prediction task", task, PREDICTION_TASKS)
    if top is not None and "top" in PREDICTION_TASKS[task].params():
        settings["top"] = top
    evaluation = _pop_task(PREDICTION_TASKS[task], settings)
    run = Run(as_graph(graph), configure(method, settings, preset), seed)
    with computing(threads):
        return predict_for_task(run, evaluation, known, node)


def configure_all(
    choices: MethodChoice | Sequence[MethodChoice], shared: Mapping[str, object], preset: str
) -> list[Method]:
    """The chosen methods, each with its own settings and those of `shared` that it has."""
    listed: Any = choices
    if not isinstance(listed, list | tuple) or (len(listed) == 2 and isinstance(listed[1], Mapping)):
        listed = [listed]
    if not listed:
        raise EmbedlabError("Name at least one method.")
    methods = [_configure_one(choice, shared, preset) for choice in listed]
    known = {name: None for method in methods for name in method.declared}
    for name in shared.keys() - known:
        raise unknown(f"{' or '.join(method.name for method in methods)} parameter", name, known)
    return methods


def _runs_and_task(
    graph: Any,
    methods: MethodChoice | Sequence[MethodChoice],
    task: str,
    seed: int,
    preset: str,
    settings: dict[str, object],
) -> tuple[list[Run], Task]:
    graph, evaluation = as_graph(graph), _pop_task(task_class(task), settings)
    return [Run(graph, method, seed) for method in configure_all(methods, settings, preset)], evaluation


def _configure_one(choice: MethodChoice, shared: Mapping[str, object], preset: str) -> Method:
    if isinstance(choice, Embedding):
        return imported(choice.to_frame(), "Given vectors")
    if isinstance(choice, pd.DataFrame):
        return imported(choice.set_axis(choice.index.astype("str")), "Given vectors")
    if isinstance(choice, PathLike):
        return imported(read_vectors(choice), Path(choice).name)
    name, own = (choice, {}) if isinstance(choice, str) else choice
    declared = method_class(name).params_for({**shared, **own})
    applicable = {key: value for key, value in shared.items() if key in declared}
    return configure(name, applicable | dict(own), preset)


def _pop_task(task: type[TaskT], settings: dict[str, object]) -> TaskT:
    """The task, with those of `settings` that are its own, which are removed."""
    return task.of({name: settings.pop(name) for name in task.params() if name in settings})


@contextmanager
def computing(threads: int | None, cache: bool = True) -> Iterator[None]:
    with using_threads(None if threads is None else int(THREADS.parse(threads))), result_cache.caching(cache):
        yield

"""The functions of `import embedlab` that explain a graph's groups and nodes."""

from typing import Any

import pandas as pd

from embedlab.errors import EmbedlabError
from embedlab.io import as_graph
from embedlab.methods import configure
from embedlab.runs.results.audit.ranking import audit_of
from embedlab.runs.results.groups.grouping import LOUVAIN, grouping_of, with_defaults
from embedlab.runs.results.groups.tables import group_records
from embedlab.runs.run import Run


def groups(
    graph: Any,
    method: str | None = None,
    by: str | None = None,
    *,
    resolution: float = 1.0,
    clusters: int | None = None,
    seed: int = 0,
    preset: str = "default",
    **params: object,
) -> pd.DataFrame:
    """Name and describe a graph's communities, clusters or classes.

    Parameters
    ----------
    graph : Graph, networkx graph, DataFrame or SciPy sparse matrix
        The graph. A DataFrame is an edge list, and a matrix is an adjacency matrix.
    method : str, optional
        The method whose vectors k-means clusters; "deepwalk" if only `by` asks for that.
    by : str, optional
        "louvain", "kmeans" or a node column. By default "kmeans" if a method is named, or else "louvain".
    resolution : float, default 1.0
        For "louvain": higher values give more and smaller communities.
    clusters : int, optional
        For "kmeans": how many. By default one for each class, or else 6.
    seed : int, default 0
        The random seed of the embedding.
    preset : {"default", "paper"}, default "default"
        Whether parameters start from our defaults or from the published settings.
    **params
        The method's parameters, which `embedlab methods NAME` lists.

    Returns
    -------
    DataFrame
        A row for each group: `group`, `name`, `size`, `hubs`, `traits`, `cohesion`, `expected_cohesion`,
        `density`, `links` and `members`. Hubs and members are lists of ids. Each trait, best first, is a
        dictionary of `column`, `value`, `share`, `overall`, `kind`, `count` and the false discovery rate `q`.

    Examples
    --------
    >>> import embedlab as el
    >>> table = el.groups(el.load_dataset("les-miserables"))
    >>> table["name"][0], table["hubs"][0][0]
    ('Valjean, Cosette, Marius', 'Valjean')
    """
    graph, (by, method) = as_graph(graph), with_defaults(by, method)
    if params and not method:
        raise EmbedlabError(f"'{next(iter(params))}' is not a setting of groups by '{by}'.")
    run = Run(graph, configure(method, params, preset), seed) if method else None
    return pd.DataFrame(group_records(grouping_of(graph, by, run, resolution=resolution, clusters=clusters)))


def audit(
    graph: Any,
    method: str = "deepwalk",
    by: str = LOUVAIN,
    *,
    resolution: float = 1.0,
    clusters: int | None = None,
    seed: int = 0,
    preset: str = "default",
    **params: object,
) -> pd.DataFrame:
    """Find the nodes worth a look: probably wrong labels, outliers, and bridges between groups.

    Parameters
    ----------
    graph : Graph, networkx graph, DataFrame or SciPy sparse matrix
        The graph. A DataFrame is an edge list, and a matrix is an adjacency matrix.
    method : str, default "deepwalk"
        The name of a method, as `embedlab methods` lists them.
    by : str, default "louvain"
        The groups that bridges join: "louvain", "kmeans" or a node column.
    resolution : float, default 1.0
        For "louvain": higher values give more and smaller communities.
    clusters : int, optional
        For "kmeans": how many. By default one for each class, or else 6.
    seed : int, default 0
        The random seed of the embedding.
    preset : {"default", "paper"}, default "default"
        Whether parameters start from our defaults or from the published settings.
    **params
        The method's parameters, which `embedlab methods NAME` lists.

    Returns
    -------
    DataFrame
        A row for each node, in the order of `graph.ids`: `id`, `label`, `suggested_label`, `label_doubt`,
        `outlier`, `bridge`, `degree`, `pagerank` and any `name`. Higher means more so, and what does not
        apply is missing. The nodes worth a look also have a `rank` and a `reason`.

    Examples
    --------
    >>> import embedlab as el
    >>> table = el.audit(el.load_dataset("karate"), "spectral", dim=2).set_index("id")
    >>> table["label_doubt"].idxmax(), table["label"]["8"], table["suggested_label"]["8"]
    ('8', 'Mr. Hi', 'Officer')
    """
    run = Run(as_graph(graph), configure(method, params, preset), seed)
    grouping = grouping_of(run.graph, by, run, resolution=resolution, clusters=clusters)
    return audit_of(run, grouping.labels).to_frame()

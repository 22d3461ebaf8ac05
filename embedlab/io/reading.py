"""`read_graph`: from a file or an object to a graph with its node data."""

import re
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from embedlab.graph import Graph
from embedlab.io.archive import is_workspace, read_members, saved_graph
from embedlab.io.bundle import open_bundle
from embedlab.io.edge_records import with_edge_options
from embedlab.io.files import Upload
from embedlab.io.filtering import trim
from embedlab.io.node_data.attributes import typed_columns, with_roles
from embedlab.io.node_data.features import joined_columns, with_features
from embedlab.io.node_data.id_matching import Table
from embedlab.io.node_data.node_tables import with_node_data
from embedlab.io.options import ReadOptions
from embedlab.io.raw_graph import RawGraph
from embedlab.io.raw_sides import separate_sides, with_side_column
from embedlab.io.readers.formats import read_raw_graph
from embedlab.io.readers.objects import read_object
from embedlab.progress import SILENT, Progress


def read_graph(
    source: Any,
    *,
    nodes: Table | Sequence[Table] | None = None,
    features: Any = None,
    progress: Progress = SILENT,
    **options: object,
) -> Graph:
    r"""Read a graph from a file or an object, with its node table and features.

    An option that is left at "" or "auto" is inferred, and the graph's `report` says how. Columns are
    given by name, or by number from 1. Where the input has several plausible readings, an
    `EmbedlabError` lists them, each with its options.

    Parameters
    ----------
    source : str, path-like, Graph, networkx graph, pandas.DataFrame, matrix or list of pairs
        The edges. A file is a table (delimited text, Excel, Parquet), GraphML, GEXF, GML, Pajek, SIF,
        JSON, XGMML, DOT, Matrix Market, MATLAB, NumPy or a workspace, and may be compressed or in an
        archive. A `Graph` gets the node data and options applied to a copy.
    nodes : str, path-like, pandas.DataFrame or a list of these, optional
        Tables with a row for each node, joined to the graph by id. Each adds its columns, and columns of
        one name fill each other's gaps. A table may describe one side of a bipartite graph.
    features : str, path-like, pandas.DataFrame or matrix, optional
        Node features: a table with an id column, JSON lists by id, or a matrix with a row for each
        node, if the nodes are numbered.
    progress : Progress, optional
        Receives the progress of reading, and may cancel it.
    source_column, target_column : str, default ""
        The columns where edges start and end.
    weight : str or None, default ""
        The column of edge weights. None or "none" ignores weights.
    edge_type, time : str, default ""
        The columns of the edges' types and times, or "none".
    bipartite : bool or {"auto", "yes", "no"}, default "auto"
        Whether sources and targets are two sides, such as users and items. The node column `side` then
        holds them. If some ids occur on both sides, all get a prefix: `L7` and `R7`.
    directed : bool or {"auto", "yes", "no"}, default "auto"
        Whether edges have a direction. "auto" follows the file, and is undirected if it does not say.
    id : str, default ""
        The column of the node table that holds the ids. "movie:id" also names the side that they are
        of. Several tables may each have their own, joined by commas.
    label : str, default ""
        The node column that holds the classes, or "none".
    name_column : str, default ""
        The node column that holds display names, or "none".
    feature_columns : str or list of str, default ""
        Node columns to turn into features, or "all". By default there are none. A text joins their names
        by commas, with double quotes around any that has a comma of its own.
        Numbers are standardised, categories one-hot encoded and text weighted by TF-IDF. The classes,
        and copies of them, are left out.
    extra_nodes : bool or {"auto", "yes", "no"}, default "auto"
        Whether ids found only in the node table become isolated nodes. "auto" says yes if the table
        lists the whole graph and at most as many others.
    header : bool or {"auto", "yes", "no"}, default "auto"
        Whether the edge table's first row names its columns.
    layout : {"auto", "edges", "adjacency", "matrix", "lists", "transposed"}, default "auto"
        Whether a table's row is an edge, a node with its neighbours, a row of a matrix, or an edge to each
        node that a cell lists. "transposed" has an edge in each column.
    separator : {"auto", "comma", "semicolon", "tab", "space", "pipe", "double-colon"}, default "auto"
        The delimiter of the edge table.
    skip_lines : int, default 0
        How many lines to skip at the top of the edge table.
    comments : bool or {"auto", "yes", "no"}, default "auto"
        Whether lines that start with # or % are comments.
    decimal : {"auto", "point", "comma"}, default "auto"
        The decimal mark of numbers.
    encoding : str, default ""
        The encoding of text files, such as "cp1251" or "shift_jis".
    sheet : str, default ""
        The sheet of a workbook, or the file of an archive, that holds the edges.
    node_sheet : str, default ""
        The sheet or file there that holds the node table, or "none".
    keep_types : str or list of str, default ""
        The edge types to keep. A text joins them by commas.
    since, until : str, default ""
        Drop edges from before, or after, this time: a date, or a number as in the time column.
    signs : {"auto", "positive", "absolute"}, default "auto"
        Whether to keep only the edges of positive weight, or to take absolute values.
    min_weight : float, default 0
        Drop edges that weigh less than this.
    strongest : int, default 0
        Then keep only the edges that are among this many heaviest of either end. 0 keeps all.
    min_degree : int, default 0
        Then keep the k-core: drop nodes until all that remain have this many neighbours.
    largest_component : bool, default False
        Then keep only the largest connected component.

    Returns
    -------
    Graph
        Its ids are text, and its `report` lists what was read, inferred and dropped.

    Examples
    --------
    >>> from pathlib import Path
    >>> import embedlab as el
    >>> _ = Path("edges.csv").write_text("source,target,weight\na,b,2\nb,c,1\nc,d,3\n")
    >>> _ = Path("nodes.csv").write_text("id,team\na,red\nb,red\nc,blue\nd,blue\n")
    >>> graph = el.read_graph("edges.csv", nodes="nodes.csv", label="team")
    >>> graph
    <Graph 'edges': 4 nodes, 3 edges>
    >>> graph.labels.classes
    ('blue', 'red')
    >>> el.read_graph(graph, min_weight=2).n_edges
    2
    """
    if isinstance(columns := options.get("feature_columns"), list | tuple | pd.Index):
        options["feature_columns"] = joined_columns(map(str, columns))
    chosen, tables, bundled = ReadOptions.of(options), node_tables(nodes), None
    if isinstance(source, str | PathLike | Upload) and is_workspace(source):
        source = saved_graph(read_members(source))
        # The class column of saved work was chosen, so a further table does not take its place.
        chosen = replace(chosen, label=chosen.label or (tables and source.label) or "")
    if isinstance(source, Graph):
        graph = with_edge_options(source, chosen)
    elif isinstance(source, str | PathLike | Upload):
        bundle = open_bundle(source, chosen, progress=progress.part(0, 0.7))
        raw, name = read_raw_graph(bundle.edges, chosen).with_notes(*bundle.notes), _file_name(source)
        title = re.sub(r"^out\.(?!csv|tsv|txt)|(\.[A-Za-z]\w*)?(\.(gz|bz2|xz|zip))?$", "", name) or name
        progress.update(0.7, "Building the graph")
        graph = build_graph(raw, title, chosen)
        features = bundle.features if features is None else features
        is_given = bundle.nodes is not None and bundle.nodes.name in map(_file_name, tables)
        bundled = None if is_given else bundle.nodes
    else:
        raw = read_object(source, chosen)
        graph = build_graph(raw, raw.name.removeprefix("the "), chosen)
    has_roles, rest = isinstance(source, Graph), progress.part(0.7, 1)
    graph = with_node_data(
        graph, tables, features, chosen, bundled=bundled, has_roles=has_roles, progress=rest
    )
    progress.update(1, "Building the graph")
    return trim(graph, chosen)


def node_tables(nodes: Table | Sequence[Table] | None) -> list[Table]:
    """What `nodes=` was given, as a list."""
    return list(nodes) if isinstance(nodes, list | tuple) else [] if nodes is None else [nodes]


def as_graph(source: Any) -> Graph:
    """A `Graph` as it is; anything else as `read_graph` reads it."""
    return source if isinstance(source, Graph) else read_graph(source)


def _file_name(source: object) -> str:
    if isinstance(source, str | PathLike):
        return Path(source).name
    return source.name if isinstance(source, Upload) else ""


def build_graph(raw: RawGraph, title: str, options: ReadOptions) -> Graph:
    """The graph that a reader found, with the node data of its own file, before any is joined or trimmed."""
    raw = separate_sides(raw.with_options(options), options)
    graph = raw.to_graph(title, options.decimal)
    if len(raw.nodes.columns):
        graph = replace(graph, nodes=typed_columns(raw.nodes.reindex(graph.ids), options.decimal))
    graph = with_side_column(graph, raw)
    if raw.features is not None:
        graph = with_features(graph, raw.features, raw.name, graph.ids.get_indexer(raw.nodes.index))
    if raw.label in graph.nodes and not options.label:
        graph = with_roles(graph, replace(options, label=str(raw.label), name_column=""))
    return graph

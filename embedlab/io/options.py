"""The choices that reading leaves to the user. Pages and the command line are generated from them."""

from collections.abc import Collection, Mapping, Set
from typing import Self

from embedlab.errors import EmbedlabError
from embedlab.params import Settings, param

NONE = "none"
_ANSWERS = ("auto", "yes", "no")
_SPELLINGS = {"true": "yes", "false": "no"}


def is_given(option: str) -> bool:
    """Whether a column option says anything, be it "none", instead of leaving the choice to a guess."""
    return option.lower() not in ("", "auto")


def names_column(option: str) -> bool:
    return is_given(option) and option.lower() != NONE


class ReadOptions(Settings):
    """An empty text or `auto` leaves the choice to a guess, which the report then states."""

    name = "reading"

    source_column: str = param("", "The column where edges start, by name or number.", main=True)
    target_column: str = param("", "The column where edges end, by name or number.", main=True)
    weight: str = param(
        "", "The column of edge weights, or 'none' to ignore weights.", main=True, title="Weight column"
    )
    edge_type: str = param("", "The column of edge types, or 'none'.", main=True, title="Edge type column")
    time: str = param("", "The column of the edges' times, or 'none'.", main=True, title="Time column")
    bipartite: str = param(
        "auto", "Whether sources and targets are two sides, such as users and items.", choices=_ANSWERS
    )
    directed: str = param("auto", "Whether edges have a direction; auto follows the file.", choices=_ANSWERS)
    id: str = param("", "The column of the node table that holds the ids.", main=True, title="Id column")
    label: str = param(
        "", "The node column that holds the classes, or 'none'.", main=True, title="Class column"
    )
    name_column: str = param("", "The node column that holds display names, or 'none'.")
    feature_columns: str = param("", "Node columns to turn into features, joined by commas, or 'all'.")
    extra_nodes: str = param(
        "auto",
        "Whether ids found only in the node table become isolated nodes; auto says yes if the table "
        "lists the whole graph and at most as many others.",
        choices=_ANSWERS,
    )
    header: str = param("auto", "Whether the edge table's first row names its columns.", choices=_ANSWERS)
    layout: str = param(
        "auto",
        "Whether a table's row is an edge, a node with its neighbours, a row of a matrix, or an edge to each "
        "node that a cell lists; transposed has an edge in each column.",
        choices=("auto", "edges", "adjacency", "matrix", "lists", "transposed"),
        title="Table layout",
    )
    separator: str = param(
        "auto",
        "What stands between the columns of the edge table.",
        choices=("auto", "comma", "semicolon", "tab", "space", "pipe", "double-colon"),
    )
    skip_lines: int = param(0, "How many lines to skip at the top of the edge table.", title="Lines to skip")
    comments: str = param("auto", "Whether lines that start with # or % are comments.", choices=_ANSWERS)
    decimal: str = param(
        "auto", "The decimal mark of numbers.", choices=("auto", "point", "comma"), title="Decimal mark"
    )
    encoding: str = param("", "The encoding of text files, such as cp1251 or shift_jis.")
    sheet: str = param("", "The sheet of a workbook, or the file of an archive, that holds the edges.")
    node_sheet: str = param("", "The sheet or file there that holds the node table, or 'none'.")
    keep_types: str = param("", "The edge types to keep, joined by commas.", title="Edge types to keep")
    since: str = param("", "Drop edges from before this time: a date, or a number as in the time column.")
    until: str = param("", "Drop edges from after this time.")
    signs: str = param(
        "auto",
        "Whether to keep only the edges of positive weight, or to take absolute values.",
        choices=("auto", "positive", "absolute"),
        title="Negative weights",
    )
    strongest: int = param(
        0, "Keep only each node's strongest edges; 0 keeps all.", title="Strongest edges per node"
    )
    min_weight: float = param(0.0, "Drop edges that weigh less than this.", title="Minimum weight")
    min_degree: int = param(
        0, "Drop nodes until all that remain have this many neighbours.", title="Minimum degree"
    )
    largest_component: bool = param(False, "Keep only the largest connected component.")

    @classmethod
    def of(cls, values: Mapping[str, object]) -> Self:
        """Also takes Python's spellings: True and False for yes and no, `weight=None`, a list of types."""
        given = {name: value for name, value in values.items() if value is not None}
        if values.get("weight", "") is None:
            given["weight"] = NONE
        if isinstance(types := given.get("keep_types"), Collection) and not isinstance(types, str):
            if not len(types):
                raise EmbedlabError("keep_types is empty, so no edge would be left. Name the types to keep.")
            given["keep_types"] = ",".join(
                map(str, sorted(types, key=str) if isinstance(types, Set) else types)
            )
        for name, declared in cls.params().items():
            if name in given and declared.choices == _ANSWERS:
                given[name] = _SPELLINGS.get(str(given[name]).lower(), given[name])
        return super().of(given)

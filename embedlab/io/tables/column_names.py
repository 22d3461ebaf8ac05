"""Common column names: of endpoints, weights, ids, display names and classes."""

import re
from collections.abc import Sequence

from embedlab.io.tables.cells import normalise_name, words


def _pairs(text: str) -> dict[str, list[str]]:
    """For each word for a source, those for its target."""
    pairs = [pair.split("/") for pair in text.split()]
    return {source: [target for first, target in pairs if first == source] for source, _ in pairs}


_MAX_WORDS = 20
_ENDPOINTS = _pairs(
    "source/target source/destination source/dest src/dst src/dest src/tgt src/trg src/target from/to "
    "origin/destination origin/dest sender/receiver sender/recipient citing/cited parent/child head/tail "
    "subject/object bait/prey regulator/target tf/target ego/alter follower/followee quelle/ziel von/nach "
    "source/cible origen/destino origem/destino"
)
_ENUMERATED_ENDPOINTS = _pairs("1/2 a/b start/end left/right x/y i/j u/v h/t row/col row/column")
_WEIGHTS = (
    "weight,weights,edge weight,combined score,gewicht,poids,peso,wt,w,strength,value,score,count,freq,"
    "frequency,n,confidence,similarity,correlation,rating,ratings,stars,sign"
)
_NOUNS = (
    "id ids name node nodes vertex source target from to src dst weight label class type group category "
    "gene protein symbol interactor drug disease compound user item product customer person friend actor "
    "movie author paper character page word term tag sender receiver recipient origin destination parent "
    "child species predator prey employee manager member student country city airport score value count "
    "time timestamp date year relation interaction kind community cluster"
)
_KINDS = (
    "user customer reviewer person member student actor author employee player viewer listener buyer voter",
    "item product movie film book song track album game business restaurant recipe anime video",
    "paper article publication document",
    "gene protein",
    "drug compound chemical",
    "disease phenotype",
    "tag keyword genre",
    "event course club",
    "plant",
    "pollinator",
)
"""Nouns on one line may name the same nodes. Nouns on different lines do not."""
_KIND_OF = {word: line.split()[0] for line in _KINDS for word in line.split()}
_ROLE_NOUNS = (
    "node vertex name label friend neighbour neighbor partner contact manager follower followee following "
    "parent child source target from to"
)
_ID_WORDS = ("id", "ids", "idx", "index", "key", "no", "number", "code", "name")
_ID_SPACE = re.compile(r".*:(START|END)_ID(?:\((.+)\))?")
WEIGHTS = _WEIGHTS.split(",")
EDGE_TYPES = (
    *("edge type", "relation", "relation type", "relationship", "relationship type", "rel", "predicate"),
    *("interaction", "interaction type", "link type", "type", "kind", "layer", "metaedge", "sign"),
)
TIMES = ("time", "timestamp", "time stamp", "datetime", "date", "year", "ts", "unix time", "created at")
EDGE_IDS = ("id", "edge id", "index", "row")
DIRECTIONS = ("directed", "undirected", "mutual", "")
NOUNS = frozenset(_NOUNS.split())
IDS = ("id", "node id", "node", "key", "vertex", "identifier", "name", "shared name")
NAMES = ("display name", "name", "label", "title", "symbol")
CLASSES = (
    *("label", "labels", "class", "classes", "category", "group", "community", "target", "kind", "type"),
    *("cluster", "club", "faction", "gt", "value"),
)
DRAWING = re.compile(r"[xyzrgb]|size|fill|shape|selected|hidden|index|suid|(.* )?colou?r|(graphics|viz) .*")


def endpoint_columns(names: Sequence[str], enumerated: bool = False) -> tuple[int, int] | None:
    """The positions of two names that differ as source and target do or, if `enumerated`, as 1 and 2 do."""
    neo4j = {space[1]: place for place, name in enumerate(names) if (space := _ID_SPACE.fullmatch(name))}
    if len(neo4j) == 2 and not enumerated:
        return neo4j["START"], neo4j["END"]
    split = [tuple(words(name)) for name in names]
    places = {parts: place for place, parts in reversed(list(enumerate(split))) if len(parts) <= _MAX_WORDS}
    partners = _ENUMERATED_ENDPOINTS if enumerated else _ENDPOINTS
    found = [
        (not enumerated and len(parts) > 1, first, places[other])
        for parts, first in places.items()
        for at, word in enumerate(parts)
        for partner in partners.get(word, ())
        if (other := (*parts[:at], partner, *parts[at + 1 :])) in places
    ]
    return min(found)[1:] if found else None


def names_endpoints(row: Sequence[str]) -> bool:
    return bool(endpoint_columns(row) or endpoint_columns(row, enumerated=True))


def is_heading(cell: str) -> bool:
    """Whether a cell reads like a column's name. `gene` does; `gene7` is more likely a gene."""
    parts = words(cell)
    return 0 < len(parts) <= 4 and parts[-1] in NOUNS and not re.search(r"[\d/]", cell)


def by_name(names: Sequence[str], wanted: Sequence[str], *, endings: bool = False) -> list[str]:
    """The `names` that are among `wanted`, in its order; with `endings`, then those that end so."""
    spelled = {name: normalise_name(name) for name in names}
    found = [name for each in wanted for name in names if spelled[name] == each]
    if endings:
        found += [name for each in wanted for name in names if spelled[name].endswith(f" {each}")]
    return found


def has_role(name: str) -> bool:
    """Whether a name is that of a weight, an edge type or a time."""
    return normalise_name(name) in (*WEIGHTS, *EDGE_TYPES, *TIMES)


def stem(name: str) -> str:
    """A name without its numbers: `friend1` and `friend2` have one stem."""
    return " ".join(word for word in words(name) if not word.isdecimal())


def noun(name: str) -> str:
    """What a column's name calls its nodes, such as "movie" for `movieId`. Empty if it does not say."""
    if neo4j := _ID_SPACE.fullmatch(name):
        return neo4j[2] or ""
    found = " ".join(word for word in words(name) if word not in _ID_WORDS)
    found = found[:-2] if found.endswith("id") and found[:-2] in _KIND_OF else found
    return found if len(found) > 2 and not re.search(r"\d", found) else ""


def side_names(source: str, target: str) -> tuple[str, str] | None:
    """The two nouns of a header, if they could name different kinds of node."""
    nouns = noun(source), noun(target)
    if not all(nouns) or nouns[0] == nouns[1]:
        return None
    if _ID_SPACE.fullmatch(source):
        return nouns
    one, other = (set(each.split()) for each in nouns)
    is_role = bool(one & other or (one | other) & set(_ROLE_NOUNS.split()))
    is_role |= len({re.sub(r"(er|or|ee|ed|ing)$", "", each) for each in nouns}) == 1  # Caller and callee.
    return None if is_role or names_endpoints([source, target]) else nouns


def are_different_kinds(source: str, target: str) -> bool:
    """Whether the names alone say that two columns hold different kinds of node, whatever their ids."""
    if not side_names(source, target):
        return False
    kinds = {kind_of_node(source), kind_of_node(target)}
    return bool(_ID_SPACE.fullmatch(source)) or (None not in kinds and len(kinds) == 2)


def kind_of_node(name: str) -> str | None:
    """The kind of node that a column's name is known to mean: "item" for `movieId`."""
    return _KIND_OF.get(noun(name).removesuffix("s"))

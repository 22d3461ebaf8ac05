"""Short, distinct names for groups, from their traits or else their hubs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from embedlab.graph import SIDE, Graph
from embedlab.runs.results.groups.traits import Trait

MAX_LENGTH = 30
LARGE_MINORITY, MAJORITY, LARGE_MAJORITY = 1 / 3, 0.5, 0.7
PHRASE_SHARES_AND_LIFTS = (0.02, 5), (0.05, 2), (MAJORITY, 1)
"""The less of its group a phrase covers, the commoner than elsewhere it must be, to stand in a name."""


def suggested_names(graph: Graph, traits: Sequence[Sequence[Trait]], hubs: Sequence[np.ndarray]) -> list[str]:
    """A name for each group, such as "Army, Brigade (government)". No two are alike."""
    names = graph.names
    if names.str.isdecimal().all():
        names, hubs = "hub " + names, [rows[:1] for rows in hubs]
    spelt = names.to_numpy()
    phrases = [[trait.value for trait in own if _is_telling(trait)] for own in traits]
    kinds = [_kind(own, is_alone=not words) for own, words in zip(traits, phrases, strict=True)]
    times = Counter(kinds)
    taken: dict[str, None] = {}
    for kind, words, rows in zip(kinds, phrases, hubs, strict=True):
        is_told_apart = len(words) > 1 or (kind and times[kind] == 1)
        candidates = _candidates(kind, words, [] if is_told_apart else spelt[rows].tolist())
        taken[next(name for name in candidates if name not in taken)] = None
    return list(taken)


def _kind(traits: Sequence[Trait], is_alone: bool) -> str:
    """What most of the group is: a value or a range or, if no phrase needs the space, two values."""
    usable = [trait for trait in traits if trait.kind != "phrase" and trait.column != SIDE]
    for first in usable:
        large = [
            each
            for each in usable
            if each.column == first.column and each.kind == "value" and each.share >= LARGE_MINORITY
        ]
        if is_alone and first in large and len(large) > 1:
            return " & ".join(map(_short, large[:2]))
        # Beside phrases it reads as a statement about them, so it must hold more widely.
        if first.share >= (MAJORITY if is_alone else LARGE_MAJORITY):
            return _short(first)
    return ""


def _short(trait: Trait) -> str:
    """The value alone, if it means anything without its column."""
    is_word = any(map(str.isalpha, trait.value)) and len(trait.value) > 1
    is_flag = trait.value.lower() in ("true", "false", "yes", "no")
    stands_alone = trait.kind == "value" and is_word and not is_flag
    return trait.value if stands_alone else f"{trait.column} {trait.value}"


def _is_telling(trait: Trait) -> bool:
    # Two small letters make a title such as Dr, or a stop word of a language that is not listed.
    if trait.kind != "phrase" or (len(trait.value) == 2 and trait.value[1].islower()):
        return False
    return any(trait.share >= max(share, lift * trait.overall) for share, lift in PHRASE_SHARES_AND_LIFTS)


def _candidates(kind: str, phrases: list[str], hubs: list[str]) -> Iterator[str]:
    """A name with the first phrases or hubs, then with later ones, and at last with a number."""
    details = [" ".join(each.split()) for each in (*phrases, *hubs)]
    compose = _kind_first if kind and not phrases else _details_first
    first = compose(kind, details) if details else _clipped(kind, MAX_LENGTH) or "no nodes"
    yield first
    for start in range(1, len(details)):
        yield compose(kind, details[start:])
    for number in count(2):
        yield f"{_clipped(first, MAX_LENGTH - len(str(number)) - 3)} ({number})"


def _kind_first(kind: str, hubs: Sequence[str]) -> str:
    head = f"{_clipped(kind, max(MAX_LENGTH - len(hubs[0]) - 2, MAX_LENGTH // 2))}: "
    return head + _listed(hubs, 2, MAX_LENGTH - len(head))


def _details_first(kind: str, details: Sequence[str]) -> str:
    """Many groups may be of one kind, so it comes last, and only if there is room."""
    with_kind = f"{_listed(details, 2, MAX_LENGTH)} ({kind})"
    return with_kind if kind and len(with_kind) <= MAX_LENGTH else _listed(details, 3, MAX_LENGTH)


def _listed(details: Sequence[str], max_count: int, length: int) -> str:
    kept = [_clipped(details[0], length)]
    for detail in details[1 : max_count + 1]:
        is_new = not any(_share_a_stem(detail, each) for each in kept)
        if is_new and len(kept) < max_count and len(", ".join([*kept, detail])) <= length:
            kept.append(detail)
    return ", ".join(kept)


def _share_a_stem(first: str, second: str) -> bool:
    first, second = first.casefold(), second.casefold()
    return first.startswith(second) or second.startswith(first)


def _clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip(' ,:')}…"

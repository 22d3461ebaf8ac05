"""What sets each group apart: the terms that are commoner in it than chance allows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from embedlab.graph import Graph
from embedlab.runs.results.groups.enrichment import log_p_values, q_values
from embedlab.runs.results.groups.phrases import STOP_WORDS
from embedlab.runs.results.groups.terms import Kind, Terms, terms_of

FALSE_DISCOVERY_RATE = 0.05
MAX_TRAITS, MAX_CANDIDATES = 10, 80
SAME_PHRASE = 0.7
"""A longer phrase stands for a part of it if it covers this share of the part's nodes in the group."""


@dataclass(frozen=True)
class Trait:
    """`share` of the group and `overall` of the graph have it, among nodes with anything in the column."""

    column: str
    value: str
    share: float
    overall: float
    q: float
    kind: Kind
    count: int

    @property
    def text(self) -> str:
        if self.kind == "phrase":
            return f"“{self.value}” in {self.column}"
        return f"{self.column}{': ' if self.kind == 'value' else ' '}{self.value}"


def traits_of(graph: Graph, members: sparse.csr_array, without: str | None = None) -> list[list[Trait]]:
    """The traits of each column of `members`, the most significant first, from all columns but `without`.

    Every pair of a group and a term counts as a test, also where the group has no node with the term.
    """
    tested = [terms for terms in terms_of(graph) if terms.column != without]
    traits: list[list[Trait]] = [[] for _ in range(members.shape[1])]
    if not tested:
        return traits
    groups = members.T.astype(np.int32)
    table = pd.concat([_enriched(groups, terms).assign(source=place) for place, terms in enumerate(tested)])
    tests = members.shape[1] * sum(len(terms.values) for terms in tested)
    table["q"] = q_values(np.exp(table["log_p"].to_numpy()), tests)
    found = table[table["q"] <= FALSE_DISCOVERY_RATE].sort_values(["log_p", "source", "term"])
    columns = ["group", "source", "term", "share", "overall", "q", "count"]
    for group, source, term, share, overall, q, count in (
        found.groupby("group").head(MAX_CANDIDATES)[columns].itertuples(index=False)
    ):
        terms = tested[source]
        traits[group].append(Trait(terms.column, terms.values[term], share, overall, q, terms.kind, count))
    return [_without_repeats(each) for each in traits]


def _enriched(groups: sparse.sparray, terms: Terms) -> pd.DataFrame:
    """The pairs of a group and a term that meet more often than expected."""
    counts, population = (groups @ terms.holders).tocoo(), int(terms.filled.sum())
    sizes, totals = (groups @ terms.filled)[counts.row], np.diff(terms.holders.indptr)[counts.col]
    shares = {"share": counts.data / sizes, "overall": totals / population}
    table = pd.DataFrame({"group": counts.row, "term": counts.col, "count": counts.data, **shares})
    above = shares["share"] > shares["overall"]
    return table[above].assign(
        log_p=log_p_values(counts.data[above], sizes[above], totals[above], population)
    )


def _without_repeats(candidates: list[Trait]) -> list[Trait]:
    kept: list[Trait] = []
    for trait in candidates:
        if len(kept) < MAX_TRAITS and not any(_repeats(trait, other) for other in kept):
            whole = _whole_phrase(trait, candidates)
            kept.append(trait if any(_repeats(whole, other) for other in kept) else whole)
    return sorted(kept, key=candidates.index)


def _whole_phrase(trait: Trait, candidates: list[Trait]) -> Trait:
    """The phrase in which the group mostly has it: New York for York."""
    longer = (
        each for each in candidates if each.count >= SAME_PHRASE * trait.count and _contains(each, trait)
    )
    return max(longer, key=lambda each: len(each.value), default=trait)


def _contains(whole: Trait, part: Trait) -> bool:
    if whole.column != part.column or not whole.kind == part.kind == "phrase":
        return False
    # Words of scripts without spaces, which have no case either, may lie anywhere within a phrase.
    is_cased = part.value.lower() != part.value.upper() or part.value.isdecimal()
    return f" {part.value} " in f" {whole.value} " if is_cased else part.value in whole.value


def _repeats(trait: Trait, other: Trait) -> bool:
    """Whether one says nothing new beside the other: a range of the same end, or the same words."""
    if trait.column != other.column:
        return False
    if trait.kind == other.kind == "phrase":
        shared = set(trait.value.split()) & set(other.value.split()) - STOP_WORDS
        return bool(shared) or _contains(trait, other) or _contains(other, trait)
    if trait.kind == other.kind:
        return trait.kind != "value"
    return {trait.kind, other.kind} == {"value", "phrase"} and (
        trait.value.casefold() in other.value.casefold() or other.value.casefold() in trait.value.casefold()
    )

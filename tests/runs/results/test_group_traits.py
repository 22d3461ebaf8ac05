"""Which traits are found, and that chance ones are not."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.planted import noise_columns
from embedlab.labels import Labels
from embedlab.runs.results.groups.enrichment import log_p_values, q_values
from embedlab.runs.results.groups.phrases import phrases_of
from embedlab.runs.results.groups.traits import traits_of
from tests.factories import graph_of

SIZES = [200, 100, 50, 30, 12, 5, 3]
CODES = np.repeat(np.arange(len(SIZES)), SIZES)
BARE = graph_of(nx.path_graph(len(CODES)))


def traits(**columns):
    return traits_of(replace(BARE, nodes=BARE.nodes.assign(**columns)), Labels.numbered(CODES).members)


@pytest.mark.parametrize("population", [20, 1000, 200_000])
def test_p_values_are_scipys(population):
    random = np.random.default_rng(0)
    size, total = random.integers(1, population, (2, 200))
    expected = size * total // population
    count = np.minimum(expected + 1 + random.integers(0, 3 + 2 * expected**0.5), np.minimum(size, total))
    theirs = stats.hypergeom.sf(count - 1, population, total, size)
    np.testing.assert_allclose(
        np.exp(log_p_values(count, size, total, population))[theirs > 1e-250],
        theirs[theirs > 1e-250],
        rtol=1e-7,
    )


def test_p_values_below_the_smallest_float_keep_their_value():
    ours = log_p_values(np.array([900]), np.array([1000]), np.array([1200]), 20_000)
    assert ours == pytest.approx(stats.hypergeom.logsf(899, 20_000, 1200, 1000))
    assert np.exp(ours) == 0


def test_q_values_are_scipys_with_the_other_tests_at_one():
    p_values = np.random.default_rng(0).random(50) ** 6
    theirs = stats.false_discovery_control(np.r_[p_values, np.ones(150)])[:50]
    np.testing.assert_allclose(q_values(p_values, 200), theirs)


def test_a_trait_has_fishers_p_value_adjusted_for_every_group_and_term():
    random = np.random.default_rng(1)
    colours = np.where(random.random(len(CODES)) < np.where(CODES == 2, 0.6, 0.1), "red", "blue")
    columns = {"colour": colours, "shape": random.choice(["ball", "cube", "cone"], len(CODES))}
    p_values = {
        (group, value): stats.fisher_exact(
            pd.crosstab(group == CODES, cells == value), alternative="greater"
        ).pvalue
        for group in range(len(SIZES))
        for cells in columns.values()
        for value in np.unique(cells)
    }
    q = dict(zip(p_values, stats.false_discovery_control(list(p_values.values())), strict=True))
    found = {(group, trait.value): trait for group, own in enumerate(traits(**columns)) for trait in own}
    assert {key: trait.q for key, trait in found.items()} == pytest.approx(
        {key: q[key] for key in q if q[key] <= 0.05}, rel=1e-6, abs=0
    )
    red = found[2, "red"]
    assert (red.share, red.overall) == pytest.approx(
        ((colours[CODES == 2] == "red").mean(), (colours == "red").mean())
    )


@pytest.mark.slow
def test_twenty_columns_of_noise_give_almost_no_trait():
    counts = [sum(map(len, traits(**noise_columns(CODES, seed)))) for seed in range(40)]
    assert np.count_nonzero(counts) <= 2, counts


def test_planted_traits_are_found_among_noise():
    random = np.random.default_rng(0)
    found = traits(
        **noise_columns(CODES, 1),
        mass=np.exp(random.normal(size=len(CODES)) + 2 * (CODES == 2) - 2 * (CODES == 3)),
        note=[f"case {row}" + (" from New York" if code == 4 else "") for row, code in enumerate(CODES)],
    )
    best = [(found[group][0].column, found[group][0].kind) for group in (2, 3, 4)]
    assert best == [("mass", "high"), ("mass", "low"), ("note", "phrase")]
    assert [trait.value for trait in found[4]] == ["New York"]


@pytest.mark.parametrize("scale", [1e-9, 1, -1, 1e9])
def test_a_range_holds_exactly_the_nodes_that_its_text_says(scale):
    numbers = scale * (2000 + np.random.default_rng(0).normal(size=len(CODES)) + 3 * (CODES == 1))
    numbers[::7] = np.nan
    (trait,) = traits(x=numbers)[1]
    symbol, limit = trait.value.split()
    holds = numbers >= float(limit) if symbol == "≥" else numbers <= float(limit)
    filled = ~np.isnan(numbers)
    assert symbol == ("≥" if scale > 0 else "≤")
    assert (trait.share, trait.overall) == pytest.approx(
        (holds[filled & (CODES == 1)].mean(), holds[filled].mean())
    )


def test_a_number_that_is_mostly_zero_gives_a_trait():
    (trait,) = traits(x=np.where(CODES == 4, np.arange(len(CODES)) + 0.5, 0))[4]
    assert (trait.kind, trait.share, trait.count) == ("high", 1, 12)


@pytest.mark.parametrize("cell", [np.nan, "", " ", "same", 1.5, np.inf, "...", pd.Timestamp("2020-01-01")])
def test_a_constant_column_gives_no_trait(cell):
    assert not any(traits(x=[cell] * len(CODES)))


@pytest.mark.parametrize(
    ("phrase", "template"),
    [
        ("Ministério", "{} da {}"),
        ("Посольство", "{} в {}"),
        ("משרד", "{} {}"),
        ("وزارة", "{} {}"),
        ("मंत्रालय", "{} {}"),
        ("대한민국", "{} {}"),
        ("立法委員", "{}{}"),
        ("ニュース", "{}{}"),
        ("กระทรวง", "{}{}"),
        ("U.S. Army", "The {} ({})"),
        ("McDonald's", "<{}> ${}"),
        ("Corps of Engineers", "{}, {}"),
    ],
)
def test_words_of_any_script_are_found_whole(phrase, template):
    texts = [template.format(phrase, row) if code == 3 else f"n{row}" for row, code in enumerate(CODES)]
    assert [(trait.value, trait.share) for trait in traits(text=texts)[3]] == [(phrase, 1)]


def test_phrases_ignore_case_count_once_a_text_and_stop_at_punctuation():
    texts = pd.Series(
        ["Red fox, red fox", None, "RED FOX", "red, fox", "the red_fox", "red", "fox of"], dtype="str"
    )
    phrases, holders = phrases_of(texts, 3)
    held = {phrase: holders[:, [place]].nonzero()[0].tolist() for place, phrase in enumerate(phrases)}
    assert held == {"red": [0, 2, 3, 4, 5], "fox": [0, 2, 3, 4, 6], "red fox": [0, 2, 4]}

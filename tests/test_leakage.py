import numpy as np
import pandas as pd
import pytest

import embedlab as el

N = 60
DRAWS = np.random.default_rng(0)
NODES = pd.DataFrame(
    {
        "id": range(N),
        "team": DRAWS.choice(["red", "blue"], N),
        "shift": (shift := DRAWS.choice(["early", "late", "night"], N)),
        "code": pd.factorize(shift)[0] * 7,
        "age": DRAWS.normal(40, 10, N),
        "skills": ["|".join(DRAWS.choice(list("abcdefghi"), 3, replace=False)) for _ in range(N)],
    }
)
RING = [(node, (node + 1) % N) for node in range(N)]
ALL = ["shift", "code", "age", "skills"]


@pytest.mark.parametrize(
    ("label", "left"),
    [
        ("shift", ["age", "skills"]),
        ("age", ["shift", "code", "skills"]),
        ("skills", ["shift", "code", "age"]),
    ],
)
def test_a_new_class_column_leaves_the_features_as_if_it_had_never_been_among_them(label, left):
    graph = el.read_graph(RING, nodes=NODES, label="team", feature_columns=ALL)
    expected = el.read_graph(RING, nodes=NODES, label="team", feature_columns=left).features.toarray()
    for relabelled in (graph.with_label(label), el.read_graph(graph, label=label)):
        assert np.array_equal(relabelled.features.toarray(), expected)
        assert any(f"made of '{label}'" in line for line in relabelled.report)


def test_features_that_merely_go_with_the_classes_stay():
    graph = el.load_dataset("planted", nodes=200, feature_noise=0.05)
    assert graph.with_label(graph.label).feature_fingerprint == graph.feature_fingerprint


def test_a_pasted_list_that_copies_a_feature_column_drops_it():
    graph = el.read_graph(RING, nodes=NODES, label="shift", feature_columns=["team", "age"])
    reds = " ".join(NODES["id"][NODES["team"] == "red"].astype(str))
    assert el.label_from_ids(graph, reds).features.shape == (N, 1)


PRICE = DRAWS.lognormal(12, 0.5, N).round()
COPIES = {
    "in thousands": PRICE / 1000,
    "negated": 5 - PRICE,
    "logarithm": np.log(PRICE).round(3),
    "rounded": PRICE.round(-5),
    "with gaps": np.where(np.arange(N) % 3, PRICE, np.nan),
    "two swapped": np.where(np.sort(PRICE)[30] == PRICE, np.sort(PRICE)[28] - 1, PRICE),
    "band": pd.qcut(PRICE, 3, ["low", "middle", "high"]).astype(str),
}
OTHERS = {"area": PRICE / 2000 + DRAWS.normal(0, 15, N), "age": NODES["age"], "team": NODES["team"]}


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("gaps", [0, 10])
def test_a_copy_of_a_numeric_target_stays_out_of_the_features_and_other_columns_stay_in(copy, gaps):
    price = np.where(np.arange(N) < gaps, np.nan, PRICE)
    nodes = pd.DataFrame({"id": range(N), "price": price, "copy": COPIES[copy], **OTHERS})
    expected = el.read_graph(RING, nodes=nodes, label="none", feature_columns=list(OTHERS)).features.toarray()
    direct = el.read_graph(RING, nodes=nodes, label="price", feature_columns="all")
    later = el.read_graph(RING, nodes=nodes, label="none", feature_columns="all").with_label("price")
    for graph in (direct, later):
        assert np.array_equal(graph.features.toarray(), expected)


@pytest.mark.parametrize("copy", ["in thousands", "logarithm"])
def test_a_copy_of_a_numeric_target_is_dropped_from_a_matrix_of_features(copy):
    matrix = np.column_stack([OTHERS["area"], COPIES[copy], OTHERS["age"]]).astype(np.float32)
    nodes = pd.DataFrame({"id": range(N), "price": PRICE})
    graph = el.read_graph(RING, nodes=nodes, label="price", features=matrix)
    assert np.array_equal(graph.features.toarray(), matrix[:, [0, 2]])


def test_a_rare_word_of_the_last_numbered_class_is_no_copy():
    nodes = pd.DataFrame({"id": range(N), "class": np.arange(N) // 6, "word": (np.arange(N) > 56) * 1})
    assert el.read_graph(RING, nodes=nodes, label="class", feature_columns="all").features.shape == (N, 1)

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

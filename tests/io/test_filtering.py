import networkx as nx
import numpy as np
import pandas as pd
import pytest

from embedlab.errors import EmbedlabError
from embedlab.io import read_graph
from tests.io.samples import TYPED


def test_trimming(read, edges):
    text = "a,b,2 / b,c,2 / a,c,2 / c,d,2 / d,e,1 / x,y,3"
    assert edges(read(text, min_degree=2)) == "a-b:2 a-c:2 b-c:2"
    assert list(read(text, min_weight=2, largest_component=True).ids) == list("abcd")
    with pytest.raises(EmbedlabError, match="min-degree"):
        read(text, min_degree=3)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"keep_types": "calls"}, "a-b b-c:4"),
        ({"keep_types": ["writes", "calls"]}, "a-b:3 b-c:4 c-d:0.5"),
        ({"keep_types": {"calls"}}, "a-b b-c:4"),
        ({"keep_types": "writes, calls"}, "a-b:3 b-c:4 c-d:0.5"),
        ({"since": "2021"}, "a-b:2 b-c:4 c-d:0.5"),
        ({"until": "2021"}, "a-b:3 b-c:4"),
        ({"until": "2021-06"}, "a-b:3"),
        ({"since": "2021-06-30", "until": "2021-06-30"}, "a-b:2"),
        ({"until": "2021-06-30 11:59"}, "a-b"),
        ({"since": 1640995200}, "c-d:0.5"),
        ({"keep_types": "writes", "until": "2021", "min_weight": 2}, "a-b:2"),
    ],
)
def test_types_and_times_filter_a_file_and_a_graph_alike(read, edges, options, expected):
    assert edges(read(TYPED, **options)) == edges(read_graph(read(TYPED), **options)) == expected


def test_a_filtered_graph_is_that_of_the_rows_that_pass():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(60, size=(300, 2)), columns=["source", "target"]).assign(
        weight=random.random(300), type=random.choice(list("xyz"), 300), time=random.integers(100, size=300)
    )
    passing = table[(table["type"] != "y") & table["time"].between(20, 50)]
    filtered, direct = read_graph(table, keep_types="x,z", since=20, until=50), read_graph(passing)
    assert filtered.n_nodes < 60
    assert filtered.fingerprint == direct.fingerprint
    pd.testing.assert_frame_equal(filtered.edge_records.reset_index(drop=True), direct.edge_records)


def test_the_report_counts_what_each_filter_dropped(read):
    graph = read(TYPED, nodes="id,team / a,x / b,x / c,y / d,y / e,y", keep_types="calls", since="2021")
    assert list(graph.ids) == ["b", "c", "e"]
    assert graph.report[-4:] == (
        "Dropped 2 edges of a type other than 'calls'.",
        "Dropped 1 edge without a time.",
        "Dropped 1 edge from before 2021.",
        "Dropped 2 nodes left without edges.",
    )
    assert read(TYPED, min_weight=4).report[-1].endswith("kept as isolated nodes: 2.")


def test_a_type_may_hold_a_comma(read, edges):
    text = 'source,target,relation / a,b,"up, down" / b,c,up / c,d,down / d,e,left'
    assert edges(read(text, keep_types="up, down,left")) == "a-b d-e"
    assert edges(read(text, keep_types=["up, down", "left"])) == "a-b d-e"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,b / b,c", {"keep_types": "x"}, r"no types.*\(--edge-type\)"),
        ("a,b / b,c", {"until": "2020"}, r"no times.*\(--time\)"),
        (TYPED, {"keep_types": "call"}, "Did you mean 'calls'"),
        (TYPED, {"keep_types": []}, "is empty"),
        (TYPED, {"keep_types": ","}, "Choose from: calls, writes"),
        (TYPED, {"since": "2023"}, "No edge is from that period.*2020-01-01 to 2022-01-01"),
        ("from,to,year / a,b,1999 / c,c,2001", {"since": 2000}, "Only self-loops"),
        (TYPED, {"since": "01/02/2021"}, "as a date such as"),
        (TYPED, {"until": "now"}, "as a date such as"),
        ("from,to,year / a,b,1999 / b,c,2001", {"since": "2000-01-01"}, "numbers, from 1999 to 2001"),
    ],
)
def test_a_filter_that_cannot_apply_says_why(read, text, options, message):
    with pytest.raises(EmbedlabError, match=message):
        read(text, **options)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("k", [1, 3, 10**12])
def test_strongest_keeps_the_k_heaviest_of_either_end(kind, k):
    random, network = np.random.default_rng(0), kind()
    network.add_nodes_from(range(32))
    pairs = nx.gnm_random_graph(30, 120, seed=0).edges
    network.add_weighted_edges_from((u + 1, v + 1, random.random()) for u, v in pairs)
    both = network.to_undirected()
    heaviest = {u: sorted(both[u], key=lambda v: -both[u][v]["weight"])[:k] for u in both}
    graph = read_graph(network, strongest=k)
    assert graph.n_nodes == 32
    assert set(map(tuple, graph.pairs)) == {(min(u, v), max(u, v)) for u in both for v in heaviest[u]}


def test_strongest_keeps_ties(read, edges):
    text = "from,to,weight / a,b,2 / a,c,2 / a,d,1 / b,c,3 / d,e,3"
    assert edges(read(text, strongest=1)) == "a-b:2 a-c:2 b-c:3 d-e:3"

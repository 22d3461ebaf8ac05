"""Wrong labels, outliers and bridges."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import embedlab as el
from benchmarks.planted import MIN_DEGREE, with_bridges, with_outliers, with_wrong_labels
from embedlab.methods import configure
from embedlab.runs.results.audit import outliers
from embedlab.runs.results.audit.label_doubt import TASK, out_of_fold
from embedlab.runs.run import Run
from tests.factories import communities, embedding_of, graph_of

COLUMNS = ["id", "label", "suggested_label", "label_doubt", "outlier", "bridge", "degree", "pagerank"]


def uneven_communities():
    """Six communities whose degrees are heavy-tailed, with a few edges between them."""
    network = nx.disjoint_union_all(nx.barabasi_albert_graph(100, 4, seed=seed) for seed in range(6))
    network.add_edges_from(nx.gnm_random_graph(600, 60, seed=0).edges)
    return graph_of(network, [f"c{node // 100}" for node in range(600)])


def test_changed_labels_are_listed_with_their_true_class():
    original = communities(size=50)
    graph, planted = with_wrong_labels(original, 0, 0.03)
    table = el.audit(graph, "spectral", dim=3)
    assert list(table) == [*COLUMNS, "rank", "reason"]
    assert table["id"].tolist() == graph.ids.tolist()
    assert table["reason"].str.contains("Labelled").tolist() == planted.tolist()
    assert table["suggested_label"][planted].tolist() == original.nodes["kind"][planted].tolist()
    ranked = table.dropna(subset="rank").sort_values("rank")
    assert ranked["rank"].tolist() == list(range(1, table["reason"].count() + 1))
    assert ranked["label_doubt"].iloc[0] == table["label_doubt"].max()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cora", "lastfm-asia"])
def test_two_percent_of_wrong_labels_are_found_in_real_graphs(shared, name):
    graph, planted = with_wrong_labels(el.load_dataset(name), 0)
    assert roc_auc_score(planted, el.audit(graph)["label_doubt"]) >= 0.95


@pytest.mark.slow
def test_a_method_that_trains_on_labels_never_sees_those_that_it_judges(monkeypatch):
    graph, method, seen = communities(size=12), configure("gcn", {"dim": 4}), []
    embed = type(method).embed

    def noting(self, visible, *arguments):
        seen.append(visible.labels.labelled)
        return embed(self, visible, *arguments)

    monkeypatch.setattr(type(method), "embed", noting)
    assert not np.isnan(out_of_fold(Run(graph, method)).own).any()
    hidden = [np.setdiff1d(np.arange(36), rows).tolist() for rows in seen]
    assert hidden == [TASK.split(graph, fold).held_out.tolist() for fold in range(5)]
    assert sorted(row for rows in hidden for row in rows) == list(range(36))


def test_random_labels_are_not_confirmed_by_a_classifier_that_has_seen_them():
    graph = communities(size=50)
    graph = replace(graph, nodes=graph.nodes.assign(kind=np.random.default_rng(0).choice(["a", "b"], 150)))
    assert el.audit(graph, "fastrp")["label_doubt"].mean() == pytest.approx(0.5, abs=0.06)


def test_nodes_without_evidence_get_no_label_doubt():
    network = nx.planted_partition_graph(2, 20, 0.5, 0.01, seed=0)
    network.add_node(40)
    cells = [None, "only", "a|b", *["a"] * 17, *["b"] * 21]
    table = el.audit(graph_of(network, cells), "spectral", dim=2)
    assert np.flatnonzero(table["label_doubt"].isna()).tolist() == [0, 1, 40]
    assert table["suggested_label"].isna().equals(table["label_doubt"].isna())
    assert table.loc[40, ["outlier", "bridge"]].isna().all()


@pytest.mark.parametrize("cells", [None, np.arange(20) / 7, ["same"] * 20])
def test_without_classes_the_label_scores_are_empty(cells):
    table = el.audit(graph_of(nx.cycle_graph(20), cells), "fastrp")
    assert table[["suggested_label", "label_doubt"]].isna().all(axis=None)
    assert table[["outlier", "bridge"]].notna().all(axis=None)


@pytest.mark.parametrize(("plant", "score"), [(with_outliers, "outlier"), (with_bridges, "bridge")])
def test_planted_nodes_are_found_where_degree_finds_nothing(plant, score):
    original = uneven_communities()
    graph, planted = plant(original, 0, 0.03)
    compared = original.degrees >= MIN_DEGREE
    table = el.audit(graph.with_label(None), "prone", dim=16)[compared]
    assert roc_auc_score(planted[compared], table[score]) > 0.95
    assert roc_auc_score(planted[compared], table["degree"]) < 0.65


def test_agreement_follows_its_definition_in_any_blocks(monkeypatch):
    monkeypatch.setattr(outliers, "BLOCK", 7)
    network = nx.lollipop_graph(5, 4)
    vectors = np.random.default_rng(0).normal(size=(9, 4))
    units = vectors - vectors.mean(axis=0)
    units /= np.linalg.norm(units, axis=1, keepdims=True)

    def cosine(node, neighbour):
        total = units[list(set(network[neighbour]) - {node} or {neighbour})].sum(axis=0)
        return units[node] @ total / np.linalg.norm(total)

    expected = [np.mean([cosine(node, other) for other in network[node]]) for node in network]
    graph = graph_of(network)
    np.testing.assert_allclose(outliers.agreement(graph, embedding_of(graph, vectors)), expected, atol=1e-5)


def test_a_bridge_has_its_participation_coefficient_and_names_both_groups():
    network = nx.disjoint_union(nx.complete_graph(8), nx.complete_graph(8))
    network.add_edges_from((16, other) for other in (0, 1, 2, 8, 9))
    table = el.audit(graph_of(network, [*"a" * 8, *"b" * 8, "a"]), "fastrp", by="kind")
    assert table["bridge"][[16, 5]].tolist() == pytest.approx([1 - 0.6**2 - 0.4**2, 0])
    assert "Bridges “a” (60%) and “b” (40%)." in table["reason"][16]
    assert table["pagerank"].tolist() == pytest.approx(list(nx.pagerank(network).values()), abs=1e-5)

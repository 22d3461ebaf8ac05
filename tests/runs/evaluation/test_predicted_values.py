"""Missing numbers, filled in beside their held-out error."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import embedlab as el
from embedlab.cli import main
from embedlab.tasks.regress import values_of
from tests.factories import graph_of, priced_communities, with_numbers


def test_values_are_near_the_truth_and_nine_in_ten_lie_in_their_interval():
    graph, hidden = el.load_dataset("planted", nodes=1500, mixing=0.05), np.arange(0, 1500, 2)
    noise = np.random.default_rng(0).exponential(size=1500)
    truth = 10.0 * graph.labels.codes + noise
    found = el.predict(with_numbers(graph, truth).hiding_labels(hidden), "spectral", "regress", dim=8)
    table = found.table
    true = truth[graph.ids.get_indexer(table["id"])]
    assert sorted(table["id"]) == sorted(graph.ids[hidden])
    assert table["value"].is_monotonic_decreasing
    assert ((table["low"] <= true) & (true <= table["high"])).mean() == pytest.approx(0.9, abs=0.04)
    promised = found.board.runs[0]
    assert abs(table["value"] - true).mean() == pytest.approx(promised.mean("mae"), rel=0.15)
    assert promised.mean("r2") > 0.95
    assert f"Mean absolute error: {promised.text('mae')}" in found.held_out_score()


def test_nothing_is_claimed_of_an_isolated_node_or_of_a_component_without_numbers():
    network = nx.disjoint_union_all([nx.cycle_graph(40), nx.path_graph(3), nx.empty_graph(1)])
    graph = with_numbers(graph_of(network), np.sin(np.arange(44) / 6)).hiding_labels([5, 40, 41, 42, 43])
    found = el.predict(graph, "deepwalk", "regress", dim=8)
    assert found.table.dropna(subset=["value", "low", "high"], how="all")["id"].tolist() == ["5"]
    assert found.notes == (
        "Left blank: 1 node about which the method knew nothing.",
        "Left blank: 3 nodes with no path to a labelled node.",
    )


def test_users_get_no_year_where_only_films_have_one():
    graph = graph_of(nx.complete_bipartite_graph(5, 30))
    graph = replace(graph, nodes=graph.nodes.assign(side=["user"] * 5 + ["film"] * 30))
    graph = with_numbers(graph, np.r_[np.full(5, np.nan), 1980:2010])
    assert el.predict(graph.hiding_labels([9]), "fastrp", "regress").table["id"].tolist() == ["9"]
    with pytest.raises(el.EmbedlabError, match="Every node on its side already has"):
        el.predict(graph, "fastrp", "regress")


def test_the_command_writes_what_python_returns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    graph = priced_communities().hiding_labels([3, 80])
    pd.DataFrame(graph.pairs, columns=["source", "target"]).to_csv("edges.csv", index=False)
    pd.DataFrame({"id": graph.ids, "price": values_of(graph)}).to_csv("nodes.csv", index=False)
    line = "predict edges.csv --nodes nodes.csv --label price -m spectral --set dim=3 --task regress -o v.csv"
    assert CliRunner().invoke(main, line.split(), catch_exceptions=False).exit_code == 0
    written = pd.read_csv("v.csv", dtype={"id": str})
    pd.testing.assert_frame_equal(written, el.predict(graph, "spectral", "regress", dim=3).table)
    assert written["value"].tolist() == pytest.approx([30, 10], abs=1.5)

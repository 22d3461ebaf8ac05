"""Summaries and names of groups."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import embedlab as el
from embedlab.runs.results.communities import communities_of
from embedlab.runs.results.groups.choices import NAME_PREFIX, chosen_grouping, rename
from embedlab.runs.results.groups.grouping import grouping_of
from embedlab.runs.results.groups.naming import MAX_LENGTH
from embedlab.runs.results.groups.summaries import selection_summary
from embedlab.runs.results.maps import Picture
from embedlab.runs.results.node_export import node_results
from embedlab.runs.workspace.file_format import read_workspace, workspace_bytes
from embedlab.runs.workspace.share_link import Link
from embedlab.runs.workspace.state import Workspace
from tests.factories import communities, graph_of


def with_names(graph, names):
    return replace(graph, nodes=graph.nodes.assign(name=names), name_column="name")


def names_in(workspace, by="louvain"):
    return chosen_grouping(workspace.run, by, workspace.choices).names


def renamed(workspace, group, name, by="louvain"):
    rename(workspace.choices, chosen_grouping(workspace.run, by, workspace.choices), group, name)
    return workspace


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("overlapping", [False, True])
def test_edges_hubs_and_links_are_those_that_networkx_counts(directed, overlapping):
    network = nx.gnp_random_graph(60, 0.15, seed=1, directed=directed)
    nx.set_edge_attributes(network, 2.5, "weight")
    cells = [f"{node % 3}|x" if overlapping and node < 25 else str(node % 3) for node in network]
    grouping, plain = grouping_of(graph_of(network, cells), "kind"), network.to_undirected()
    members = [{node for node in plain if name in cells[node].split("|")} for name in grouping.names]
    for nodes, summary in zip(members, grouping.summaries, strict=True):
        inner, volume = plain.subgraph(nodes), nx.volume(plain, nodes)
        assert set(summary.rows) == nodes
        assert summary.density == pytest.approx(nx.density(inner))
        assert summary.cohesion == pytest.approx(1 - nx.cut_size(plain, nodes) / volume)
        assert summary.expected_cohesion == pytest.approx(volume / (2 * len(plain.edges)))
        hubs = sorted(nodes, key=lambda node: (-inner.degree[node], -plain.degree[node], node))
        assert summary.hubs.tolist() == hubs[:5]
        cuts = {other: nx.cut_size(plain, nodes, members[other] - nodes) for other in range(len(members))}
        assert (
            summary.links
            == sorted(((o, cut) for o, cut in cuts.items() if cut), key=lambda link: -link[1])[:3]
        )
        assert summary.traits == []


@pytest.mark.parametrize("resolution", [0.3, 1, 3])
def test_a_resolution_reaches_the_modularity_that_networkx_does(resolution):
    network = nx.convert_node_labels_to_integers(nx.les_miserables_graph())
    codes = communities_of(graph_of(network), resolution=resolution).codes
    ours = [np.flatnonzero(codes == code) for code in range(codes.max() + 1)]
    theirs = nx.community.louvain_communities(network, resolution=resolution, seed=0)
    scores = [nx.community.modularity(network, each, resolution=resolution) for each in (ours, theirs)]
    assert scores[0] > scores[1] - 0.01
    assert abs(len(ours) - len(theirs)) <= 1


def test_names_come_from_values_words_or_else_hubs():
    graph = communities()
    assert sorted(grouping_of(graph).names) == ["c0", "c1", "c2"]
    texts = [f"{('Bank', 'Museum', 'Clinic')[row // 30]} n{row}" for row in range(90)]
    assert sorted(grouping_of(with_names(graph, texts)).names)[0] == "Bank (c0)"
    assert grouping_of(el.load_dataset("les-miserables")).names[0] == "Valjean, Cosette, Marius"
    stars = graph_of(nx.disjoint_union(nx.star_graph(5), nx.star_graph(4)))
    assert grouping_of(stars).names == ("hub 0", "hub 6")


@pytest.mark.parametrize("name", ["same", "a very long name " * 9, "", None, "$<b>"])
def test_names_are_distinct_and_short_even_if_all_nodes_are_alike(name):
    graph = with_names(graph_of(nx.caveman_graph(14, 3), ["kind " * 20] * 42), name)
    names = grouping_of(graph).names
    assert len(set(names)) == 14
    assert all(0 < len(each) <= MAX_LENGTH for each in names)


def test_a_graph_without_edges_and_a_selection_of_one_or_all_nodes_are_summarised():
    lonely = el.Graph.from_edges(["a", "b"], np.array([], int), np.array([], int))
    assert grouping_of(lonely).names == ("a", "b")
    one, everything = (selection_summary(communities(), np.arange(count)) for count in (1, 90))
    assert (one.size, one.cohesion, one.traits) == (1, 0, [])
    assert (everything.cohesion, everything.external_edges, everything.traits) == (1, 0, [])


def test_a_selection_links_to_the_nodes_outside_it():
    graph = graph_of(nx.path_graph(6), list("aaabbb"))
    assert selection_summary(graph, np.array([1, 2]), graph.labels).links == [(0, 1), (1, 1)]


@pytest.mark.slow
def test_the_communities_of_facebook_pages_are_named_after_what_they_are(shared):
    grouping = grouping_of(graph := el.load_dataset("facebook-pages"))
    pages = {
        "U.S. Army": "Army",
        "Justin Trudeau": "Canada",
        "Narendra Modi": "India",
        "Air Canada": "Airlines",
    }
    for page, word in pages.items():
        rows = np.flatnonzero(graph.names == page)
        assert word in grouping.names[grouping.groups.codes[rows[graph.degrees[rows].argmax()]]]


def test_a_given_name_is_saved_linked_and_exported(tmp_path):
    workspace = renamed(Workspace.first(), 1, " The  $instructor's <b> ")
    workspace.choices |= {"method": "fastrp"}
    (tmp_path / "saved.embedlab").write_bytes(workspace_bytes(workspace, 2**30))
    for each in (read_workspace(tmp_path / "saved.embedlab"), Link.read(Link(workspace).to_text()).workspace):
        assert names_in(each)[1] == "The $instructor's <b>"
    table = node_results(Picture(workspace.run, np.zeros((34, 2)), ""), workspace)
    assert table["community_name"].tolist() == [names_in(workspace)[n - 1] for n in table["community"]]


def test_a_given_name_stays_with_its_nodes_and_never_lands_on_others():
    workspace, moved = renamed(Workspace.first(), 2, "mine"), []
    rows = chosen_grouping(workspace.run, "louvain", {}).rows[2].tolist()
    for resolution in (0.1, 0.5, 1.3, 2, 10):
        grouping = chosen_grouping(workspace.run, "louvain", workspace.choices | {"resolution": resolution})
        assert [name == "mine" for name in grouping.names] == [
            each.tolist() == rows for each in grouping.rows
        ]
        moved.append("mine" in grouping.names)
    assert set(moved) == {True, False}
    other = workspace.run.on(el.load_dataset("les-miserables"))
    assert "mine" not in chosen_grouping(other, "louvain", workspace.choices).names


def test_a_taken_name_is_refused_and_an_empty_one_brings_the_suggestion_back():
    workspace = renamed(Workspace.first(), 0, "Rebels", "club")
    assert names_in(workspace, "club") == ("Rebels", "Officer")
    with pytest.raises(el.EmbedlabError, match="already called 'Rebels'"):
        renamed(workspace, 1, "Rebels", "club")
    assert names_in(renamed(workspace, 0, " ", "club"), "club") == ("Mr. Hi", "Officer")


def test_choices_from_an_edited_link_give_distinct_names():
    workspace = Workspace.first()
    grouping = grouping_of(workspace.graph)
    workspace.choices = {NAME_PREFIX + grouping.fingerprint(group): "Officer" for group in (2, 3)}
    workspace.choices |= {"resolution": "high", "clusters": -1}
    assert names_in(workspace) == ("Officer (1)", "Mr. Hi", "Officer", "Officer (4)")

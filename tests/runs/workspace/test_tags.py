from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from embedlab.errors import EmbedlabError
from embedlab.io import Upload
from embedlab.runs.workspace.edits import edit_title, selection_as_graph, tagged, untagged, with_options
from embedlab.runs.workspace.file_format import read_workspace, workspace_bytes
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.share_link import Link
from embedlab.runs.workspace.state import Workspace

KARATE = Origin("karate")


def tagging(origin, *tags):
    for rows, name, note in tags:
        origin = tagged(origin.load(), origin, np.array(rows), name, note)
    return origin


TAGGED = tagging(KARATE, ([0, 33], "leaders", "Ask them"), ([11], "odd", ""), ([0], " odd ", "=1+1"))


def test_tags_become_columns_and_leave_the_classes_alone():
    graph = TAGGED.load()
    assert graph.label == "club"
    assert graph.nodes.loc[["0", "1", "11"]].drop(columns="club").fillna("").to_dict("list") == {
        "leaders": ["leaders", "not leaders", "not leaders"],
        "odd": ["odd", "not odd", "odd"],
        "all tags": ["leaders|odd", "", "odd"],
        "tag notes": ["Ask them; =1+1", "", "=1+1"],
    }
    assert edit_title(TAGGED, untagged(TAGGED, "odd")) == "Deleted the tag 'odd'"


def test_a_tag_serves_as_classes_until_it_is_deleted_and_takes_its_copies_out_of_the_features():
    officers = np.flatnonzero(KARATE.load().nodes["club"] == "Officer")
    origin = with_options(
        tagging(KARATE, (officers, "mine", "")), {"label": "mine", "feature_columns": "club"}
    )
    graph = origin.load()
    assert (graph.labels.classes, graph.features) == (("mine", "not mine"), None)
    assert untagged(replace(origin, options={"label": "mine"}), "mine") == KARATE
    assert len(with_options(TAGGED, {"label": "all tags"}).load().labels.labelled) == 3


def test_a_tag_follows_its_nodes_through_a_filter_a_file_and_a_link():
    origin = with_options(TAGGED, {"min_degree": 2})
    workspace = Workspace(origin.load(), origin)
    assert workspace.graph.nodes.query("leaders == 'leaders'").index.tolist() == ["0", "33"]
    assert read_workspace(Upload("a.embedlab", workspace_bytes(workspace))).origin == origin
    assert Link.read(Link(workspace).to_text()).workspace.origin == origin


@pytest.mark.parametrize("name", ["", "a|b", "club", "all tags", "None"])
def test_a_tag_never_replaces_a_column(name):
    with pytest.raises(EmbedlabError, match=r"needs a name|is taken"):
        tagging(KARATE, ([0], name, ""))


def test_a_selection_opens_as_its_induced_subgraph_with_filters_of_its_own():
    chosen = [33, 32, 30, 8, 9, 2, 14, 11]
    part = selection_as_graph(TAGGED.load(), TAGGED, np.array(chosen))
    origin = with_options(part, {"min_degree": 3})
    workspace = read_workspace(Upload("a.embedlab", workspace_bytes(Workspace(origin.load(), origin))))
    graph, expected = workspace.origin.load(), nx.k_core(nx.karate_club_graph().subgraph(chosen), 3)
    assert {frozenset(pair) for pair in graph.ids.astype(int).to_numpy()[graph.pairs].tolist()} == set(
        map(frozenset, expected.edges)
    )
    assert (graph.label, graph.nodes.loc["33", "leaders"], workspace.origin.parent) == (
        "club",
        "leaders",
        TAGGED,
    )
    with pytest.raises(EmbedlabError, match="No edge joins"):
        selection_as_graph(KARATE.load(), KARATE, np.array([11, 12]))

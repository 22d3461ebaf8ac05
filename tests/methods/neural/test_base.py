"""Every network against leaks of labels, and on awkward features and labels."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from embedlab.datasets.generators import Planted
from embedlab.errors import EmbedlabError
from embedlab.methods import configure
from embedlab.methods.neural.graphsage import GraphSAGE
from embedlab.progress import SILENT
from embedlab.tasks.classify import Classify
from tests.factories import graph_of

SUPERVISED = {
    "gcn": configure("gcn", {"epochs": 40}),
    "gat": configure("gat", {"epochs": 40}),
    "hopgat": configure("hopgat", {"use_labels": True, "use_features": True, "dim": 32}),
}


def relabelled(graph, labels):
    return replace(graph, nodes=graph.nodes.assign(**{graph.label: labels}))


def micro_f1(method, graph, train_share=0.5):
    task = Classify(train_share=train_share)
    split = task.split(graph, 0)
    return task.score(split, method.embed(split.visible), SILENT).metrics["micro_f1"]


@pytest.mark.parametrize("method", [*SUPERVISED.values(), GraphSAGE(dim=16)], ids=[*SUPERVISED, "graphsage"])
@pytest.mark.slow
def test_it_learns_without_features_and_says_so(method):
    graph = replace(Planted(nodes=300).build(), features=None)
    assert micro_f1(method, graph) > 0.85
    assert "no features" in " ".join(method.embed(graph).notes)


def test_the_units_of_features_do_not_matter():
    graph = Planted(nodes=100).build()
    rescaled = replace(graph, features=sparse.csr_array(graph.features.toarray() * 4.0 ** np.arange(16)))
    np.testing.assert_allclose(
        *(SUPERVISED["gcn"].embed(each).vectors for each in (graph, rescaled)), atol=1e-3
    )


@pytest.mark.parametrize("name", SUPERVISED)
@pytest.mark.slow
def test_held_out_labels_change_nothing_and_visible_ones_do(name):
    graph, held_out = Planted(nodes=700).build(), np.arange(700) % 5 == 0
    labels = graph.nodes[graph.label].astype("str")
    same, other, visible = (
        SUPERVISED[name].embed(relabelled(graph, changed).hiding_labels(held_out)).vectors.tobytes()
        for changed in (labels, labels.mask(held_out, "new"), labels.mask(np.arange(700) == 1, "5"))
    )
    assert same == other != visible


@pytest.mark.parametrize("name", SUPERVISED)
def test_shuffled_labels_score_at_chance(name):
    graph = Planted(nodes=800, communities=4).build()
    shuffled = relabelled(graph, np.random.default_rng(0).permutation(graph.labels.codes))
    assert micro_f1(SUPERVISED[name], shuffled) == pytest.approx(0.25, abs=0.07)


@pytest.mark.parametrize("name", SUPERVISED)
def test_several_labels_a_node_are_learned(name):
    graph = Planted(nodes=300, communities=4, mixing=0.1).build()
    assert (
        micro_f1(SUPERVISED[name], relabelled(graph, [f"a{c % 2}|b{c // 2}" for c in graph.labels.codes]))
        > 0.9
    )


@pytest.mark.parametrize("name", SUPERVISED)
def test_a_column_of_names_is_refused_as_labels(name):
    with pytest.raises(EmbedlabError, match="1,001 values"):
        SUPERVISED[name].embed(graph_of(nx.cycle_graph(1001), [f"n{row}" for row in range(1001)]))

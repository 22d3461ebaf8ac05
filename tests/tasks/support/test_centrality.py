import networkx as nx
import numpy as np
import pytest

from embedlab.graph import Graph
from embedlab.tasks.support.centrality import pagerank


@pytest.mark.parametrize("directed", [False, True])
def test_pagerank_is_that_of_networkx_with_weights_and_dead_ends(directed):
    rng = np.random.default_rng(0)
    ends, ids = rng.integers(60, size=(2, 90)), [str(row) for row in range(64)]
    graph = Graph.from_edges(ids, *ends, rng.random(90), directed=directed)
    network = nx.from_scipy_sparse_array(graph.adjacency, create_using=nx.DiGraph)
    expected = nx.pagerank(network, tol=1e-12, max_iter=1000)
    assert pagerank(graph) == pytest.approx([expected[row] for row in range(64)], abs=1e-7)

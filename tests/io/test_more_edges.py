"""A graph with a further file is the graph of both files' lines."""

import numpy as np
import pytest

import embedlab as el
from embedlab.errors import EmbedlabError
from embedlab.io import Upload
from embedlab.io.more_edges import with_more_edges
from embedlab.io.writers.tables_and_graphs import edge_table


def file(text):
    return Upload("edges.csv", text.replace(" ", "\n").encode() + b"\n")


def joined(old, new, **options):
    return with_more_edges(el.read_graph(file(old), **options), file(new), options)


@pytest.mark.parametrize(
    ("header", "old", "new", "options"),
    [
        ("from,to", "b,c c,d", "a,d d,b e,e", {}),
        ("from,to", "b,c c,d", "c,b a,d", {"directed": True}),
        ("from,to,weight", "b,c,2 c,d,3", "a,d,0.5", {}),
        ("from,to,type,time", "b,c,x,2020-01-01 c,d,y,2020-01-02", "b,c,z,2021-05-05 a,b,x,2021-05-06", {}),
        ("from,to,weight,time", "b,c,1,5 c,d,2,6", "b,c,4,7", {}),
        ("user,movie", "1,1 1,2 2,2", "3,1 4,7", {"bipartite": True}),
        ("user,movie", "1,8 2,9", "3,8 1,7", {"bipartite": True}),
        ("user,movie", "1,8 2,9", "8,9", {"bipartite": True}),
        ("user,movie", "1,8 2,9", "8,9 9,9", {"bipartite": True}),
    ],
)
@pytest.mark.parametrize("repeats", [False, True])
def test_two_files_give_what_one_would(header, old, new, options, repeats):
    whole = el.read_graph(file(f"{header} {old} {new}"), **options)
    graph = joined(f"{header} {old}", f"{header} {old} {new}" if repeats else f"{header} {new}", **options)
    assert graph.fingerprint == whole.fingerprint
    assert np.array_equal(graph.loops, whole.loops)
    assert graph.nodes.equals(whole.nodes)
    assert sorted(map(str, edge_table(graph).to_numpy())) == sorted(map(str, edge_table(whole).to_numpy()))


def test_weights_are_kept_where_all_old_ones_were_one():
    assert joined("from,to,weight a,b,1", "from,to,weight b,c,5").adjacency[1, 2] == 5


def test_sides_under_other_names_are_paired_by_their_ids():
    graph = joined("user,movie u,m v,n", "from,to m,w", bipartite=True)
    assert graph.nodes["side"].to_dict() == {
        "m": "movie",
        "n": "movie",
        "u": "user",
        "v": "user",
        "w": "user",
    }


def test_old_nodes_keep_their_features_and_classes():
    old = el.read_graph(el.load_dataset("karate"), features=np.arange(1.0, 69).reshape(34, 2))
    graph = with_more_edges(old, file("from,to -1,0 Ann,5"), {})
    rows = graph.ids.get_indexer(old.ids)
    assert np.array_equal(graph.features[rows].toarray(), old.features.toarray())
    assert graph.features.nnz == old.features.nnz
    assert np.array_equal(graph.labels.codes[rows], old.labels.codes)


def test_times_of_another_kind_are_refused():
    with pytest.raises(EmbedlabError, match="dates"):
        joined("from,to,time a,b,2020-01-01", "from,to,time b,c,7")


def test_records_still_start_on_the_side_where_they_did():
    graph = joined("shop,brand,time x,a,1 y,b,2", "shop,brand,time z,a,3", bipartite=True)
    assert graph.ids[graph.edge_records["source"]].tolist() == ["x", "y", "z"]

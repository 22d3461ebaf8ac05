import pandas as pd
import pytest

from embedlab.io import read_graph
from embedlab.io.ambiguity import AmbiguousInput


def records(graph, column):
    return graph.edge_records[column].tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("7,a,b / 8,b,c / 9,c,a", "a-b a-c b-c"),
        ("0.5,a,b / 2.5,b,c", "a-b:0.5 b-c:2.5"),
        ("a,b,binds,0.5 / b,c,cuts,2.5", "a-b:0.5 b-c:2.5"),
        ("rating,user,item / 4,ann,tea / 2,bo,tea", "ann-tea:4 bo-tea:2"),
        ("hub,a,3 / hub,b,5 / hub,c,1 / hub,d,1 / hub,e,2", "a-hub:3 b-hub:5 c-hub d-hub e-hub:2"),
        ("home,away,goals1,goals2 / a,b,1,2 / b,c,2,1", "a-b b-c"),
        ("team1,team2,winner / a,b,a / b,c,c", "a-b b-c"),
        ("from,to,score / a,b,- / b,c,0.5 / c,d,-", "a-b b-c c-d"),
        ("who,pal1,pal2 / a,b,c / b,c,", "a-b a-c b-c"),
        ("c,b,a, / 0,2,0,a / 0,0,2,b / 0,0,0,c", "a-b:2"),
        ("0 3 2 0 / 3 0 0 0 / 2 0 0 0 / 0 0 0 0", "0-1:3 0-2:2"),
        ("1,2.0 / 2,3.0", "1-2 2-3"),
        ("1.0,1.1 / 1.1,1", "1-1.1 1.0-1.1"),
        ("3 3 2 / 1 2 / 2 3", "1-2 2-3"),
        ("1 2 / 2 3 / 3 1 / 3 4", "1-2 1-3 2-3 3-4"),
        ("% sym dynamic / 1 2 +1 5 / 2 3 +1 6 / 2 1 -1 7 / 3 4 -1 9 / 3 4 +1 8", "2-3"),
        ("who,tea,rum / ann,1,0 / bo,1,1 / cy,0,1", "ann-tea bo-rum bo-tea cy-rum"),
    ],
)
def test_one_reading_remains(read, edges, text, expected):
    assert edges(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "cause", "expected"),
    [
        ("1 5 6 / 1 6 7 / 1 7 8 / 2 8 5 / 2 5 7", "only 2 values", "5-6 5-7 5-8 6-7 7-8"),
        ("3 2 / 0 1 / 1 2", "could count", "0-1 1-2"),
        ("0,1,2,0 / 1,2,3,2", "only 2 rows", "0-1 0-2 1-2 2-3"),
        ("People,To, / ,a,b / a,0,2 / b,2,0", "row of headings", "a-b:2"),
        (",a,b,c,d", "only one row", "a-b a-c a-d"),
        ("a,b|c / b,c", "several nodes", "a-b a-c b-c"),
        ("student,friend1,friend2 / a,b,c / b,c,", "same nodes", "a-b a-c b-c"),
        ("1 1 / 1 2 / 2 3 / 2 1", "numbered separately", "L1-R1 L1-R2 L2-R1 L2-R3"),
    ],
)
def test_the_likeliest_of_several_readings_comes_first(read, edges, text, cause, expected):
    with pytest.raises(AmbiguousInput, match=cause) as caught:
        read(text)
    graphs = [read(text, **reading.options) for reading in caught.value.readings]
    assert edges(graphs[0]) == expected
    assert [(g.n_nodes, g.n_edges) for g in graphs] == [(r.nodes, r.edges) for r in caught.value.readings]


@pytest.mark.parametrize(
    ("header", "sides"),
    [
        ("userId,movieId", {"user", "movie"}),
        (":START_ID(Actor),:END_ID(Play)", {"Actor", "Play"}),
        ("playlist,tune", {"playlist", "tune"}),
        *(
            (header, None)
            for header in ("source,target", "gene1,gene2", "user_id,friend_id", "caller,callee")
        ),
    ],
)
def test_headers_imply_sides(read, header, sides):
    graph = read(f"{header} / 1,1 / 1,2 / 2,3 / 2,1")
    assert (set(graph.nodes["side"]) if graph.bipartite else None) == sides
    assert graph.n_nodes == (5 if sides else 3)


@pytest.mark.parametrize("ends", ["source,target", "gene1,gene2", "user,item"])
def test_named_columns_are_found_anywhere(read, edges, ends):
    header = ",".join(f"field {number}" for number in range(100, 200))
    fields = ",".join(f"{number}.5" for number in range(100))
    rows = [f"{fields},{edge}" for edge in ("a,x,2", "b,x,3", "b,y,4")]
    assert edges(read(" / ".join([f"{header},{ends},weight", *rows]))) == "a-x:2 b-x:3 b-y:4"


def test_no_break_spaces_divide_a_list_of_neighbours(read, edges):
    assert edges(read("a\xa0b\xa0c / b c", "net.adjlist")) == "a-b a-c b-c"


def test_types_and_times_are_kept(read):
    graph = read("a,b,binds,2020 / b,c,cuts,2021")
    assert (records(graph, "type"), records(graph, "time")) == (["binds", "cuts"], [2020, 2021])
    assert records(read("a pp b c / b pd c", "net.sif"), "type") == ["pp", "pp", "pd"]
    assert read("a,b,binds / b,c,binds").edge_records is None
    assert read("Source,Target,Type / a,b,Directed / b,c,Undirected").edge_records is None


def test_objects_are_read_as_files_are(edges):
    ratings = pd.DataFrame({"user": [1, 1, 2], "item": [1, 2, 1], "rating": [4.0, 3.0, 5.0]})
    assert edges(read_graph(ratings)) == "L1-R1:4 L1-R2:3 L2-R1:5"
    assert edges(read_graph([("a", "likes", "b"), ("b", "hates", "c")])) == "a-b b-c"
    assert edges(read_graph([("a", "b", {"weight": 2}), ("b", "c", {})])) == "a-b:2 b-c"
    edge_index = [[0, 1, 2, 0], [1, 2, 3, 2]]
    with pytest.raises(AmbiguousInput):
        read_graph(edge_index)
    assert edges(read_graph(edge_index, layout="transposed")) == "0-1 0-2 1-2 2-3"

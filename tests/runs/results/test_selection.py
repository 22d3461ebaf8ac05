import networkx as nx
import numpy as np
import pandas as pd

import embedlab as el
from embedlab.runs.results import selection


def test_a_value_is_found_in_cells_that_hold_several():
    column = pd.Series(["a|b", "b", None, "c", "ab"])
    assert list(selection.value_counts(column).items()) == [("b", 2), ("a", 1), ("ab", 1), ("c", 1)]
    assert selection.with_values(column, ["a", "c"]).tolist() == [0, 3]


def test_a_range_includes_its_ends_and_no_blanks():
    assert selection.in_range(pd.Series([1, np.nan, 2, 3, 4]), 2, 3).tolist() == [2, 3]


def test_a_neighbourhood_grows_by_one_hop():
    graph, rows = el.load_dataset("karate"), np.array([16])
    for hops in (1, 2):
        rows = selection.with_neighbours(graph, rows)
        assert rows.tolist() == sorted(nx.ego_graph(nx.karate_club_graph(), 16, hops))

import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import embedlab as el
from embedlab.errors import EmbedlabError
from embedlab.figures.colours import Colouring
from embedlab.figures.maps import Box, Highlight, Panel, Scene, Sizing, View, map_figure
from embedlab.figures.maps.names import estimated_size, place_names
from embedlab.graph import Graph

CENTRES = np.array([[-3, 0], [3, 0], [0, 4]])


def blobs(nodes=900, **options):
    """Three classes in a blob each, and a fourth that is strewn over all three."""
    rng = np.random.default_rng(0)
    hubs = (nodes * rng.random(4 * nodes) ** 3).astype(int)
    graph = Graph.from_edges([str(row) for row in range(nodes)], hubs, rng.integers(nodes, size=4 * nodes))
    blob = np.arange(nodes) % 3
    kinds = np.where(np.arange(nodes) % 10 == 0, "strewn", np.array(["west", "east", "north"])[blob])
    points = CENTRES[blob] + rng.normal(scale=0.6, size=(nodes, 2))
    return Scene(graph, [Panel("a", points)], Colouring.of_column("kind", pd.Series(kinds)), **options)


def names_of(scene, width=800):
    return place_names(scene, 0, scene.box(0), width)


def drawn_rows(scene):
    return {row for trace in map_figure(scene)["data"] for row in trace.get("customdata", ())}


def test_a_class_is_named_where_it_lies_unless_it_is_strewn_about():
    found = {each.group.name: (each.x, each.y) for each in blobs().regions(0)}
    assert found.keys() == {"west", "east", "north"}
    assert np.abs(np.array([found[name] for name in ("west", "east", "north")]) - CENTRES).max() < 0.5


def test_names_do_not_overlap_and_pinned_nodes_and_hubs_come_first():
    scene = blobs(pinned=(899,), max_names=60)
    names, box = names_of(scene), scene.box(0)
    rows = [name.row for name in names if name.row is not None]
    assert (len(rows), rows[0], rows[1]) == (61, 899, scene.graph.degrees.argmax())
    zoom = 800 / (box.right - box.left)
    placed = [
        (
            zoom * np.array([each.x, each.y]) + each.shift,
            np.array(estimated_size(each.text, each.row is None)),
        )
        for each in names
    ]
    for (first, size), (second, other) in itertools.combinations(placed, 2):
        assert (np.abs(first - second) >= (size + other) / 2).any()


def test_hidden_classes_and_the_zoom_decide_what_is_drawn_and_named():
    scene = blobs(view=View({0: Box(-5, 5, -2, 1)}, frozenset({"west"})))
    west = np.flatnonzero(scene.colouring.captions == "west")
    assert drawn_rows(scene) == set(range(900)) - set(west)
    names = names_of(scene)
    assert [name.text for name in names if name.group] == ["east"]
    assert all(name.y <= 1 and name.row not in west for name in names)


def test_only_selected_nodes_are_named_while_there_is_a_selection():
    names = names_of(blobs(highlight=Highlight(np.array([5, 700]))))
    assert {name.row for name in names} == {5, 700, None}


def test_a_still_figure_of_too_many_nodes_leaves_no_occupied_place_empty(monkeypatch):
    monkeypatch.setattr("embedlab.figures.maps.plotly_figure.MAX_POINTS", 400)
    scene = blobs(highlight=Highlight(np.array([898]), 899))
    points, drawn = scene.panels[0].points, sorted(drawn_rows(scene))
    assert len(drawn) < 400
    assert {898, 899} < set(drawn)
    assert np.linalg.norm(points[:, None] - points[drawn], axis=2).min(axis=1).max() < 1


def test_size_and_priority_follow_the_column_and_a_blank_is_least():
    scene = blobs(4)
    graph = replace(scene.graph, nodes=scene.graph.nodes.assign(mass=[5, np.nan, 900, 20], word="a"))
    scene = replace(scene, graph=graph, sizing=Sizing.of(graph, "mass"))
    assert scene.priority.tolist() == [2, 3, 0, 1]
    assert scene.diameters[2] > scene.diameters[3] > scene.diameters[0] == scene.diameters[1]
    with pytest.raises(EmbedlabError, match="word"):
        Sizing.of(graph, "word")


def test_names_with_markup_or_dollars_are_escaped_for_plotly():
    graph = el.read_graph(pd.DataFrame({"source": ["$a$"], "target": ["<b>東京"]}))
    figure = map_figure(Scene(graph, [Panel("", np.eye(2))], Colouring.plain(2)))
    assert {"&#36;a&#36;", "&lt;b&gt;東京"} < {each["text"] for each in figure["layout"]["annotations"]}

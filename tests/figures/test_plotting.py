from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest
from click.testing import CliRunner

import embedlab as el
from embedlab.cli import main
from tests.figures.paper.reading import svg_texts


@pytest.fixture
def karate():
    return el.load_dataset("karate")


@pytest.fixture
def embedding(karate):
    return el.embed(karate, "spectral", dim=4)


def plot(*words):
    return CliRunner().invoke(main, ["plot", "karate", "-m", "spectral", "--set", "dim=4", *map(str, words)])


def test_the_figure_has_each_node_where_project_puts_it_and_in_its_class(karate, embedding):
    figure, points = embedding.plot(color="club"), el.project(embedding).points
    assert isinstance(figure, go.Figure) and sum(len(trace.x) for trace in figure.data) == 34
    for trace in figure.data:
        assert set(karate.nodes["club"].iloc[trace.customdata]) == {trace.name}
        assert np.array_equal(np.column_stack([trace.x, trace.y]), points[trace.customdata])


def test_communities_carry_the_names_that_groups_gives_them(karate, embedding):
    assert {trace.name for trace in embedding.plot(colour="community").data} == set(el.groups(karate)["name"])


def test_a_column_comes_before_a_measure_of_its_name(karate, embedding):
    graph = replace(karate, nodes=karate.nodes.assign(degree=["BSc", "PhD"] * 17))
    assert {trace.name for trace in embedding.plot(colour="degree", graph=graph).data} == {"BSc", "PhD"}
    assert embedding.plot(colour="degree").layout.coloraxis.colorbar.ticktext[-1] == "17"


def test_a_subset_a_models_embedding_and_a_disk_are_drawn_as_they_are(karate, embedding):
    rows = [33, 0, 5, 16, 32, 1]
    part = embedding.subset(rows).plot(colour="none", projection="pca").data[0]
    expected = dict(
        zip(karate.ids[rows], el.project(embedding.subset(rows), "pca").points[:, 0], strict=True)
    )
    assert np.allclose(np.abs(part.x), np.abs([expected[name] for name in part.text]), atol=1e-4)
    other = el.train(karate, "role2vec", dim=4).embed(el.load_dataset("les-miserables"))
    assert "Valjean" in other.plot(colour="none", projection="pca").data[0].text
    disk = el.embed(karate, "poincare", dim=2)
    assert np.array_equal(disk.plot(colour="none").data[-1].x, disk.vectors[:, 0])


def test_changed_vectors_give_another_map(embedding):
    before = embedding.plot(colour="none", projection="pca").data[0].x
    embedding.vectors[:] = embedding.vectors[::-1].copy()
    after = embedding.plot(colour="none", projection="pca").data[0].x
    assert np.allclose(np.abs(after), np.abs(before[::-1]), atol=1e-4)


def test_the_command_and_python_draw_the_same(embedding, tmp_path):
    options = {
        "color": "cluster",
        "size": "pagerank",
        "names": 3,
        "title": "$5 <club>",
        "width": 85,
        "pin": "11",
    }
    embedding.plot(tmp_path / "python.svg", **options)
    words = [word for name, value in options.items() for word in (f"--{name}", value)]
    assert plot("-o", tmp_path / "command.svg", *words).exit_code == 0
    python, command = (svg_texts((tmp_path / f"{name}.svg").read_bytes()) for name in ("python", "command"))
    assert python[2:] == command[2:] and command[0] == python[0] == "$5 <club>"
    assert {"11", "33", "0", "32", "PageRank", "Cluster"} < set(command) and "26" not in command


def test_the_command_writes_panels_a_page_and_the_methods(tmp_path):
    page, text, bibtex = (tmp_path / name for name in ("map.html", "methods.txt", "map.bib"))
    result = plot(
        "-m", "fastrp", "-o", page, "--title", "</script>", "--methods-text", text, "--bibtex", bibtex
    )
    assert result.exit_code == 0
    figure = page.read_text("utf-8").rpartition("Plotly.newPlot")[2]
    assert '"xaxis2"' in figure and figure.count("</script>") == 1
    assert "FastRP (Chen et al., 2019" in text.read_text("utf-8") and "{belkin2003" in bibtex.read_text(
        "utf-8"
    )


@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        (["-o", "map.jpg"], "End the name in one of .pdf"),
        (["--colour", "clubs"], "Did you mean 'club'?"),
        (["--size", "club"], "There is no numeric node column 'club'"),
        (["--width", "5"], "width must be"),
        (["--names", "-1"], "names must be"),
        (["--pin", "nobody"], "There is no node 'nobody'"),
        (["--clusters", "1"], "clusters must be"),
    ],
)
def test_a_bad_option_gets_a_sentence_and_no_file(words, sentence, tmp_path):
    result = plot("-o", tmp_path / "map.pdf", *words)
    assert (result.exit_code, (tmp_path / "map.pdf").exists()) == (2, False) and sentence in result.stderr


def test_python_refuses_what_it_cannot_draw(embedding):
    for call, sentence in (
        (lambda: embedding.plot(colour="club", color="degree"), "only one"),
        (lambda: replace(embedding, graph=None).plot(), "does not know its graph"),
        (lambda: embedding.plot(graph=el.load_dataset("les-miserables")), "has no node '0'"),
        (lambda: embedding.plot(projection="network", titel="x"), "titel"),
        (lambda: embedding.plot(titel="x"), "titel"),
    ):
        with pytest.raises(el.EmbedlabError, match=sentence):
            call()

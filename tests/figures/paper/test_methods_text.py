import codecs
import re

import latexcodec  # noqa: F401  (registers the codec)
import pytest
from pybtex.database import parse_string

import embedlab as el
from embedlab.datasets import datasets
from embedlab.figures.paper.methods_text import methods_text
from embedlab.figures.paper.references import references_for
from embedlab.figures.plotting import MapOptions
from embedlab.methods import configure, registry
from embedlab.projection import PROJECTIONS
from embedlab.runs.run import Run
from embedlab.runs.workspace.graph_origin import Origin

CITED = {name: each.paper for name, each in registry().items() if name != "hopgat"}
CITED |= {name: each.citation for name, each in datasets().items() if each.citation}


def text_of(origin, method, values, **options):
    run = Run(origin.load(), configure(method, values), seed=7)
    return methods_text(MapOptions(projection="pca", **options).scene([run]), origin)


def decoded(latex):
    return re.sub("[{}]", "", codecs.decode(re.sub(r"{(\\\W){(.)}}", r"\1\2", latex), "ulatex"))


@pytest.mark.parametrize("name", CITED)
def test_each_method_and_dataset_has_the_reference_that_it_cites(name):
    assert references_for(name)
    for reference in references_for(name):
        fields = reference.fields
        assert fields["author"].partition(",")[0] in CITED[name] and fields.get("year", "") in CITED[name]
        assert name in datasets() or all(word in CITED[name] for word in fields["title"].split()[:4])


def test_an_independent_parser_reads_every_entry_back():
    names = [*CITED, *PROJECTIONS, "louvain", "kmeans", "pagerank"]
    assert all(map(references_for, names))
    for reference in (each for name in names for each in references_for(name)):
        assert reference.bibtex.isascii()
        entry = parse_string(reference.bibtex, "bibtex").entries[reference.key]
        assert decoded(entry.fields["title"]) == reference.fields["title"]
        assert (
            " and ".join(decoded(str(each)) for each in entry.persons["author"]) == reference.fields["author"]
        )


def test_the_paragraph_tells_all_that_was_done_and_the_bibtex_has_all_that_it_cites():
    origin = Origin("karate", options={"min_degree": 3}, toggled=((0, 33),))
    text = text_of(origin, "neu", {"base": "node2vec", "q": 2, "dim": 8}, colour="community", resolution=2)
    for part in (
        "Karate club (Zachary, 1977)",
        "between 1 pair of nodes",
        "at least 3 neighbours",
        f"{origin.load().n_nodes} nodes and {origin.load().n_edges} edges",
        "NEU (Yang et al., 2017;",
        "applied to node2vec (Grover and Leskovec, 2016; dim = 8,",
        "q = 2",
        "random seed 7",
        "PCA (Pearson, 1901)",
        "Louvain method found (Blondel et al., 2008; resolution = 2)",
        f"embedlab {el.__version__}",
    ):
        assert part in text.paragraph
    entries = parse_string(text.bibtex, "bibtex").entries
    first_authors = [entry.persons["author"][0].last_names[-1] for entry in entries.values()]
    assert first_authors == ["Zachary", "Yang", "Grover", "Pearson", "Blondel", "{The embedlab authors}"]
    assert text.warnings == ()


def test_a_file_is_named_without_its_folder_and_k_means_is_cited(tmp_path):
    (path := tmp_path / "ring.csv").write_text(
        "source,target\n" + "".join(f"{i},{(i + 1) % 9}\n" for i in range(9))
    )
    text = text_of(Origin(str(path)), "spectral", {"dim": 2}, colour="cluster", clusters=3)
    assert "read from ring.csv, with 9 nodes" in text.paragraph and "k = 3" in text.paragraph
    assert "lloyd1982least" in text.bibtex and "blondel" not in text.bibtex


def test_a_method_without_a_known_reference_gets_none_made_up():
    text = text_of(Origin("karate"), "hopgat", {"dim": 4})
    assert text.warnings == ("embedlab has no full reference for HopGAT, so none is cited.",)
    assert list(parse_string(text.bibtex, "bibtex").entries) == [
        "zachary1977information",
        "pearson1901lines",
        "embedlab",
    ]

"""The manual's examples and those of earlier releases are run, and its links followed."""

import inspect
import re
import shlex
import shutil
from contextlib import ExitStack
from importlib.util import find_spec
from urllib.request import urlopen

import nbformat
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from distributed import LocalCluster
from nbclient import NotebookClient

from docs import generate
from embedlab.cli import main
from embedlab.methods import registry
from embedlab.methods.base import Method
from examples.synthetic.generate import tables
from tests.conftest import ROOT
from tests.factories import communities
from tests.server_fixture import APP, serving

SYNTHETIC = ROOT / "examples" / "synthetic"
TUTORIAL = ROOT / "docs" / "tutorial.md"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
# The commands beside measured figures take minutes each.
WITH_EXAMPLES = [page for page in PAGES if page.name != "benchmarks.md"] + [
    ROOT / "tests/released_programs.md"
]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def shell_lines(page):
    lines = (line for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines())
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def commands(page):
    return [words[1:] for words in shell_lines(page) if words[0] == "embedlab"]


def each_page(pages):
    return pytest.mark.parametrize("page", list(pages), ids=lambda page: page.name)


@pytest.fixture
def example_files(tmp_path, monkeypatch):
    """The tutorial's files, and stand-ins for those that the README and release 0.1.0 name."""
    monkeypatch.chdir(tmp_path)
    for name in ("interactions.tsv", "proteins.xlsx"):
        shutil.copy(SYNTHETIC / name, name)
    graph = communities(size=12)
    names = np.array(["TP53", *(f"G{row}" for row in range(1, graph.n_nodes))])
    pd.DataFrame(names[graph.pairs], columns=["source", "target"]).assign(score=0.9).to_csv(
        "edges.csv", index=False
    )
    nodes = pd.DataFrame({"id": names, "kind": graph.nodes["kind"].to_numpy()})
    nodes.to_csv("nodes.csv", index=False)
    nodes.rename(columns={"kind": "pathway"}).to_excel("genes.xlsx", index=False)
    shutil.copy("edges.csv", "streets.csv")
    pd.DataFrame({"id": names[1:], "price": np.linspace(100, 900, len(names) - 1)}).to_csv(
        "houses.csv", index=False
    )


def run_command(words):
    """Serving other machines and running the whole study are only parsed; they have tests of their own."""
    if "--host" in words or (words[0] == "study" and "--part" not in words):
        options = main.get_command(None, words[0]).make_context("", words[1:]).params
        assert not options.get("graph"), f"`app` took an unknown option for a graph: {words}"
    elif words[0] == "app":
        with serving([*APP, *words[1:]]) as address, urlopen(address) as response:
            assert response.status == 200
    else:
        with ExitStack() as stack:
            if "--scheduler" in words:
                cluster = LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")
                words[words.index("--scheduler") + 1] = stack.enter_context(cluster).scheduler_address
            result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == 0, (words, result.stderr)


@pytest.mark.slow
@pytest.mark.usefixtures("example_files")
@each_page(filter(commands, WITH_EXAMPLES))
def test_the_commands_run(page, request):
    for words in commands(page):
        if "cora" in words:
            request.getfixturevalue("shared")
        run_command(words)


@each_page(filter(shell_lines, PAGES))
def test_other_commands_name_what_exists(page):
    """Those of Dask are run by the tests of its backend."""
    for program, *words in shell_lines(page):
        if program == "python":
            assert find_spec(words[1]) if words[0] == "-m" else (ROOT / words[0]).is_file()
        else:
            assert program in ("embedlab", "dask")


@pytest.mark.slow
@pytest.mark.usefixtures("example_files")
@each_page(page for page in WITH_EXAMPLES if blocks(page, "python"))
def test_the_python_runs(page):
    scope = {"__name__": __name__}
    for code in blocks(page, "python"):
        exec(code, scope)
    for value in scope.values():
        if inspect.isclass(value) and Method in value.__bases__:
            assert value(dim=4).embed(communities()).vectors.shape == (90, 4)


@pytest.mark.slow
def test_the_notebook_runs(tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert notebook.cells[-1].outputs[0].data["text/plain"] == "(400, 32)"


@pytest.mark.slow
@pytest.mark.usefixtures("example_files")
def test_the_tutorial_shows_what_its_commands_give():
    for words in commands(TUTORIAL):
        if words[0] in ("evaluate", "predict"):
            run_command(words)
    shown = re.findall(r"\| (.+) \| (\S+) ± (\S+) \|", TUTORIAL.read_text("utf-8"))
    scores = pd.read_csv("scores.csv", index_col="method")[["micro_f1", "micro_f1_std"]]
    assert {name for name, *_ in shown} == set(scores.index)
    for name, mean, std in shown:
        assert scores.loc[name].tolist() == pytest.approx([float(mean), float(std)], abs=0.015)
    assert pd.read_excel("predictions.xlsx")["label"].count() == 224


def test_the_example_files_are_what_their_script_makes():
    interactions, proteins = tables()
    pd.testing.assert_frame_equal(pd.read_csv(SYNTHETIC / "interactions.tsv", sep="\t"), interactions)
    pd.testing.assert_frame_equal(pd.read_excel(SYNTHETIC / "proteins.xlsx"), proteins)


@pytest.mark.parametrize("name", generate.PAGES)
def test_the_reference_is_up_to_date(name):
    is_current = (generate.FOLDER / name).read_text("utf-8") == generate.render(name)
    assert is_current, f"docs/reference/{name} is stale. Renew it with `{generate.COMMAND}`."


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


@each_page(PAGES)
def test_links_lead_somewhere(page):
    assert [target for target, _ in links(page) if not target.exists()] == []
    assert [
        (target, anchor) for target, anchor in links(page) if anchor and anchor not in anchors(target)
    ] == []


def test_the_pages_that_the_source_names_exist():
    source = "\n".join(file.read_text("utf-8") for file in ROOT.glob("embedlab/**/*.py"))
    assert [name for name in re.findall(r"docs/[\w/-]+\.md", source) if not (ROOT / name).exists()] == []


def test_the_readme_names_every_method_and_page():
    readme, *others = PAGES
    assert set(registry()) <= set(re.findall(r"`(\w+)`", readme.read_text("utf-8")))
    assert set(others) <= {target for target, _ in links(readme)}

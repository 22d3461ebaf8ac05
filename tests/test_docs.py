"""The examples in the docs are run, and their links followed."""

import re
import shlex
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner
from nbclient import NotebookClient

from embedlab.cli import main
from embedlab.methods import registry
from tests.making import communities

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)[1]


def test_the_reference_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in block("docs/reference.md", "sh").splitlines():
        result = CliRunner().invoke(main, shlex.split(line)[1:], catch_exceptions=False)
        assert result.exit_code == 0, (line, result.stderr)


def test_the_reference_python_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(block("docs/reference.md", "python"), {})
    assert {"vectors.parquet", "roles.model"} < {path.name for path in tmp_path.iterdir()}


def test_the_example_method_embeds():
    exec(block("docs/architecture.md", "python"), scope := {"__name__": __name__})
    assert scope["SmoothNoise"](dim=4).embed(communities()).vectors.shape == (90, 4)


def test_the_notebook_runs(tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert notebook.cells[-1].outputs[0].data["text/plain"] == "(400, 32)"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_names_every_method():
    assert set(registry()) <= set(re.findall(r"`(\w+)`", (ROOT / "README.md").read_text("utf-8")))

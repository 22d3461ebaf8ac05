"""`embedlab embed --extend`."""

import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import embedlab as el
from embedlab.cli import main


def run(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = "from,to\n" + "".join(f"{u},{v}\n" for u, v in el.load_dataset("karate").pairs)
    Path("old.csv").write_text(old)
    Path("all.csv").write_text(old + "Ann,0\nAnn,32\nBob,Ann\n")


@pytest.mark.parametrize(
    ("method", "training", "extending"),
    [
        ("fastrp", "", ""),
        ("poincare", "", "-m poincare"),
        ("role2vec", "--save-model m.model", "--model m.model"),
    ],
)
def test_the_command_keeps_the_old_lines_and_agrees_with_python(method, training, extending):
    run(f"embed old.csv -m {method} --set dim=4 -o before.csv {training}")
    assert "New nodes placed" in run(f"embed all.csv --extend before.csv -o after.csv {extending}").stderr
    assert set(Path("before.csv").read_text().splitlines()) < set(Path("after.csv").read_text().splitlines())
    expected = el.embed(el.read_graph("old.csv"), method, dim=4).extend(el.read_graph("all.csv"))
    assert np.array_equal(el.read_vectors("after.csv"), expected.vectors)


def test_check_reports_both_scores():
    result = run("embed football -m fastrp --check -o vectors.csv --json")
    assert f"is {json.loads(result.stdout)['check']['extended']:.3f} when they are placed" in result.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--extend long.csv -m poincare", "not in the Poincaré ball"),
        ("--extend long.csv --check", "Name the method"),
        ("--extend long.csv -m role2vec --save-model m.model", "trains no model"),
        ("--extend missing.csv", "missing.csv"),
    ],
)
def test_bad_input_gets_a_sentence(options, cause):
    Path("long.csv").write_text("id,x,y\n0,3,4\n1,0.5,0\n")
    result = run(f"embed all.csv -o after.csv {options}")
    assert result.exit_code != 0
    assert cause in result.stderr

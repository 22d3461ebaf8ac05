"""`embedlab groups` and `embedlab audit`, beside the functions of the same names."""

import json

import pandas as pd
import pytest
from click.testing import CliRunner

import embedlab as el
from embedlab.cli import main


def run(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("options", "keywords", "count"),
    [
        ("", {}, 4),
        ("--resolution 0.5", {"resolution": 0.5}, 2),
        ("--by club", {"by": "club"}, 2),
        ("-m fastrp --set dim=8 --clusters 3", {"method": "fastrp", "dim": 8, "clusters": 3}, 3),
        ("-m fastrp --by louvain", {}, 4),
        ("--by kmeans", {"method": "deepwalk"}, 2),
    ],
)
def test_the_command_its_files_and_python_give_the_same_groups(options, keywords, count):
    printed = json.loads(run(f"groups karate {options} --json -o groups.csv --members nodes.csv").stdout)
    assert printed == el.groups(el.load_dataset("karate"), **keywords).to_dict("records")
    assert len(printed) == count
    assert pd.read_csv("groups.csv")["name"].tolist() == [each["name"] for each in printed]
    members = pd.read_csv("nodes.csv", dtype="str").groupby("group_name")["id"].agg(list).to_dict()
    assert members == {each["name"]: each["members"] for each in printed}


def test_a_trait_has_its_shares_and_false_discovery_rate():
    first = json.loads(run("groups karate --json").stdout)[0]
    assert (first["group"], first["name"], first["size"], first["hubs"][0]) == (1, "Officer", 14, "33")
    trait = first["traits"][0]
    assert [trait[key] for key in ("column", "value", "share", "overall")] == [
        "club",
        "Officer",
        13 / 14,
        0.5,
    ]
    assert trait["q"] < 0.001
    assert "club: Officer" in run("groups karate").stdout


def test_the_audit_is_printed_and_saved():
    result = run("audit karate -m spectral --set dim=2 -o nodes.csv")
    saved = pd.read_csv("nodes.csv", dtype={"id": "str", "rank": "Int64"})
    pd.testing.assert_frame_equal(
        saved, el.audit(el.load_dataset("karate"), "spectral", dim=2), check_dtype=False
    )
    assert saved.sort_values("rank")["reason"].iloc[0] in result.stdout.splitlines()[1]
    right = (saved["label"] == saved["suggested_label"]).sum()
    assert f"predict the labels of {right} of 34 nodes" in result.stderr
    rows = json.loads(run("audit les-miserables -m fastrp --json").stdout)
    assert (len(rows), {row["label_doubt"] for row in rows}) == (77, {None})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("groups karate --by clubs", "Did you mean 'club'?"),
        ("groups karate --resolution 0", "resolution must be a number from 0.01 to 100"),
        ("groups karate --resolution nan", "resolution must be"),
        ("groups karate -m fastrp --clusters 1", "clusters must be a whole number from 2"),
        ("groups karate --nodes masses.csv --by mass", "measurements"),
        ("groups karate --nodes masses.csv --members masses.csv", "one of the input files"),
        ("audit karate -m fastrp -o nodes.pdf", ".csv"),
    ],
)
def test_bad_input_gets_a_sentence(line, cause):
    pd.DataFrame({"id": range(34), "mass": [row + 0.5 for row in range(34)]}).to_csv(
        "masses.csv", index=False
    )
    result = run(line)
    assert result.exit_code == 2
    assert cause in result.stderr

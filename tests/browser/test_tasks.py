import re

import pytest

from embedlab.runs.evaluation.successive_halving import BUDGET


@pytest.mark.parametrize(
    ("task", "tabs"),
    [
        ("Node classification", ["Per class", "Per node", "Table"]),
        ("Link prediction", ["Edge operators", "Table"]),
        ("Community detection", ["Table"]),
        ("Reconstruction", []),
    ],
)
def test_every_task_is_scored_beside_its_baselines(arrive, task, tabs):
    visitor = arrive("/evaluate")
    visitor.switch(task)
    for tab in tabs:
        visitor.settle()
        visitor.tab(tab)
    visitor.settle()
    visitor.reads("(baseline)")
    visitor.go_to("Compare")
    visitor.tab("Stability")
    visitor.reads("random seeds, on the same splits")


@pytest.mark.parametrize("task", ["Node classification", "Link prediction"])
def test_a_cell_of_a_sweep_opens_its_run_with_the_same_score(arrive, task):
    visitor = arrive("/tune")
    visitor.switch(task)
    visitor.settle()
    visitor.type("Return parameter p: values", "0.25")
    visitor.settle()
    visitor.sees("nested estimate")
    visitor.settle()
    cell = visitor.page.locator(".st-key-sweep .plot").evaluate("plot => plot.data[0].text[4][0]")
    figure = re.sub("</?b>", "", cell).replace("<br>", " ")
    visitor.click_on("sweep", 4)
    visitor.sees("p=0.25, q=4")
    visitor.settle()
    assert re.match(f"{task}: .* {figure}", visitor.page.locator(".score-line").inner_text())
    visitor.go_to("Evaluate")
    visitor.reads(f"node2vec (p=0.25, q=4), at {figure}")


def test_the_race_recommends_with_a_nested_estimate(arrive):
    visitor = arrive("/tune")
    visitor.switch("Find the best for me")
    visitor.nudge(BUDGET.label, "Home")
    visitor.press("Find the best in 10 s")
    visitor.sees("nested estimate")
    visitor.settle()
    table = visitor.page.get_by_test_id("stDataFrame")
    assert table.locator("th").all_text_contents()[:2] == ["Method", "Splits"]
    assert "None" not in table.locator("td").all_text_contents()


def test_predictions_come_with_their_held_out_scores(arrive):
    visitor = arrive("/predict")
    visitor.reads("The likeliest missing links. On held-out data")
    visitor.switch("Nodes like these")
    visitor.type("Nodes that you know belong together: ids or names", "4\n5\n6\n10")
    visitor.reads("Ranked by similarity to 4 known nodes. On held-out data")
    visitor.settle()
    assert {4, 5, 6, 10, 16} < visitor.highlighted()


def test_the_quick_study_fills_every_part(arrive):
    visitor = arrive("/study")
    visitor.sees("DeepWalk", "node2vec", "GraphSAGE", "HopGAT")
    parts = {
        "Scores": "Majority",
        "Graphs": "transitivity",
        "Ablations": "Walks not ranked",
        "Scaling": "One run each",
    }
    for tab, text in (parts | {"Robustness": "Each level is one random graph"}).items():
        visitor.tab(tab)
        visitor.reads(text)

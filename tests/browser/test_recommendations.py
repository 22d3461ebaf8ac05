from io import BytesIO

import pandas as pd

import embedlab as el
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.share_link import Link
from embedlab.runs.workspace.state import Workspace

ORIGIN = Origin("ratings", settings={"readers": 100, "books": 120})


def arrive_with_ratings(arrive, page):
    return arrive(f"/{page}?view={Link(Workspace(ORIGIN.load(), ORIGIN)).to_text()}")


def test_a_reader_gets_a_list_with_reasons_that_is_part_of_everybodys_file(arrive):
    graph, visitor = ORIGIN.load(), arrive_with_ratings(arrive, "predict")
    name = graph.names[graph.row("L7")]
    visitor.type("Recommend to (name or id)", name)
    visitor.reads(f"The top 20 for {name}.")
    visitor.reads("tested on the future")
    visitor.settle()
    rows = visitor.page.locator(".reading tr").all()[1:]
    shown = [row.locator("td").all_inner_texts()[1:3] for row in rows]
    lists = pd.read_csv(BytesIO(visitor.download(lambda: visitor.press("All lists"))))
    assert len(lists) == 100 * 20
    assert shown == lists.loc[lists["source"] == "L7", ["target name", "because of"]].to_numpy().tolist()
    assert set(shown[0][1].split("; ")) <= set(graph.names[graph.neighbours(graph.row("L7"))])
    visitor.type("Recommend to (name or id)", "Nobody at all")
    visitor.page.get_by_role("alert").filter(has_text="Nobody at all").wait_for()


def test_ranking_is_scored_as_in_python_and_can_be_compared_and_tuned(arrive):
    recall = el.evaluate(ORIGIN.load(), "node2vec", task="rank")["recall"].iloc[0]
    visitor = arrive_with_ratings(arrive, "evaluate")
    visitor.switch("Ranking")
    visitor.reads(f"node2vec, at {recall:.3f}")
    visitor.reads("5 disjoint groups of sources")
    visitor.go_to("Compare")
    visitor.reads("Three-step walk (baseline)")
    visitor.go_to("Tune")
    visitor.settle()
    visitor.type("Return parameter p: values", "1")
    visitor.sees("nested estimate")

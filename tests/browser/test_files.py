import io
from xml.etree import ElementTree

import networkx as nx
import pandas as pd

from tests.browser.page_object import Visitor
from tests.server_fixture import APP, serving

NAMES = [
    "<img src=x onerror=alert(1)>",
    "**x**",
    "=1+1",
    "</script><script>alert(2)</script>",
    ":red[x]",
    "01",
]
CLASSES = ["<b>bold</b>", "$a$ **b** www.example.com"]


def hostile_files():
    ids = NAMES + [f"n{number}" for number in range(18)]
    network = nx.relabel_nodes(nx.planted_partition_graph(2, 12, 0.7, 0.05, seed=0), dict(enumerate(ids)))
    nodes = pd.DataFrame({"id": ids, "<i>kind</i>": [CLASSES[0]] * 12 + [CLASSES[1]] * 11 + [""]})
    return nx.to_pandas_edgelist(network).to_csv(index=False).encode(), nodes.to_csv(index=False).encode()


def open_hostile_graph(visitor):
    edges, nodes = hostile_files()
    visitor.upload(0, "**edges**.csv", edges)
    visitor.upload(1, "nodes.csv", nodes)
    visitor.reads(NAMES[0])
    visitor.open_previewed("24 nodes")


def test_users_text_stays_text_on_every_page_and_in_every_export(arrive, tmp_path):
    visitor = arrive("/graph")
    open_hostile_graph(visitor)
    visitor.reads("**edges**")
    for page in ("Evaluate", "Predict", "Compare", "Explore"):
        visitor.go_to(page)
        visitor.settle()
        if page == "Evaluate":
            matrix = visitor.page.locator(".st-key-confusion-matrix")
            matrix.hover()
            cells = visitor.download(matrix.get_by_role("button", name="SVG").click).decode()
            assert (cells.count("fill: rgb(58, 143, 212)"), "<image" in cells) == (4, False)
        if page == "Compare":
            (tmp_path / "report.html").write_bytes(visitor.download(lambda: visitor.press("Report")))
    visitor.type("Find a node", "<img")
    visitor.reads("Graph neighbours")
    assert visitor.page.locator(".heading b").inner_text() == NAMES[0]
    assert set(CLASSES[:1]) < set(visitor.page.locator(".map-legend .name span").all_text_contents())
    visitor.tab("Ego network")
    visitor.settle()
    frame = visitor.page.locator(".st-key-side iframe").content_frame
    frame.locator("canvas").hover()
    saved = {
        kind: visitor.download(frame.get_by_role("button", name=kind).click)
        for kind in ("SVG", "PNG", "HTML")
    }
    assert NAMES[1] in [text.text for text in ElementTree.fromstring(saved["SVG"]).iterfind("{*}text")]
    assert (saved["PNG"][1:4], b"vis.Network" in saved["HTML"]) == (b"PNG", True)
    assert visitor.page.locator("img[src=x], a[href*='example.com'], .katex").count() == 0

    visitor.page.locator(".st-key-map .plot").hover()
    visitor.press("Save figure")
    dialog = visitor.page.get_by_role("dialog")
    drawing = ElementTree.fromstring(visitor.download(dialog.get_by_role("button", name="SVG").click))
    assert set(CLASSES) < {text.text for text in drawing.iterfind(".//{*}text")}
    (tmp_path / "map.html").write_bytes(visitor.download(dialog.get_by_role("button", name="HTML").click))
    dialog.get_by_role("button", name="Close").click()
    visitor.settle()

    visitor.press("Export")
    visitor.settle()
    network = nx.read_graphml(io.BytesIO(visitor.download(lambda: visitor.press("GraphML"))))
    assert set(NAMES) < set(network)
    assert {"x", "y", "community", "predicted_label"} < set(network.nodes["n17"])
    assert set(NAMES) < set(
        pd.read_excel(io.BytesIO(visitor.download(lambda: visitor.press("Excel"))), dtype=str)["id"]
    )

    for name, figures in (("map.html", 1), ("report.html", 3)):
        visitor.page.goto((tmp_path / name).as_uri())
        visitor.page.wait_for_selector(".legendtext")
        assert visitor.page.locator(".js-plotly-plot").count() == figures


def test_a_bad_file_is_refused_and_the_open_graph_stays(arrive):
    visitor = arrive("/graph")
    visitor.upload(0, "edges.csv", b"source,target,weight\na,b,1\nb,c,heavy\nc,d,2\nd,b,3\n")
    visitor.reads("'heavy', which is not a number")
    visitor.reads("34 nodes")
    visitor.set_role("weight", "Not used")
    visitor.open_previewed("4 nodes · 4 edges")
    for page in ("Explore", "Evaluate", "Compare", "Tune", "Predict"):
        visitor.go_to(page)
        visitor.settle()


def test_a_workspace_with_a_pasted_label_and_imported_vectors_reopens_elsewhere(arrive):
    visitor = arrive("/graph")
    visitor.tab("Classes and filters")
    visitor.page.get_by_label("Or paste ids or names").fill("0\n1\n2\n3\n7\n13")
    visitor.press("Apply")
    visitor.settle()
    visitor.tab("Vectors from elsewhere")
    visitor.settle()
    vectors = "".join(f"{node} {node % 3} {node % 5} 1\n" for node in range(34))
    visitor.page.locator("[data-testid=stMain] input[type=file]").set_input_files(
        {"name": "mine.emb", "mimeType": "", "buffer": f"34 3\n{vectors}".encode()}
    )
    visitor.sees("mine.emb", "listed")
    visitor.go_to("Graph")
    visitor.settle()
    saved = visitor.download(lambda: visitor.press("Workspace"))

    other = arrive("/graph")
    other.upload(0, "karate.embedlab", saved)
    other.press("Open workspace")
    other.settle()
    other.go_to("Explore")
    other.sees("mine.emb", "listed")


def test_a_generated_graph_follows_its_sliders(arrive):
    visitor = arrive("/graph")
    visitor.switch("Generate")
    visitor.settle()
    visitor.page.get_by_test_id("stBaseButton-primary").filter(has_text="Generate").click()
    visitor.reads("600 nodes")
    visitor.nudge("Nodes", "ArrowLeft")
    visitor.reads("300 nodes")


def test_on_a_shared_server_the_code_lets_people_in_and_an_upload_stays_private(browser):
    owner, other = Visitor(browser), Visitor(browser)
    with serving([*APP, "--access-code", "class-of-27"]) as address:
        for visitor in (owner, other):
            visitor.page.goto(f"{address}/graph")
            visitor.page.get_by_label("access code").fill("class-of-27")
            visitor.press("Enter")
            visitor.reads("34 nodes")
        open_hostile_graph(owner)
        for visitor, size in ((other, "34 nodes"), (owner, "24 nodes")):
            visitor.page.reload()
            visitor.settle()
            assert size in visitor.page.locator(".open-graph").inner_text()
            assert visitor.faults == []
            visitor.context.close()

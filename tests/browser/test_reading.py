"""Reading files in the app: roles, questions, node tables and filters."""

from io import BytesIO

import numpy as np
import pandas as pd

from embedlab.io.preview import MAX_WHOLE_BYTES
from embedlab.ui.widgets.option_names import CONTROLS
from tests.ui.flags import flags_in_messages

RATINGS = [(1, 1), (1, 2), (2, 2), (2, 3), (3, 3), (3, 4), (4, 5), (4, 6), (1, 5)]
CONTACTS = b"""source,target,relation,date
a,b,mail,2019-01-05
b,c,mail,2020-03-01
c,d,mail,2021-07-09
d,e,"call, missed",2019-02-01
e,f,"call, missed",2021-02-01
f,a,visit,2020-06-01
"""


def ratings(header):
    return (header + "".join(f"{user},{film},{3 + user % 3}\n" for user, film in RATINGS)).encode()


def text_of(visitor, selector):
    return " ".join(visitor.page.locator(selector).all_inner_texts())


def can_open(visitor):
    return visitor.page.get_by_role("button", name="Open graph").is_enabled()


def apply(visitor, size, button="Apply"):
    visitor.press(button)
    visitor.has_open(size)


def test_an_ambiguous_file_is_settled_by_one_click(arrive):
    visitor = arrive("/graph")
    visitor.upload(0, "pairs.csv", b"0,0,1,2,3,4,5\n1,2,2,3,4,5,0\n")
    assert not can_open(visitor)
    cards = visitor.page.locator("[class*=st-key-card-]")
    assert cards.count() == visitor.page.locator("[class*=st-key-card-] .scatterlayer").count() > 1
    for _ in range(2):
        visitor.choose_reading("A row of sources")
        assert (cards.count(), text_of(visitor, ".counts b")) == (0, "6 nodes, 7 edges")
        visitor.press("Undo my choices")
        visitor.settle()
    visitor.choose_reading("A row of sources")
    visitor.upload(1, "nodes.csv", b"id,kind\n0,a\n1,a\n2,a\n3,b\n4,b\n5,b\n")
    visitor.open_previewed("6 nodes · 7 edges")
    visitor.reads("Classes come from 'kind'")


def test_a_question_that_only_the_whole_file_raises_gets_the_same_cards(arrive):
    row = b"a rather long name,another rather long name,1\n"
    rows = row * (MAX_WHOLE_BYTES // len(row) + 1)
    visitor = arrive("/graph")
    visitor.upload(0, "long.csv", b"source,target,weight\n" + rows + b"x,y,-1\ny,z,1\n")
    assert "2 nodes, 1 edge In the first rows only." in " ".join(text_of(visitor, ".counts").split())
    visitor.press("Open graph")
    visitor.reads("Edges of negative weight: 1 of")
    visitor.settle()
    assert "first rows" not in text_of(visitor, ".counts")
    visitor.choose_reading("absolute values")
    visitor.has_open("5 nodes · 3 edges")


def test_a_role_menu_changes_the_graph(arrive):
    visitor = arrive("/graph")
    visitor.upload(0, "trips.csv", b"from,to,hub,weight\na,b,x,1\nb,c,x,2\nc,d,x,3\nd,a,y,4\n")
    assert (visitor.roles(), text_of(visitor, ".counts b")) == (
        ["Source", "Target", "Not used", "Weight"],
        "4 nodes, 4 edges",
    )
    visitor.set_role("to", "Not used")
    visitor.reads("Choose the Target")
    assert not can_open(visitor)
    visitor.set_role("hub", "Target")
    visitor.set_role("from", "Target")
    visitor.set_role("weight", "Time")
    assert visitor.roles() == ["Target", "Not used", "Source", "Time"]
    visitor.open_previewed("6 nodes · 4 edges")
    visitor.reads("source 'hub', target 'from', time 'weight'")

    visitor.press("Change how it is read")
    visitor.settle()
    assert visitor.roles() == ["Target", "Not used", "Source", "Time"]
    visitor.set_role("to", "Source")
    visitor.open_previewed("4 nodes · 4 edges")


def test_a_file_that_replaces_another_inherits_none_of_its_roles(arrive):
    visitor = arrive("/graph")
    for header in ("from,to", "source,target", "from,to"):
        visitor.upload(0, "edges.csv", f"{header}\na,b\nb,c\n".encode())
        assert (visitor.roles(), text_of(visitor, ".notice")) == (["Source", "Target"], "")
    visitor.set_role("from", "Target")
    visitor.upload(0, "edges.csv", b"from,to\nx,y\n")
    assert visitor.roles() == ["Source", "Target"]


def test_users_and_films_take_a_node_table_each(arrive):
    films = "".join(
        f"{film},Film {film},{'drama' if film % 2 else 'comedy'},{film}\n" for film in range(1, 7)
    )
    visitor = arrive("/graph")
    visitor.upload(0, "ratings.csv", ratings("userId,movieId,rating\n"))
    visitor.upload(1, "movies.csv", f'movieId,title,genre,"Length, min"\n{films}'.encode())
    assert visitor.roles("nodes-0") == ["Id", "Name", "Class", "Not used"]
    visitor.open_previewed("10 nodes · 9 edges")
    visitor.reads("movie (6), user (4)")

    visitor.tab("Classes and filters")
    visitor.choose("Feature columns", "Length, min")
    visitor.page.keyboard.press("Escape")
    apply(visitor, "10 nodes")
    assert "Features 1" in " ".join(text_of(visitor, ".facts").split())

    visitor.upload(1, "users.csv", b"userId,job\n1,cook\n2,cook\n3,nurse\n4,nurse\n")
    assert (visitor.roles("nodes-0")[2], visitor.roles("nodes-1")) == ("Class", ["Id", "Not used"])
    visitor.open_previewed("10 nodes")
    assert "Length, min" in text_of(visitor, "[data-testid=stMultiSelect]")
    visitor.tab("Overview")
    for sentence in ("Joined movies.csv", "Joined users.csv", "Classes come from 'genre'", "Took 1 feature"):
        visitor.reads(sentence)

    visitor.press("Change how it is read")
    visitor.settle()
    visitor.page.get_by_role("button", name="Remove", exact=True).first.click()
    visitor.settle()
    visitor.open_previewed("10 nodes")
    edits, report = visitor.page.locator(".bullets").all_inner_texts()
    assert "Removed movies.csv" in edits
    assert ("movies.csv" in report, "users.csv" in report) == (False, True)


def test_edges_are_filtered_by_type_and_time_and_come_back(arrive):
    visitor = arrive("/graph")
    visitor.upload(0, "contacts.csv", CONTACTS)
    visitor.open_previewed("6 nodes · 6 edges")
    visitor.reads("mail (3), call, missed (2), visit (1)")
    visitor.reads("from 2019-01-05 to 2021-07-09")
    visitor.tab("Classes and filters")
    for kind, size in (("mail", "4 nodes · 3 edges"), ("call, missed", "6 nodes · 5 edges")):
        visitor.choose("Edge types to keep", kind)
        visitor.page.keyboard.press("Escape")
        apply(visitor, size)
    visitor.type("Since", "soon")
    visitor.reads("as a date such as 2024-01-31 (Since).")
    visitor.type("Since", "2020")
    visitor.has_open("5 nodes · 3 edges")
    visitor.reads("Before any filter, the times run from 2019-01-05")
    apply(visitor, "6 nodes · 6 edges", "Remove filters")
    assert visitor.page.get_by_label("Since", exact=True).input_value() == ""
    visitor.upload(1, "teams.csv", b"id,team\na,x\nb,x\nc,x\nd,y\ne,y\nf,y\n")
    assert visitor.roles("nodes-0") == ["Id", "Class"]


def test_a_correlation_matrix_offers_its_readings_and_another_can_be_taken_later(arrive):
    names = list("abcdefgh")
    matrix = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 8)), columns=names).corr()
    upper = matrix.to_numpy()[np.triu_indices(8, 1)]
    strongest = matrix.abs().mask(np.eye(8, dtype=bool)).idxmax()
    visitor = arrive("/graph")
    visitor.upload(0, "correlations.csv", matrix.to_csv().encode())
    visitor.choose_reading("Positive edges only")
    visitor.open_previewed(f"8 nodes · {(upper > 0).sum()} edges")
    visitor.tab("Classes and filters")
    visitor.choose("Negative weights", "Take absolute values")
    apply(visitor, "8 nodes · 28 edges")
    visitor.type("Strongest edges per node", "1")
    visitor.has_open(f"8 nodes · {len({frozenset(pair) for pair in strongest.items()})} edges")
    apply(visitor, "8 nodes · 28 edges", "Remove filters")


def test_the_edge_sheets_of_a_workbook_are_chosen_from_cards_and_from_a_list(arrive):
    with pd.ExcelWriter(stream := BytesIO()) as book:
        for name, rows in {
            "2019": {"source": list("abc"), "target": list("bca")},
            "2020": {"from": list("abcd"), "to": list("bcde")},
            "Nodes": {"id": list("abcde"), "team": list("xxyyy")},
        }.items():
            pd.DataFrame(rows).to_excel(book, sheet_name=name, index=False)
    visitor = arrive("/graph")
    visitor.upload(0, "years.xlsx", stream.getvalue())
    visitor.choose_reading("2019")
    visitor.set_role("source", "Target")
    visitor.choose("Sheet", "2020")
    visitor.settle()
    assert (visitor.roles(), visitor.roles("nodes-0")) == (["Source", "Target"], ["Id", "Class"])
    visitor.open_previewed("5 nodes · 4 edges")
    visitor.reads("not used: 2019 (Sheet, Node sheet).")


def unreachable_controls(visitor):
    if not visitor.page.get_by_text("Columns, by name or number").is_visible():
        visitor.switch("More ways to read")
    if not visitor.page.get_by_label("Edges", exact=True).is_visible():
        visitor.switch("Features, or pasted edges")
    visitor.settle()
    labels = visitor.page.get_by_test_id("stWidgetLabel").filter(visible=True).all_inner_texts()
    return {CONTROLS[flag] for flag in flags_in_messages()} - {label.strip() for label in labels}


def test_every_control_that_a_message_can_name_is_at_hand(arrive):
    visitor = arrive("/graph")
    visitor.upload(1, "strangers.csv", b"id,kind\nx,a\ny,b\n")
    visitor.reads("choose the id column (Id column).")
    assert unreachable_controls(visitor) == set()

    visitor.upload(0, "noise.bin", bytes(range(256)))
    visitor.reads("(Encoding)")
    assert unreachable_controls(visitor) == set()
    visitor.press("Discard")
    visitor.settle()

    # Features are read only on opening.
    visitor.upload(2, "features.csv", b"id,size\nx,0.5\ny,1.5\n")
    visitor.press("Open graph")
    visitor.reads("choose the id column (Id column).")
    assert unreachable_controls(visitor) == set()
    visitor.press("Discard")

    visitor.tab("Classes and filters")
    visitor.type("Minimum degree", "30")
    visitor.reads("(Minimum degree).")
    visitor.press("Change how it is read")
    visitor.reads("More ways to read")
    visitor.settle()
    assert unreachable_controls(visitor) == set()
    assert "--" not in text_of(visitor, ".notice")

import re

from pybtex.database import parse_string

from tests.figures.paper.reading import pdf_text, poppler, svg_texts


def opened(visitor, button):
    visitor.press(button)
    dialog = visitor.page.get_by_role("dialog").filter(has_text="Export the figure")
    dialog.locator("img").wait_for()
    visitor.settle()
    return dialog


def test_export_gives_a_pdf_as_set_in_the_preview_with_its_methods_and_references(arrive):
    visitor = arrive()
    visitor.choose("Colour by", "Louvain community")
    visitor.sees("UMAP", "Community")
    visitor.press("Export")
    dialog = opened(visitor, "Figure for a paper")
    visitor.type("Title", "A $5 <club>")
    visitor.settle()
    visitor.type("Width (mm)", "85")
    visitor.reads("85 ×")
    pdf = visitor.download(dialog.get_by_role("button", name="PDF").click)
    assert re.search(rb"Page size: +240\.9", poppler("pdfinfo", pdf))
    assert all(text in pdf_text(pdf) for text in ("A $5 <club>", "The network", "node2vec", "Community"))
    assert "Louvain method" in dialog.locator("code").first.inner_text()
    visitor.tab("BibTeX")
    bibtex = visitor.download(dialog.get_by_role("button", name="References").click).decode()
    assert {"grover2016node2vec", "mcinnes2018umap"} < set(parse_string(bibtex, "bibtex").entries)

    dialog.get_by_role("button", name="Close").click()
    visitor.choose("Colour by", "Degree")
    visitor.sees("Degree")
    visitor.settle()
    assert dialog.count() == 0


def test_the_maps_own_button_exports_it_as_zoomed(arrive):
    visitor = arrive()
    visitor.sees("UMAP")
    visitor.settle()

    def names():
        visitor.page.locator(".st-key-map .plot").hover()
        dialog = opened(visitor, "Save figure")
        texts = svg_texts(visitor.download(dialog.get_by_role("button", name="SVG").click))
        dialog.get_by_role("button", name="Close").click()
        visitor.settle()
        return sum(text.isdigit() for text in texts)

    whole = names()
    visitor.page.locator(".st-key-map .plot").hover()
    for _ in range(2):
        visitor.page.locator(".st-key-map [data-title='Zoom in']").click()
        visitor.settle()
    assert names() < whole / 2 and whole > 50

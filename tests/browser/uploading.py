"""Uploading files only to let go of them, and what the server holds afterwards."""

import psutil


def upload_and_let_go(visitor, folder, number, megabytes, opens):
    """The file is discarded or, if it `opens`, opened and then closed. No two are alike."""
    note, file = "x" * 1000, folder / "edges.csv"
    rows = range(int(1000 * megabytes))
    file.write_text(
        "from,to,note\n" + "".join(f"a{number}-{row % 99},a{number}-{row % 100},{note}\n" for row in rows)
    )
    visitor.page.locator("input[type=file]").first.set_input_files(file)
    visitor.reads("Check how the files will be read")
    visitor.settle()
    if opens:
        visitor.open_previewed("100 nodes")
        visitor.page.locator(".st-key-graphs button").first.click()
        row = visitor.page.locator("[class*=st-key-graph-]").filter(has_text="100 nodes")
        row.get_by_role("button", name="Close").click()
        visitor.has_open("34 nodes")
    else:
        visitor.press("Discard")
        visitor.reads("Transitivity")


def server_process(address):
    port = address.rpartition(":")[2]
    return next(each for each in psutil.Process().children() if port in each.cmdline())


def server_megabytes(address):
    return server_process(address).memory_info().rss / 1e6

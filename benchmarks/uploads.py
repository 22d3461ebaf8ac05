"""The server's memory while a visitor uploads files and lets go of them, in Chromium."""

import argparse
import os
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.harness import print_rows
from tests.browser.page_object import Visitor, launch
from tests.browser.uploading import server_megabytes, upload_and_let_go
from tests.server_fixture import APP, serving


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--uploads", type=int, default=200)
    parser.add_argument("--megabytes", type=float, default=10)
    options, rows = parser.parse_args(), []
    with (
        tempfile.TemporaryDirectory() as home,
        serving(APP, env=os.environ | {"EMBEDLAB_HOME": home, "EMBEDLAB_DATA": home}) as address,
        sync_playwright() as playwright,
    ):
        visitor = Visitor(launch(playwright, "--disable-gpu-compositing"))
        visitor.page.goto(f"{address}/graph")
        for count in range(1, options.uploads + 1):
            upload_and_let_go(visitor, Path(home), count, options.megabytes, opens=count % 5 == 0)
            if count % max(options.uploads // 10, 1) == 0:
                rows.append({"uploads": count, "server's memory": f"{server_megabytes(address):,.0f} MB"})
    print_rows(rows)


if __name__ == "__main__":
    main()

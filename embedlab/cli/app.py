import click

from embedlab.cli.options import graph_argument, load
from embedlab.io.archive import is_workspace
from embedlab.runs.origin import Origin
from embedlab.runs.workspace import Workspace
from embedlab.runs.workspace_file import read_workspace
from embedlab.ui.launch import serve


@click.command("app")
@click.option("--port", type=click.IntRange(1, 65535), help="[default: the first free one from 8501]")
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
@graph_argument(required=False)
def command(origin: Origin | None, port: int | None, no_browser: bool) -> None:
    """Open the app in a browser, on GRAPH if given: a file, a dataset's name or a workspace."""
    first = None
    if origin is not None:
        first = (
            read_workspace(origin.source) if is_workspace(origin.source) else Workspace(load(origin), origin)
        )
    serve(first, port, open_browser=not no_browser)

import click

from embedlab.ui.launch import serve


@click.command("app", context_settings={"ignore_unknown_options": True})
@click.argument("graph", nargs=-1, type=click.UNPROCESSED, metavar="[GRAPH]")
@click.option("--port", type=click.IntRange(1, 65535), help="[default: the first free one from 8501]")
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
def command(graph: tuple[str, ...], port: int | None, no_browser: bool) -> None:
    """Open the app in a browser, on GRAPH if given: a file, a dataset's name or a workspace.

    GRAPH takes the same options as in `embedlab info`.
    """
    first = None
    if graph:
        # Only now, because reading needs pandas, and the server should not wait for that unasked.
        from embedlab.cli.options import workspace_from

        first = workspace_from(graph)
    serve(first, port, open_browser=not no_browser)

"""`embedlab app`: start the web app."""

import click

from embedlab.ui.launch import serve


@click.command("app", context_settings={"ignore_unknown_options": True})
@click.argument("graph", nargs=-1, type=click.UNPROCESSED, metavar="[GRAPH]")
@click.option(
    "--host", default="127.0.0.1", metavar="ADDRESS", help="Serve others too; 0.0.0.0 is every address."
)
@click.option(
    "--access-code",
    envvar="EMBEDLAB_ACCESS_CODE",
    metavar="CODE",
    help="What visitors must type. [default: a new one, unless the host is loopback]",
)
@click.option(
    "--keep-uploads",
    is_flag=True,
    envvar="EMBEDLAB_KEEP_UPLOADS",
    help="With an access code, write visitors' uploads to disk, so that they outlast a restart.",
)
@click.option("--port", type=click.IntRange(1, 65535), help="[default: the first free one from 8501]")
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
def command(
    graph: tuple[str, ...],
    host: str,
    access_code: str | None,
    keep_uploads: bool,
    port: int | None,
    no_browser: bool,
) -> None:
    """Open the app in a browser, on GRAPH if given: a file, a dataset's name or a workspace.

    GRAPH takes the same options as in `embedlab info`.
    """
    first = None
    if graph:
        # Imported late: it loads pandas, which would delay a server that has no graph to read.
        from embedlab.cli.options import workspace_from

        first = workspace_from(graph)
    serve(first, host, port, access_code, keep_uploads, open_browser=not no_browser)

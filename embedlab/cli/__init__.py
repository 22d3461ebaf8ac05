"""The command line. A command's module is imported only when it is called, so help is instant."""

import atexit
import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from embedlab.errors import EXPECTED, format_error

COMMANDS = {
    "app": "Open the app in a browser (the default).",
    "info": "Describe a graph.",
    "methods": "List the methods and their parameters.",
    "datasets": "List the graphs that can be opened by name.",
    "workspaces": "List the workspaces that the app has autosaved.",
    "embed": "Learn vectors and save them.",
    "plot": "Draw a map with names, for a paper.",
    "evaluate": "Score methods beside baselines.",
    "compare": "Show how methods differ: by seed, with fewer labels, node by node.",
    "sweep": "Grid search over a method's settings, with a nested estimate.",
    "recommend": "Find the best method within a time budget.",
    "predict": "Predict missing labels or links, or find nodes like known ones.",
    "groups": "Name and describe communities, clusters or classes.",
    "audit": "Find probably wrong labels, outliers and bridges.",
    "study": "Run the study that proposed HopGAT again.",
}


class Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        # A pipe on Windows has a legacy encoding. What it lacks is escaped, as on standard error.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        return super().main(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        # Imports make many objects and no garbage, so collecting often, or at exit, only takes time.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # As after `| head`; click ends quietly.
        except EXPECTED as error:
            click.echo(f"Error: {format_error(error)}", err=True)
        sys.exit(2)


@click.group(
    cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="embedlab")
@click.pass_context
def main(context: click.Context) -> None:
    """See what a node embedding has learned about a graph, and whether it is any good."""
    if context.invoked_subcommand is None:
        app = import_module(f"{__name__}.app").command
        app.invoke(app.make_context("app", [], context))

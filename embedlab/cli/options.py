"""Options that commands share. Most are generated from parameter declarations."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from embedlab.cli.output import ProgressBar, print_notes
from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.io import ReadOptions
from embedlab.io.writers.tables_and_graphs import TABLE_FORMATS, format_of
from embedlab.params import Param
from embedlab.runs.workspace.file_format import read_workspace
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.origin_preview import is_saved_workspace
from embedlab.runs.workspace.state import Workspace

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
table_option = click.option("-o", "--output", type=Path, help="Also save the table: .csv or .xlsx.")


def stacked(*decorators: Decorator) -> Decorator:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def declared_options(declarations: Iterable[Param]) -> Decorator:
    """An option for each parameter. Its value is text, or None if it was not given."""

    def option(declared: Param) -> Decorator:
        flag = f"--{declared.name.replace('_', '-')}"
        if isinstance(declared.default, bool):
            return click.option(flag, is_flag=True, default=None, help=declared.help)
        kind = "|".join(declared.choices) or ("TEXT" if isinstance(declared.default, str) else "N")
        default = f" [default: {declared.default}]" if declared.default != "" else ""
        return click.option(flag, metavar=kind, help=declared.help + default)

    return stacked(*map(option, declarations))


def given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def graph_argument(command: Command) -> Command:
    """GRAPH and the options for reading it, handed to the command as one `origin`."""

    @wraps(command)
    def with_origin(graph: str, nodes: tuple[str, ...], features: str | None, **others: Any) -> Any:
        options = given({name: others.pop(name) for name in ReadOptions.params()})
        return command(origin=Origin.named(graph, nodes, features, options), **others)

    return stacked(
        click.argument("graph"),
        click.option(
            "--nodes",
            metavar="FILE",
            multiple=True,
            help="A table of node names, labels and other columns. Repeat it for more tables.",
        ),
        click.option("--features", metavar="FILE", help="Features of the nodes."),
        declared_options(ReadOptions.params().values()),
    )(with_origin)


def load(origin: Origin) -> Graph:
    with ProgressBar() as progress:
        graph = origin.load(progress)
    print_notes(graph.report)
    return graph


def workspace_from(words: Sequence[str]) -> Workspace:
    """The workspace that GRAPH and its options name, or a new one on that graph."""

    @click.command()
    @graph_argument
    def opened(origin: Origin) -> Workspace:
        if is_saved_workspace(origin):
            return read_workspace(origin.source)
        return Workspace(load(origin), origin.in_memory())

    return opened.main(list(words), "embedlab app", standalone_mode=False)


def check_output(output: Path, origin: Origin) -> None:
    """Refuse, before any work is done, a file that cannot or must not be written."""
    if not output.parent.is_dir():
        raise EmbedlabError(f"There is no folder {output.parent} to write into. Create it first.")
    inputs = [Path(each) for each in (origin.source, *origin.nodes, origin.features) if isinstance(each, str)]
    if output.exists() and any(each.exists() and output.samefile(each) for each in inputs):
        raise EmbedlabError(f"{output} is one of the input files. Choose another name for the output.")


def check_table_output(output: Path | None, origin: Origin) -> None:
    if output is not None:
        format_of(output, TABLE_FORMATS)
        check_output(output, origin)

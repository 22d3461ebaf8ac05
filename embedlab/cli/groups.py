"""`embedlab groups`: name and describe communities, clusters or classes."""

from pathlib import Path

import click

from embedlab.cli.compute_options import RunOptions, computing_options, run_options
from embedlab.cli.group_options import group_options
from embedlab.cli.options import check_table_output, graph_argument, json_option, load, table_option
from embedlab.cli.output import ProgressBar, print_json, print_notes, print_table, save_table
from embedlab.runs.results.groups.grouping import grouping_of, with_defaults
from embedlab.runs.results.groups.tables import group_records, group_table, member_table, percentage
from embedlab.runs.run import Run
from embedlab.runs.workspace.graph_origin import Origin

MAX_PRINTED = 30


@click.command("groups")
@click.option("-m", "--method", help="The method whose vectors k-means clusters. [default: deepwalk]")
@group_options("What forms the groups. [default: kmeans with -m, or else louvain]")
@table_option
@click.option("--members", type=Path, help="Also save each node's group: .csv or .xlsx.")
@run_options
@computing_options
@json_option
@graph_argument
def command(
    origin: Origin,
    method: str | None,
    by: str | None,
    resolution: float,
    clusters: int | None,
    output: Path | None,
    members: Path | None,
    options: RunOptions,
    as_json: bool,
) -> None:
    """Name the groups of GRAPH, and give each one's size, hubs, cohesion, links and traits."""
    by, method = with_defaults(by, method)
    configured = options.method(method) if method else None
    check_table_output(output, origin)
    check_table_output(members, origin)
    graph = load(origin)
    run = Run(graph, configured, options.seed) if configured else None
    with ProgressBar() as progress:
        grouping = grouping_of(graph, by, run, resolution=resolution, clusters=clusters, progress=progress)
    table = group_table(grouping)
    if as_json:
        print_json(group_records(grouping))
    else:
        best = [summary.traits[0].text if summary.traits else "" for summary in grouping.summaries]
        brief = table[["group", "size"]].assign(
            cohesion=table["cohesion"].map(percentage), name=table["name"], **{"best trait": best}
        )
        print_table(brief[:MAX_PRINTED].rename(columns=str.capitalize))
        if len(table) > MAX_PRINTED:
            print_notes(
                [f"These are the first {MAX_PRINTED} of {len(table):,} groups. -o and --json give all."]
            )
    save_table(table, output)
    save_table(member_table(grouping), members)

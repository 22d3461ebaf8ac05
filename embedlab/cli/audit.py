"""`embedlab audit`: probably wrong labels, outliers and bridges."""

import json
from pathlib import Path

import click
import pandas as pd

from embedlab.cli.compute_options import RunOptions, computing_options, method_option, run_options
from embedlab.cli.group_options import group_options
from embedlab.cli.options import check_table_output, graph_argument, json_option, load, table_option
from embedlab.cli.output import ProgressBar, print_json, print_notes, print_table, save_table
from embedlab.runs.results.audit.ranking import audit_of
from embedlab.runs.results.groups.grouping import LOUVAIN, grouping_of
from embedlab.runs.run import Run
from embedlab.runs.workspace.graph_origin import Origin

MAX_PRINTED = 15


@click.command("audit")
@method_option
@group_options("The groups that bridges join. [default: louvain]")
@table_option
@run_options
@computing_options
@json_option
@graph_argument
def command(
    origin: Origin,
    method: str,
    by: str | None,
    resolution: float,
    clusters: int | None,
    output: Path | None,
    options: RunOptions,
    as_json: bool,
) -> None:
    """Rank the nodes of GRAPH that are worth a look: probably wrong labels, outliers and bridges.

    The first are printed, each with its reason. The saved table scores every node.
    """
    configured = options.method(method)
    check_table_output(output, origin)
    run = Run(load(origin), configured, options.seed)
    with ProgressBar() as progress:
        grouping = grouping_of(
            run.graph,
            by or LOUVAIN,
            run,
            resolution=resolution,
            clusters=clusters,
            progress=progress.part(0, 0),
        )
        audit = audit_of(run, grouping.labels, progress)
    table, reasons = audit.to_frame(), audit.reasons()[:MAX_PRINTED]
    if as_json:
        print_json(json.loads(table.to_json(orient="records")))
    elif len(reasons):
        print_table(pd.DataFrame({"Node": run.graph.names[reasons.index], "Reason": reasons.array}))
    print_notes([audit.tally(), *audit.notes])
    save_table(table, output)

"""`embedlab predict`: missing labels or numbers, missing links and similar nodes."""

from pathlib import Path

import click

from embedlab.cli.compute_options import (
    RunOptions,
    computing_options,
    method_option,
    run_options,
    task_options,
)
from embedlab.cli.options import check_table_output, graph_argument, json_option, load
from embedlab.cli.output import ProgressBar, print_json, print_notes, save_table
from embedlab.runs.evaluation.prediction import PREDICTION_TASKS, predict_for_task
from embedlab.runs.run import Run
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.tasks.base import Task


@click.command("predict")
@method_option
@click.option("-o", "--output", required=True, type=Path, help="Where to save the table: .csv or .xlsx.")
@click.option("--evidence", is_flag=True, help="Add columns with names and the evidence for each row.")
@click.option("--known", default="", metavar="A,B,C", help="For --task alike: the ids or names known.")
@click.option("--node", metavar="NODE", help="For --task link or rank: only the links of this id or name.")
@task_options(PREDICTION_TASKS, without=["known"])
@run_options
@computing_options
@json_option
@graph_argument
def command(
    origin: Origin,
    method: str,
    output: Path,
    evidence: bool,
    known: str,
    node: str | None,
    task: Task,
    options: RunOptions,
    as_json: bool,
) -> None:
    """Predict the missing labels or numbers of GRAPH, its missing links, or nodes like some known ones.

    With --task rank, list the best targets of every source, such as items for every user.
    Labels are learned from all labelled nodes and scored by cross-validation, whatever --train-share says.
    """
    configured = options.method(method)
    check_table_output(output, origin)
    graph = load(origin)
    with ProgressBar() as progress:
        found = predict_for_task(Run(graph, configured, options.seed), task, known or (), node, progress)
    save_table(found.to_frame(evidence), output)
    print_notes([*found.notes, found.held_out_score()])
    if as_json:
        scores = [row.as_json() for row in found.board.rows] if found.board else []
        print_json(
            {"output": str(output), "rows": len(found.table), "held_out": scores, "notes": found.notes}
        )

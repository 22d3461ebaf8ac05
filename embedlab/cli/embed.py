"""`embedlab embed`: learn vectors and save them."""

from pathlib import Path

import click
import pandas as pd

from embedlab.cli.compute_options import RunOptions, computing_options, run_options
from embedlab.cli.options import check_output, check_table_output, graph_argument, json_option, load
from embedlab.cli.output import ProgressBar, print_json, print_notes, save_table
from embedlab.errors import EmbedlabError
from embedlab.io.writers.vectors import vector_format_of
from embedlab.projection import Umap
from embedlab.runs.run import Run
from embedlab.runs.trained_model import Model, check_inductive, load_model
from embedlab.runs.workspace.graph_origin import Origin


@click.command("embed")
@click.option("-m", "--method", "name", help="One of those that `embedlab methods` lists.")
@click.option("-o", "--output", required=True, type=Path, help="Where to save; the extension is the format.")
@click.option("--map", "map_file", type=Path, help="Also save UMAP positions, as .csv or .xlsx.")
@click.option("--save-model", type=Path, help="Also save the trained model of an inductive method.")
@click.option("--model", "trained", type=Path, help="Apply a saved model, in place of training a method.")
@run_options
@computing_options
@json_option
@graph_argument
def command(
    origin: Origin,
    name: str | None,
    output: Path,
    map_file: Path | None,
    save_model: Path | None,
    trained: Path | None,
    options: RunOptions,
    as_json: bool,
) -> None:
    """Learn a vector for every node of GRAPH, a file or a dataset's name, and save them."""
    if (name is None) == (trained is None) or (trained and (options.settings or save_model)):
        raise EmbedlabError("Name a method to train, with -m, or else a saved model alone, with --model.")
    model = load_model(trained) if trained else None
    method = model.method if model else options.method(str(name))
    vector_format_of(output)
    check_output(output, origin)
    check_table_output(map_file, origin)
    if save_model:
        check_inductive(method)
        check_output(save_model, origin)

    run = Run(load(origin), method, options.seed)
    with ProgressBar() as progress:
        embedding = model.embed(run.graph) if model else run.embedding(progress)
    embedding.save(output)
    if map_file:
        with ProgressBar() as progress:
            projected = Umap().project(embedding, progress)
        save_table(pd.DataFrame(projected.points, embedding.ids, ["x", "y"]), map_file)
        print_notes(projected.notes)
    if save_model:
        Model.of(run).save(save_model)
    nodes, dim = embedding.vectors.shape
    print_notes(
        [*embedding.notes, f"{run.marked_title}: wrote {nodes:,} vectors of {dim} dimensions to {output}."]
    )
    if as_json:
        details = {"output": str(output), "nodes": nodes, "dim": dim, "seconds": embedding.seconds}
        print_json({"method": method.name, "params": method.values(), "seed": run.seed, **details})

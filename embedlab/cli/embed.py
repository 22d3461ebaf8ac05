"""`embedlab embed`: learn vectors and save them."""

from dataclasses import replace
from pathlib import Path

import click
import pandas as pd

from embedlab.cli.compute_options import RunOptions, computing_options, run_options
from embedlab.cli.options import check_output, check_table_output, graph_argument, json_option, load
from embedlab.cli.output import ProgressBar, print_json, print_notes, save_table
from embedlab.embedding import Embedding
from embedlab.errors import EmbedlabError
from embedlab.io.writers.vectors import vector_format_of
from embedlab.methods.base import Method
from embedlab.projection import Umap
from embedlab.runs.evaluation.extension_loss import extension_loss
from embedlab.runs.run import Run
from embedlab.runs.trained_model import Model, check_inductive, load_model
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.spaces import COSINE


@click.command("embed")
@click.option("-m", "--method", "name", help="One of those that `embedlab methods` lists.")
@click.option("-o", "--output", required=True, type=Path, help="Where to save; the extension is the format.")
@click.option("--map", "map_file", type=Path, help="Also save UMAP positions, as .csv or .xlsx.")
@click.option("--save-model", type=Path, help="Also save the trained model of an inductive method.")
@click.option("--model", "trained", type=Path, help="Apply a saved model, in place of training a method.")
@click.option(
    "--extend",
    "old",
    type=Path,
    metavar="VECTORS",
    help="Keep these vectors and add the new nodes, without training. -m or --model says what made them.",
)
@click.option(
    "--check", is_flag=True, help="Measure on held-back nodes what extending loses against training."
)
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
    old: Path | None,
    check: bool,
    options: RunOptions,
    as_json: bool,
) -> None:
    """Learn a vector for every node of GRAPH, a file or a dataset's name, and save them."""
    if not (name or trained or old) or (trained and (name or options.settings or save_model)):
        raise EmbedlabError("Name a method to train, with -m, or else a saved model alone, with --model.")
    if not name and (check or options.settings):
        raise EmbedlabError("--check and --set are about training. Name the method too, with -m.")
    if old and save_model:
        raise EmbedlabError("--extend trains no model, so there is none to save. Leave out --save-model.")
    model = load_model(trained) if trained else None
    method = model.method if model else options.method(name) if name else None
    vector_format_of(output)
    check_output(output, origin)
    check_table_output(map_file, origin)
    if method and save_model:
        check_inductive(method)
        check_output(save_model, origin)

    graph = load(origin)
    run = Run(graph, method, options.seed) if method else None
    with ProgressBar() as progress:
        loss = extension_loss(run, progress) if run and check else None
    if old:
        embedding, title = _old_vectors(old, method, model).extend(graph), f"Extended {old}"
    elif run:
        with ProgressBar() as progress:
            embedding, title = model.embed(graph) if model else run.embedding(progress), run.marked_title
    embedding.save(output)
    if map_file:
        with ProgressBar() as progress:
            projected = Umap().project(embedding, progress)
        save_table(pd.DataFrame(projected.points, embedding.ids, ["x", "y"]), map_file)
        print_notes(projected.notes)
    if run and save_model:
        Model.of(run).save(save_model)
    nodes, dim = embedding.vectors.shape
    wrote = f"{title}: wrote {nodes:,} vectors of {dim} dimensions to {output}."
    print_notes([*embedding.notes, *([loss.sentence] if loss else []), wrote])
    if as_json:
        settings = {"method": method and method.name, "params": method.values() if method else {}}
        details = {"output": str(output), "nodes": nodes, "dim": dim, "seconds": embedding.seconds}
        checked = {"check": loss.scores.mean().to_dict()} if loss else {}
        print_json({**settings, "seed": options.seed, **details, **checked})


def _old_vectors(path: Path, method: Method | None, model: Model | None) -> Embedding:
    """A file holds neither the vectors' space nor a model."""
    vectors = Embedding.read(path, (method.space if method else COSINE).name)
    return replace(vectors, model=model.embed if model else None)

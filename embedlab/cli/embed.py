from pathlib import Path

import click

from embedlab.cli.options import check_output, graph_argument, json_option, load
from embedlab.cli.output import ProgressBar, print_json, say
from embedlab.cli.running import Recipe, computing_options, method_option, recipe_options
from embedlab.io.vectors import check
from embedlab.runs.origin import Origin


@click.command("embed")
@method_option
@click.option("-o", "--output", required=True, type=Path, help="Where to save; the extension is the format.")
@recipe_options
@computing_options
@json_option
@graph_argument()
def command(origin: Origin, method: str, output: Path, recipe: Recipe, as_json: bool) -> None:
    """Learn a vector for every node of GRAPH, a file or a dataset's name, and save them."""
    configured = recipe.method(method)
    check(output)
    check_output(output, origin)
    run = recipe.run(load(origin), configured)
    with ProgressBar() as progress:
        embedding = run.embedding(progress)
    embedding.save(output)
    nodes, dim = embedding.vectors.shape
    say([*embedding.notes, f"{run.marked_title}: wrote {nodes:,} vectors of {dim} dimensions to {output}."])
    if as_json:
        facts = {"output": str(output), "nodes": nodes, "dim": dim, "seconds": embedding.seconds}
        print_json({"method": configured.name, "params": configured.values(), "seed": run.seed, **facts})

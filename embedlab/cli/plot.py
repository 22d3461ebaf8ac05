"""`embedlab plot`: draw a map for a paper."""

from pathlib import Path
from typing import Any

import click

from embedlab.api import configure_all
from embedlab.cli.compute_options import RunOptions, computing_options, run_options
from embedlab.cli.options import check_output, graph_argument, load
from embedlab.cli.output import ProgressBar, print_notes
from embedlab.figures.map_files import kind_of, map_file
from embedlab.figures.paper.methods_text import methods_text
from embedlab.figures.paper.settings import Paper
from embedlab.figures.plotting import NAMES, NETWORK, MapOptions
from embedlab.projection import PROJECTIONS
from embedlab.runs.results.communities import CLUSTERS, RESOLUTION
from embedlab.runs.run import Run
from embedlab.runs.workspace.graph_origin import Origin

_PAPER = Paper.params()


@click.command("plot")
@click.option(
    "-m",
    "--method",
    "methods",
    required=True,
    multiple=True,
    help="One of those that `embedlab methods` lists. Repeat it for more panels.",
)
@click.option("-o", "--output", required=True, type=Path, help="Where to save: .pdf, .svg, .png or .html.")
@click.option(
    "--colour",
    "--color",
    metavar="COLUMN",
    help="A node column, community, cluster, degree, pagerank or none. [default: the class column, or else "
    "community]",
)
@click.option(
    "--size",
    metavar="COLUMN",
    default="degree",
    show_default=True,
    help="A numeric node column, degree, pagerank or none.",
)
@click.option("--names", metavar="N", help=NAMES.help)
@click.option("--pin", metavar="NODE", multiple=True, help="Always name this node, by id or name; repeats.")
@click.option("--title", default="", help=_PAPER["title"].help)
@click.option("--width", metavar="MM", default="180", show_default=True, help=_PAPER["width"].help)
@click.option("--dpi", metavar="N", default="300", show_default=True, help=_PAPER["dpi"].help)
@click.option("--edges", is_flag=True, help="Draw the edges.")
@click.option("--legend/--no-legend", default=True, help=_PAPER["legend"].help)
@click.option(
    "--group-names/--no-group-names", default=True, help="Whether regions carry their group's name."
)
@click.option(
    "--projection",
    type=click.Choice([*PROJECTIONS, NETWORK]),
    default="umap",
    show_default=True,
    help="How nodes are placed; network is a force-directed layout of the graph itself.",
)
@click.option("--clusters", type=int, help=CLUSTERS.help)
@click.option("--resolution", type=float, default=1.0, help=RESOLUTION.help)
@click.option("--methods-text", "text_file", type=Path, help="Also save a methods paragraph, as plain text.")
@click.option("--bibtex", "bibtex_file", type=Path, help="Also save the references of that paragraph.")
@run_options
@computing_options
@graph_argument
def command(
    origin: Origin,
    methods: tuple[str, ...],
    output: Path,
    title: str,
    width: str,
    dpi: str,
    legend: bool,
    text_file: Path | None,
    bibtex_file: Path | None,
    options: RunOptions,
    **shown: Any,
) -> None:
    """Draw the map of GRAPH, a file or a dataset's name, with names and a legend."""
    kind, paper = kind_of(output), Paper.of({"title": title, "width": width, "dpi": dpi, "legend": legend})
    configured = configure_all(list(methods), options.settings, options.preset)
    for path in filter(None, (output, text_file, bibtex_file)):
        check_output(path, origin)

    graph = load(origin)
    with ProgressBar() as progress:
        scene = MapOptions(**shown).scene([Run(graph, each, options.seed) for each in configured], progress)
    file = map_file(scene, paper, kind)
    output.write_bytes(file.data)
    text = methods_text(scene, origin)
    for target, content in ((text_file, f"{text.paragraph}\n"), (bibtex_file, text.bibtex)):
        if target:
            target.write_text(content, "utf-8")
    notes = dict.fromkeys(note for panel in scene.panels if panel.picture for note in panel.picture.notes)
    warnings = [*file.warnings, *(text.warnings if text_file or bibtex_file else ())]
    print_notes([*notes, *warnings, f"Wrote the map of {graph.title} to {output}."])

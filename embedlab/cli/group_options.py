"""Options that say which groups are meant."""

import click

from embedlab.cli.options import Decorator, stacked
from embedlab.runs.results.communities import RESOLUTION


def group_options(by_help: str) -> Decorator:
    """Hands the command `by`, `resolution` and `clusters`."""
    return stacked(
        click.option("--by", metavar="louvain|kmeans|COLUMN", help=by_help),
        click.option("--resolution", type=float, default=1.0, show_default=True, help=RESOLUTION.help),
        click.option(
            "--clusters", type=int, help="How many, for k-means. [default: one for each class, or 6]"
        ),
    )

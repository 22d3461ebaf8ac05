"""`embedlab workspaces`: list what the app has autosaved."""

from datetime import datetime

import click
import pandas as pd

from embedlab.cli.options import json_option
from embedlab.cli.output import print_json, print_notes, print_table
from embedlab.runs.workspace import autosave


@click.command("workspaces")
@json_option
def command(as_json: bool) -> None:
    """List the workspaces that the app has autosaved, newest first.

    Each path opens as GRAPH in any command. To delete a workspace, delete its folder.
    """
    rows = [
        {
            "title": summary.title,
            "nodes": summary.nodes,
            "edges": summary.edges,
            "changed": datetime.fromtimestamp(changed).isoformat(" ", "minutes"),
            "bytes": autosave.size_of(folder),
            "path": str(folder),
        }
        for folder, summary, changed in sorted(autosave.listing(), key=lambda each: -each[2])
    ]
    if as_json:
        print_json(rows)
    elif rows:
        print_table(pd.DataFrame(rows))
    else:
        print_notes([f"Nothing is autosaved in {autosave.root()}."])

"""A workspace's choices as plain data, for a link or a file."""

import base64
import json
import zlib
from collections.abc import Mapping
from typing import Any

from embedlab.datasets import datasets
from embedlab.errors import EmbedlabError
from embedlab.methods import configure
from embedlab.runs.origin import Origin
from embedlab.runs.run import Run
from embedlab.runs.workspace import Workspace

MOST_LINK_BYTES = 2**20


def described(workspace: Workspace) -> dict[str, Any]:
    """Everything but the graph and any vectors. Files are left out of the origin."""

    def run(each: Run) -> dict[str, Any]:
        return {"method": each.method.name, "params": each.method.values(), "seed": each.seed}

    origin, method = workspace.origin, workspace.run.method
    # Defaults are spelled out, so that a later release with other defaults shows the same runs.
    spelled = {f"{method.name}.{name}": value for name, value in method.values().items()}
    parts = {"options": dict(origin.options), "settings": dict(origin.settings), "listed": origin.listed}
    return {
        "dataset": {"source": origin.source, "toggled": origin.toggled, **parts}
        if origin.is_public
        else None,
        "choices": workspace.choices | spelled | {"method": method.name},
        "tried": [run(each) for each in workspace.tried],
        "compared": None if workspace.compared is None else [run(each) for each in workspace.compared],
    }


def dataset_of(view: Mapping[str, Any]) -> Origin:
    """Only ever a dataset: a link or a file from somebody else must not name a path."""
    fields = view["dataset"]
    toggled = tuple((int(first), int(second)) for first, second in fields["toggled"])
    origin = Origin(
        fields["source"], None, None, fields["options"], fields["settings"], fields["listed"], toggled
    )
    if not origin.is_dataset or origin.source not in datasets():
        raise EmbedlabError(f"There is no dataset '{origin.source}'.")
    return origin


def restore(workspace: Workspace, view: Mapping[str, Any]) -> Workspace:
    """Give `workspace` the choices and runs of a `described` one."""

    def run(each: Mapping[str, Any]) -> Run:
        method = workspace.imported.get(each["method"]) or configure(each["method"], each["params"])
        return workspace.run_of(method, each["seed"])

    workspace.choices = {
        str(name): value
        for name, value in view["choices"].items()
        if isinstance(value, bool | int | float | str)
    }
    workspace.tried = [run(each) for each in view["tried"]]
    workspace.compared = None if view["compared"] is None else [run(each) for each in view["compared"]]
    workspace.run  # noqa: B018  (a damaged choice of method or seed must fail here, not on every page)
    return workspace


def can_link(workspace: Workspace) -> bool:
    runs = [workspace.run, *(workspace.compared or ())]
    return workspace.origin.is_public and not any(run.method.precomputed for run in runs)


def packed(view: Mapping[str, Any]) -> str:
    """`view` as one word for an address."""
    return (
        base64.urlsafe_b64encode(zlib.compress(json.dumps(view, separators=(",", ":")).encode(), 9))
        .decode()
        .rstrip("=")
    )


def unpacked(word: str) -> dict[str, Any]:
    return json.loads(zlib.decompressobj().decompress(base64.urlsafe_b64decode(word + "=="), MOST_LINK_BYTES))

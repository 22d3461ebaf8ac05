"""The description of a workspace as plain data. Files, autosave and links all hold this one.

Whatever is large stands in a member of its own, named after its content, to which the description refers.
"""

import base64
import json
import zipfile
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.hashing import digest
from embedlab.io import Upload
from embedlab.io.archive import graph_members, saved_graph, zipped
from embedlab.io.readers.vectors import read_vectors
from embedlab.io.writers.vectors import VECTOR_FORMATS
from embedlab.methods import configure
from embedlab.params import Value
from embedlab.progress import SILENT, Progress
from embedlab.runs.precomputed import imported
from embedlab.runs.result_cache import Record
from embedlab.runs.run import Run
from embedlab.runs.workspace.graph_origin import File, Origin
from embedlab.runs.workspace.state import Workspace
from embedlab.runs.workspace.tags import Tag

FORMAT = 3
Fields = dict[str, Any]


@dataclass
class Description:
    fields: Fields = field(default_factory=dict)
    members: dict[str, Callable[[], bytes]] = field(default_factory=dict)
    """How to make each member, so that one that is already stored need not be made again."""

    def to_json(self) -> bytes:
        return json.dumps(self.fields, indent=1).encode()

    def add(self, name: str, make: Callable[[], bytes]) -> str:
        self.members[name] = make
        return name


def describe(
    workspace: Workspace, with_graph: bool = False, with_vectors: Collection[Run] = ()
) -> Description:
    """`with_graph` adds the graph as it was derived, so that it opens whatever becomes of the readers."""
    described, graph = Description(), workspace.graph
    stored = {each.fingerprint for run in with_vectors for each in run.lineage}

    def file_fields(file: File | None) -> Fields | str | None:
        if not isinstance(file, Upload):
            return file
        return {"name": file.name, "member": described.add(f"file-{file.fingerprint}", lambda: file.data)}

    def origin_fields(origin: Origin) -> Fields:
        return {
            "source": file_fields(origin.source),
            "nodes": list(map(file_fields, origin.nodes)),
            "features": file_fields(origin.features),
            "options": dict(origin.options),
            "settings": dict(origin.settings),
            "listed": origin.listed,
            "toggled": origin.toggled,
            "tags": [{"name": tag.name, "note": tag.note, "ids": tag.ids} for tag in origin.tags],
            "parent": origin.parent and origin_fields(origin.parent),
            "subset": origin.subset,
            "added": list(map(file_fields, origin.added)),
            "extends": origin.extends and origin_fields(origin.extends),
        }

    def run_fields(run: Run) -> Fields:
        # Defaults are spelled out, so that a later release with other defaults shows the same runs.
        fields = {"method": run.method.name, "params": run.method.values(), "seed": run.seed}
        if run.fingerprint in stored:
            member = described.add(vectors_member(run), lambda: run.record().to_bytes())
            fields |= {"title": run.title, "vectors": member}
            fields |= {"base": run_fields(run.base)} if run.base else {}
        return fields

    described.fields = {
        "format": FORMAT,
        "origin": origin_fields(workspace.origin),
        "earlier": list(map(origin_fields, workspace.earlier)),
        "undone": list(map(origin_fields, workspace.undone)),
        "choices": dict(workspace.choices),
        "run": run_fields(workspace.run),
        "tried": list(map(run_fields, workspace.tried)),
        "compared": workspace.compared and list(map(run_fields, workspace.compared)),
        "imports": [
            {
                "title": method.title,
                "edges": edges,
                "member": described.add(
                    f"import-{digest(name)}.parquet", partial(VECTOR_FORMATS["parquet"].encode, method.frame)
                ),
            }
            for (edges, name), method in workspace.imports.items()
        ],
        "selected": packed_rows(workspace.selected),
        "focus": workspace.focus,
    }
    if with_graph:
        name = f"graph-{digest(described.fields['origin'], graph.fingerprint, graph.report)}.zip"
        described.fields["graph"] = described.add(name, lambda: zipped(graph_members(graph)))
    return described


def vectors_member(run: Run) -> str:
    return f"vectors-{run.key}.npz"


def restore(fields: Fields, members: Mapping[str, bytes], progress: Progress = SILENT) -> Workspace:
    """Undo `describe`. A damaged description raises any exception."""
    if fields["format"] > FORMAT:
        raise EmbedlabError("This was saved by a newer embedlab. Upgrade to open it.")
    origin = origin_of(fields["origin"], members)
    workspace = Workspace(
        saved_graph(members) if "graph" in fields else origin.load(progress),
        origin,
        {str(name): value for name, value in fields["choices"].items() if isinstance(value, Value)},
        earlier=tuple(origin_of(each, members) for each in fields["earlier"]),
        undone=tuple(origin_of(each, members) for each in fields["undone"]),
    )
    for each in fields["imports"]:
        method = imported(
            read_vectors(Upload("vectors.parquet", members[each["member"]])), str(each["title"])
        )
        workspace.imports[str(each["edges"]), method.name] = method
    run_of = partial(_run_of, workspace, members)
    workspace.switch_to(run_of(fields["run"]) if fields["run"] else workspace.run)
    workspace.tried = list(map(run_of, fields["tried"]))
    workspace.compared = None if fields["compared"] is None else list(map(run_of, fields["compared"]))
    workspace.select(
        _unpacked_rows(fields["selected"]), None if fields["focus"] is None else int(fields["focus"])
    )
    return workspace


def origin_of(fields: Fields, members: Mapping[str, bytes]) -> Origin:
    """Files come only from the members: a description from somebody else must not name a path."""

    def upload(file: Fields) -> Upload:
        return Upload(str(file["name"]), members[file["member"]])

    source = fields["source"]
    origin = Origin(
        source if isinstance(source, str) else upload(source),
        tuple(map(upload, fields["nodes"])),
        fields["features"] and upload(fields["features"]),
        dict(fields["options"]),
        dict(fields["settings"]),
        str(fields["listed"]),
        tuple((int(first), int(second)) for first, second in fields["toggled"]),
        tuple(
            Tag(str(each["name"]), tuple(map(str, each["ids"])), str(each["note"])) for each in fields["tags"]
        ),
        origin_of(fields["parent"], members) if fields["parent"] else None,
        tuple(map(str, fields["subset"])),
        tuple(map(upload, fields["added"])),
        origin_of(fields["extends"], members) if fields["extends"] else None,
    )
    if isinstance(source, str) and not origin.is_dataset:
        raise EmbedlabError(f"There is no dataset '{source}'.")
    return origin


def _run_of(workspace: Workspace, members: Mapping[str, bytes], fields: Fields) -> Run:
    """Stored vectors are never lost: if this release cannot configure their method, they become an import."""
    graph, member = workspace.graph, fields.get("vectors")
    try:
        method = workspace.imported.get(fields["method"]) or configure(fields["method"], fields["params"])
    except EmbedlabError:
        if member is None:
            raise
        vectors = _validated_record(members[member], graph).arrays["vectors"]
        workspace.add_import(method := imported(pd.DataFrame(vectors, graph.ids), str(fields["title"])))
        return workspace.run_of(method)
    run = workspace.run_of(method, fields["seed"])
    for each in run.lineage:
        if "vectors" in fields and each.fingerprint not in workspace.saved:
            workspace.saved[each.fingerprint] = _validated_record(members[fields["vectors"]], each.graph)
        fields = fields.get("base", {})
    return run


def _validated_record(data: bytes, graph: Graph) -> Record:
    if sum(each.file_size for each in zipfile.ZipFile(BytesIO(data)).infolist()) > len(data):
        raise ValueError("the vectors of a run are compressed")
    record = Record.read(BytesIO(data))
    vectors, uninformative = record.arrays["vectors"], record.arrays["uninformative"]
    valid_shapes = vectors.ndim == 2 and uninformative.shape == vectors.shape[:1] == (graph.n_nodes,)
    valid_types = vectors.dtype == "float32" and uninformative.dtype == bool
    if not (valid_shapes and valid_types and "seconds" in record.metadata):
        raise ValueError("the vectors of a run do not fit the graph")
    return record


def packed_rows(rows: np.ndarray) -> str:
    """A bit for each row, up to the last."""
    return base64.b64encode(np.packbits(np.bincount(rows) > 0).tobytes()).decode()


def _unpacked_rows(text: str) -> np.ndarray:
    return np.flatnonzero(np.unpackbits(np.frombuffer(base64.b64decode(text), np.uint8)))

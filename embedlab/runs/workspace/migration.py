"""Descriptions of formats 1 and 2, turned into the present one. The two differ only inside the graph."""

import numpy as np

from embedlab.io.archive import MANIFEST, zipped
from embedlab.runs.workspace.description import FORMAT, Fields, origin_of, packed_rows

_MAX_ROW = 2**24


def migrated_file(fields: Fields, members: dict[str, bytes], name: str) -> Fields:
    """Such a file lacks the uploads that its graph was read from, so the graph itself becomes the source."""
    if fields["format"] >= FORMAT:
        return fields
    if fields["dataset"] is None:
        parts = [each for each in members if each != MANIFEST and not each.startswith(("run-", "imported-"))]
        members["source"] = zipped({each: members[each] for each in parts})
    source = {"name": name, "member": "source"}
    new = _migrated(fields, fields["dataset"] or {"source": source})
    for index, stored in enumerate(fields["runs"]):
        vectors = {"title": stored["method"], "vectors": f"run-{index}.npz"}
        uses = [run for run in (*new["tried"], *(new["compared"] or ())) if run == stored]
        if not uses:
            new["tried"].append(stored | vectors)
        for run in uses:
            run |= vectors
    edges = origin_of(new["origin"], members).edges_key
    new["imports"] = [
        {"title": title, "edges": edges, "member": f"imported-{index}.parquet"}
        for index, title in enumerate(fields["imported"])
    ]
    return new | {"graph": None}


def migrated_link(fields: Fields) -> Fields:
    """Links of format 1 state no format."""
    if "format" in fields:
        return fields
    rows = np.array(fields["selected"], int)
    view = {
        "selected": packed_rows(rows[rows < _MAX_ROW]),
        "focus": fields["focus"],
        "anchors": fields["anchors"],
    }
    return _migrated(fields, fields["dataset"]) | view


def _migrated(fields: Fields, origin: Fields) -> Fields:
    unedited: Fields = {
        "nodes": [],
        "features": None,
        "options": {},
        "settings": {},
        "listed": "",
        "toggled": [],
        "tags": [],
        "parent": None,
        "subset": [],
        "added": [],
        "extends": None,
    }
    return {
        "format": FORMAT,
        "origin": unedited | origin,
        "earlier": [],
        "undone": [],
        "choices": fields["choices"],
        "run": None,
        "tried": fields["tried"],
        "compared": fields["compared"],
        "imports": [],
        "selected": "",
        "focus": None,
    }

"""A link: the description of a workspace on a catalogue or generated graph, as URL-safe text."""

import base64
import json
import zlib
from dataclasses import dataclass, replace

import numpy as np

from embedlab.errors import EmbedlabError
from embedlab.io.files import parsing
from embedlab.progress import SILENT, Progress
from embedlab.runs.workspace.description import Fields, describe, restore
from embedlab.runs.workspace.migration import migrated_link
from embedlab.runs.workspace.state import Workspace

MAX_CHARACTERS = 7000
"""Proxies refuse an address of more than 8 KB."""
MAX_UNPACKED_BYTES = 2**20
ANCHORS = 8


@dataclass(frozen=True, eq=False)
class Link:
    workspace: Workspace
    anchors: np.ndarray | None = None
    """Where the map had its first few points, which is enough to align it the same way again."""

    def to_text(self) -> str:
        shown = replace(self.workspace, earlier=(), undone=(), tried=[], imports={})
        anchors = [] if self.anchors is None else self.anchors[:ANCHORS].astype(float).round(4).tolist()
        return encode(describe(shown).fields | {"anchors": anchors})

    def shortened(self) -> "Link":
        """Without the selection, if the link would be too long with it."""
        if len(self.to_text()) <= MAX_CHARACTERS:
            return self
        return replace(self, workspace=replace(self.workspace, selected=np.empty(0, int)))

    @classmethod
    def read(cls, text: str, progress: Progress = SILENT) -> "Link":
        fields = decode(text)
        with parsing("this link"):
            fields = migrated_link(fields)
            anchors = np.array(fields["anchors"], float).reshape(-1, 2)
            return cls(restore(fields, {}, progress), anchors if len(anchors) else None)


def can_link(workspace: Workspace) -> bool:
    runs = [workspace.run, *(workspace.compared or ())]
    return workspace.origin.is_public and not any(run.method.precomputed for run in runs)


def encode(fields: Fields) -> str:
    compressed = zlib.compress(json.dumps(fields, separators=(",", ":")).encode(), 9)
    return base64.urlsafe_b64encode(compressed).decode().rstrip("=")


def decode(text: str) -> Fields:
    try:
        return json.loads(
            zlib.decompressobj().decompress(base64.urlsafe_b64decode(text + "=="), MAX_UNPACKED_BYTES)
        )
    except (ValueError, zlib.error, RecursionError):
        raise EmbedlabError(
            "Cannot read this link: it was cut short or changed. Copy all of it, or ask for it again."
        ) from None

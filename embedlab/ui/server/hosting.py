"""Whom this server serves, which decides what it keeps and how much each visitor may hold."""

from dataclasses import dataclass


@dataclass
class Hosting:
    shared: bool = False
    """Whether other machines can reach it. Otherwise every visitor is the user who started it."""
    keeps_uploads: bool = False
    """Whether the host of a shared server asked for visitors' files to be written to disk."""


HOSTING = Hosting()
"""Set once, as the server starts."""

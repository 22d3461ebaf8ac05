"""How much memory and disk embedlab may use."""

import math
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from embedlab.errors import EmbedlabError

GB = 10**9
MEMORY_SHARE = 0.75
"""The rest is for the graph, Python and the system."""
CACHE_BYTES = 4 * GB
VISITOR_BYTES = GB // 2
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def memory_bytes() -> float:
    """The memory that all running embeddings may use together."""
    return _setting("EMBEDLAB_MEMORY_GB") or MEMORY_SHARE * _machine_bytes()


def cache_bytes() -> float:
    return _setting("EMBEDLAB_CACHE_GB") or CACHE_BYTES


def visitor_bytes() -> float:
    """The memory that one visitor's files, graphs and imported vectors may take on a shared server."""
    return _setting("EMBEDLAB_VISITOR_GB") or VISITOR_BYTES


def megabytes(count: float) -> str:
    return (
        f"{count / 10**6:,.0f} MB"
        if count >= 10**7
        else f"{count / 10**6:.1f} MB"
        if count >= 10**5
        else "under 0.1 MB"
    )


def gigabytes(count: float) -> str:
    return f"{count / GB:,.0f} GB" if count >= 10 * GB else f"{count / GB:.2g} GB"


def _setting(name: str) -> float | None:
    if not (text := os.environ.get(name)):
        return None
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text) * GB
    raise EmbedlabError(f"{name} must be a number of gigabytes, such as 8, not '{text}'.")


@cache
def _machine_bytes() -> int:
    import psutil

    limits = [psutil.virtual_memory().total]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    return min(limits)

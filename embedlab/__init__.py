"""See what a node embedding has learned about a graph, and whether it is any good."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from embedlab.embedding import Embedding as Embedding
    from embedlab.errors import EmbedlabError as EmbedlabError
    from embedlab.graph import Graph as Graph

# Names load on first use, so that `import embedlab` does not wait for pandas and numba.
_HOMES = {
    "EmbedlabError": "errors",
    "Embedding": "embedding",
    "Graph": "graph",
    "embed": "api",
    "evaluate": "api",
    "load_dataset": "datasets",
    "read_graph": "io",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'embedlab' has no attribute {name!r}")
    return getattr(import_module(f"embedlab.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

"""See what a node embedding has learned about a graph, and whether it is any good."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from embedlab.api import compare as compare
    from embedlab.api import embed as embed
    from embedlab.api import evaluate as evaluate
    from embedlab.api import predict as predict
    from embedlab.api import project as project
    from embedlab.api import recommend as recommend
    from embedlab.api import sweep as sweep
    from embedlab.api import train as train
    from embedlab.datasets import load_dataset as load_dataset
    from embedlab.embedding import Embedding as Embedding
    from embedlab.errors import EmbedlabError as EmbedlabError
    from embedlab.figures.plotting import plot as plot
    from embedlab.graph import Graph as Graph
    from embedlab.graph import toggle_edges as toggle_edges
    from embedlab.io import label_from_ids as label_from_ids
    from embedlab.io import read_graph as read_graph
    from embedlab.io.readers.vectors import read_vectors as read_vectors
    from embedlab.runs.results.api import audit as audit
    from embedlab.runs.results.api import groups as groups
    from embedlab.runs.trained_model import load_model as load_model
    from embedlab.runs.workspace.file_format import load_workspace as load_workspace

    __version__: str

# Names load on first use, so that `import embedlab` does not wait for pandas and numba.
_MODULES = {
    "EmbedlabError": "errors",
    "Embedding": "embedding",
    "Graph": "graph",
    "compare": "api",
    "project": "api",
    "plot": "figures.plotting",
    "embed": "api",
    "evaluate": "api",
    "load_dataset": "datasets",
    "predict": "api",
    "recommend": "api",
    "sweep": "api",
    "train": "api",
    "groups": "runs.results.api",
    "audit": "runs.results.api",
    "load_model": "runs.trained_model",
    "load_workspace": "runs.workspace.file_format",
    "read_vectors": "io.readers.vectors",
    "label_from_ids": "io",
    "toggle_edges": "graph",
    "read_graph": "io",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("embedlab")
    if name not in _MODULES:
        raise AttributeError(f"module 'embedlab' has no attribute {name!r}")
    return getattr(import_module(f"embedlab.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

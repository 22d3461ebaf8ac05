"""Fitting one run within the memory budget, with a wrapper's base as a run of its own."""

from contextlib import ExitStack

from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.methods.base import EmbedBase, Method
from embedlab.progress import Progress
from embedlab.runs.execution.memory_budget import reserving
from embedlab.runs.timing import timed


def timed_embedding(
    method: Method, graph: Graph, seed: int, progress: Progress, cached: EmbedBase
) -> tuple[Embedding, float]:
    """The embedding and its seconds, which include the base's own even if `cached` had it ready."""
    skipped = 0.0

    def reserve(progress: Progress) -> None:
        reservation.enter_context(reserving(method.memory(graph), progress))

    def fetch(base: Method, base_graph: Graph, seed: int, progress: Progress) -> Embedding:
        # The base reserves for itself, maybe in another job, and would wait for this memory for ever.
        reservation.close()
        embedding = cached(base, base_graph, seed, progress)
        reserve(progress.part(1, 1))
        return embedding

    def embed_base(base: Method, base_graph: Graph, seed: int, progress: Progress) -> Embedding:
        nonlocal skipped
        embedding, waited = timed(lambda: fetch(base, base_graph, seed, progress))
        skipped += embedding.seconds - waited
        return embedding

    with ExitStack() as reservation:
        reserve(progress)
        embedding, seconds = timed(lambda: method.embed(graph, seed, progress, None, embed_base))
    return embedding, seconds + skipped

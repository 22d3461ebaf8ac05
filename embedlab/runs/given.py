"""An `Embedding` as a run, so that it is mapped and clustered as the result of a method is."""

from dataclasses import field, replace

from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.hashing import digest
from embedlab.methods.base import Method
from embedlab.runs.run import Run
from embedlab.spaces import Space


class Given(Method):
    """Unlike `Imported`, it keeps the embedding's space and whatever else its method learned."""

    precomputed = True

    name: str  # type: ignore[misc]
    title: str  # type: ignore[misc]
    colourings: tuple[str, ...]  # type: ignore[misc]
    embedding: Embedding = field(compare=False, repr=False)

    @property
    def space(self) -> Space:
        return self.embedding.space

    def embed(self, graph: Graph, *ignored: object, **others: object) -> Embedding:
        return self.embedding


def given_run(embedding: Embedding, graph: Graph) -> Run:
    """`embedding` must have every node of `graph`."""
    if not embedding.ids.equals(graph.ids):
        embedding = embedding.subset(embedding.ids.get_indexer(graph.ids))
    learned = embedding.named("colour")
    content = digest(embedding.vectors, embedding.uninformative, embedding.space.measure, *learned.values())
    # The cache keeps these vectors, and their owner may go on to change them.
    kept = replace(embedding, vectors=embedding.vectors.copy())
    return Run(graph, Given(name=content, title=embedding.title, colourings=tuple(learned), embedding=kept))

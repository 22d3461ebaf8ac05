"""A user's file of vectors, or trained model, as a method for the open graph."""

from embedlab.graph import Graph
from embedlab.io import Upload
from embedlab.io.readers.vectors import read_vectors
from embedlab.runs import trained_model
from embedlab.runs.precomputed import Imported, imported


def import_file(file: Upload, graph: Graph) -> Imported:
    is_model = file.name.endswith(trained_model.EXTENSION)
    frame = trained_model.load_model(file).embed(graph).to_frame() if is_model else read_vectors(file)
    method = imported(frame, file.name)
    method.embed(graph)  # Raises, with the reason, if the ids do not fit.
    return method

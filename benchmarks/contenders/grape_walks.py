"""GRAPE. Its window does not taper, so half the width gives about as many pairs as ours."""

import job
import numpy as np
from embiggen.embedders import DeepWalkSkipGramEnsmallen, Node2VecSkipGramEnsmallen
from ensmallen import Graph

settings = job.settings
sources, targets = job.arcs()
np.savetxt("edges.csv", np.column_stack([sources, targets])[sources < targets], "%d", ",")
graph = Graph.from_csv(edge_path="edges.csv", edge_list_separator=",", edge_list_header=False, directed=False)
options = {
    "embedding_size": settings["dim"],
    "iterations": settings["walks"],
    "walk_length": settings["walk_length"],
    "window_size": settings["window"] // 2,
    "number_of_negative_samples": settings["negatives"],
    "epochs": settings["epochs"],
    "verbose": False,
}
if settings["method"] == "deepwalk":
    model = DeepWalkSkipGramEnsmallen(**options)
else:
    biases = {"return_weight": 1 / settings["p"], "explore_weight": 1 / settings["q"]}
    model = Node2VecSkipGramEnsmallen(**options, **biases)


def embed() -> np.ndarray:
    vectors = np.zeros((job.n_nodes, settings["dim"]), np.float32)
    learned = model.fit_transform(graph, return_dataframe=False).get_all_node_embedding()[0]
    vectors[np.array(graph.get_node_names(), int)] = learned
    return vectors


job.timed(embed)

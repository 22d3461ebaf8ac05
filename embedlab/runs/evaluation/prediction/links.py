"""Predicted links."""

import numpy as np
import pandas as pd
import scipy

from embedlab.embedding import Embedding, rounded
from embedlab.errors import EmbedlabError
from embedlab.io.node_data.node_lists import named_rows
from embedlab.kernels.runtime.threads import using_threads
from embedlab.progress import SILENT, Progress
from embedlab.runs.evaluation.prediction.evidence import (
    groups_of,
    held_out_board,
    joined_names,
    name_columns,
    tie_notes,
)
from embedlab.runs.evaluation.prediction.result import Prediction
from embedlab.runs.run import Run
from embedlab.tasks.link_ranking import LinkRanking, mean_weights, pair_scores, proposed_pairs

TOP = 1000
MAX_NAMED = 5


def predict_links(
    run: Run, task: LinkRanking, node: object = None, top: int = TOP, progress: Progress = SILENT
) -> Prediction:
    """The `top` likeliest missing edges, of the whole graph or of one `node`, given by id or name."""
    graph = run.graph
    row = None if node is None else int(named_rows(graph, [node])[0])
    embedding = run.embedding(progress.part(0, 0.2))
    pairs = _candidate_pairs(run, embedding, row, task.split_seed)
    board, unscored = held_out_board(run, task, progress.part(0.2, 0.95))
    weights = mean_weights(board.runs[0].split_results) if board else None
    with using_threads():
        scores = pair_scores(graph, embedding, weights, pairs)
    notes = tie_notes(scores)
    if weights is None:
        notes.insert(0, "No model could be fitted, so pairs are ordered by similarity and have no score.")
    best = np.argsort(-scores, kind="stable")[:top]
    sources, targets = pairs[best].T
    probabilities = np.nan if weights is None else scipy.special.expit(scores[best])
    table = pd.DataFrame({"source": graph.ids[sources], "target": graph.ids[targets], "score": probabilities})
    shared = [np.intersect1d(graph.neighbours(u), graph.neighbours(v)) for u, v in pairs[best]]
    reasons = name_columns(graph, source_name=sources, target_name=targets) | {
        "similarity": rounded(embedding.pair_similarities(pairs[best])),
        "shared neighbours": [len(each) for each in shared],
        "among them": joined_names(graph.names, (each[:MAX_NAMED] for each in shared)),
    }
    return Prediction(table, pd.DataFrame(reasons), board, tuple(notes), unscored)


def _candidate_pairs(run: Run, embedding: Embedding, row: int | None, seed: int) -> np.ndarray:
    """Unlinked pairs whose vectors can be compared."""
    graph, groups = run.graph, groups_of(run, embedding)
    if row is None:
        pairs = proposed_pairs(graph, seed)
    elif embedding.uninformative[row]:
        raise EmbedlabError(
            f"{run.method.title} knew nothing about '{graph.names[row]}', so it cannot suggest links for it."
        )
    else:
        others = np.delete(np.arange(graph.n_nodes), [row, *graph.neighbours(row)])
        pairs = np.column_stack([np.full_like(others, row), others])
    pairs = pairs[groups[pairs[:, 0]] == groups[pairs[:, 1]]]
    if not len(pairs):
        who = "Every node" if row is None else f"'{graph.names[row]}'"
        raise EmbedlabError(f"{who} is already linked to all the nodes that it can be compared with.")
    return pairs

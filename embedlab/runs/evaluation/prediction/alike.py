"""The nodes most like some known ones."""

from collections.abc import Iterable

import numpy as np

from embedlab.errors import EmbedlabError
from embedlab.io.node_data.node_lists import listed_rows, named_rows
from embedlab.progress import SILENT, Progress
from embedlab.runs.evaluation.prediction.evidence import (
    best_first,
    blank_notes,
    groups_of,
    held_out_board,
    joined_names,
    name_columns,
    tie_notes,
)
from embedlab.runs.evaluation.prediction.result import Prediction
from embedlab.runs.run import Run
from embedlab.tasks.base import Task
from embedlab.tasks.node_ranking import NodeRanking, NodeRankingAcrossComponents, similarity_to_known
from embedlab.tasks.support.components import spans_components


def predict_alike(
    run: Run, known: str | Iterable[object], task: Task | None = None, progress: Progress = SILENT
) -> Prediction:
    """All other nodes, from the most like the `known` to the least: ids and names, or a pasted list."""
    graph, task = run.graph, task or NodeRanking()
    given, notes = listed_rows(graph, known) if isinstance(known, str) else (named_rows(graph, known), [])
    if not len(given):
        raise EmbedlabError("Name at least one known node.")
    others = np.delete(np.arange(graph.n_nodes), given)
    embedding = run.embedding(progress.part(0, 0.9))
    informative = np.unique(given[~embedding.uninformative[given]])
    if not len(informative):
        raise EmbedlabError(
            f"{run.method.title} knew nothing about the known nodes. Try others, or another method."
        )
    if unused := len(np.unique(given)) - len(informative):
        notes.append(f"Known nodes about which the method knew nothing, left out: {unused:,}.")

    scores, nearest = similarity_to_known(embedding, groups_of(run, embedding), informative, others)
    notes += [*blank_notes(embedding, others[np.isnan(scores)], "known"), *tie_notes(scores)]
    reasons = name_columns(graph, name=others) | {
        "nearest known nodes": joined_names(graph.names, nearest),
        "known neighbours": np.diff(graph.undirected[others][:, informative].indptr),
    }
    table, evidence = best_first(scores, {"id": graph.ids[others], "score": scores}, reasons)
    kind = NodeRankingAcrossComponents if spans_components(run.method, graph) else NodeRanking
    # More splits than known nodes would test some twice, and overstate the evidence.
    splits = min(task.splits, max(len(informative), 2))
    task = kind(known="\n".join(graph.ids[informative]), splits=splits, split_seed=task.split_seed)
    board, unscored = held_out_board(run, task, progress.part(0.9, 1))
    return Prediction(table, evidence, board, tuple(notes), unscored)

"""The likeliest missing edges, in one table."""

import numpy as np
import pandas as pd
import scipy

from embedlab.embedding import rounded
from embedlab.graph import Graph
from embedlab.kernels.runtime.threads import using_threads
from embedlab.progress import SILENT, Progress
from embedlab.runs.evaluation.prediction.evidence import joined_names, name_columns, tie_notes
from embedlab.runs.evaluation.prediction.lists import REASONS, fitted_ranker
from embedlab.runs.evaluation.prediction.result import Prediction
from embedlab.runs.run import Run
from embedlab.tasks.link_ranking import LinkRanking, best_linked, merged, pair_scores
from embedlab.tasks.support.top_lists import is_one_way

MAX_NAMED = 5


def predict_links(
    run: Run, task: LinkRanking, node: object = None, progress: Progress = SILENT
) -> Prediction:
    """The likeliest missing edges, of the whole graph or of one `node`, given by id or name."""
    ranker = fitted_ranker(run, task, node, progress.part(0, 0.9))
    graph, embedding, recommender, model = run.graph, ranker.embedding, ranker.recommender, ranker.task.model
    listed = best_linked(recommender) if ranker.row is None else [ranker.row]
    # A pair may be on the lists of both its ends.
    length = max(task.list_length, 2 * task.top // max(len(listed), 1) + 1)
    pairs, _ = merged(ranker.lists(listed, length, progress.part(0.9, 1)))
    with using_threads():
        scores = pair_scores(graph, embedding, model or (), pairs)

    notes = (
        [] if model else ["No model could be fitted, so pairs are ordered by similarity and have no score."]
    )
    notes += tie_notes(scores)
    if is_one_way(graph):
        notes.append("These pairs have no direction: either end may be the source. Ranked lists have one.")
    if ranker.row is None and len(listed) < len(recommender.sources):
        notes.append(f"Only the links of the {len(listed):,} nodes of the highest degree were sought.")
    best = np.argsort(-scores, kind="stable")[: task.top]
    pairs, probabilities = pairs[best], scipy.special.expit(scores[best]) if model else np.nan
    sources, targets = pairs.T
    table = pd.DataFrame({"source": graph.ids[sources], "target": graph.ids[targets], "score": probabilities})
    reasons = name_columns(graph, source_name=sources, target_name=targets)
    reasons["similarity"] = rounded(embedding.pair_similarities(pairs))
    if graph.bipartite:
        nearest = recommender.nearest_neighbours(embedding, pairs, REASONS)
        reasons["because of"] = joined_names(graph.names, nearest)
    else:
        reasons |= _shared_neighbours(graph, pairs)
    return Prediction(table, pd.DataFrame(reasons), ranker.board, tuple(notes), ranker.unscored)


def _shared_neighbours(graph: Graph, pairs: np.ndarray) -> dict[str, object]:
    shared = [np.intersect1d(graph.neighbours(u), graph.neighbours(v)) for u, v in pairs]
    named = np.array([np.append(each, [-1] * MAX_NAMED)[:MAX_NAMED] for each in shared])
    return {"shared neighbours": list(map(len, shared)), "among them": joined_names(graph.names, named)}

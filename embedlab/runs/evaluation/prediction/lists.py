"""A ranked list for each source, with the neighbours that speak for each entry."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np
import pandas as pd

from embedlab.embedding import Embedding, rounded
from embedlab.errors import EmbedlabError
from embedlab.graph import Graph
from embedlab.io.node_data.node_lists import named_rows
from embedlab.kernels.runtime.threads import using_threads
from embedlab.progress import SILENT, Progress
from embedlab.runs.evaluation.prediction.evidence import groups_of, held_out_board, joined_names, name_columns
from embedlab.runs.evaluation.prediction.result import Prediction
from embedlab.runs.evaluation.scoreboard import Scoreboard
from embedlab.runs.run import Run
from embedlab.tasks.rank import Rank
from embedlab.tasks.support.top_lists import Lists, Recommender

RankT = TypeVar("RankT", bound=Rank)
REASONS = 3


@dataclass(frozen=True, eq=False)
class Ranker(Generic[RankT]):
    """All that lists are made from. `task` has the scorer that `board` describes."""

    run: Run
    embedding: Embedding
    task: RankT
    row: int | None
    """The one node that was asked about, if any."""
    board: Scoreboard | None = None
    unscored: str = ""

    @property
    def recommender(self) -> Recommender:
        return Recommender(self.run.graph, self.task.side(self.run.graph), self.task.split_seed)

    def lists(self, sources: Sequence[int] | np.ndarray, top: int, progress: Progress) -> Lists:
        """Only nodes whose vectors can be compared are paired."""
        recommender, weights = self.recommender, [float(self.task.degree_weight)]
        with using_threads():
            scorer, groups = recommender.similarity(self.embedding), groups_of(self.run, self.embedding)
            (lists,) = recommender.lists(scorer, np.asarray(sources), top, weights, groups, progress)
        if not (lists.targets >= 0).any():
            who = "Every node" if self.row is None else f"'{self.run.graph.names[self.row]}'"
            raise EmbedlabError(f"{who} is already linked to all the nodes that it can be compared with.")
        return lists


def fitted_ranker(run: Run, task: RankT, node: object, progress: Progress) -> Ranker[RankT]:
    graph = run.graph
    row = None if node is None else int(named_rows(graph, [node])[0])
    side = task.side(graph)
    embedding = run.embedding(progress.part(0, 0.25))
    if row is not None and embedding.uninformative[row]:
        raise EmbedlabError(
            f"{run.method.title} knew nothing about '{graph.names[row]}', so it cannot suggest links for it."
        )
    if row is not None and not graph.degrees[row]:
        raise EmbedlabError(
            f"'{graph.names[row]}' has no edge, and suggestions start from a node's neighbours."
        )
    if row is not None and graph.sides and graph.sides.codes[row] != side:
        task = replace(task, source_side=graph.sides.classes[graph.sides.codes[row]])
    board, unscored = held_out_board(run, task, progress.part(0.25, 1))
    task = task.fixed_by(board.runs[0].split_results if board else [])
    return Ranker(run, embedding, task, row, board, unscored)


def predict_lists(run: Run, task: Rank, node: object = None, progress: Progress = SILENT) -> Prediction:
    """The best targets of every source, or of one `node`, given by id or name."""
    return listed(fitted_ranker(run, task, node, progress.part(0, 0.9)), progress.part(0.9, 1))


def example_source(graph: Graph, task: Rank) -> int:
    """A source of the median degree, whose list is shown until another is asked for."""
    sources = Recommender(graph, task.side(graph), task.split_seed).sources
    if not len(sources):
        raise EmbedlabError("The graph has no edges, and suggestions start from a node's neighbours.")
    return int(sources[np.argsort(graph.degrees[sources], kind="stable")[len(sources) // 2]])


def listed(ranker: Ranker[Rank], progress: Progress = SILENT) -> Prediction:
    graph, recommender = ranker.run.graph, ranker.recommender
    lists = ranker.lists(
        recommender.sources if ranker.row is None else [ranker.row], ranker.task.top, progress
    )
    pairs, scores, ranks = lists.entries()
    sources, targets = pairs.T
    table = {
        "source": graph.ids[sources],
        "target": graph.ids[targets],
        "score": rounded(scores),
        "rank": ranks,
    }
    nearest = recommender.nearest_neighbours(ranker.embedding, pairs, REASONS)
    reasons = name_columns(graph, source_name=sources, target_name=targets)
    reasons["because of"] = joined_names(graph.names, nearest)
    reasons["target degree"] = recommender.degrees[targets]

    notes = []
    everyone = graph.sides.sizes[recommender.source_side] if graph.sides else graph.n_nodes
    if ranker.row is None and (unlisted := everyone - np.count_nonzero(ranks == 1)):
        notes.append(f"Without a list, having no edge or no candidate to compare with: {unlisted:,}.")
    preface = f"The lists use all edges, and a degree weight of {ranker.task.degree_weight}. For the score: "
    return Prediction(
        pd.DataFrame(table),
        pd.DataFrame(reasons),
        ranker.board,
        tuple(notes),
        ranker.unscored,
        preface=preface,
    )

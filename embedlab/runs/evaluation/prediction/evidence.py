"""What all predictions share: the held-out score, notes, and columns of evidence."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.progress import Progress
from embedlab.runs.evaluation.scoreboard import Scoreboard
from embedlab.runs.evaluation.scoring import obstacle, score
from embedlab.runs.run import Run
from embedlab.tasks.base import Task
from embedlab.tasks.support.components import comparable_groups, spans_components
from embedlab.text import pluralise


def held_out_board(run: Run, task: Task, progress: Progress) -> tuple[Scoreboard | None, str]:
    """The score, or the reason why there can be none."""
    if reason := task.obstacle(run.graph) or obstacle(run, task):
        return None, reason
    return score(run.graph, [run], task, progress), ""


def groups_of(run: Run, embedding: Embedding) -> np.ndarray:
    return comparable_groups(run.graph, embedding, spans_components(run.method, run.graph))


def blank_notes(embedding: Embedding, blank: np.ndarray, kind: str) -> list[str]:
    unknown = int(embedding.uninformative[blank].sum())
    causes = {
        "about which the method knew nothing": unknown,
        f"with no path to a {kind} node": len(blank) - unknown,
    }
    return [f"Left blank: {pluralise(count, 'node')} {cause}." for cause, count in causes.items() if count]


def tie_notes(scores: np.ndarray) -> list[str]:
    n_tied = int((scores == np.nanmax(scores, initial=-np.inf)).sum())
    return [f"{n_tied:,} tie for first place, so their order means nothing."] if n_tied > 1 else []


def best_first(scores: np.ndarray, *tables: dict[str, object]) -> list[pd.DataFrame]:
    order = np.argsort(-scores, kind="stable")
    return [pd.DataFrame(table).iloc[order].reset_index(drop=True) for table in tables]


def joined_names(names: pd.Index, lists: Iterable[np.ndarray]) -> list[str]:
    """The names of each list of rows, in which -1 is a gap."""
    texts = np.asarray(names)
    return ["; ".join(texts[rows[rows >= 0]]) for rows in lists]


def name_columns(graph: Graph, **rows: np.ndarray) -> dict[str, object]:
    """Columns of display names, if the graph has any."""
    return {title.replace("_", " "): graph.names[each] for title, each in rows.items() if graph.has_names}

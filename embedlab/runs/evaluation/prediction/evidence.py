"""What all predictions share: the held-out score, notes, and columns of evidence."""

from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.progress import Progress
from embedlab.runs.evaluation.scoreboard import Scoreboard
from embedlab.runs.evaluation.scoring import obstacle, score
from embedlab.runs.run import Run
from embedlab.tasks.base import Task
from embedlab.tasks.supervised import SupervisedTask
from embedlab.tasks.support.components import comparable_groups, spans_components
from embedlab.text import pluralise

Supervised = TypeVar("Supervised", bound=SupervisedTask)


def held_out_board(run: Run, task: Task, progress: Progress) -> tuple[Scoreboard | None, str]:
    """The score, or the reason why there can be none."""
    if reason := task.obstacle(run.graph) or obstacle(run, task):
        return None, reason
    return score(run.graph, [run], task, progress), ""


def cross_validated(task: Supervised) -> tuple[Supervised, list[str]]:
    """A model that predicts learns from all labelled nodes, so its score uses the default `train_share`."""
    default = type(task)().train_share
    if task.train_share == default:
        return task, []
    note = f"All labelled nodes are used, so train_share={task.train_share:g} is unused."
    return replace(task, train_share=default), [note]


def comparable_rows(groups: np.ndarray, labelled: np.ndarray) -> np.ndarray:
    """The `labelled` nodes that would not be left blank if held out. The others say nothing of the errors."""
    return labelled[pd.Index(groups[labelled]).duplicated(keep=False)]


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


def joined_names(names: pd.Index, lists: np.ndarray) -> pd.Index:
    """The names of each row of `lists`, in which -1 is a gap."""
    bounds = np.append(0, (lists >= 0).sum(axis=1).cumsum())
    texts = pa.array(names.tolist(), pa.large_string()).take(lists[lists >= 0])
    joined = pc.binary_join(pa.LargeListArray.from_arrays(bounds, texts), pa.scalar("; ", texts.type))
    return pd.Index(joined.to_pandas(), dtype="str")


def name_columns(graph: Graph, **rows: np.ndarray) -> dict[str, object]:
    """Columns of display names, if the graph has any."""
    return {title.replace("_", " "): graph.names[each] for title, each in rows.items() if graph.has_names}

"""One table of all nodes' scores, in which those worth a look have a rank and a reason."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from embedlab.embedding import Embedding
from embedlab.graph import Graph
from embedlab.labels import Labels
from embedlab.progress import SILENT, Progress
from embedlab.runs.results.audit.bridges import neighbour_shares, participation
from embedlab.runs.results.audit.label_doubt import TASK, OutOfFold, out_of_fold
from embedlab.runs.results.audit.outliers import agreement, usual_agreement
from embedlab.runs.run import Run
from embedlab.tasks.classify import labels_of
from embedlab.tasks.support.centrality import pagerank
from embedlab.text import pluralise

NOUNS = {"label_doubt": "doubtful label", "outlier": "outlier", "bridge": "bridge"}
MIN_VOTES, MIN_VOTE_RATIO = 0.5, 4
MIN_DEVIATIONS, MIN_SHORTFALL = 3, 0.1
MAD_TO_DEVIATION = 1.4826
MIN_PARTICIPATION, MIN_BRIDGE_DEGREE = 0.4, 4
LISTED_SHARE, MIN_LISTED = 0.01, 10
"""Every graph has its most outlying and most bridging nodes, so only the first of them are listed."""


@dataclass(frozen=True, eq=False)
class Audit:
    graph: Graph
    scores: pd.DataFrame
    findings: dict[str, pd.Series]
    """Under the name of each score, the reasons by row, the strongest first."""
    notes: tuple[str, ...]

    def reasons(self, kind: str | None = None) -> pd.Series:
        """The findings of one kind, or those of all: the first of each kind, then the second of each."""
        if kind is not None:
            return self.findings[kind]
        places = np.concatenate([np.arange(len(each)) for each in self.findings.values()])
        mixed = pd.concat(self.findings.values()).iloc[np.argsort(places, kind="stable")]
        return mixed.groupby(level=0, sort=False).agg(" ".join)

    def tally(self) -> str:
        counts = (pluralise(len(self.findings[kind]), noun) for kind, noun in NOUNS.items())
        return "Worth a look: {}, {} and {}.".format(*counts)

    def to_frame(self) -> pd.DataFrame:
        """A row for each node, in the order of the graph's ids."""
        reasons = self.reasons()
        ranks = pd.Series(np.arange(len(reasons)) + 1, reasons.index, "Int64")
        names = {"name": self.graph.names} if self.graph.has_names else {}
        return self.scores.assign(**names, rank=ranks, reason=reasons)


def audit_of(run: Run, groups: Labels, progress: Progress = SILENT) -> Audit:
    """The audit of a run, in which bridges are those between `groups`."""
    graph = run.graph
    embedding = run.embedding(progress.part(0, 0.3))
    obstacle = TASK.obstacle(graph)
    blank = np.full(graph.n_nodes, np.nan)
    if obstacle:
        suggested, doubt, doubtful = blank, blank, _findings([], [])
        notes = (f"Labels are not checked. {obstacle}",) if graph.labels else ()
    else:
        votes = out_of_fold(run, progress.part(0.3, 0.9))
        suggested, doubt, doubtful = _doubtful_labels(graph, votes)
        notes = (_accuracy_note(votes),)
    progress.update(0.9, "Finding outliers and bridges")
    (outlier, outliers), (bridge, bridges) = _outliers(graph, embedding), _bridges(graph, groups)
    scores = {
        "id": graph.ids,
        "label": blank if graph.label is None else graph.nodes[graph.label].array,
        "suggested_label": suggested,
        "label_doubt": doubt,
        "outlier": outlier,
        "bridge": bridge,
        "degree": graph.degrees,
        "pagerank": pagerank(graph),
    }
    findings = {"label_doubt": doubtful, "outlier": outliers, "bridge": bridges}
    return Audit(graph, pd.DataFrame(scores), findings, notes)


def _doubtful_labels(graph: Graph, votes: OutOfFold) -> tuple[np.ndarray, np.ndarray, pd.Series]:
    labels = labels_of(graph)
    likeliest = np.array([*labels.classes, None], object)[votes.likeliest]
    rows = np.flatnonzero((votes.best >= MIN_VOTES) & (votes.best >= MIN_VOTE_RATIO * votes.own))
    rows = rows[np.lexsort((-votes.best[rows], votes.own[rows]))]
    members = labels.members[rows].tolil().rows
    reasons = [
        f"Labelled {', '.join(labels.classes[code] for code in codes)} ({votes.own[row]:.0%} of votes), "
        f"but looks like {likeliest[row]} ({votes.best[row]:.0%})."
        for row, codes in zip(rows, members, strict=True)
    ]
    return likeliest, 1 - votes.own, _findings(rows, reasons)


def _accuracy_note(votes: OutOfFold) -> str:
    right, judged = int((votes.own >= votes.best).sum()), int(np.isfinite(votes.own).sum())
    return (
        f"Out of fold, the vectors predict the labels of {right:,} of {pluralise(judged, 'node')}. "
        "The fewer they predict, the less a doubt means."
    )


def _outliers(graph: Graph, embedding: Embedding) -> tuple[np.ndarray, pd.Series]:
    actual = agreement(graph, embedding)
    usual = usual_agreement(graph, actual)
    shortfall = usual - actual
    deviation = MAD_TO_DEVIATION * pd.Series(shortfall).abs().median()
    rows = _strongest(graph, shortfall, shortfall > max(MIN_SHORTFALL, MIN_DEVIATIONS * deviation))
    reasons = [
        f"Unlike the surroundings of its {pluralise(graph.degrees[row], 'neighbour')}: "
        f"similarity {actual[row]:.2f}, where {usual[row]:.2f} is usual."
        for row in rows
    ]
    return shortfall, _findings(rows, reasons)


def _bridges(graph: Graph, groups: Labels) -> tuple[np.ndarray, pd.Series]:
    shares = neighbour_shares(graph, groups)
    scores = participation(shares)
    rows = _strongest(graph, scores, (scores >= MIN_PARTICIPATION) & (graph.degrees >= MIN_BRIDGE_DEGREE))

    def reason(row: int) -> str:
        cells = slice(*shares.indptr[row : row + 2])
        parts = sorted(zip(-shares.data[cells], shares.indices[cells], strict=True))
        first, second = (f"“{groups.classes[code]}” ({-share:.0%})" for share, code in parts[:2])
        if len(parts) == 2:
            return f"Bridges {first} and {second}."
        return f"Bridges {len(parts)} groups, above all {first} and {second}."

    return scores, _findings(rows, list(map(reason, rows)))


def _strongest(graph: Graph, scores: np.ndarray, is_notable: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero(is_notable)
    order = np.lexsort((-graph.degrees[rows], -scores[rows].round(12)))
    return rows[order][: max(MIN_LISTED, int(LISTED_SHARE * graph.n_nodes))]


def _findings(rows: np.ndarray | Sequence[int], reasons: Sequence[str]) -> pd.Series:
    return pd.Series(reasons, np.asarray(rows, int), "str")

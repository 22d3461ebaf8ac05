"""The groups behind the map's colours, under the names that the user has chosen."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

from embedlab.figures.colours import Colouring
from embedlab.labels import Labels
from embedlab.params import Value
from embedlab.progress import Progress
from embedlab.runs.results.groups.choices import chosen_grouping, group_choices, with_chosen_names
from embedlab.runs.results.groups.grouping import KMEANS, LOUVAIN, Grouping
from embedlab.runs.run import Run
from embedlab.ui.state import session
from embedlab.ui.widgets.jobs import partial_result


@dataclass(frozen=True, eq=False, kw_only=True)
class GroupColouring(Colouring):
    grouping: Grouping


def with_grouping(
    colouring: Colouring, kind: str, run: Run, choices: Mapping[str, Value], progress: Progress
) -> Colouring:
    """`colouring`, which is of this `kind`, with its groups named as `choices` has them."""
    if colouring.values is not None or not colouring.classes:
        return colouring
    graph, title = run.graph, colouring.title
    if by := {"community": LOUVAIN, "cluster": KMEANS}.get(kind):
        grouping = chosen_grouping(run, by, choices, progress)
    elif kind.startswith("learned"):
        learned = Labels.numbered(run.embedding(progress).named("colour")[title])
        grouping = with_chosen_names(Grouping(graph, title, learned), choices)
    else:
        grouping = with_chosen_names(
            Grouping(graph, title, Labels.from_column(graph.nodes[title]), title), choices
        )
    named = Colouring.of_labels(title, grouping.labels)
    kept = {field.name: getattr(colouring, field.name) for field in fields(colouring)}
    return GroupColouring(**kept | {"groups": named.groups, "captions": named.captions}, grouping=grouping)


def current_grouping(colouring: Colouring) -> Grouping | None:
    """The groups that colour the map or, if none do, the communities once they are found."""
    return colouring.grouping if isinstance(colouring, GroupColouring) else current_communities()


def current_communities() -> Grouping | None:
    workspace = session.current().workspace
    run, choices = workspace.run, group_choices(workspace.choices)
    return partial_result(
        "communities", choices, "Communities", lambda job: chosen_grouping(run, LOUVAIN, choices, job), 1.0
    )

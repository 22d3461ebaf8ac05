"""The groups behind the map's colours, under the names that the user has chosen."""

from embedlab.figures.colour_choices import GroupColouring
from embedlab.figures.colours import Colouring
from embedlab.runs.results.groups.choices import chosen_grouping, group_choices
from embedlab.runs.results.groups.grouping import LOUVAIN, Grouping
from embedlab.ui.state import session
from embedlab.ui.widgets.jobs import partial_result


def current_grouping(colouring: Colouring) -> Grouping | None:
    """The groups that colour the map or, if none do, the communities once they are found."""
    return colouring.grouping if isinstance(colouring, GroupColouring) else current_communities()


def current_communities() -> Grouping | None:
    workspace = session.current().workspace
    run, choices = workspace.run, group_choices(workspace.choices)
    return partial_result(
        "communities", choices, "Communities", lambda job: chosen_grouping(run, LOUVAIN, choices, job), 1.0
    )

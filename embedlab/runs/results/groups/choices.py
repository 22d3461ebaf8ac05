"""What a workspace's choices say about groups: the resolution, the number of clusters, and names."""

from collections.abc import Mapping
from dataclasses import replace

from embedlab.errors import EmbedlabError
from embedlab.params import Param, Value
from embedlab.progress import SILENT, Progress
from embedlab.runs.results.communities import CLUSTERS, RESOLUTION, usual_cluster_count
from embedlab.runs.results.groups.grouping import Grouping, grouping_of
from embedlab.runs.run import Run

NAME_PREFIX = "name of group "
MAX_NAME_LENGTH = 80


def group_choices(choices: Mapping[str, Value]) -> dict[str, Value]:
    """A copy of those that bear on groups, for a job and its key."""
    return {
        name: value
        for name, value in choices.items()
        if name in (RESOLUTION.name, CLUSTERS.name) or name.startswith(NAME_PREFIX)
    }


def chosen_resolution(choices: Mapping[str, Value]) -> float:
    return float(_chosen(choices, RESOLUTION, RESOLUTION.default))


def _chosen(choices: Mapping[str, Value], declared: Param, default: Value) -> Value:
    """A link may hold anything, and what does not fit is ignored."""
    value = choices.get(declared.name, default)
    return declared.parse(value) if declared.accepts(value) else default


def chosen_grouping(run: Run, by: str, choices: Mapping[str, Value], progress: Progress = SILENT) -> Grouping:
    resolution = chosen_resolution(choices)
    clusters = int(_chosen(choices, CLUSTERS, usual_cluster_count(run.graph)))
    grouping = grouping_of(run.graph, by, run, resolution=resolution, clusters=clusters, progress=progress)
    return with_chosen_names(grouping, choices)


def with_chosen_names(grouping: Grouping, choices: Mapping[str, Value]) -> Grouping:
    names = {
        key.removeprefix(NAME_PREFIX): str(name)
        for key, name in choices.items()
        if key.startswith(NAME_PREFIX)
    }
    return replace(grouping, given_names=names)


def rename(choices: dict[str, Value], grouping: Grouping, group: int, name: str) -> None:
    """Keep `name` for exactly these nodes. An empty one brings back the suggestion."""
    key, name = NAME_PREFIX + grouping.fingerprint(group), " ".join(name.split())[:MAX_NAME_LENGTH]
    if not name:
        choices.pop(key, None)
    elif name in grouping.names and name != grouping.names[group]:
        raise EmbedlabError(f"Another group is already called '{name}'. Choose another name.")
    else:
        choices[key] = name

"""Graph: its classes, features and filters. It is read again from its origin, so any change can be undone."""

import streamlit as st

from embedlab.graph import Graph
from embedlab.io import ReadOptions
from embedlab.io.filtering import named_types
from embedlab.io.options import NONE
from embedlab.params import Value
from embedlab.runs.workspace.edge_summary import EdgeSummary, all_edges, is_filtered, without_filters
from embedlab.runs.workspace.edits import PASTED, NodeRoles, feature_columns, own_columns, with_options
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.text import pluralise
from embedlab.ui.state import session
from embedlab.ui.widgets.jobs import final_result
from embedlab.ui.widgets.option_names import CONTROLS
from embedlab.ui.widgets.text import small_print

_SIGNS = {"auto": "(not chosen)", "positive": "Keep positive edges only", "absolute": "Take absolute values"}


def adjustments(graph: Graph) -> None:
    here = session.current()
    origin = here.workspace.origin
    if (offered := _unfiltered_edges(graph, origin)) is None:
        return
    now = ReadOptions.of(origin.options)
    # A form for each version of the graph, so that none shows what was typed into another.
    with st.form(f"adjustments {here.entry.name} {id(origin)}", border=False):
        left, right = st.columns([2, 3], gap="large")
        with left:
            roles = _node_roles(graph, origin)
        with right:
            filters = _types_and_times(offered, now) | _weights_and_degrees(graph, now)
        with st.container(horizontal=True):
            applied = st.form_submit_button("Apply", type="primary")
            removed = is_filtered(origin) and st.form_submit_button("Remove filters")
    if applied or removed:
        chosen = with_options(roles.applied_to(graph, origin), filters)
        here.start_editing(without_filters(chosen) if removed else chosen)
        st.rerun()


def _unfiltered_edges(graph: Graph, origin: Origin) -> EdgeSummary | None:
    """Types that were filtered out must still be on offer."""
    if graph.edge_records is None or not (is_filtered(origin) or "signs" in origin.options):
        return EdgeSummary.of(graph)
    whole = all_edges(origin)
    return final_result(
        session.UNFILTERED, whole, "Listing the edges", lambda job: EdgeSummary.of(whole.load(job))
    )


def _node_roles(graph: Graph, origin: Origin) -> NodeRoles:
    shown, columns = NodeRoles.of(graph, origin), own_columns(graph, origin)
    choices = [NONE, *columns, *([PASTED] if origin.listed else [])]
    label = st.selectbox(CONTROLS["label"], choices, choices.index(shown.label))
    listed = st.text_area("Or paste ids or names, to tell them from all other nodes", origin.listed)
    features = st.multiselect(
        CONTROLS["feature_columns"],
        feature_columns(graph, origin),
        shown.features,
        placeholder="Numbers, categories or text",
    )
    if graph.features is not None:
        small_print([f"The graph has {pluralise(graph.features.shape[1], 'feature')} in all."])
    return NodeRoles(label, tuple(features), listed)


def _types_and_times(offered: EdgeSummary, now: ReadOptions) -> dict[str, Value]:
    options: dict[str, Value] = {}
    if types := offered.types:
        kept = st.multiselect(
            CONTROLS["keep_types"],
            list(types),
            named_types(now.keep_types, list(types)) if now.keep_types else [],
            lambda name: f"{name} ({types[name]:,})",
            placeholder="All types",
        )
        options["keep_types"] = ",".join(kept)
    if offered.times:
        for column, name in zip(st.columns(2), ("since", "until"), strict=True):
            options[name] = column.text_input(CONTROLS[name], getattr(now, name), help=_help(name)).strip()
        small_print([f"Before any filter, the times run {offered.times}."])
    return options


def _weights_and_degrees(graph: Graph, now: ReadOptions) -> dict[str, Value]:
    options: dict[str, Value] = {}
    # A file with negative weights opens only once one of these is chosen.
    may_have_signs = now.signs != "auto" or now.min_weight or now.strongest
    if may_have_signs:
        options["signs"] = st.selectbox(
            CONTROLS["signs"],
            list(_SIGNS),
            list(_SIGNS).index(now.signs),
            _SIGNS.__getitem__,
            help=_help("signs"),
        )
    left, right = st.columns(2)
    if graph.weighted or may_have_signs:
        options["strongest"] = left.number_input(
            CONTROLS["strongest"], 0, value=now.strongest, help=_help("strongest")
        )
    return options | {
        "min_weight": right.number_input(CONTROLS["min_weight"], 0.0, value=now.min_weight, format="%g"),
        "min_degree": left.number_input(
            CONTROLS["min_degree"], 0, value=now.min_degree, help=_help("min_degree")
        ),
        "largest_component": st.toggle("Only the largest component", now.largest_component),
    }


def _help(option: str) -> str:
    return ReadOptions.params()[option].help

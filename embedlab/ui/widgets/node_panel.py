"""The side panel on one node, or on a selection of them."""

from html import escape

import numpy as np
import streamlit as st

from embedlab.embedding import Embedding
from embedlab.errors import EmbedlabError
from embedlab.figures.colours import Colouring
from embedlab.figures.network import attention_weights, connection_page, ego_network, network_page
from embedlab.graph import Graph
from embedlab.io.node_data.node_lists import named_rows
from embedlab.methods.edge_sampling.connection_subgraph import connection_subgraph
from embedlab.methods.edge_sampling.gecs import Gecs
from embedlab.runs.results.node_search import node_columns, node_table, search
from embedlab.text import pluralise
from embedlab.ui.state import session
from embedlab.ui.widgets.audit_note import audit_note
from embedlab.ui.widgets.controls import bind_choice, settings_popover, tabs, widget_state
from embedlab.ui.widgets.downloads import table_downloads
from embedlab.ui.widgets.group_summary import group_summary
from embedlab.ui.widgets.map_options import pin_button
from embedlab.ui.widgets.selection_tools import selection_actions
from embedlab.ui.widgets.text import heading, plain, small_print

MAX_NEAREST, MAX_NEIGHBOURS, MAX_MATCHES = 12, 2000, 500
MAX_TABLE_ROWS = 5000
PANEL_WIDTH = 390
CONNECTION_SETTINGS = ("context", "distance", "budget", "leak")


def node_search() -> None:
    here = session.current()

    def find() -> None:
        query = st.session_state["search"]
        rows = search(here.graph, query)
        here.select(rows if len(rows) > 1 else [], int(rows[0]) if len(rows) else None)
        if query.strip() and not len(rows):
            st.toast(f"No node's name or id contains “{plain(query)}”.")

    # In a form, Enter searches even if the text has not changed.
    with st.form("find", border=False):
        st.text_input("Find a node", key="search", placeholder="Name or id", icon=":material/search:")
        st.form_submit_button("Search", on_click=find, key="submit-search")


def side_panel(graph: Graph, embedding: Embedding | None, colouring: Colouring) -> None:
    """Whatever is picked, if anything is."""
    highlight = session.current().highlight
    if highlight.focus is None and not len(highlight.rows):
        return
    with st.container(width=PANEL_WIDTH, key="side", gap="xsmall"):
        if highlight.focus is not None:
            _node(graph, highlight.focus, embedding, colouring)
        else:
            _heading(f"{pluralise(len(highlight.rows), 'node')} selected")
            group_summary(graph, highlight.rows, colouring)
            selection_actions(graph, highlight.rows)
            selection_table(graph, highlight.rows, colouring)


def selection_table(graph: Graph, rows: np.ndarray, colouring: Colouring) -> None:
    extra = {} if colouring.title in graph.nodes else {colouring.title.lower(): colouring.captions}
    table = node_table(graph, np.sort(rows), **extra)
    st.dataframe(table[:MAX_TABLE_ROWS], hide_index=True, height=min(330, 35 * len(table) + 36))
    if len(table) > MAX_TABLE_ROWS:
        small_print([f"The first {MAX_TABLE_ROWS:,} are shown. The downloads have all."])
    table_downloads(table, "nodes")


def _heading(title: str, detail: str = "", row: int | None = None) -> None:
    with st.container(horizontal=True, vertical_alignment="top", wrap=False):
        heading(title, detail)
        if row is not None:
            pin_button(session.current().graph, row)
        st.button(
            "Clear", on_click=session.current().select, args=[[]], type="tertiary", icon=":material/close:"
        )


def _node(graph: Graph, row: int, embedding: Embedding | None, colouring: Colouring) -> None:
    name, node = graph.names[row], graph.ids[row]
    details = [
        f"id {node}" if name != node else "",
        "" if colouring.title in graph.nodes else colouring.describe(colouring.captions[row]),
        pluralise(graph.degrees[row], "neighbour"),
    ]
    _heading(name, " · ".join(filter(None, details)), row)
    audit_note(row)
    _other_matches(graph, row)
    if columns := node_columns(graph, row):
        cells = "".join(f"<dt>{escape(title)}</dt><dd>{escape(text)}</dd>" for title, text in columns.items())
        st.html(f'<dl class="node-columns" tabindex="0">{cells}</dl>')
    views = {
        "Nearest": lambda: _nearest(graph, row, embedding, colouring),
        "Surroundings": lambda: _ego_network(graph, row, colouring),
        "Connection": lambda: _connection(graph, row, colouring),
    }
    if embedding is not None and "attention" in embedding.extras:
        views["Attention"] = lambda: _attention(graph, row, embedding, colouring)
    tabs("node view", views)


def _other_matches(graph: Graph, row: int) -> None:
    here = session.current()
    matches = here.highlight.rows
    if row in (listed := matches[:MAX_MATCHES].tolist()):
        binding = widget_state("match", row, lambda chosen: here.select(matches, chosen))
        cut = f", of which the {MAX_MATCHES} best connected are listed" if len(matches) > MAX_MATCHES else ""
        index, label = listed.index(binding.pop("value")), f"{len(matches):,} matches{cut}"
        st.selectbox(
            label, listed, index, lambda each: f"{graph.names[each]} (id {graph.ids[each]})", **binding
        )


def _nearest(graph: Graph, row: int, embedding: Embedding | None, colouring: Colouring) -> None:
    linked, nearest = graph.neighbours(row), np.empty(0, int)
    similarities = np.full(graph.n_nodes, np.nan)
    if embedding is None:
        note = "The vectors are still being learned."
    elif embedding.uninformative[row]:
        note = "The method had no information on this node, so its vector is uninformative."
    else:
        similarities = np.where(embedding.uninformative, np.nan, embedding.similarities(row))
        nearest = graph.ids.get_indexer(embedding.similar(graph.ids[row], MAX_NEAREST)["id"])
        note = f"Each number is a {embedding.space.measure}. Names in bold are in both lists."
    ranked = linked[np.argsort(-similarities[linked], kind="stable")][:MAX_NEIGHBOURS]
    in_both = set(np.intersect1d(linked, nearest).tolist())

    def item(other: int, colour: str) -> str:
        name, both = escape(graph.names[other]), "both" if other in in_both else ""
        dot = f'<i style="background: {colour}"></i>'
        number = "" if np.isnan(similarities[other]) else f"{similarities[other]:.2f}"
        return f'<li class="{both}" title="{name}">{dot}<span>{name}</span>{number}</li>'

    def column(title: str, rows: np.ndarray) -> str:
        items = "".join(map(item, rows, colouring.colours_of(rows)))
        return f'<div><h6>{title}</h6><ol tabindex="0">{items}</ol></div>'

    columns = column("Nearest vectors", nearest) + column(f"Graph neighbours ({len(linked):,})", ranked)
    st.html(f'<div class="nearest">{columns}</div>')
    cut = f"The first {MAX_NEIGHBOURS:,} neighbours are listed. Select them for a table of all."
    small_print(["Graph neighbours share an edge with it.", note, cut if len(linked) > len(ranked) else ""])
    if len(linked):
        select = session.current().select
        st.button(
            "Select with its neighbours",
            icon=":material/hub:",
            on_click=select,
            args=[np.append(linked, row)],
            type="tertiary",
        )


def _ego_network(graph: Graph, row: int, colouring: Colouring) -> None:
    rows = ego_network(graph, row)
    st.iframe(network_page(graph, rows, colouring), height=340)
    near = int(np.isin(rows, graph.neighbours(row)).sum())
    neighbours = pluralise(graph.degrees[row], "neighbour")
    small_print([f"{near} of its {neighbours}, and {len(rows) - 1 - near} of theirs."])


def _attention(graph: Graph, row: int, embedding: Embedding, colouring: Colouring) -> None:
    rows, learned, plain_mean = attention_weights(embedding, row)
    pictures = {"Learned attention": learned, "Plain mean": plain_mean}
    for column, (title, weights) in zip(st.columns(2, gap="xsmall"), pictures.items(), strict=True):
        with column:
            small_print([title])
            st.iframe(network_page(graph, rows, colouring, weights), height=260)
    area = f"Area is weight, for the {pluralise(len(rows), 'node')} that it attends to most."
    small_print(
        [area, f"Attention moves {abs(learned - plain_mean).sum() / 2:.0%} of the weight among them."]
    )


def _connection(graph: Graph, row: int, colouring: Colouring) -> None:
    workspace = session.current().workspace
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        query = st.text_input(
            "Why is it connected to", placeholder="Name or id", **bind_choice("connected to", "")
        )
        settings_popover(Gecs, CONNECTION_SETTINGS, "Connection subgraph settings")
    if not query.strip():
        return small_print(["Name a second node, to see the paths that carry most current between the two."])
    settings = {name: workspace.settings(Gecs).values()[name] for name in CONNECTION_SETTINGS}
    try:
        other = int(named_rows(graph, [query])[0])
        found = connection_subgraph(graph, row, other, **settings)
    except EmbedlabError as error:
        return small_print([str(error)])
    st.iframe(connection_page(graph, found, colouring), height=290)
    share = found.delivered.sum() / found.total if found.total else 0
    paths, target = pluralise(len(found.paths), "path"), graph.names[other]
    shown = f"Shown: {paths}, with {share:.0%} of the current that reaches {target}."
    return small_print([shown, "Point at a node for its voltage, or at an arrow for its current."])

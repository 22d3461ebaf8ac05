"""What did the method learn?"""

import streamlit as st

from embedlab.ui.views.compare import keep_button
from embedlab.ui.views.explore import explore_map, method_details, score_line
from embedlab.ui.views.findings import findings, map_height
from embedlab.ui.views.new_nodes import new_nodes_box
from embedlab.ui.widgets.colours import colour_picker
from embedlab.ui.widgets.downloads import run_downloads
from embedlab.ui.widgets.jobs import waiting_space
from embedlab.ui.widgets.map_options import map_options
from embedlab.ui.widgets.maps import current_picture, map_notes, projection_picker, start_picture
from embedlab.ui.widgets.method_picker import run_picker
from embedlab.ui.widgets.node_panel import node_search, side_panel
from embedlab.ui.widgets.selection_tools import selection_menu

HEIGHT = "max(380px, min(100vh - 212px, 160vw))"

start_picture()
with st.sidebar:
    about_new_nodes = st.container()
    run = run_picker()
    with about_new_nodes:
        new_nodes_box(run)

toolbar = st.container(key="toolbar", horizontal=True, vertical_alignment="bottom", gap="xsmall")
with toolbar:
    colouring = colour_picker(run)
    map_options(run.graph)
    projection = projection_picker(offer_network=True)
    node_search()
    selection_menu(run.graph)
    keep_button(run)

with st.container(key="messages"):
    picture = current_picture(run, projection)
embedding = picture.embedding if picture and picture.run.key == run.key else None
with toolbar:
    run_downloads(picture if embedding else None)

with st.container(horizontal=True, wrap=False):
    with st.container(gap="xsmall"):
        if picture:
            explore_map(run.graph, picture, colouring, map_height(HEIGHT))
            is_ready = embedding is not None and picture.finished
            findings(run, colouring, otherwise=lambda: score_line(run, is_ready))
            map_notes(picture)
        else:
            waiting_space(HEIGHT)
    side_panel(run.graph, embedding, colouring)

if picture:
    method_details(picture)

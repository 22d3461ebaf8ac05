"""Graph: the ways to open one. Files, the catalogue, and generators."""

from dataclasses import replace

import streamlit as st

from embedlab.datasets import Dataset, Download, Generated, datasets
from embedlab.io import Upload
from embedlab.io.readers.formats import INPUT_FORMATS
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.state import as_choices, chosen_settings
from embedlab.text import pluralise
from embedlab.ui.server.hosting import HOSTING
from embedlab.ui.state import session
from embedlab.ui.state.pending_files import Opening
from embedlab.ui.views.saved_work import storage_note
from embedlab.ui.widgets.controls import Store, choose, settings_form, switch, widget_state
from embedlab.ui.widgets.graph_switcher import graph_name
from embedlab.ui.widgets.option_names import UPLOADERS
from embedlab.ui.widgets.text import small_print
from embedlab.ui.widgets.uploads import uploader


def source_picker() -> Opening | None:
    """The sidebar's controls. Returns the files that await a preview, if there are any."""
    here = session.current()
    ways = {session.FILES: "Your files", "catalogue": "Catalogue", "generate": "Generate"}
    way = switch("Open a graph", session.SOURCE, ways, store=Store(here.choices), width="stretch")
    {session.FILES: _files, "catalogue": _catalogue, "generate": _generator}[way]()
    files = here.pending.opening(here.workspace.origin) if way == session.FILES else None
    if files is None:
        here.drop(session.PREVIEW)
    return files


def _files() -> None:
    here = session.current()
    pending = here.pending

    def set_features(files: list[Upload]) -> None:
        pending.features = files[0]

    def paste(text: str) -> None:
        here.drop(session.OPENING)
        pending.paste(text)

    uploader("Graph", "graph", lambda files: pending.set_source(files[0]))
    _dropped("graph", None if pending.pasted_text else pending.source)
    small_print([", ".join(sorted(each.title for each in INPUT_FORMATS if each.read)), "or a workspace."])
    help = "Names, classes and more, perhaps a table for each side. Alone, they join the open graph."
    uploader(UPLOADERS["nodes"], "nodes", pending.add_tables, accept_multiple_files=True, help=help)
    _dropped("nodes", *pending.tables)
    with st.expander("Features, or pasted edges"):
        uploader(UPLOADERS["features"], "features", set_features)
        _dropped("features", pending.features)
        st.text_area("Edges", placeholder="a, b\nb, c", **widget_state("pasted", pending.pasted_text, paste))
    small_print([storage_note() if HOSTING.shared else ""])


def _dropped(name: str, *files: Upload | None) -> None:
    here = session.current()

    def remove(file: Upload) -> None:
        here.drop(session.OPENING)
        here.pending.remove(file)

    # Always a container, so that the uploaders below keep their place.
    with st.container(key=f"dropped-{name}", gap=None):
        for place, file in enumerate(filter(None, files)):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                graph_name(file.name, "", "dropped-file")
                icon, key = ":material/close:", f"take back {name} {place}"
                st.button("", key, "Take this file back", remove, [file], type="tertiary", icon=icon)


def _catalogue() -> None:
    entry = _dataset_picker(
        "Dataset", "dataset", [each for each in datasets().values() if not isinstance(each, Generated)]
    )
    label = "Open"
    if isinstance(entry, Download):
        small_print([f"{pluralise(entry.nodes, 'node')}, {pluralise(entry.edges, 'edge')}."])
        label = "Open" if entry.is_downloaded else f"Download {max(entry.bytes / 1e6, 0.1):.1f} MB and open"
    st.button(
        label, type="primary", on_click=session.current().start_opening, args=[Opening(Origin(entry.name))]
    )
    small_print([entry.citation])


def _generator() -> None:
    here = session.current()
    entry = _dataset_picker(
        "Kind", "generator", [each for each in datasets().values() if isinstance(each, Generated)]
    )
    assert isinstance(entry, Generated)
    button, origin = st.container(), here.workspace.origin
    if origin.source != entry.name or origin.parent:
        new = Origin(entry.name, settings=settings_form(entry.settings, store=Store(here.choices)).changed())
        button.button("Generate", type="primary", on_click=here.start_opening, args=[Opening(new)])
        return
    # Once this generator is open, its sliders edit the graph.
    job = here.jobs.get(session.OPENING)
    if job and job.running and isinstance(job.key, Opening) and job.key.origin.source == entry.name:
        origin = job.key.origin
    values = as_choices(entry.settings.of(origin.settings))

    def regenerate() -> None:
        settings = chosen_settings(values, entry.settings).changed()
        here.start_editing(replace(origin, settings=settings, toggled=(), tags=(), added=(), extends=None))

    settings_form(entry.settings, store=Store(values, regenerate))


def _dataset_picker(label: str, name: str, entries: list[Dataset]) -> Dataset:
    titles = {each.name: each.name for each in entries}
    entry = datasets()[choose(label, name, titles, store=Store(session.current().choices))]
    small_print([entry.description])
    return entry

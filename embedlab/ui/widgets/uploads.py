"""An uploader that hands its files over and keeps none, since a widget's files vanish with its page."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from embedlab.io import Upload
from embedlab.ui.server.streamlit_internals import release_uploads
from embedlab.ui.state import session


def uploader(label: str, name: str, on_files: Callable[[list[Upload]], None], **options: Any) -> None:
    """`on_files` may raise an `EmbedlabError`, which the page then shows."""
    here, memo = session.current(), f"uploads to {name}"
    # A new key is the only way to empty an uploader.
    key = f"{name} {st.session_state.get(memo, 0)}"

    def take() -> None:
        value = st.session_state[key]
        if not (files := value if isinstance(value, list) else [value] if value else []):
            return
        uploads = [Upload(each.name, each.getvalue()) for each in files]
        st.session_state[memo] = st.session_state.get(memo, 0) + 1
        release_uploads(files)
        here.drop(session.OPENING)
        here.library.check_room(sum(len(each.data) for each in (*here.pending.uploads, *uploads)))
        on_files(uploads)

    st.file_uploader(label, key=key, on_change=here.attempt, args=[take], **options)

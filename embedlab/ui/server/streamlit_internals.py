"""All Python code that relies on private or undocumented parts of Streamlit.

The selectors for Streamlit's own elements are in static/streamlit_internals.css.
"""

from collections.abc import Callable, Iterable, Mapping
from importlib.resources import files

from streamlit import delta_generator, runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile
from streamlit.web import bootstrap


def configure(options: Mapping[str, object]) -> None:
    """Set Streamlit's options. The public way, `App.run`, takes neither our socket nor outer middleware."""
    # A hidden option: without it, a full garbage collection follows every rerun.
    bootstrap.load_config_options({**options, "runner.postScriptGC": False})
    # Otherwise the first page inspects every loaded module, to learn whether it runs in a REPL.
    delta_generator._use_warning_has_been_displayed = True


def index_page(extra_html: str) -> str:
    """Streamlit's own empty page, with `extra_html` at the end of its body."""
    page = (files("streamlit") / "static" / "index.html").read_text("utf-8")
    return page.replace("</body>", f"{extra_html}</body>")


def release_uploads(files: Iterable[UploadedFile]) -> None:
    """Free files that this tab uploaded, which Streamlit would keep for as long as the tab's session.

    Their uploader holds them too, until a rerun ends without it: give it a new key.
    """
    context = get_script_run_ctx()
    assert context
    for file in files:
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]


def connection_probe() -> Callable[[], bool]:
    """Call this during a rerun. Its result tells, from any thread, whether that tab is connected now."""
    context = get_script_run_ctx()
    assert context
    session_id = context.session_id
    # Pages under test run without a server.
    return lambda: not runtime.exists() or runtime.get_instance().is_active_session(session_id)

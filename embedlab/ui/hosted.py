"""The app under `streamlit run`, which listens for us. Settings come from the environment or secrets."""

import os
import sys
from typing import Any

import click
import streamlit as st

from embedlab.errors import EmbedlabError
from embedlab.ui import application
from embedlab.ui.launch import announce, server_address
from embedlab.ui.server import assets
from embedlab.ui.server.access_code import access_code


def app_arguments() -> dict[str, Any]:
    """The arguments of `st.App`. `streamlit run` serves an app only if the script itself makes that call."""
    host, port = st.get_option("server.address") or "0.0.0.0", st.get_option("server.port")
    try:
        chosen = _setting("EMBEDLAB_ACCESS_CODE")
        code, keep_uploads = access_code(host, chosen), _flag("EMBEDLAB_KEEP_UPLOADS")
    except EmbedlabError as error:
        sys.exit(f"Error: {error}")
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    # A host's log is no place for a secret.
    announce(server_address(host, port, scheme) + assets.base_path(), None if chosen else code)
    return application.app_arguments(None, port, code, keep_uploads)


def _setting(name: str) -> str | None:
    secrets = st.secrets if st.secrets.load_if_toml_exists() else {}
    return str(secrets.get(name, os.environ.get(name, ""))) or None


def _flag(name: str) -> bool:
    try:
        return click.BOOL(_setting(name) or False)
    except click.BadParameter as error:
        raise EmbedlabError(f"{name} must be true or false, not '{_setting(name)}'.") from error

"""Starting the app for tests."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

APP = [sys.executable, "-m", "embedlab", "app"]
# Streamlit can look up the machine's public address. Any such attempt ends this one before it is made.
OFFLINE_STREAMLIT = """
import os, sys
def stay_offline(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print("tried the network:", arguments, file=sys.stderr, flush=True)
        os._exit(1)
sys.addaudithook(stay_offline)
from streamlit.web.cli import main
main(prog_name="streamlit")
"""
STREAMLIT_RUN = [sys.executable, "-c", OFFLINE_STREAMLIT, "run"]
# On a fresh machine, a first step may have many kernels to compile.
PATIENCE_SECONDS = int(os.environ.get("PATIENCE_SECONDS", 240))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def serving(command, port=None, **options):
    """Run an `embedlab app` or a `streamlit run` command, and yield its address once it answers."""
    port = port or free_port()
    listen = (
        ["--server.port", str(port)]
        if OFFLINE_STREAMLIT in command
        else ["--port", str(port), "--no-browser"]
    )
    with running([*command, *listen], port, **options):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def running(command, port, **options):
    """Run a server from when it listens on `port`, and then kill it."""
    server = subprocess.Popen(command, **options)
    try:
        while True:
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            assert server.poll() is None, "the server stopped"
            time.sleep(0.02)
        yield
    finally:
        server.kill()
        server.wait()

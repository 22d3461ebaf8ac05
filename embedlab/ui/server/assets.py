"""The style sheets and scripts. They come with the first response, so they load while we import."""

import re
import secrets
from importlib.resources import files

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from embedlab import paths
from embedlab.figures.plotly_internals import plotly_script
from embedlab.ui.server.shared_arrays import FOLDER, array_response
from embedlab.ui.server.streamlit_internals import index_page

STATIC = files("embedlab.ui") / "static"
LIBRARY, PLOT_SCRIPT = "plotly.min.js", "plot.js"
MAP_SCRIPTS = (
    "arrays",
    "view",
    "traces",
    "underlay",
    "names",
    "overlay",
    "legend",
    "pointer",
    "map",
)
VISITOR_COOKIE = "embedlab"
VISITOR_COOKIE_SECONDS = 400 * 24 * 3600
"""The longest that browsers allow. Each visit starts it anew."""
START_HEADER, START_ID = "embedlab-start", secrets.token_hex(8)


def read_static(*names: str) -> str:
    """The text of these static files, joined."""
    return "\n".join((STATIC / name).read_text("utf-8") for name in names)


def base_path() -> str:
    """What every path of the app starts with: nothing, or a slash and Streamlit's `baseUrlPath`."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def routes() -> list[Route]:
    base, pages = base_path(), ["", *(page.stem for page in (paths.APP / "pages").glob("*.py"))]
    return [
        Route(f"{base}/{LIBRARY}", _library),
        Route(f"{base}/{PLOT_SCRIPT}", _plot_script),
        Route(f"{base}/{FOLDER}/{{digest}}", array_response),
        *(Route(f"{base}/{page}", _shell) for page in pages),
        *(Route(path, _to_base) for path in ("/", base) if base),
    ]


def set_cookie(response: Response, name: str, value: str, seconds: int | None = None) -> None:
    """Set a cookie that neither scripts nor the host's other apps get."""
    response.set_cookie(name, value, seconds, path=base_path() or "/", httponly=True, samesite="lax")


async def _to_base(request: Request) -> Response:
    return RedirectResponse(f"{base_path()}/?{request.url.query}".removesuffix("?"))


async def _library(request: Request) -> Response:
    # Naming an encoding spares it from being compressed anew for every visitor.
    headers = {"Content-Encoding": "identity", "Cache-Control": "max-age=3600"}
    return Response(plotly_script(), 200, headers, "text/javascript")


async def _plot_script(request: Request) -> Response:
    parts = (f"map/{name}.js" for name in MAP_SCRIPTS)
    script = read_static("plotly_internals.js", "picks.js", *parts, "save.js", "plot.js")
    return Response(script, 200, {"Cache-Control": "no-store"}, "text/javascript")


async def _shell(request: Request) -> Response:
    """The empty page, with a cookie that tells browsers apart. Our style comes last, to take precedence."""
    style = read_static("streamlit_internals.css", "app.css", "map.css", "workspace.css")
    script = f'{read_static("address.js", "restart.js")}reloadAfterRestart("{START_HEADER}", "{START_ID}");'
    page = index_page(
        f'<style>{style}</style><script>{script}</script><script async src="{LIBRARY}"></script>'
        f'<link rel="modulepreload" href="{PLOT_SCRIPT}">'
    )
    response = HTMLResponse(page, headers={"Cache-Control": "no-store"})
    visitor = request.cookies.get(VISITOR_COOKIE, "")
    if not re.fullmatch("[0-9a-f]{32}", visitor):
        visitor = secrets.token_hex(16)
    set_cookie(response, VISITOR_COOKIE, visitor, VISITOR_COOKIE_SECONDS)
    return response

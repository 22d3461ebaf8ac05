"""Authentication. Every request passes here first, uploads, downloads and sockets included."""

import re
import secrets
from html import escape
from urllib.parse import parse_qs, urlsplit

from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from embedlab.ui.server.access_code import is_loopback, normalise_code
from embedlab.ui.server.assets import base_path, read_static, set_cookie

MAX_FORM_BYTES = 1024
PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")
OTHER_ORIGIN = (
    "This request comes from another site, or through a proxy that does not pass on the Host header."
)
OTHER_MACHINE = (
    "This embedlab serves its own machine only. "
    "To share it, give it an --access-code, or set EMBEDLAB_ACCESS_CODE."
)


class AuthMiddleware:
    """Without a `code`, only pages on this machine get in; with one, whoever has typed it."""

    def __init__(self, app: ASGIApp, code: str | None, port: int) -> None:
        self.app, self.code = app, code
        # Cookies ignore ports, and another embedlab may run beside this one.
        self.cookie, self.token = f"embedlab-access-{port}", secrets.token_urlsafe(32)
        # Hosts ask whether the server is up. Under a base path, the root only redirects.
        self.open_paths = {f"{base_path()}/_stcore/health", *(["/"] if base_path() else [])}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self._is_authorised(HTTPConnection(scope)):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose(1008)(scope, receive, send)
        else:
            await (await self._refusal(Request(scope, receive)))(scope, receive, send)

    def _is_authorised(self, connection: HTTPConnection) -> bool:
        if _is_cross_origin(connection):
            return False
        if self.code is None:
            return _is_local(connection)
        if connection.scope["path"] in self.open_paths:
            return True
        return _constant_time_equal(connection.cookies.get(self.cookie, ""), self.token)

    async def _refusal(self, request: Request) -> Response:
        if _is_cross_origin(request):
            return PlainTextResponse(OTHER_ORIGIN, 403)
        if self.code is None:
            return PlainTextResponse(OTHER_MACHINE, 403)
        if request.method != "POST":
            return _form("")
        if not _constant_time_equal(normalise_code(await _typed_code(request)), normalise_code(self.code)):
            return _form("That is not the code.")
        # Relative, so that a link survives the form and leads nowhere else.
        response = RedirectResponse(f"?{urlsplit(str(request.url)).query}", 303)
        set_cookie(response, self.cookie, self.token)
        return response


def _is_cross_origin(connection: HTTPConnection) -> bool:
    """Streamlit must not see such a request: it would look up this machine's public address to check it."""
    host, origin = (connection.headers.get(name) for name in ("host", "origin"))
    return origin not in (None, f"http://{host}", f"https://{host}")


def _is_local(connection: HTTPConnection) -> bool:
    """A proxy connects from loopback too, and any site can point a name of its own at 127.0.0.1."""
    host = re.sub(r":\d+$", "", connection.headers.get("host", "")).strip("[]")
    is_proxied = any(name in connection.headers for name in PROXY_HEADERS)
    return (
        bool(connection.client and is_loopback(connection.client.host))
        and is_loopback(host)
        and not is_proxied
    )


async def _typed_code(request: Request) -> str:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > MAX_FORM_BYTES:
            return ""
    return parse_qs(body.decode(errors="replace")).get("code", [""])[0]


def _constant_time_equal(first: str, second: str) -> bool:
    return secrets.compare_digest(first.encode(), second.encode())


def _form(problem: str) -> Response:
    page = read_static("access_code.html").replace("{problem}", escape(problem))
    return HTMLResponse(page, 401, {"Cache-Control": "no-store"})

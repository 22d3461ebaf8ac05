"""Marks every response with the start of the server that sent it and, behind TLS, its cookies as Secure."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from embedlab.ui.server.assets import START_HEADER, START_ID


class HeadersMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                secure = _is_encrypted(scope)
                message["headers"] = [
                    (name, value + b"; Secure" if secure and name == b"set-cookie" else value)
                    for name, value in message.get("headers", ())
                ] + [(START_HEADER.encode(), START_ID.encode())]
            await send(message)

        await self.app(scope, receive, send_with_headers)


def _is_encrypted(scope: Scope) -> bool:
    # Any proxy is believed, because a false claim only locks out whoever makes it.
    return Headers(scope=scope).get("x-forwarded-proto", scope["scheme"]).startswith("https")

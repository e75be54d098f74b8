"""What the server refuses before any route sees it, and what it tells the browser to refuse."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from research.settings import Settings

# Whatever a page or a model wrote, the browser loads nothing from anywhere else.
CONTENT_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")
# These serve any cached upload to anyone who knows its path.
GRADIO_FILES = re.compile(r"/gradio_api/(file|proxy)[=/]")


class Guards:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (refusal := self._refusal(scope)):
            return await PlainTextResponse(refusal, 403)(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = CONTENT_POLICY
                headers["X-Content-Type-Options"] = "nosniff"
            await send(message)

        return await self._app(scope, receive, send_with_policy)

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if GRADIO_FILES.match(scope["path"]):
            return "Files are not served from here."
        if not self._settings.shared and not LOOPBACK.fullmatch(host):
            return (
                "This Citecrew serves its own machine only; set CITECREW_HOSTED=true to share it."
            )
        if origin is not None and origin.partition("://")[2] != host:
            return "Requests from other sites' pages are refused."
        return None

"""What the server refuses before any route sees it, and what it tells the browser to refuse."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from research.settings import MEGABYTE, Settings

# Whatever a page or a model wrote, the browser loads nothing from anywhere else.
CONTENT_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors "
LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")
UPLOAD_PATH = re.compile(r"/gradio_api/upload|/api/v1/conversations/\w+/files")
LARGEST_REQUEST = 4 * MEGABYTE


class Guards:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        self._policy = CONTENT_POLICY + ("*" if settings.space_id else "'self'")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})

        is_upload = UPLOAD_PATH.fullmatch(scope["path"])
        limit = self._settings.upload_bytes if is_upload else LARGEST_REQUEST
        too_large = HTTPException(413, f"That is over the limit of {limit // MEGABYTE:,} MB.")
        # A form's own framing comes on top of the file.
        room = limit + MEGABYTE
        headers = Headers(scope=scope)
        refusal = too_large if int(headers.get("content-length", 0)) > room else None
        if refusal := refusal or self._refusal(scope, headers):
            response = JSONResponse({"detail": refusal.detail}, refusal.status_code)
            return await response(scope, receive, send)

        async def receive_within_limit() -> Message:
            nonlocal room
            message = await receive()
            room -= len(message.get("body", b""))
            if room < 0:
                raise too_large
            return message

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                sent["Content-Security-Policy"] = self._policy
                sent["X-Content-Type-Options"] = "nosniff"
            await send(message)

        return await self._app(scope, receive_within_limit, send_with_policy)

    def _refusal(self, scope: Scope, headers: Headers) -> HTTPException | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._settings.shared and not LOOPBACK.fullmatch(host):
            return HTTPException(403, "This serves its own machine only; see CITECREW_HOSTED.")
        own_origins = (f"http://{host}", f"https://{host}", self._settings.own_url)
        follows_a_link = scope["method"] == "GET" and headers.get("sec-fetch-mode") == "navigate"
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if (origin and origin not in own_origins) or (from_elsewhere and not follows_a_link):
            return HTTPException(403, "Requests from other sites' pages are refused.")
        return None

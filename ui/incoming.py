"""Bounds the bytes that one network has uploaded and that are not yet in a conversation."""

from threading import Lock

from cachetools import TTLCache
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from research.owners import network_prefix
from research.scratch import KEPT_SECONDS
from research.settings import MEGABYTE, Settings
from ui.guards import UPLOAD_PATH
from ui.identity import API, workspace_of

MOST_NETWORKS = 100_000
TOO_MUCH = "Too many uploads from your address are unfinished; try again later."

_lock = Lock()
_waiting: TTLCache[str, int] = TTLCache(MOST_NETWORKS, KEPT_SECONDS)


def count_incoming(owner: str, size: int) -> int:
    """Add to the bytes that are waiting, or take away from them. Returns how many there are."""
    sender = network_prefix(owner) or owner
    with _lock:
        _waiting[sender] = total = max(0, _waiting.get(sender, 0) + size)
    return total


class IncomingLimit:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._limit = max(settings.visitor_mb * MEGABYTE, 2 * settings.upload_bytes)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not UPLOAD_PATH.fullmatch(scope["path"]):
            return await self._app(scope, receive, send)
        owner, received = workspace_of(HTTPConnection(scope)).owner, 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            if count_incoming(owner, size := len(message.get("body", b""))) > self._limit:
                count_incoming(owner, -size)
                raise HTTPException(429, TOO_MUCH, {"Retry-After": str(KEPT_SECONDS)})
            received += size
            return message

        try:
            await self._app(scope, receive_within_limit, send)
        finally:
            # The page's uploads wait in Gradio's folder until `take_uploads`.
            if scope["path"].startswith(API):
                count_incoming(owner, -received)

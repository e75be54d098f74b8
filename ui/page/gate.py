"""Gives Gradio's own routes the owners that Gradio does not give them.

Gradio serves a session's stream to anyone who knows its hash, and takes any cached upload as an
input. So only the routes that the page uses are open, and each hash and upload has an owner.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any

from cachetools import TTLCache
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tools.errors import CitecrewError
from ui.identity import workspace_of
from ui.incoming import count_incoming

PREFIX = "/gradio_api/"
OPEN_ROUTES = re.compile(
    r"queue/(join|data)|heartbeat/(?P<session>[^/]+)|upload(_progress)?|app_id|info|startup-events"
)
MOST_REMEMBERED = 100_000
REMEMBERED_SECONDS = 24 * 3600

_lock = Lock()
_session_owners: TTLCache[str, str] = TTLCache(MOST_REMEMBERED, REMEMBERED_SECONDS)
# Gradio keeps equal files of equal name at one path, so a path may have several owners.
_upload_owners: TTLCache[str, list[str]] = TTLCache(MOST_REMEMBERED, REMEMBERED_SECONDS)


@contextmanager
def take_uploads(paths: Sequence[str], owner: str) -> Iterator[list[Path]]:
    """A form's fields can name any path, so only those that this person uploaded are given."""
    if not _owns(owner, [], list(paths)):
        raise CitecrewError("That file is no longer here; attach it again.")
    try:
        yield [Path(path) for path in paths]
    finally:
        for path in paths:
            _release_upload(str(path), owner)


def _release_upload(path: str, owner: str) -> None:
    """Delete Gradio's copy of an upload once everyone who sent it has taken it in."""
    with _lock:
        owners = _upload_owners.get(path, [])
        if owner in owners:
            owners.remove(owner)
            with suppress(OSError):
                count_incoming(owner, -Path(path).stat().st_size)
            if not owners:
                Path(path).unlink(missing_ok=True)


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith(PREFIX):
            return await self._app(scope, receive, send)
        request, name = Request(scope, receive), scope["path"].removeprefix(PREFIX)
        owner, route = workspace_of(request).owner, OPEN_ROUTES.fullmatch(name)
        query = request.query_params
        sessions = [*query.getlist("session_hash"), *query.getlist("upload_id")]
        files: list[Any] = []
        if route and route["session"]:
            sessions.append(route["session"])
        if name == "queue/join":
            body = await request.body()
            receive = _replaying(body, receive)
            try:
                event = json.loads(body)
                sessions.append(event["session_hash"])
                files = list(_files_in(event))
            except (ValueError, KeyError, TypeError, RecursionError):
                route = None
        if not (route and _owns(owner, sessions, files)):
            refusal = JSONResponse({"detail": "That is not open to you; reload the page."}, 403)
            return await refusal(scope, receive, send)
        if name == "upload":
            send = _noting_uploads(owner, send)
        return await self._app(scope, receive, send)


def _owns(owner: str, sessions: list[Any], files: list[Any]) -> bool:
    """A session belongs to whoever names it first."""
    with _lock:
        for session in map(str, sessions):
            if _session_owners.get(session, owner) != owner:
                return False
            _session_owners[session] = owner
        return all(owner in _upload_owners.get(str(path), []) for path in files)


def _files_in(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        if "path" in value:
            yield value["path"]
        value = list(value.values())
    for part in value if isinstance(value, list) else []:
        yield from _files_in(part)


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread = [body]

    async def replay() -> Message:
        return {"type": "http.request", "body": unread.pop()} if unread else await receive()

    return replay


def _noting_uploads(owner: str, send: Send) -> Send:
    async def note(message: Message) -> None:
        if (body := message.get("body", b"")).startswith(b"["):
            with _lock:
                for path in json.loads(body):
                    _upload_owners[path] = [*_upload_owners.get(path, []), owner]
        await send(message)

    return note

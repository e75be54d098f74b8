"""Who is asking. Each browser is its own owner, known by a signed cookie."""

import hashlib
import secrets
from datetime import UTC, datetime
from pathlib import Path

from fastapi import FastAPI
from filelock import FileLock
from starlette.middleware.sessions import SessionMiddleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from research.settings import Settings
from research.workspace import Workspace

# The longest that browsers keep a cookie. Each day of use renews it.
COOKIE_SECONDS = 400 * 24 * 3600
WORKSPACE = "citecrew.workspace"


def add_identity(app: FastAPI, settings: Settings) -> None:
    secret = _signing_secret(settings.home)
    app.add_middleware(_Identify, settings=settings)
    app.add_middleware(
        SessionMiddleware,
        secret_key=secret,
        # Cookies ignore ports, so two installs on one machine must not share a name.
        session_cookie=f"citecrew_{hashlib.sha256(secret.encode()).hexdigest()[:8]}",
        max_age=COOKIE_SECONDS,
    )


def workspace_of(connection: HTTPConnection) -> Workspace:
    workspace: Workspace = connection.scope[WORKSPACE]
    return workspace


class _Identify:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            session = scope["session"]
            visitor = session.get("visitor") or secrets.token_urlsafe(24)
            # Only the page itself sets the cookie, or its parallel requests would race to.
            if scope["path"] == "/":
                session.update(visitor=visitor, seen=datetime.now(UTC).date().isoformat())
            scope[WORKSPACE] = Workspace(self._settings, f"visitor:{visitor}")
        await self._app(scope, receive, send)


def _signing_secret(home: Path) -> str:
    path = home / "signing.key"
    with FileLock(home / "migration.lock"):
        if not path.exists():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(32))
    return path.read_text()

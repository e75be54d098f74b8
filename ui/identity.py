"""Who is asking. Every request gets its owner's workspace here, and nowhere else."""

import hashlib
import secrets
import time
from datetime import UTC, datetime

from fastapi import FastAPI
from starlette.middleware.sessions import SessionMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from research.own_keys import keyring
from research.settings import Settings
from research.workspace import LOCAL_OWNER, Workspace
from ui.tokens import owner_of_token, signing_secret

# The longest that browsers keep a cookie. Each day of use renews it.
COOKIE_SECONDS = 400 * 24 * 3600
WORKSPACE = "citecrew.workspace"
API = "/api/v1"
OPEN_PATHS = {f"{API}/health", f"{API}/openapi.json", "/sign-in", "/sign-in/done", "/signed-out"}


def add_identity(app: FastAPI, settings: Settings) -> None:
    secret = signing_secret(settings)
    # A Space is shown in another site's frame, where only a partitioned cookie is kept.
    framed = settings.space_host is not None
    app.add_middleware(_Identify, settings=settings, secret=secret)
    app.add_middleware(
        SessionMiddleware,
        secret_key=secret,
        # Cookies ignore ports, so two installs on one machine must not share a name.
        session_cookie=f"citecrew_{hashlib.sha256(secret.encode()).hexdigest()[:8]}",
        max_age=COOKIE_SECONDS,
        same_site="none" if framed else "lax",
        https_only=framed or (settings.public_url or "").startswith("https:"),
        partitioned=framed,
    )


def workspace_of(connection: HTTPConnection) -> Workspace:
    workspace: Workspace = connection.scope[WORKSPACE]
    return workspace


class _Identify:
    def __init__(self, app: ASGIApp, settings: Settings, secret: str) -> None:
        self._app = app
        self._settings = settings
        self._secret = secret

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            if owner := self._owner(HTTPConnection(scope)):
                scope[WORKSPACE] = Workspace(self._settings, owner, keyring.get(owner))
            elif scope["path"] not in OPEN_PATHS:
                return await self._refusal(scope["path"])(scope, receive, send)
        return await self._app(scope, receive, send)

    def _owner(self, connection: HTTPConnection) -> str | None:
        path, session = connection.scope["path"], connection.session
        for_api = path.startswith(f"{API}/")
        if for_api and (credentials := connection.headers.get("authorization")):
            return owner_of_token(credentials.partition(" ")[2].strip(), self._secret)
        if self._settings.oidc_issuer:
            return session.get("person") if session.get("until", 0) > time.time() else None

        if for_api and "visitor" not in session and path != f"{API}/tokens":
            return None if self._settings.shared else LOCAL_OWNER
        visitor = session.get("visitor") or secrets.token_urlsafe(24)
        # Only the page itself sets the cookie, or its parallel requests would race to.
        if path in ("/", "/sign-in"):
            session.update(visitor=visitor, seen=datetime.now(UTC).date().isoformat())
        return f"visitor:{visitor}"

    def _refusal(self, path: str) -> Response:
        if path == "/":
            return RedirectResponse("/sign-in")
        where = "sign in on the page" if self._settings.oidc_issuer else f"POST to {API}/tokens"
        detail = f"This needs a token that has not expired; {where} to get one."
        return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})

"""Who is asking. Every request gets its owner's workspace here, and nowhere else."""

import hashlib
import hmac
import ipaddress
import secrets
import time
from contextlib import suppress
from datetime import UTC, datetime

import anyio
from fastapi import FastAPI
from starlette.middleware.sessions import SessionMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from research.own_keys import keyring
from research.owners import LOCAL_OWNER, VISITOR, visitor_name
from research.settings import Settings
from research.signing import signing_secret
from research.workspace import Workspace
from ui.accounts import is_own_connection
from ui.tokens import owner_of_token

# The longest that browsers keep a cookie. Each day of use renews it.
COOKIE_SECONDS = 400 * 24 * 3600
WORKSPACE = "citecrew.workspace"
NETWORK = "citecrew.network"
API = "/api/v1"
NOT_THE_OWNER = (
    "This Citecrew serves only the account that started it. If that is you, use the address with"
    " a token that it printed as it started."
)
OPEN_PATHS = {f"{API}/health", f"{API}/openapi.json", "/sign-in", "/sign-in/done", "/signed-out"}


def add_identity(app: FastAPI, settings: Settings) -> None:
    secret = signing_secret(settings)
    app.state.start_token = secrets.token_urlsafe(24)
    # A Space is shown in another site's frame, where only a partitioned cookie is kept.
    framed = settings.space_host is not None
    app.add_middleware(
        _Identify, settings=settings, secret=secret, start_token=app.state.start_token
    )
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


def network_of(connection: HTTPConnection, secret: str) -> str:
    """Stands for the caller's address, which is not stored. One IPv6 customer has a whole /64."""
    host = connection.client.host if connection.client else ""
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        address = getattr(address, "ipv4_mapped", None) or address
        host = str(ipaddress.ip_network((address, 64 if address.version == 6 else 32), False))
    return hmac.new(secret.encode(), host.encode(), "sha256").hexdigest()[:16]


class _Identify:
    def __init__(self, app: ASGIApp, settings: Settings, secret: str, start_token: str) -> None:
        self._app = app
        self._settings = settings
        self._secret = secret
        self._start_token = start_token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        connection, path = HTTPConnection(scope), scope["path"]
        scope[NETWORK] = network_of(connection, self._secret)
        if self._settings.shared:
            owner = self._visitor(connection)
        elif path == "/" and self._is_start_token(connection.query_params.get("token", "")):
            connection.session["owner"] = LOCAL_OWNER
            return await RedirectResponse("/")(scope, receive, send)
        else:
            owner = LOCAL_OWNER if await self._is_local_owner(connection) else None
        if owner:
            scope[WORKSPACE] = Workspace(self._settings, owner, keyring.get(owner))
        elif path not in OPEN_PATHS:
            return await self._refusal(path)(scope, receive, send)
        return await self._app(scope, receive, send)

    async def _is_local_owner(self, connection: HTTPConnection) -> bool:
        """The account that runs the server needs no token. A relay or another account does."""
        token = _bearer_token(connection)
        named = (connection.session.get("owner"), owner_of_token(token, self._secret))
        if LOCAL_OWNER in named or self._is_start_token(token):
            return True
        client, server = connection.scope["client"], connection.scope["server"]
        return await anyio.to_thread.run_sync(is_own_connection, client, server)

    def _is_start_token(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(), self._start_token.encode())

    def _visitor(self, connection: HTTPConnection) -> str | None:
        path, session = connection.scope["path"], connection.session
        for_api = path.startswith(f"{API}/")
        if for_api and "authorization" in connection.headers:
            return owner_of_token(_bearer_token(connection), self._secret)
        if self._settings.oidc_issuer:
            return session.get("person") if session.get("until", 0) > time.time() else None

        if for_api and "visitor" not in session and path != f"{API}/tokens":
            return None
        newcomer = visitor_name(connection.scope[NETWORK], secrets.token_urlsafe(24))
        visitor = session.get("visitor") or newcomer
        # Only the page itself sets the cookie, or its parallel requests would race to.
        if path in ("/", "/sign-in"):
            session.update(visitor=visitor, seen=datetime.now(UTC).date().isoformat())
        return f"{VISITOR}{visitor}"

    def _refusal(self, path: str) -> Response:
        if path == "/" and self._settings.shared:
            return RedirectResponse("/sign-in")
        if path == "/":
            return PlainTextResponse(NOT_THE_OWNER, 401)
        where = "sign in on the page" if self._settings.oidc_issuer else f"POST to {API}/tokens"
        detail = f"This needs a token that has not expired; {where} to get one."
        detail = detail if self._settings.shared else NOT_THE_OWNER
        return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})


def _bearer_token(connection: HTTPConnection) -> str:
    return connection.headers.get("authorization", "").partition(" ")[2].strip()

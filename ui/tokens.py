"""The secret that signs cookies and tokens, and the API's expiring tokens."""

import secrets
from datetime import UTC, datetime, timedelta

import jwt
from filelock import FileLock

from research.settings import Settings
from tools.records import Record

ALGORITHM = "HS256"
AUDIENCE = "citecrew-api"


class Token(Record):
    token: str
    expires_at: datetime


def signing_secret(settings: Settings) -> str:
    if settings.secret:
        return settings.secret.get_secret_value()
    path = settings.home / "signing.key"
    with FileLock(settings.home / "migration.lock"):
        if not (path.exists() and path.read_text()):
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(32))
        return path.read_text()


def issue_token(owner: str, settings: Settings) -> Token:
    expires_at = datetime.now(UTC) + timedelta(hours=settings.token_hours)
    claims = {"sub": owner, "aud": AUDIENCE, "exp": expires_at}
    return Token(
        token=jwt.encode(claims, signing_secret(settings), ALGORITHM), expires_at=expires_at
    )


def owner_of_token(token: str, secret: str) -> str | None:
    try:
        claims = jwt.decode(
            token, secret, [ALGORITHM], audience=AUDIENCE, options={"require": ["exp", "sub"]}
        )
    except jwt.InvalidTokenError:
        return None
    return str(claims["sub"])

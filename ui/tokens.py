"""The API's expiring tokens, and the ticket with which a framed page signs in."""

import math
import time
from datetime import UTC, datetime, timedelta

import jwt
from limits import RateLimitItemPerHour
from limits.strategies import FixedWindowRateLimiter

from research.running.admission import Busy
from research.running.engine import engine_for
from research.settings import Settings
from research.signing import signing_secret
from research.store.counters import Counters
from tools.records import Record

ALGORITHM = "HS256"
AUDIENCE = "citecrew-api"
TICKET = "citecrew-sign-in"
TOKENS_A_SHARE = 15


class Token(Record):
    token: str
    expires_at: datetime


def admit_token(network: str, settings: Settings) -> None:
    """Without sign-in anyone may ask for a token, and so become a new visitor."""
    if settings.shared and not settings.oidc_issuer:
        limiter = FixedWindowRateLimiter(Counters(engine_for(settings).store.database))
        rate = RateLimitItemPerHour(TOKENS_A_SHARE * settings.address_shares)
        if not limiter.hit(rate, "tokens", network):
            refusal = Busy("Your address has been given many tokens this hour; use one of those.")
            reset = limiter.get_window_stats(rate, "tokens", network).reset_time
            refusal.retry_after = math.ceil(reset - time.time())
            raise refusal


def issue_token(owner: str, settings: Settings) -> Token:
    expires_at = datetime.now(UTC) + timedelta(hours=settings.token_hours)
    claims = {"sub": owner, "aud": AUDIENCE, "exp": expires_at}
    return Token(
        token=jwt.encode(claims, signing_secret(settings), ALGORITHM), expires_at=expires_at
    )


def issue_ticket(owner: str, settings: Settings) -> str:
    """Names a framed page's visitor to a new tab, which has other cookies. It opens nothing."""
    return jwt.encode({"sub": owner, "aud": TICKET}, signing_secret(settings), ALGORITHM)


def owner_of_ticket(ticket: str, settings: Settings) -> str:
    return str(jwt.decode(ticket, signing_secret(settings), [ALGORITHM], audience=TICKET)["sub"])


def owner_of_token(token: str, secret: str) -> str | None:
    try:
        claims = jwt.decode(
            token, secret, [ALGORITHM], audience=AUDIENCE, options={"require": ["exp", "sub"]}
        )
    except jwt.InvalidTokenError:
        return None
    return str(claims["sub"])

"""What every search source is, and how it says that it could not answer."""

import html
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

import requests

from tools.certificates import CERTIFICATE_ADVICE, is_certificate_fault
from tools.documents.content import MAX_TITLE, one_line
from tools.web.connection import TrustingAdapter
from tools.web.rate_limits import retry_seconds
from tools.web.records import Hit, Query, Recency, Topic
from tools.web.settings import WebSettings

CONNECT_SECONDS = 3
REPLY_SECONDS = 7
DAYS = {"day": 1, "week": 7, "month": 31, "year": 366}
OUT_OF_CREDIT = (402, 432, 433)


class SourceFault(Exception):
    """Its text follows the source's name, as in "refused the key"."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(cause)
        self.advice = advice


class Unreachable(SourceFault):
    def __init__(self) -> None:
        super().__init__("could not be reached")


class Untrusted(SourceFault):
    def __init__(self) -> None:
        super().__init__("has a certificate that could not be verified", CERTIFICATE_ADVICE)


class Silent(SourceFault):
    def __init__(self) -> None:
        super().__init__("did not answer in time", "check the network connection and try again")


class Throttled(SourceFault):
    def __init__(self, retry_after: float | None = None) -> None:
        super().__init__("is rate-limited")
        self.retry_after = retry_after


class Source(ABC):
    name: str
    home: str = ""
    """The service's own address."""
    rate: str = "60/minute"
    topic: Topic | None = None
    """What it is made for, if not for everything."""
    broad: bool = True
    """Whether it is worth asking about other topics."""
    needs_key: bool = False

    def __init__(self, settings: WebSettings) -> None:
        self.settings = settings
        self.address = settings.endpoints.get(self.name, self.home).rstrip("/")
        self.key = settings.keys.get(self.name, "").strip()

    @property
    def identity(self) -> str:
        """Tells two instances of one service apart, in the cache and the rate limiter."""
        return f"{self.name}@{self.address}"

    def missing(self) -> str:
        """What must be set before it can be used, if anything."""
        return f"set {self.name.upper()}_API_KEY" if self.needs_key and not self.key else ""

    def prepare(self) -> None:  # noqa: B027
        """Slow imports, which should not count against the time allowed for an answer."""

    @abstractmethod
    def search(self, query: Query) -> list[Hit]:
        """Return no hits only if the service truly found none; otherwise raise a SourceFault."""


def call(
    settings: WebSettings,
    url: str,
    *,
    params: Mapping[str, str | int | None] | None = None,
    body: object = None,
    headers: Mapping[str, str] | None = None,
    seconds: float = REPLY_SECONDS,
    refused: SourceFault | None = None,
) -> requests.Response:
    """GET, or POST a JSON `body`. `refused` is what 401 and 403 mean, if not a wrong key."""
    session = requests.Session()
    session.mount("https://", TrustingAdapter())
    try:
        reply = session.request(
            "GET" if body is None else "POST",
            url,
            params=params,
            json=body,
            headers={"User-Agent": settings.user_agent, **(headers or {})},
            timeout=(CONNECT_SECONDS, seconds),
            allow_redirects=not headers,  # a key must not follow a redirect
        )
    except requests.RequestException as error:
        raise connection_fault(error) from None
    finally:
        session.close()
    if reply.status_code != 200:
        raise status_fault(reply, refused)
    return reply


def call_json(settings: WebSettings, url: str, **options: Any) -> Any:
    try:
        return call(settings, url, **options).json()
    except requests.JSONDecodeError:
        raise SourceFault("did not answer in JSON", "check its address") from None


def connection_fault(error: requests.RequestException) -> SourceFault:
    if isinstance(error, requests.ReadTimeout):
        return Silent()
    if is_certificate_fault(error):
        return Untrusted()
    if isinstance(error, ValueError):
        return SourceFault("has an address or a key that is not valid", "check its settings")
    return Unreachable()


def status_fault(reply: requests.Response, refused: SourceFault | None = None) -> SourceFault:
    status, retry_after = reply.status_code, retry_seconds(reply.headers.get("Retry-After"))
    if status == 429 or (status == 503 and retry_after is not None):
        return Throttled(_quota_reset(reply.headers) if retry_after is None else retry_after)
    if status in OUT_OF_CREDIT:
        return Throttled(3600)
    if status in (401, 403) or (status == 422 and "TOKEN_INVALID" in reply.text):
        return refused or SourceFault("refused the key", "check the key")
    return SourceFault(f"gave an error (HTTP {status})")


def _quota_reset(headers: Mapping[str, str]) -> float | None:
    """Brave gives a list in each header, with one entry for the second and one for the month."""
    left, reset = (
        re.findall(r"\d+", headers.get(f"X-RateLimit-{name}", ""))
        for name in ("Remaining", "Reset")
    )
    spent = [float(wait) for count, wait in zip(left, reset, strict=False) if count == "0"]
    return max(spent, default=None)


def hits_from(results: Iterable[Mapping[str, Any]], url: str, snippet: str) -> list[Hit]:
    """`url` and `snippet` are the service's names for those fields."""
    return [
        Hit(
            url=result[url],
            title=_plain(result.get("title"))[:MAX_TITLE] or result[url],
            snippet=_plain(result.get(snippet))[:1000],
        )
        for result in results
        if result.get(url)
    ]


def _plain(markup: object) -> str:
    return one_line(html.unescape(re.sub(r"</?(b|em|span|strong)\b[^>]*>", "", str(markup or ""))))


def start_of(recent: Recency) -> datetime:
    return datetime.now(UTC) - timedelta(days=DAYS[recent])

"""Turn one address into a Document, from the cache or the site."""

from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from pydantic import ValidationError

from tools.documents.content import Unreadable
from tools.documents.document import Document
from tools.documents.read import KINDS, read_bytes
from tools.evidence import SkippedSource
from tools.waiting import Deadline, Turns
from tools.web.blocked_pages import NEEDS_SCRIPTS, wall_reason
from tools.web.browser import render_page
from tools.web.cache import Cache
from tools.web.fetch import (
    MAX_PAGE_MB,
    MEDIA_KINDS,
    BadStatus,
    Blocked,
    Download,
    Fetcher,
    NotRead,
)
from tools.web.firecrawl import Firecrawl
from tools.web.guard import Guard, NotPublic
from tools.web.rate_limits import Pace, retry_seconds
from tools.web.records import Hit
from tools.web.robots import RobotsRules, origin
from tools.web.settings import WebSettings

PAGES_KEPT = 24 * 3600
FAILURES_KEPT = 120
PER_HOST = 5
SHELL_CHARACTERS = 80


class Empty(Blocked):
    """The page came, with no text of its own."""


@dataclass(frozen=True)
class ReadingTime:
    """A web page that has arrived gets longer to be parsed, or a busy machine would lose it."""

    arrival: Deadline
    parsing: Deadline
    arrived: set[str] = field(default_factory=set)


class Pages:
    def __init__(self, settings: WebSettings, guard: Guard, cache: Cache, pace: Pace) -> None:
        self._settings = settings
        self._guard = guard
        self._cache = cache
        self._pace = pace
        self._robots = RobotsRules(cache, pace)
        self._firecrawl = Firecrawl(settings, pace) if settings.keys.get("firecrawl") else None
        self._hosts = Turns(width=PER_HOST, lapse=2)
        # Python extracts one page at a time anyway. More at once would starve the downloads.
        self._extracting = Turns(width=2, lapse=3)

    def read(self, hit: Hit, times: ReadingTime, refresh: bool) -> Document:
        """Raises NotRead or Late."""
        if not refresh and (stored := self._cache.get(*self._key(hit))):
            with suppress(ValidationError):
                document = Document.model_validate_json(stored)
                if (datetime.now(UTC) - document.retrieved_at).total_seconds() <= hit.max_age:
                    return document
        try:
            document = self._fetch(hit, times)
        except Blocked:
            rendered = self._ask_firecrawl(hit.url, 0 if refresh else hit.max_age, times.arrival)
            if rendered is None:
                raise
            document = rendered
        self.remember(hit.model_copy(update={"document": document}))
        return document

    def remember(self, hit: Hit) -> None:
        if hit.document:
            text = hit.document.model_dump_json()
            self._cache.put(*self._key(hit), text=text, seconds=PAGES_KEPT)

    def _key(self, hit: Hit) -> tuple[object, ...]:
        """A page that was read under a wider allowance is not served under a narrower one."""
        return "page", hit.url, self._settings.allow_hosts

    def note_failures(self, outcomes: Iterable[Document | SkippedSource]) -> None:
        for outcome in outcomes:
            if isinstance(outcome, SkippedSource):
                key = ("failure", outcome.url, self._settings.allow_hosts)
                self._cache.put(*key, text=outcome.model_dump_json(), seconds=FAILURES_KEPT)

    def recent_failure(self, url: str) -> SkippedSource | None:
        stored = self._cache.get("failure", url, self._settings.allow_hosts)
        return SkippedSource.model_validate_json(stored) if stored else None

    def _fetch(self, hit: Hit, times: ReadingTime) -> Document:
        """Plainly, and in a browser if the page is an empty shell for its scripts to fill."""
        deadline = times.arrival
        download = self._download(hit.url, deadline)
        # A long PDF could keep the whole answer waiting.
        if is_page := _kind(download) == "html":
            times.arrived.add(hit.url)
        try:
            plain = self._extract(download, hit, times.parsing if is_page else deadline)
        except Empty:
            if filled := self._run_scripts(download, hit, deadline):
                return filled
            raise
        is_shell = len(plain.text.removeprefix(plain.title)) < SHELL_CHARACTERS
        return (is_shell and self._run_scripts(download, hit, deadline)) or plain

    def _run_scripts(self, download: Download, hit: Hit, deadline: Deadline) -> Document | None:
        if _kind(download) != "html" or b"<script" not in download.body.lower():
            return None
        html = render_page(download.url, self._guard, self._settings.user_agent, deadline)
        return (
            self._extract(Download(download.url, "text/html", "utf-8", html), hit, deadline)
            if html
            else None
        )

    def _download(self, url: str, deadline: Deadline) -> Download:
        visited = [url]

        def permit(address: str) -> None:
            visited.append(address)
            self._robots.permit(address, fetcher)

        try:
            with (
                closing(Fetcher(self._guard, self._settings.user_agent, deadline)) as fetcher,
                self._hosts.take("/".join(url.lower().split("/")[:3]), deadline),
            ):
                return fetcher.get(url, permit)
        except BadStatus as refusal:
            if refusal.status in (429, 503) and (rest := retry_seconds(refusal.retry_after)):
                self._pace.cool_down(origin(visited[-1]), rest)
            if refusal.status == 403:
                raise Blocked(str(refusal)) from refusal
            raise

    def _extract(self, download: Download, hit: Hit, deadline: Deadline) -> Document:
        url, kind = download.url, _kind(download)
        try:
            with self._extracting.take("", deadline):
                content = read_bytes(download.body, kind, url, download.charset, deadline.check)
            document = content.document(url, hit.title or url)
        except Unreadable as fault:
            raise (Empty if kind == "html" else NotRead)(f"The page {fault.cause}.") from fault
        if kind in ("html", "text") and (reason := wall_reason(document)):
            raise (Empty if reason == NEEDS_SCRIPTS else Blocked)(reason)
        return document

    def _ask_firecrawl(self, url: str, max_age: float, deadline: Deadline) -> Document | None:
        if self._firecrawl is None:
            return None
        try:
            # An allowed private address is not for a third party to know.
            self._guard.public_only().addresses(urlsplit(url).hostname or "", 443)
        except (NotPublic, OSError):
            return None
        document = self._firecrawl.read(url, max_age, deadline)
        return None if document is None or wall_reason(document) else document


def _kind(download: Download) -> str:
    """Servers often label a PDF as something else, and an error page as a PDF."""
    start = download.body[:1024].lstrip().lower()
    suffix = PurePosixPath(unquote(urlsplit(download.url).path)).suffix.lower()
    if start.startswith(b"%pdf-"):
        return "pdf"
    kind = MEDIA_KINDS.get(download.media_type) or KINDS.get(suffix, "text")
    if start.startswith((b"<!doctype html", b"<html")):
        kind = "html"
    elif kind == "text" and KINDS.get(suffix) == "markdown":
        kind = "markdown"
    if kind in ("html", "text", "markdown") and len(download.body) > MAX_PAGE_MB * 2**20:
        raise NotRead(f"The page is larger than {MAX_PAGE_MB} MB.")
    return kind

"""Download one address, within the caps on size, redirects and time."""

import socket
from collections.abc import Callable
from dataclasses import dataclass
from email.message import Message
from urllib.parse import urljoin, urlsplit

import requests
import urllib3

from tools.certificates import CERTIFICATE_ADVICE
from tools.waiting import Deadline, Late
from tools.web.connection import GuardedSession
from tools.web.guard import Guard, NotPublic

MAX_REDIRECTS = 8
MAX_PAGE_MB = 8
MAX_FILE_MB = 40
REDIRECTS = (301, 302, 303, 307, 308)
OFFICE = "application/vnd.openxmlformats-officedocument."
MEDIA_KINDS = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/plain": "text",
    "text/csv": "text",
    "application/json": "text",
    "text/markdown": "markdown",
    "application/pdf": "pdf",
    "application/x-pdf": "pdf",
    OFFICE + "wordprocessingml.document": "docx",
    OFFICE + "presentationml.presentation": "pptx",
}
UNTYPED = ("", "application/octet-stream", "binary/octet-stream", "application/download")
ACCEPT = "text/html,application/xhtml+xml,application/pdf,text/plain;q=0.9,*/*;q=0.5"


class NotRead(Exception):
    """Why a page is not evidence, as a sentence."""


class NotConnected(NotRead):
    """The fault is in the way to the site, and not in one page."""


class Blocked(NotRead):
    """The page is there, but not for a plain client. A browser might read it."""


class BadStatus(NotRead):
    def __init__(self, status: int, retry_after: str | None) -> None:
        meanings = {
            401: "The page needs a login",
            402: "The page is behind a paywall",
            403: "The site refused the request",
            404: "The page does not exist",
            410: "The page has been removed",
            429: "The site is limiting requests",
        }
        super().__init__(f"{meanings.get(status, 'The site gave an error')} (HTTP {status}).")
        self.status = status
        self.retry_after = retry_after


@dataclass(frozen=True)
class Download:
    url: str
    """After redirects."""
    media_type: str
    charset: str | None
    body: bytes


class Fetcher:
    """For one thread and one page. It keeps that page's cookies and connections."""

    def __init__(self, guard: Guard, user_agent: str, deadline: Deadline) -> None:
        self.deadline = deadline.part()
        self._session = GuardedSession(guard, self.deadline)
        self._session.headers.update({"User-Agent": user_agent, "Accept": ACCEPT})

    def close(self) -> None:
        self._session.close()
        self.deadline.end()

    def get(self, url: str, permit: Callable[[str], None] = lambda url: None) -> Download:
        """`permit` sees every address before it is requested, and raises to refuse it."""
        try:
            for _ in range(MAX_REDIRECTS + 1):
                url = _check_url(url)
                permit(url)
                timeout = self.deadline.timeout(60)
                with self._session.get(url, stream=True, timeout=timeout) as reply:
                    if reply.status_code not in REDIRECTS or "Location" not in reply.headers:
                        return self._download(url, reply)
                    url = urljoin(url, self._session.get_redirect_target(reply) or "")
        except NotPublic as refusal:
            raise NotConnected(
                "The address is not public; an operator can allow it in CITECREW_ALLOW_HOSTS."
            ) from refusal
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            self.deadline.check()
            raise _explain_error(error) from error
        raise NotRead(f"The page redirects more than {MAX_REDIRECTS} times.")

    def _download(self, url: str, reply: requests.Response) -> Download:
        if reply.status_code not in (200, 203):
            raise BadStatus(reply.status_code, reply.headers.get("Retry-After"))
        header = Message()
        header["Content-Type"] = stated = reply.headers.get("Content-Type", "")
        media_type = stated.partition(";")[0].strip().lower()
        if media_type not in MEDIA_KINDS and media_type not in UNTYPED:
            raise NotRead("The address is not a page or a document that can be read.")
        is_page = MEDIA_KINDS.get(media_type) in ("html", "text", "markdown")
        most = MAX_PAGE_MB if is_page else MAX_FILE_MB
        too_large = NotRead(f"The page is larger than {most} MB.")
        if (reply.raw.length_remaining or 0) > most * 2**20:
            raise too_large
        body = bytearray()
        # urllib3 unpacks no more than a chunk at a time, so this caps decompression too.
        for chunk in reply.iter_content(2**16):
            body += chunk
            if len(body) > most * 2**20:
                raise too_large
        self.deadline.check()  # a cut socket can look like the end of the page
        return Download(url, media_type, header.get_content_charset(), bytes(body))


def _check_url(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise NotRead("Only http and https addresses are read.")
    if parts.username is not None:
        raise NotRead("An address with a user name or password in it is not read.")
    return parts._replace(fragment="").geturl()


def _explain_error(error: Exception) -> Exception:
    causes: list[BaseException] = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    meanings: list[tuple[type[BaseException], Exception]] = [
        (TimeoutError, Late()),
        (
            socket.gaierror,
            NotConnected("The site's name could not be found; check the connection."),
        ),
        (
            requests.exceptions.SSLError,
            NotConnected(f"The site's certificate could not be verified; {CERTIFICATE_ADVICE}."),
        ),
        (requests.exceptions.ProxyError, NotConnected("The proxy is down, or refused the site.")),
        (requests.exceptions.ContentDecodingError, NotRead("The page arrived damaged.")),
        (requests.exceptions.ChunkedEncodingError, NotRead("The page was cut off part way.")),
        (ValueError, NotRead("The address is not valid.")),
    ]
    for kind, meaning in meanings:
        if any(isinstance(cause, kind) for cause in causes):
            return meaning
    return NotConnected("The site could not be reached.")

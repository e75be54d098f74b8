"""Download a table or a document that a link points at, under the address guard."""

import re
import threading
from email.message import Message
from pathlib import Path, PureWindowsPath
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

import requests

from tools.errors import CitecrewError
from tools.waiting import Deadline, Late
from tools.web.fetch import OFFICE, BadStatus, Download, Fetcher, NotRead
from tools.web.guard import Guard

SECONDS = 300
LONGEST_NAME = 200
ENDINGS = {
    "text/csv": ".csv",
    "text/tab-separated-values": ".tsv",
    "application/json": ".json",
    "application/pdf": ".pdf",
    "application/vnd.ms-excel": ".xls",
    "application/vnd.oasis.opendocument.spreadsheet": ".ods",
    OFFICE + "spreadsheetml.sheet": ".xlsx",
}
SHEET = re.compile(
    r"/spreadsheets(?:/u/\d+)?/d/(e/)?([\w-]+)(?:/(?:edit|view|htmlview|pubhtml))?/?"
)


def locate_file(link: str) -> str:
    """A Google Sheet's link opens its viewer. This is the address of its cells."""
    parts = urlsplit(link.strip())
    if parts.hostname != "docs.google.com" or not (sheet := SHEET.fullmatch(parts.path)):
        return link.strip()
    tab = {key: it for key, it in parse_qsl(f"{parts.query}&{parts.fragment}") if key == "gid"}
    path, option = (f"e/{sheet[2]}/pub", "output") if sheet[1] else (f"{sheet[2]}/export", "format")
    return f"https://docs.google.com/spreadsheets/d/{path}?{urlencode({option: 'xlsx'} | tab)}"


def download_file(link: str, target: Path, guard: Guard, agent: str, most_bytes: int) -> str:
    """Writes it to `target`, and gives its name."""
    fetcher = _FileFetcher(guard, agent, target, most_bytes)
    # Ending the deadline cuts the socket, however slowly the site sends.
    limit = threading.Timer(SECONDS, fetcher.deadline.end)
    try:
        limit.start()
        fetcher.get(locate_file(link))
    except Late:
        raise CitecrewError(f"The link took over {SECONDS} seconds; attach the file.") from None
    except (NotRead, ValueError) as fault:
        raise CitecrewError(f"The link could not be read: {fault}") from None
    finally:
        limit.cancel()
        fetcher.close()
    return fetcher.name


class _FileFetcher(Fetcher):
    def __init__(self, guard: Guard, agent: str, target: Path, most_bytes: int) -> None:
        super().__init__(guard, agent, Deadline(SECONDS))
        self._session.headers["Accept"] = "*/*"
        self._target, self._most_bytes = target, most_bytes
        self.name = ""

    def _download(self, url: str, reply: requests.Response) -> Download:
        if reply.status_code not in (200, 203):
            raise BadStatus(reply.status_code, None)
        media_type = reply.headers.get("Content-Type", "").partition(";")[0].strip().lower()
        if media_type in ("text/html", "application/xhtml+xml"):
            raise NotRead("It leads to a web page; link to the file itself, or publish the sheet.")
        too_large = NotRead(f"It is larger than the limit of {self._most_bytes // 2**20:,} MB.")
        if (reply.raw.length_remaining or 0) > self._most_bytes:
            raise too_large
        with self._target.open("wb") as file:
            for chunk in reply.iter_content(2**16):
                if file.tell() + len(chunk) > self._most_bytes:
                    raise too_large
                file.write(chunk)
        self.deadline.check()  # a cut socket can look like the end of the file
        self.name = _name_file(url, reply.headers.get("Content-Disposition", ""), media_type)
        return Download(url, media_type, None, b"")


def _name_file(url: str, disposition: str, media_type: str) -> str:
    header = Message()
    header["Content-Disposition"] = disposition
    given = header.get_filename() or unquote(urlsplit(url).path)
    name = "".join(filter(str.isprintable, PureWindowsPath(given).name))[-LONGEST_NAME:] or "link"
    return name if Path(name).suffix else name + ENDINGS.get(media_type, ".csv")

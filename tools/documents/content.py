"""What every reader fills in, line by line, on its way to a Document."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from tools.documents.document import Document, DocumentTable
from tools.documents.grid import row_lines, with_header
from tools.errors import CitecrewError

# Controls, soft hyphens, zero-width and direction marks, and the tag block that can hide a message.
INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ufeff\ufffe\uffff\ud800-\udfff\U000e0000-\U000e007f]"
)
MAX_TITLE = 300


class Unreadable(CitecrewError):
    """The cause completes a sentence about the file, as in "is protected by a password"."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(f"The file {cause}; {advice}.")
        self.cause = cause
        self.advice = advice


def damaged(kind: str) -> Unreadable:
    return Unreadable(f"is damaged or is not a {kind} file", "save a fresh copy and attach that")


def protected() -> Unreadable:
    return Unreadable("is protected by a password", "attach a copy saved without one")


def one_line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(INVISIBLE.sub("", text).split()))


@dataclass
class Content:
    title: str = ""
    published: date | None = None
    lines: list[str] = field(default_factory=list)
    tables: list[DocumentTable] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    _first_lines: list[int] = field(default_factory=list)
    unread_pages: list[int] = field(default_factory=list)

    @property
    def page(self) -> int | None:
        return len(self._first_lines) or None

    def start_page(self) -> None:
        self._first_lines.append(len(self.lines))

    def add(self, text: str) -> None:
        if line := one_line(text):
            self.lines.append(line)

    def add_table(self, rows: list[list[str]], caption: str = "", *, headed: bool = False) -> None:
        """`headed` means that the file marks the first row as the header."""
        rows = [cells for row in rows if any(cells := [one_line(cell) for cell in row])]
        rows = rows if headed else with_header(rows)
        self.add(caption)
        self.lines += row_lines(rows)
        if len(rows) > 1 and len(rows[0]) > 1:
            self.tables.append(DocumentTable(caption=one_line(caption), page=self.page, rows=rows))

    def document(self, url: str, fallback_title: str) -> Document:
        if not self.lines and self.unread_pages:
            raise Unreadable(
                "holds only scanned pages or pictures", "run it through OCR and attach the result"
            )
        if not self.lines:
            raise Unreadable("has no text in it", "check that it is the file you meant")
        offsets = [0]
        for line in self.lines:
            offsets.append(offsets[-1] + len(line) + 1)
        return Document(
            url=url,
            title=(one_line(self.title) or one_line(fallback_title))[:MAX_TITLE],
            text="\n".join(self.lines),
            retrieved_at=datetime.now(UTC),
            published=self.published,
            page_starts=[offsets[number] for number in self._first_lines],
            unread_pages=self.unread_pages,
            tables=self.tables,
            links=list(dict.fromkeys(self.links)),
        )

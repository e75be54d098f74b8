"""What every reader fills in, line by line, on its way to a Document."""

import re
import textwrap
import unicodedata
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from tools.documents.document import UPLOAD_SCHEME, Document, DocumentTable, Section
from tools.documents.grid import row_lines, with_header
from tools.errors import CitecrewError

# Controls, soft hyphens, zero-width and direction marks, and the tag block that can hide a message.
INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ufeff\ufffe\uffff\ud800-\udfff\U000e0000-\U000e007f]"
)
MAX_TITLE = 300
LONGEST_CAPTION = 400

Rank = tuple[int, ...]
"""A heading stands under the last one of a lower rank."""


class Unreadable(CitecrewError):
    """The cause completes a sentence about the file, as in "is protected by a password"."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(f"The file {cause}; {advice}.")
        self.cause = cause
        self.advice = advice


def refuse_as_damaged(kind: str) -> Unreadable:
    return Unreadable(f"is damaged or is not a {kind} file", "save a fresh copy and attach that")


def old_format(kind: str) -> Unreadable:
    program = {"DOCX": "Word", "PPTX": "PowerPoint"}[kind]
    return Unreadable(
        f"is in an old {program} format", f"save it from {program} as {kind} and attach that"
    )


def refuse_as_protected() -> Unreadable:
    return Unreadable("is protected by a password", "attach a copy saved without one")


def one_line(text: str) -> str:
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    return unicodedata.normalize("NFC", " ".join(INVISIBLE.sub("", text).split()))


@dataclass
class Content:
    title: str = ""
    published: date | None = None
    lines: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    unread_pages: list[int] = field(default_factory=list)
    ocr_pages: list[int] = field(default_factory=list)
    pictures: list[int | None] = field(default_factory=list)
    # These count in lines, until `document` turns them into places in the text.
    tables: list[DocumentTable] = field(default_factory=list)
    headings: dict[int, Rank] = field(default_factory=dict)
    listings: list[tuple[int, int]] = field(default_factory=list)
    _first_lines: list[int] = field(default_factory=list)

    @property
    def page(self) -> int | None:
        return len(self._first_lines) or None

    def start_page(self) -> None:
        self._first_lines.append(len(self.lines))

    def add(self, text: str) -> None:
        if line := one_line(text):
            self.lines.append(line)

    def add_heading(self, text: str, rank: Rank) -> None:
        if line := one_line(text):
            self.headings[len(self.lines)] = rank
            self.lines.append(line)

    def add_listing(self, code: str) -> None:
        """Its lines keep their indentation."""
        shown = textwrap.dedent(INVISIBLE.sub("", code).expandtabs(4))
        if lines := [line.rstrip() for line in shown.splitlines() if line.strip()]:
            self.listings.append((len(self.lines), len(self.lines) + len(lines)))
            self.lines += lines

    def add_table(self, rows: list[list[str]], caption: str = "", *, headed: bool = False) -> None:
        """`headed` means that the first row is the header, or is empty for want of one."""
        cleaned = [[one_line(cell) for cell in row] for row in rows]
        rows = [row for n, row in enumerate(cleaned) if any(row) or (headed and n == 0)]
        rows = rows if headed else with_header(rows)
        self.add(caption)
        start = len(self.lines)
        self.lines += row_lines(rows)
        if len(rows) > 1 and len(rows[0]) > 1:
            self.mark_table(rows, start, len(self.lines))

    def mark_table(self, rows: list[list[str]], start: int, end: int) -> None:
        """For rows that are already among the lines."""
        caption = self._introduction(start)
        self.tables.append(
            DocumentTable(caption=caption, page=self.page, rows=rows, start=start, end=end)
        )

    def _introduction(self, table: int) -> str:
        """The short lines above a table, back to its heading or to the sentence that leads in."""
        earliest = max([table - 4, 0, *self._first_lines[-1:], *(t.end for t in self.tables[-1:])])
        found: list[str] = []
        for number in range(table - 1, earliest - 1, -1):
            line = self.lines[number]
            if line.endswith(".") and found:
                break
            found.append(line if len(line) < LONGEST_CAPTION else line.rpartition(". ")[2])
            if number in self.headings or len(line) > 100 or line.endswith((".", ":")):
                break
        return " ".join(it for it in reversed(found) if len(it) < LONGEST_CAPTION)

    def document(self, url: str, title: str) -> Document:
        """`title` is used for an upload, and for a download that has none of its own."""
        if not self.lines and (self.unread_pages or self.pictures):
            raise Unreadable(
                "holds only pictures in which no text could be read", "attach a clearer copy"
            )
        if not self.lines:
            raise Unreadable("has no text in it", "check that it is the file you meant")
        offsets = [0]
        for line in self.lines:
            offsets.append(offsets[-1] + len(line) + 1)
        own_title = "" if url.startswith(UPLOAD_SCHEME) else one_line(self.title)
        return Document(
            url=url,
            title=(own_title or one_line(title))[:MAX_TITLE],
            text="\n".join(self.lines),
            retrieved_at=datetime.now(UTC),
            published=self.published,
            page_starts=[offsets[number] for number in self._first_lines],
            unread_pages=self.unread_pages,
            ocr_pages=self.ocr_pages,
            pictures=self.pictures,
            listings=[(offsets[start], offsets[end] - 1) for start, end in self.listings],
            outline=self._outline(offsets),
            tables=[
                table.model_copy(
                    update={"start": offsets[table.start], "end": max(0, offsets[table.end] - 1)}
                )
                for table in self.tables
            ],
            links=list(dict.fromkeys(self.links)),
        )

    def _outline(self, offsets: list[int]) -> list[Section]:
        levels: dict[int, int] = {}
        ends: dict[int, int] = {}
        above: list[int] = []
        for line, rank in self.headings.items():
            while above and self.headings[above[-1]] >= rank:
                ends[above.pop()] = line
            above.append(line)
            levels[line] = len(above)
        return [
            Section(
                title=self.lines[line][:MAX_TITLE],
                level=level,
                start=offsets[line],
                end=offsets[ends.get(line, len(self.lines))] - 1,
            )
            for line, level in levels.items()
        ]

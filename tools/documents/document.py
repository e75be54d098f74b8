"""A page or an uploaded file, as text."""

from bisect import bisect_right
from datetime import date, datetime

from pydantic import Field

from tools.records import Record

UPLOAD_SCHEME = "upload:"


class DocumentTable(Record):
    """A table found in a document, cell by cell, with its header as the first row."""

    caption: str = ""
    page: int | None = None
    rows: list[list[str]]


class Document(Record):
    url: str
    """The http(s) address that was fetched, or `upload:` and the file's name."""
    title: str
    text: str
    """One paragraph, heading, list item or table row to a line."""
    retrieved_at: datetime
    published: date | None = None
    page_starts: list[int] = Field(default_factory=list)
    """Where each page or slide begins in `text`; empty if there are no pages."""
    unread_pages: list[int] = Field(default_factory=list)
    """Pages with no text to read, such as scans."""
    tables: list[DocumentTable] = Field(default_factory=list)
    links: list[str] = Field(default_factory=list)
    """Addresses that the main text links to."""

    def page_at(self, offset: int) -> int | None:
        return bisect_right(self.page_starts, offset) if self.page_starts else None

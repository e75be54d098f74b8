"""What goes into a search or a reading, and what comes out."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from tools.documents.document import Document
from tools.evidence import SkippedSource
from tools.records import Record

Topic = Literal["general", "encyclopedia", "papers", "prices", "shares", "currencies", "news"]
Recency = Literal["day", "week", "month", "year"]

PRICE_TOPICS: tuple[Topic, ...] = ("prices", "shares", "currencies")
TIMELY_TOPICS: tuple[Topic, ...] = (*PRICE_TOPICS, "news")
SEARCH_KEY = "search:"
"""Marks a `SearchResult` in a run's memo."""


class Query(Record):
    text: str
    topic: Topic = "general"
    """Sources made for this topic go first, where they are switched on."""
    language: str = "en"
    recent: Recency | None = None
    include_domains: list[str] = Field(default_factory=list)
    exclude_domains: list[str] = Field(default_factory=list)


class Hit(Record):
    url: str
    title: str
    snippet: str = ""
    """A hint for choosing what to read. It is never evidence."""
    document: Document | None = None
    """Set by a source that returns the text itself, such as a price quote or an abstract."""
    max_age: float = 3600
    """How many seconds old a cached copy of the page may be."""


class SearchResult(Record):
    query: Query
    outcome: Literal["found", "empty", "throttled", "failed"]
    hits: list[Hit] = Field(default_factory=list)
    source: str = ""
    message: str = ""
    """For `throttled` and `failed`: one sentence that says what to do."""
    retrieved_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    """When the source answered, which for a cached result is in the past."""


class Reading(Record):
    documents: list[Document] = Field(default_factory=list)
    skipped: list[SkippedSource] = Field(default_factory=list)


def is_search(memo_key: str) -> bool:
    """Work that is done afresh puts a prefix of its own before its keys."""
    return memo_key.rpartition(":")[0].rpartition(":")[2] + ":" == SEARCH_KEY

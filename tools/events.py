"""What a run says about itself as it goes. Every front end follows this one stream."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from tools.records import Record

EventKind = Literal[
    "run", "plan", "step", "search", "page", "model_call", "code", "review", "notice"
]

VERBS = {"search": "Searching: ", "page": "Reading: ", "code": "Running code: "}


class Event(Record):
    """One line of progress.

    Usage is counted from events: one `search` per query, one `page` per page read, and one
    `model_call` per reply. The text of each `notice` is repeated in the report.
    """

    kind: EventKind
    text: str
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    role: str | None = None
    """The member of the crew who begins a `step`."""
    url: str | None = None
    code: str | None = None
    draft: str | None = None
    """More of the text that is being written, which has not been checked yet."""
    model: str | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0

    @property
    def line(self) -> str:
        """The event as a person reads it."""
        return VERBS.get(self.kind, "") + self.text

"""What is stored of a finished answer: the draft, and where it came from."""

from datetime import UTC, datetime

from pydantic import Field

from agents.draft import Draft
from agents.pause import Pause
from research.usage import Usage

FORMAT_VERSION = 1


class Answer(Draft):
    version: int = FORMAT_VERSION
    conversation: str = ""
    run: str = ""
    created_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    usage: Usage = Usage()
    pause: Pause | None = None
    """Set while the run waits for a person's review."""

"""What is stored of a finished answer: the draft, and where it came from."""

from datetime import UTC, datetime

from pydantic import Field

from agents.draft import Draft, computations_in
from agents.pause import Pause
from research.usage import Usage
from tools.evidence import Download

FORMAT_VERSION = 1


class Answer(Draft):
    version: int = FORMAT_VERSION
    conversation: str = ""
    run: str = ""
    created_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    usage: Usage = Usage()
    pause: Pause | None = None
    """Set while the run waits for a person's review."""

    @property
    def downloads(self) -> list[Download]:
        """The tables that its code saved for the person."""
        saved = (it for result in computations_in([self]) for it in result.downloads)
        return list({download.file: download for download in saved}.values())

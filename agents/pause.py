"""A run's pause for a person, and what the person decides."""

from typing import Literal

from agents.draft import Draft
from tools.records import Record

Action = Literal["approve", "reject", "regenerate", "edit", "skip", "reply"]


class Pause(Record):
    kind: Literal["plan", "code", "error", "answer", "query"]
    message: str
    content: str = ""
    """The plan, code or query under review, as text that an edit replaces."""
    actions: list[Action]
    preview: Draft | None = None


class Decision(Record):
    action: Action
    text: str = ""
    """The edited content, or the person's guidance."""


class Paused(BaseException):
    """Ends this attempt at the run. Nothing waits in memory, so a pause outlives a restart."""

    def __init__(self, pause: Pause, key: str) -> None:
        self.pause = pause
        self.key = key

"""What the check says about one claim."""

from tools.evidence import Support
from tools.records import Record


class Verdict(Record):
    support: Support
    score: float = 0
    """From 0 to 1. A claim is "supported" from 0.5 up."""
    quote: str = ""
    """The closest sentence. It stands exactly in one of the texts of the evidence."""
    reason: str = ""
    conflict: bool = False
    """The source says something different, as against saying nothing."""

    @property
    def holds(self) -> bool:
        return self.support in ("quoted", "supported")

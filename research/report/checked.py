"""What a check of someone else's report leaves in its own report."""

from typing import Self

from tools.evidence import Support
from tools.records import Record
from tools.text.check.verdict import Verdict

STATE = "check"


class CheckedClaim(Record):
    claim: str
    support: Support
    score: float = 0
    quote: str = ""
    reason: str = ""
    url: str = ""
    """The page that the quote is from."""

    @classmethod
    def of(cls, claim: str, verdict: Verdict, url: str = "") -> Self:
        return cls(claim=claim, url=url, **verdict.model_dump(exclude={"conflict"}))

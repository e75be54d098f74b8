"""What the roles hand one another in a deep run."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from agents.draft import Block, Comparison, Draft, claims_in
from agents.plan import Kind, Step
from tools.evidence import Claim, Passage
from tools.records import Record
from tools.strings import capitalise_first

Standing = Literal["held", "failed", "open"]

VERDICTS = "verdicts"
"""The key in `Draft.state` under which an examination gives its verdicts."""


class Brief(Record):
    """What is asked, and what a first look showed."""

    text: str
    language: str = "en"
    outline: list[str] = Field(default_factory=list)
    kinds: list[Kind] = Field(default_factory=list)
    """The kinds of step that this run may take."""
    passages: list[Passage] = Field(default_factory=list)


class Verdict(Record):
    hypothesis: str
    standing: Standing = "open"
    because: Claim | None = None


class Result(Record):
    task: Step
    draft: Draft
    verdicts: list[Verdict] = Field(default_factory=list)
    """On the hypotheses that code could test by itself."""

    @property
    def counts(self) -> bool:
        return bool(self.draft.claims)


def subjects_of(blocks: Sequence[Block]) -> list[tuple[Claim, str]]:
    """Every claim in reading order, with what it is about if it is a cell."""
    found: list[tuple[Claim, str]] = []
    for block in blocks:
        if not isinstance(block, Comparison):
            found += [(claim, "") for claim in claims_in(block)]
            continue
        for row in block.rows:
            cells = zip(row.cells, block.columns, strict=True)
            found += [(cell, f"{column}, {row.label.lower()}") for cell, column in cells if cell]
    return found


def label_cell(claim: Claim, about: str) -> Claim:
    """A table's cell as a sentence, which needs its column and row to say anything."""
    text = f"{capitalise_first(about)}: {claim.text.rstrip('.')}."
    return claim.model_copy(update={"text": text}) if about else claim


def merge_claims(claims: Sequence[Claim]) -> Claim:
    """Sentences that must stay together, as sure as the least sure of them."""
    weakest = min(claims, key=lambda claim: claim.support in ("quoted", "computed", "supported"))
    citations = [citation for claim in claims for citation in claim.citations]
    text = " ".join(claim.text for claim in claims)
    return weakest.model_copy(update={"text": text, "citations": citations})

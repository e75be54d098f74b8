"""An answer as a typed document. Every rendering starts from this."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Annotated, Literal, TypeVar

from pydantic import Field, JsonValue

from tools.evidence import Cell, Citation, Claim, Computation, Evidence, SkippedSource
from tools.records import Record

EXECUTIVE = "executive"
"""In the state of an executive report that the crew wrote."""

Status = Literal["answered", "partial", "needs_input", "not_found", "cancelled", "failed"]

BEFORE_EDITING = "before editing"
"""In a draft's state: each edited claim as it was written, by its place."""


class Heading(Record):
    kind: Literal["heading"] = "heading"
    text: str
    level: Literal[1, 2] = 1


class Paragraph(Record):
    kind: Literal["paragraph"] = "paragraph"
    claims: list[Claim]


class Bullets(Record):
    kind: Literal["bullets"] = "bullets"
    claims: list[Claim]
    first_number: int | None = None
    """Set for a numbered list."""

    @property
    def items(self) -> list[list[Claim]]:
        items: list[list[Claim]] = []
        for claim in self.claims:
            items.append([*items.pop(), claim] if claim.continues and items else [claim])
        return items


class ComparisonRow(Record):
    label: str
    cells: list[Claim | None]
    """None is shown as "not found"."""


class Comparison(Record):
    kind: Literal["comparison"] = "comparison"
    columns: list[str]
    rows: list[ComparisonRow]
    corner: str = ""
    """The header of the column of labels."""

    @property
    def has_labels(self) -> bool:
        return bool(self.corner) or any(row.label for row in self.rows)


class ResultTable(Record):
    kind: Literal["table"] = "table"
    evidence: str


class Chart(Record):
    kind: Literal["chart"] = "chart"
    evidence: str


class Kpi(Record):
    label: str
    value: str
    citation: Citation


class Kpis(Record):
    kind: Literal["kpis"] = "kpis"
    cards: list[Kpi]


class Commentary(Record):
    """Interpretation or advice. It is set apart from fact and cites nothing."""

    kind: Literal["commentary"] = "commentary"
    text: str
    steps: list[str] = Field(default_factory=list)
    """Shown under the text, numbered."""


class Example(Record):
    """Commands or code that a model wrote to illustrate. It was not run, and is shown as such."""

    kind: Literal["example"] = "example"
    code: str


class Excerpt(Record):
    """A stretch of one source as it stands, with a claim for each line or listing."""

    kind: Literal["excerpt"] = "excerpt"
    source: str
    """The source's title, and the heading above the stretch."""
    claims: list[Claim]
    listings: list[int] = Field(default_factory=list)
    """The places among `claims` of those that are code."""
    highlight: str = ""
    """The sentence that comes closest to the question."""

    @property
    def citations(self) -> list[Citation]:
        return [citation for claim in self.claims for citation in claim.citations]

    def split_at_highlight(self, claim: Claim) -> tuple[str, str, str]:
        return claim.text.partition(self.highlight) if self.highlight else (claim.text, "", "")


Block = Annotated[
    Heading
    | Paragraph
    | Bullets
    | Comparison
    | ResultTable
    | Chart
    | Kpis
    | Commentary
    | Example
    | Excerpt,
    Field(discriminator="kind"),
]


class ContextItem(Record):
    """A filter, measure, grouping or definition that holds for the next question too."""

    label: str
    removal: str
    """The follow-up that removes it, which a click sends."""


class Change(Record):
    """One thing that differs from the earlier version of an answer."""

    kind: Literal["figure", "leader", "quote", "source", "statement"]
    subject: str
    before: Cell = None
    after: Cell = None
    text: str
    """The whole of it, as a sentence."""
    url: str = ""
    citation: Citation | None = None
    """Of today's evidence."""


class Update(Record):
    of: str
    """The run of the earlier version."""
    since: datetime
    version: int
    changes: list[Change]
    notes: list[str] = Field(default_factory=list)
    is_whole: bool = True
    """Every page could be read again, and every search made."""


class Draft(Record):
    question: str
    status: Status
    title: str = ""
    message: str = ""
    """Why there is no answer and what to do, or the question put to the person."""
    choices: list[str] = Field(default_factory=list)
    """Replies to `message`, each of which can be sent as it stands."""
    reading: str = ""
    """How the question was read."""
    blocks: list[Block] = Field(default_factory=list)
    evidence: list[Evidence] = Field(default_factory=list)
    """All that the writer was given."""
    tables: list[str] = Field(default_factory=list)
    """The attached tables that its computations read, as the person knows them."""
    withheld: list[Claim] = Field(default_factory=list)
    """What was written and failed its check, each with the reason."""
    unanswered: list[str] = Field(default_factory=list)
    notices: list[str] = Field(default_factory=list)
    skipped: list[SkippedSource] = Field(default_factory=list)
    suggestions: list[str] = Field(default_factory=list)
    context: list[ContextItem] = Field(default_factory=list)
    state: dict[str, JsonValue] = Field(default_factory=dict)
    """What each role wants back at the next question, under the role's name."""
    language: str = "en"
    written_by: Literal["built-in", "crew"] = "built-in"
    update: Update | None = None
    """Set in each version after the first."""

    @property
    def sentences(self) -> list[Claim]:
        """In reading order."""
        return [claim for block in self.blocks for claim in claims_in(block)]

    @property
    def computations(self) -> list[Computation]:
        return [item for item in self.evidence if isinstance(item, Computation)]

    @property
    def claims(self) -> list[Claim]:
        """The sentences that state facts."""
        return [claim for claim in self.sentences if claim.support != "interpretation"]


AnyDraft = TypeVar("AnyDraft", bound=Draft)


def claims_in(block: Block) -> list[Claim]:
    if isinstance(block, Paragraph | Bullets | Excerpt):
        return block.claims
    if isinstance(block, Comparison):
        return [cell for row in block.rows for cell in row.cells if cell]
    return []


def citations_in(block: Block) -> list[Citation]:
    if isinstance(block, Kpis):
        return [card.citation for card in block.cards]
    return [citation for claim in claims_in(block) for citation in claim.citations]


def list_cited_keys(draft: Draft) -> list[str]:
    """Of the evidence that its blocks cite or show, in reading order."""

    def list_keys(block: Block) -> Iterator[str]:
        if isinstance(block, ResultTable | Chart):
            yield block.evidence
        yield from (citation.evidence for citation in citations_in(block))

    return list(dict.fromkeys(key for block in draft.blocks for key in list_keys(block)))


def computations_in(drafts: Sequence[Draft]) -> list[Computation]:
    """Oldest first."""
    return [item for draft in drafts for item in draft.computations]


def replace_sentences(draft: AnyDraft, sentences: Sequence[Claim]) -> AnyDraft:
    """One for each of the draft's own, in reading order."""
    new, blocks = iter(sentences), []
    for block in draft.blocks:
        if isinstance(block, Paragraph | Bullets | Excerpt):
            block = block.model_copy(update={"claims": [next(new) for _ in block.claims]})
        elif isinstance(block, Comparison):
            rows = [
                row.model_copy(update={"cells": [cell and next(new) for cell in row.cells]})
                for row in block.rows
            ]
            block = block.model_copy(update={"rows": rows})
        blocks.append(block)
    return draft.model_copy(update={"blocks": blocks})

"""A deep run's results as sections, and the parts that every deep report has."""

from collections.abc import Sequence

from pydantic import Field

from agents.draft import (
    Block,
    Bullets,
    Comparison,
    ComparisonRow,
    Excerpt,
    Heading,
    Paragraph,
    ResultTable,
)
from agents.offline.investigation import Brief, Result, Verdict, label_cell, subjects_of
from agents.plan import DATA_KINDS
from tools.evidence import Claim
from tools.records import Record
from tools.strings import capitalise_first
from tools.text.phrases import cue, say
from tools.text.rewrites import repeats


class Section(Record):
    heading: str
    claims: list[Claim] = Field(default_factory=list)
    exhibits: list[Block] = Field(default_factory=list)
    """Charts, tables, passages and caveats, which follow the claims."""
    from_data: bool = False
    listed: bool = False
    """The claims are separate quotations, which do not read as a paragraph."""

    def blocks(self, heading: Heading | None = None) -> list[Block]:
        text = Bullets if self.listed and len(self.claims) > 1 else Paragraph
        body = [text(claims=self.claims), *self.exhibits] if self.claims else self.exhibits
        return [heading or Heading(text=self.heading), *body]


class Manuscript(Record):
    title: str
    summary: list[Claim]
    body: list[Block]
    verdicts: list[Verdict] = Field(default_factory=list)
    open: list[str] = Field(default_factory=list)

    def blocks(self, brief: Brief) -> list[Block]:
        language = brief.language
        named = [heading for heading in brief.outline if heading not in body_outline(brief)]
        summary = Section(heading=named[0] if named else say(language, "summary_heading"))
        blocks = (
            summary.model_copy(update={"claims": self.summary}).blocks() if self.summary else []
        )
        blocks += self.body
        if self.verdicts:
            rows = [
                ComparisonRow(
                    label=say(language, f"hypothesis_{verdict.standing}", text=verdict.hypothesis),
                    cells=[verdict.because],
                )
                for verdict in self.verdicts
            ]
            table = Comparison(
                corner=say(language, "verdict_heading"),
                columns=[say(language, "evidence_heading")],
                rows=rows,
            )
            blocks += [Heading(text=say(language, "hypotheses_heading")), table]
        return blocks


def body_outline(brief: Brief) -> list[str]:
    """The person's headings, less the one for the summary, which always comes first."""
    return [text for text in brief.outline if not cue(brief.language, "summary_title").search(text)]


def sections_of(result: Result) -> list[Section]:
    """One for each finding of an examination, and one for any other result."""
    task, draft = result.task, result.draft
    from_data = task.kind in DATA_KINDS
    listed = not from_data
    heading = task.heading or draft.title or capitalise_first(task.question)
    sections = [Section(heading=heading, from_data=from_data, listed=listed)]
    # The sentences already give the figures of such a result, and its table is wide.
    one_row = {it.key for it in draft.computations if it.row_count == 1}
    for block in draft.blocks if result.counts else []:
        if isinstance(block, Paragraph | Bullets):
            sections[-1].claims.extend(block.claims)
        elif isinstance(block, Heading):
            if task.kind == "examine":
                sections.append(Section(heading=block.text, from_data=True))
        elif isinstance(block, ResultTable) and block.evidence in one_row:
            continue
        elif (
            from_data
            or isinstance(block, Excerpt)
            or (isinstance(block, Comparison) and _is_mostly_filled(block))
        ):
            sections[-1].exhibits.append(block)
        elif isinstance(block, Comparison):
            sections[-1].claims.extend(label_cell(*cell) for cell in subjects_of([block]))
    return [section for section in sections if section.claims or section.exhibits]


def _is_mostly_filled(table: Comparison) -> bool:
    cells = [cell for row in table.rows for cell in row.cells]
    return 2 * cells.count(None) <= len(cells)


def unsaid(claims: Sequence[Claim], said: Sequence[Claim], language: str) -> list[Claim]:
    """Sentences about data differ in a name or a figure, so only an equal one is a repeat."""
    new: list[Claim] = []
    for claim in claims:
        if not any(
            claim.text == other.text
            or (claim.support != "computed" and repeats(claim.text, other.text, language))
            for other in (*said, *new)
        ):
            new.append(claim)
    return new

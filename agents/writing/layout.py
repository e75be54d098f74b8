"""Turns checked units into a report's blocks. Each is kept, marked, or listed as withheld."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from agents.draft import (
    Block,
    Bullets,
    Chart,
    Comparison,
    ComparisonRow,
    Example,
    Heading,
    Paragraph,
    ResultTable,
)
from agents.writing.manuscript import Unit
from agents.writing.proof import Proof
from tools.evidence import Claim
from tools.text.phrases import say

GAP = "–"

Line = tuple[Unit, Claim | None]
"""With no claim if it is withheld."""


@dataclass(frozen=True)
class Layout:
    title: str
    blocks: list[Block]
    withheld: list[Claim]
    lost_its_lead: bool
    """The first statement of fact is withheld, and that is where the answer stands."""


def label_claim(unit: Unit, proof: Proof, language: str) -> Claim:
    claim = proof.claim
    if proof.fault:
        return claim.model_copy(update={"support": "unsupported", "reason": proof.fault})
    if unit.is_faulted:
        return claim.model_copy(update={"support": unit.verdict, "reason": unit.reason})
    if unit.verdict is None and claim.support != "quoted":
        return claim.model_copy(
            update={"support": "unchecked", "reason": say(language, "not_reviewed")}
        )
    return claim


def lay_out(
    units: Sequence[Unit], proofs: Sequence[Proof], language: str, is_sent_on: bool = False
) -> Layout:
    """A report that `is_sent_on` has no place for the analyst's doubts among its sentences."""
    lines: list[Line] = []
    withheld, leads = [], []
    for unit, proof in zip(units, proofs, strict=True):
        claim = label_claim(unit, proof, language)
        # Only a sentence has a place for a mark beside it.
        has_no_mark = (
            is_sent_on
            or unit.kind in ("heading", "exhibit", "example")
            or (unit.kind == "cell" and not unit.row)
        )
        if is_out := claim.support == "unsupported" or (has_no_mark and claim.support == "partly"):
            text = f"{unit.about}: {claim.text}" if unit.about else claim.text
            withheld.append(Claim(text=text, support=claim.support, reason=claim.reason))
        if unit.kind != "heading" and (is_out or claim.citations):
            leads.append(is_out)
        lines.append((unit, None if is_out else claim))
    title = ""
    if lines and lines[0][0].kind == "heading" and lines[0][0].row == 1:
        _, first = lines.pop(0)
        title = first.text if first else ""
    top = min((unit.row for unit, _ in lines if unit.kind == "heading"), default=1)
    groups = groupby(lines, lambda line: (line[0].block, line[0].kind))
    blocks = [block for _, group in groups for block in _make_blocks(list(group), top)]
    return Layout(title, blocks, withheld, lost_its_lead=any(leads[:1]))


def _make_blocks(lines: list[Line], top: int) -> Iterator[Block]:
    unit, claims = lines[0][0], [claim for _, claim in lines if claim and claim.text]
    if not claims:
        return
    match unit.kind:
        case "heading":
            yield Heading(text=claims[0].text, level=1 if unit.row == top else 2)
        case "sentence":
            yield Paragraph(claims=claims)
        case "item":
            items = groupby((it for it in lines if it[1]), lambda line: line[0].row)
            claims = [
                claim.model_copy(update={"continues": place > 0})
                for _, item in items
                for place, (_, claim) in enumerate(item)
                if claim
            ]
            yield Bullets(claims=claims, first_number=unit.first_number)
        case "cell":
            yield _make_table(lines)
        case "exhibit":
            shown = Chart if "chart" in unit.source.lower() else ResultTable
            yield shown(evidence=claims[0].citations[0].evidence)
        case "example":
            yield Example(code=unit.source)


def _make_table(lines: list[Line]) -> Comparison:
    blank = Claim(text=GAP, support="interpretation")
    header, *rows = (
        [claim if claim and claim.text else blank for _, claim in row]
        for _, row in groupby(lines, lambda line: line[0].row)
    )
    names = ["" if claim is blank else claim.text for claim in header]
    # A first column with citations or marks of its own is a column like the others.
    if any(row[0].support != "interpretation" for row in rows) or len(names) == 1:
        return Comparison(
            columns=names, rows=[ComparisonRow(label="", cells=list(it)) for it in rows]
        )
    labelled = [ComparisonRow(label=row[0].text, cells=list(row[1:])) for row in rows]
    return Comparison(corner=names[0], columns=names[1:], rows=labelled)

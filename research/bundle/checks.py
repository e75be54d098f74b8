"""Compares what a bundle says with what it holds, and with what its code gives now."""

import hashlib
from collections.abc import Iterator
from typing import Literal

from agents.writing.formulas import Place
from agents.writing.sources import describe_passage, trace_to_cell, trace_to_text
from research.bundle import manifest
from research.bundle.reading import Bundle
from research.report import Report
from research.report.markdown import escape
from tools.evidence import Citation, Claim, Computation, Evidence
from tools.figures import cell_text, is_same_value, list_chart_points
from tools.parsing.numerals import find_numbers
from tools.records import Record
from tools.strings import shorten_text
from tools.text.language import WORD

CELLS_NAMED = 3
LONGEST_SUBJECT = 70


class Check(Record):
    kind: Literal["file", "claim", "computation"]
    subject: str
    outcome: Literal["same", "differs", "skipped"]
    detail: str = ""


def record_comparison(
    kind: Literal["file", "claim", "computation"], subject: str, fault: str
) -> Check:
    return Check(kind=kind, subject=subject, outcome="differs" if fault else "same", detail=fault)


def file_checks(bundle: Bundle) -> Iterator[Check]:
    listing, answers = bundle.manifest, bundle.contents.answers
    # These hashes follow from the answers, so a manifest that was rewritten does not hide a change.
    implied = {
        name: hashlib.sha256(text).hexdigest() for name, text in manifest.evidence_files(answers)
    }
    implied |= {manifest.data_name(sha): sha for sha in listing.tables if listing.with_data}
    for name in listing.files | implied | bundle.hashes:
        found, fault = bundle.hashes.get(name), ""
        if found is None:
            fault = "it is missing"
        elif name not in listing.files:
            fault = "the manifest does not list it"
        elif found != listing.files[name]:
            fault = "its hash is not the one in the manifest"
        elif found != implied.get(name, found):
            fault = "it is not what the answers cite"
        yield record_comparison("file", name, fault)


def claim_checks(report: Report, markdown: str) -> Iterator[Check]:
    evidence = {item.key: item for item in report.evidence}
    cards = [
        Claim(text=card.value, citations=[card.citation], support="computed")
        for block in report.blocks
        if block.kind == "kpis"
        for card in block.cards
    ]
    for claim in (*report.sentences, *cards):
        faults = [_citation_fault(c, evidence.get(c.evidence)) for c in claim.citations]
        fault = next(filter(None, faults), "") or _support_fault(claim, evidence, report)
        if not fault and escape(claim.text) not in markdown:
            fault = "report.md does not say this"
        short = shorten_text(claim.text, LONGEST_SUBJECT)
        yield record_comparison("claim", f"“{short}”", fault)


def result_fault(recorded: Computation, fresh: Computation) -> str:
    if recorded.columns != fresh.columns:
        return f"its columns are now {fresh.columns}, not {recorded.columns}"
    if (recorded.row_count, len(recorded.rows)) != (fresh.row_count, len(fresh.rows)):
        return f"it now has {fresh.row_count:,} rows, not {recorded.row_count:,}"
    if any(len(row) != len(recorded.columns) for row in recorded.rows):
        return "its recorded rows do not fit its columns"
    cells = [
        f"row {number}, {name} is now {new!r}, not {old!r}"
        for number, rows in enumerate(zip(recorded.rows, fresh.rows, strict=True), start=1)
        for name, old, new in zip(recorded.columns, *rows, strict=True)
        if not is_same_value(old, new)
    ]
    if cells:
        more = f"; and {len(cells) - CELLS_NAMED:,} more" if cells[CELLS_NAMED:] else ""
        return "; ".join(cells[:CELLS_NAMED]) + more
    if recorded.rows_used != fresh.rows_used:
        return f"it now uses {fresh.rows_used} rows, not {recorded.rows_used}"
    if recorded.figure and not is_same_value(list_chart_points(recorded), list_chart_points(fresh)):
        return "its chart shows other values"
    return ""


def _citation_fault(citation: Citation, item: Evidence | None) -> str:
    if item is None:
        return "its evidence is missing or has been changed"
    if not isinstance(item, Computation):
        return "" if citation.quote in item.text else f"its quote is not in “{item.title}”"
    exists = (
        0 <= row < len(item.rows) and 0 <= column < min(len(item.rows[row]), len(item.columns))
        for row, column in citation.cells
    )
    return "" if all(exists) else "it cites a cell that its result does not have"


def _support_fault(claim: Claim, evidence: dict[str, Evidence], report: Report) -> str:
    cited = [(evidence[citation.evidence], citation) for citation in claim.citations]
    if claim.support == "quoted":
        source = " ".join(item.text for item, _ in cited if item.kind == "passage")
        if _words(claim.text) not in _words(source):
            return "it is marked as quoted, but its source does not say it word for word"
    if claim.support != "computed":
        return ""
    results = [(item, citation) for item, citation in cited if isinstance(item, Computation)]
    if not results:
        return "it is marked as computed, but cites no computation"
    cells = [Place(item, *cell) for item, citation in results for cell in citation.cells]
    figures = [cell for cell in cells if type(cell.value) in (int, float)]
    texts = [describe_passage(item) for item, _ in cited if item.kind == "passage"]
    texts += [cell_text(cell.result, cell.row, cell.column) for cell in cells]
    language, numbers = report.language, find_numbers(claim.text, report.language)
    strange = [
        number
        for number in numbers
        if not any(trace_to_cell(number, cell, language) for cell in figures)
        and not trace_to_text(number, " ; ".join([*texts, report.question]), language)
    ]
    # A sentence may hold numbers of its own, as in "top 5", but not in place of a cited one.
    absent = [
        shown
        for cell in figures
        if (shown := cell_text(cell.result, cell.row, cell.column)).strip("- ") not in claim.text
        and not any(trace_to_cell(number, cell, language) for number in numbers)
    ]
    if strange and absent:
        return f"it says {strange[0].text}, where its result has {absent[0]}"
    return ""


def _words(text: str) -> str:
    return f" {' '.join(WORD.findall(text.casefold()))} "

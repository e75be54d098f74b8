"""The fixed words around an answer, and the lines that every rendering shares."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from urllib.parse import quote

from research.report.answer import Answer
from research.report.checked import STATE as CHECK
from research.report.numbering import EvidenceIndex
from tools.evidence import Claim, Computation, Download, Passage, Support
from tools.figures import format_cell
from tools.text.check.accuracy import ERROR_RATES
from tools.text.phrases import say

MOST_TABLES_NAMED = 12
MOST_UNUSED_NAMED = 3
SUPPORTS: tuple[Support, ...] = (
    "supported", "quoted", "computed", "partly", "unsupported", "unchecked", "interpretation",
)  # fmt: skip
DOUBTS: tuple[Support, ...] = ("partly", "unsupported", "unchecked")
"""Named beside the claim in every rendering."""


@dataclass(frozen=True)
class Labels:
    sources: str
    read_as: str
    unanswered: str
    not_used: str
    not_found: str
    commentary: str
    as_of: str
    page: str
    contents: str
    example: str
    withheld: str
    downloads: str
    code: str
    appendix: str
    code_elsewhere: str


def labels_for(report: Answer) -> Labels:
    return Labels(*(say(report.language, f"label_{field.name}") for field in fields(Labels)))


def say_count(language: str, phrase: str, count: int, **more: int) -> str:
    """In the phrase's wording for one or for several, with the language's separators."""
    numbers = {name: format_cell(it, language=language) for name, it in more.items()}
    wordings = say(language, phrase, count=format_cell(count, language=language), **numbers)
    return wordings.split("|")[0 if count == 1 else -1]


def list_meanings(language: str) -> list[tuple[str, str, str]]:
    """Each label of a claim, what it means, and how often it was measured to be wrong."""
    return [
        (
            say_count(language, f"support_{support}", 1),
            say(language, f"means_{support}"),
            ERROR_RATES if support == "supported" else "",
        )
        for support in SUPPORTS
    ]


def warning(claim: Claim, language: str) -> str:
    """What must stand beside the claim: that it was edited, and any doubt with its reason."""
    parts = [say(language, "warning_edited")] if claim.edited else []
    if claim.support in DOUBTS:
        doubt = [say(language, f"warning_{claim.support}"), claim.reason.rstrip(".")]
        parts.append(": ".join(filter(None, doubt)))
    return "; ".join(parts)


def withheld_line(claim: Claim) -> str:
    return f"“{claim.text}” {claim.reason}".strip()


def totals_line(report: Answer) -> str:
    language, counts = report.language, Counter(claim.support for claim in report.claims)
    parts = ", ".join(
        f"{counts[support]} {say_count(language, f'support_{support}', counts[support])}"
        for support in SUPPORTS
        if counts[support]
    )
    views = sum(it.support == "interpretation" and len(it.text) > 1 for it in report.sentences)
    totals = [
        f"{say_count(language, 'count_claims', counts.total())}: {parts}" if counts else "",
        say_count(language, "count_views", views) if counts and views else "",
        say_count(language, "count_withheld", len(report.withheld)) if report.withheld else "",
    ]
    return "; ".join(filter(None, totals))


def provenance_line(report: Answer) -> str:
    """Who wrote the answer, from what, and at what cost."""
    usage, language, parts = report.usage, report.language, []
    if as_of := EvidenceIndex(report).as_of:
        parts.append(f"{labels_for(report).as_of} {as_of:%Y-%m-%d %H:%M} UTC")
    if report.tables:
        names = _join_first(report.tables, MOST_TABLES_NAMED, ", ", language)
        parts.append(say(language, "computed_from", names=names))
    if report.written_by == "crew":
        models = ", ".join(usage.models) or say(language, "a_model")
        parts.append(say(language, "written_by_crew", models=models))
    elif CHECK in report.state:
        parts.append(say(language, "only_checked"))
    elif report.blocks:
        parts.append(say(language, "written_by_rules"))
    if usage.model_calls:
        calls = say_count(language, "count_calls", usage.model_calls)
        parts.append(f"{calls}, {say_count(language, 'count_tokens', usage.tokens)}")
    if usage.cost is not None:
        parts.append(f"${usage.cost:.4f}")
    return " · ".join(parts)


def _join_first(names: Sequence[str], most: int, separator: str, language: str) -> str:
    more = f" {say_count(language, 'count_more', len(names) - most)}" if names[most:] else ""
    return separator.join(names[:most]) + more


def date_line(reports: Sequence[Answer]) -> str:
    return format_day(max(report.created_at for report in reports), reports[0].language)


def format_day(moment: datetime, language: str) -> str:
    return f"{moment.day} {moment:%B %Y}" if language == "en" else f"{moment:%Y-%m-%d}"


def address(passage: Passage) -> str:
    """With nothing in it that could end a link."""
    return quote(passage.url, safe=":/?#@!$&*+,;=%~")


def passage_place(passage: Passage, labels: Labels) -> str:
    """Where it stands in its source: the page, or the section of a file that has no pages."""
    section = "" if passage.is_online else passage.section
    place = f"{labels.page} {passage.page}" if passage.page else section
    return ", ".join(filter(None, [place, "OCR" if passage.ocr else ""]))


def unused_line(report: Answer) -> str:
    """A few of the sources that were not used; first those that might have changed the answer."""
    ordered = sorted(report.skipped, key=lambda it: it.cause in ("weak", "duplicate"))
    names = [f"{it.title or it.url} ({it.reason.rstrip('.')})" for it in ordered]
    return _join_first(names, MOST_UNUSED_NAMED, "; ", report.language)


def download_line(download: Download, language: str) -> str:
    return f"{download.name} ({say_count(language, 'count_rows', download.rows)})"


def rows_line(computation: Computation, shown: int) -> str:
    """How much of the data went into a result, and how much of the result is shown."""
    used, available, parts = computation.rows_used, computation.rows_available, []
    language = computation.language
    if used is not None and available is not None and used < available:
        left = available - used
        parts.append(say_count(language, "used_some_rows", available, used=used, left=left))
    elif used is not None:
        parts.append(say_count(language, "used_rows", used))
    if shown < computation.row_count:
        parts.append(say_count(language, "first_rows", computation.row_count, shown=shown))
    return " ".join(parts)

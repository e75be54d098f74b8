"""The fixed words around an answer, and the lines that every rendering shares."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from research.report.answer import Answer
from research.report.checked import STATE as CHECK
from research.report.numbering import EvidenceIndex
from tools.evidence import Claim, Computation, Passage, Support
from tools.figures import format_cell
from tools.text.check.accuracy import ERROR_RATES

MOST_TABLES_NAMED = 12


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


LABELS = {
    "en": Labels(
        "Sources", "Read as", "Not answered", "Sources not used", "not found",
        "Interpretation", "As of", "page", "Contents", "Example by the model, not run",
        "Withheld, because it failed its check",
    ),
    "de": Labels(
        "Quellen", "Verstanden als", "Nicht beantwortet", "Nicht verwendete Quellen",
        "nicht gefunden", "Einordnung", "Stand", "Seite", "Inhalt",
        "Beispiel des Modells, nicht ausgeführt", "Zurückgehalten, da nicht belegt",
    ),
    "es": Labels(
        "Fuentes", "Entendido como", "Sin respuesta", "Fuentes no utilizadas", "no encontrado",
        "Interpretación", "Consultado el", "página", "Índice", "Ejemplo del modelo, sin ejecutar",
        "Retenido por no superar la comprobación",
    ),
    "fr": Labels(
        "Sources", "Compris comme", "Sans réponse", "Sources non utilisées", "introuvable",
        "Interprétation", "Consulté le", "page", "Sommaire", "Exemple du modèle, non exécuté",
        "Retenu après un échec à la vérification",
    ),
}  # fmt: skip
ROWS = {
    "en": ("Used {} of {} rows; {} left out.", "Used {} row{s}.",
           "Showing the first {} of {} result rows."),
    "de": ("Verwendete Zeilen: {} von {}.", "Verwendete Zeilen: {}.",
           "Gezeigt sind die ersten {} von {} Ergebniszeilen."),
    "es": ("Filas usadas: {} de {}.", "Filas usadas: {}.",
           "Se muestran las primeras {} de {} filas del resultado."),
    "fr": ("Lignes utilisées : {} sur {}.", "Lignes utilisées : {}.",
           "Seules les {} premières lignes du résultat sur {} sont affichées."),
}  # fmt: skip

MEANINGS: dict[Support, str] = {
    "supported": f"Judged to follow from its evidence. The judgement can be wrong. {ERROR_RATES}",
    "quoted": "The source says it, word for word. The source itself may be wrong.",
    "computed": "Calculated by the code shown, from the data shown.",
    "partly": "Only a part of it was found in its evidence.",
    "unsupported": "Its evidence does not bear it out.",
    "unchecked": "The check could not tell whether its evidence bears it out.",
    "interpretation": "The writer's reasoning or advice. It states no fact of its own.",
}
WARNINGS: dict[Support, str] = {
    "partly": "partly supported",
    "unsupported": "not supported by its source",
    "unchecked": "unchecked",
}
"""Shown beside the claim in every rendering."""


def labels_for(report: Answer) -> Labels:
    return LABELS.get(report.language, LABELS["en"])


def warning(claim: Claim) -> str:
    """What must stand beside the claim: that it was edited, and any doubt with its reason."""
    doubt = [WARNINGS[claim.support], claim.reason.rstrip(".")] if claim.support in WARNINGS else []
    return "; ".join(filter(None, ["edited" * claim.edited, ": ".join(filter(None, doubt))]))


def withheld_line(claim: Claim) -> str:
    return f"“{claim.text}” {claim.reason}".strip()


def format_count(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def totals_line(report: Answer) -> str:
    counts = Counter(claim.support for claim in report.claims)
    parts = ", ".join(f"{counts[support]} {support}" for support in MEANINGS if counts[support])
    views = sum(it.support == "interpretation" and len(it.text) > 1 for it in report.sentences)
    totals = [
        f"{format_count(counts.total(), 'claim')}: {parts}" if counts else "",
        f"{format_count(views, 'sentence')} of interpretation" if counts and views else "",
        f"{len(report.withheld):,} withheld" if report.withheld else "",
    ]
    return "; ".join(filter(None, totals))


def provenance_line(report: Answer) -> str:
    """Who wrote the answer, from what, and at what cost."""
    usage, parts = report.usage, []
    if as_of := EvidenceIndex(report).as_of:
        parts.append(f"{labels_for(report).as_of} {as_of:%Y-%m-%d %H:%M} UTC")
    if report.tables:
        more = len(report.tables) - MOST_TABLES_NAMED
        names = ", ".join(report.tables[:MOST_TABLES_NAMED]) + f" and {more} more" * (more > 0)
        parts.append(f"Computed from {names}")
    if report.written_by == "crew":
        parts.append(f"Written by the crew with {', '.join(usage.models) or 'a model'}")
    elif CHECK in report.state:
        parts.append("Checked by Citecrew, which did not write it")
    elif report.blocks:
        parts.append("Written by the built-in roles")
    if usage.model_calls:
        parts.append(f"{format_count(usage.model_calls, 'model call')}, {usage.tokens:,} tokens")
    if usage.cost is not None:
        parts.append(f"${usage.cost:.4f}")
    return " · ".join(parts)


def date_line(reports: Sequence[Answer]) -> str:
    return format_day(max(report.created_at for report in reports), reports[0].language)


def format_day(moment: datetime, language: str) -> str:
    return f"{moment.day} {moment:%B %Y}" if language == "en" else f"{moment:%Y-%m-%d}"


def address(passage: Passage) -> str:
    """With nothing in it that could end a link."""
    return quote(passage.url, safe=":/?#@!$&*+,;=%~")


def passage_place(passage: Passage, labels: Labels) -> str:
    """The page, or the section of a file that has no pages; and the date, where there is one."""
    section = "" if passage.is_online else passage.section
    place = f"{labels.page} {passage.page}" if passage.page else section
    parts = [place, "OCR" if passage.ocr else "", str(passage.published or "")]
    return ", ".join(filter(None, parts))


def unused_lines(report: Answer) -> list[str]:
    """The sources that were not used, with a line for each reason."""
    names = defaultdict(list)
    for source in report.skipped:
        names[source.reason].append(source.title or source.url)
    return [f"{'; '.join(own)}: {reason}" for reason, own in names.items()]


def rows_line(computation: Computation, shown: int) -> str:
    """How much of the data went into a result, and how much of the result is shown."""
    used, available, parts = computation.rows_used, computation.rows_available, []
    some, whole, first = ROWS.get(computation.language, ROWS["en"])

    def fill(line: str, *counts: int) -> str:
        written = (format_cell(it, language=computation.language) for it in counts)
        return line.format(*written, s="s" * (counts[0] != 1))

    if used is not None and available is not None and used < available:
        parts.append(fill(some, used, available, available - used))
    elif used is not None:
        parts.append(fill(whole, used))
    if shown < computation.row_count:
        parts.append(fill(first, shown, computation.row_count))
    return " ".join(parts)

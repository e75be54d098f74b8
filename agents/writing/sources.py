"""Looks for a sentence's quotes and numbers in its evidence."""

import re
from collections.abc import Iterable
from functools import lru_cache

from agents.writing.formulas import Place, Unproved
from tools.evidence import CellFormat, Computation, Evidence, Passage
from tools.parsing.numerals import Number, find_numbers
from tools.parsing.quantities import quantities
from tools.parsing.scales import find_heading_scales
from tools.text.check.tracing import Match, Stated, as_number, read_source, trace
from tools.text.language import detect_language, words
from tools.text.passages import sentences
from tools.text.quotes import find_quote

ADDRESS = re.compile(r"(?:\b[a-z]+://|\bwww\.|\b[\w-]+\.[a-z]{2,}/(?=\w))[\w./-]*\w", re.IGNORECASE)


def locate_quote(
    quote: str, sentence: str, named: Passage, others: Iterable[Evidence]
) -> tuple[Passage, str]:
    """A true quote under the wrong id gets its right passage, and a bare id the closest words."""
    if not quote.strip():
        own = set(words(sentence.casefold()))
        parts = sentences(named.text, detect_language(named.text)) or [""]
        return named, max(parts, key=lambda part: len(own.intersection(words(part.casefold()))))
    if quote in named.text:
        return named, quote
    for passage in [named, *(item for item in others if isinstance(item, Passage))]:
        if found := find_quote(quote, passage.text):
            return passage, found
        if passage is named and find_quote(quote, describe_passage(named)):
            return named, ""
    raise Unproved(f"Its quote “{quote[:120]}” does not stand in the source.")


def describe_passage(passage: Passage) -> str:
    facts = [passage.title, passage.published, passage.section, passage.page, passage.context]
    return "\n".join(str(it) for it in (*facts, passage.text) if it)


def describe_result(result: Computation, hides_cells: bool) -> str:
    """What a result says besides its figures: its labels, its size and its code's settings."""
    cells = (cell for row in result.rows for cell in row if isinstance(cell, str))
    facts = [result.code.replace(",", ", "), result.row_count, result.rows_used]
    facts += [it.rows for it in result.downloads]
    facts += [] if hides_cells else [result.rows_available, *result.columns, *dict.fromkeys(cells)]
    return "\n".join(str(it) for it in facts if it is not None)


def trace_to_text(number: Number, text: str, language: str, exactly: bool = False) -> Match | None:
    stated, written = _read_text(text, language)
    if number.text in written and number.scale == 1:
        return "exact"
    if exactly:
        sizes = (
            (it.value * scale, it.value)
            for it in stated.numbers
            for scale in (it.scale, *stated.scales, 100 if number.is_percent else 1)
        )
        own = number.value * number.scale
        return (
            "exact" if any(f"{own:.12g}" == f"{it:.12g}" for pair in sizes for it in pair) else None
        )
    return trace(number, stated)


def trace_to_cell(number: Number, cell: Place, language: str) -> Match | None:
    result = cell.result
    if number.is_negative and cell.value > 0:
        return None
    name = result.columns[cell.column]
    style = result.formats.get(name, CellFormat())
    heading = f"{name.replace('_', ' ')} {style.suffix}"
    are_fractions = style.percent or (None if number.is_percent or abs(cell.value) <= 1 else False)
    scales = find_heading_scales(heading, language)
    return trace(number, Stated([as_number(cell.value)], scales, are_fractions))


def vet_label(text: str, known: str, language: str, any_year: bool = False) -> str:
    """Words that cite nothing, or nothing if they bring a link or a figure of their own."""
    text = " ".join(text.split())
    numbers = (it for it in find_numbers(text, language) if not (it.is_bare and it.value <= 12))
    strange = any(
        not (it.in_name or (any_year and it.is_year) or trace_to_text(it, known, language))
        for it in numbers
    )
    return "" if strange or any(it not in known for it in ADDRESS.findall(text)) else text


@lru_cache(maxsize=512)
def _read_text(text: str, expected: str) -> tuple[Stated, set[str]]:
    """With the numbers that it spells out, such as "forty-one", "March" or "two thirds"."""
    language = detect_language(text, expected)
    stated = read_source(text, language)
    spelt = [
        as_number(it.value / it.factor)
        for it in quantities(text, language)
        if not any(map(str.isdigit, it.text)) or it.kind in ("month", "quarter", "day")
    ]
    # "12.25 cents" is also $0.1225.
    spelt += [as_number(it.value) for it in quantities(text, language) if it.factor == 0.01]
    written = {it.text for it in stated.numbers if it.scale == 1}
    return Stated([*stated.numbers, *spelt], stated.scales), written

"""Quotes text to a model, and confirms that the quotes and numbers it returns stand there."""

import json
import re
from decimal import Decimal

from tools.text.language import WORD

NUMBER = re.compile(r"\d{1,3}(?:[ \u00a0\u202f'’]\d{3})+(?![\d])(?:[.,]\d+)?|\d+(?:[.,]\d+)*")
GROUPED = {mark: re.compile(rf"\d{{1,3}}(\{mark}\d{{2,3}})*\{mark}\d{{3}}|\d+") for mark in ".,"}
ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")
FEWEST_WORDS = 2


def as_data(value: object) -> str:
    """One line of JSON for a prompt, which the text inside it cannot break out of."""
    return json.dumps(value, ensure_ascii=False)


def find_quote(quote: str, text: str) -> str | None:
    """The text's own wording of the quote, which may differ in case, spacing and punctuation.

    What an ellipsis leaves out is put back, so that it cannot hide a "not".
    """
    pieces = [found for piece in ELLIPSIS.split(quote) if (found := WORD.findall(piece))]
    if sum(map(len, pieces)) < FEWEST_WORDS:
        return None
    spans = [match.span() for match in WORD.finditer(text)]
    have = [text[start:end].casefold() for start, end in spans]
    first, position = None, 0
    for piece in pieces:
        want = [word.casefold() for word in piece]
        at = next((n for n in range(position, len(have)) if have[n : n + len(want)] == want), None)
        if at is None:
            return None
        first, position = at if first is None else first, at + len(want)
    return text[spans[first or 0][0] : spans[position - 1][1]]


def missing_numbers(sentence: str, text: str) -> list[str]:
    """The sentence's numbers that the text lacks. 1,200.5 and 1.200,5 are the same number."""
    known = {value for number in NUMBER.findall(text) for value in _values(number)}
    known |= {Decimal(part) for number in NUMBER.findall(text) for part in _separate(number)}
    return [
        number
        for number in NUMBER.findall(sentence)
        if known.isdisjoint(_values(number)) and not _stands_in(number, text)
    ]


def _values(number: str) -> set[Decimal]:
    """What it may mean, with a decimal point or a decimal comma."""
    number = re.sub(r"[^\d.,]", "", number)
    found = set()
    for point, group in (".,", ",."):
        whole, _, fraction = number.partition(point)
        if GROUPED[group].fullmatch(whole) and (fraction.isdigit() or not fraction):
            found.add(Decimal(f"{whole.replace(group, '')}.{fraction or 0}"))
    return found


def _separate(number: str) -> list[str]:
    """The parts of what may be several numbers: "12 345" in a row, or the date 1.3.1979."""
    parts = re.split(r"\D", number)
    return parts if " " in number or not _values(number) else []


def _stands_in(number: str, text: str) -> bool:
    return bool(re.search(rf"(?<![\d.,]){re.escape(number)}(?![.,]?\d)", text))

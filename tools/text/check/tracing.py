"""Whether a number as it is written states one from a source, in any language."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import isclose
from typing import Literal

from tools.parsing.numerals import Number, find_numbers
from tools.parsing.scales import find_heading_scales

Match = Literal["exact", "rounded", "roughly", "rescaled"]
"""Best first. The last two are for a reader to confirm: "over 1,800", or a scale not stated."""

BEST_FIRST: tuple[Match, ...] = ("exact", "rounded", "roughly", "rescaled")
SPACED = re.compile(r"\d \d")
THOUSANDS = (1e3, 1e6, 1e9)
ROUGHLY = 0.13


@dataclass(frozen=True)
class Stated:
    """The numbers of a source, with the scales that its headings give."""

    numbers: Sequence[Number]
    scales: Sequence[float] = ()
    are_fractions: bool | None = False
    """Whether 0.25 stands for 25%. None if that is not known."""


def read_source(text: str, language: str) -> Stated:
    numbers = list(find_numbers(text, language))
    # In a table's row, "253 282" is two numbers.
    numbers += [
        part
        for number in numbers
        if SPACED.search(number.text)
        for piece in number.text.split()
        for part in find_numbers(piece, language)
    ]
    return Stated(numbers, find_heading_scales(text, language))


def as_number(value: float) -> Number:
    return Number(repr(value), 0, 0, abs(value), is_negative=value < 0)


def trace(number: Number, stated: Stated) -> Match | None:
    return choose_best(match for it in stated.numbers for match in _compare(number, it, stated))


def choose_best(matches: Iterable[Match | None]) -> Match | None:
    return min(filter(None, matches), key=BEST_FIRST.index, default=None)


def _compare(number: Number, source: Number, stated: Stated) -> Iterator[Match | None]:
    if number.is_year or (source.is_year and not number.is_percent):
        yield "exact" if number.value == source.value else None
        return
    amounts = [source.value * source.scale]
    if source.scale == 1:
        amounts += [source.value * scale for scale in stated.scales]
    if stated.are_fractions is not False and number.scale == 1:
        if stated.are_fractions and number.is_percent:
            amounts.clear()
        amounts.append(100 * source.value)
    yield from (_round_to(number, amount / number.scale) for amount in amounts)
    # From here on a scale is taken for granted: one that is abbreviated, or stated elsewhere.
    assumed = []
    if number.scale == 1:
        assumed += [source.value] * (source.scale > 1)
        assumed += [it / scale for it in amounts for scale in THOUSANDS if number.may_be_scaled]
    elif source.scale == 1 and not stated.scales:
        assumed += [source.value * scale / number.scale for scale in (*THOUSANDS, number.scale)]
    if any(_round_to(number, amount) in ("exact", "rounded") for amount in assumed):
        yield "rescaled"


def _round_to(number: Number, amount: float) -> Match | None:
    gap = abs(number.value - amount)
    if isclose(number.value, amount, rel_tol=1e-12):
        return "exact"
    if gap <= 0.5000001 * 10.0**-number.decimals:
        return "rounded" if gap <= ROUGHLY * amount else "roughly" if number.value else None
    digits = f"{number.value:.0f}"
    step = 10 ** (len(digits) - len(digits.rstrip("0")))
    if number.decimals or gap >= step or gap > ROUGHLY * amount:
        return None
    return "roughly"

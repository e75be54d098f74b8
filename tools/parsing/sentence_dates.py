"""Finds dates and periods. Each part is a quantity, so "May 2020" follows from "3 May 2020"."""

import re
from collections.abc import Iterator

from tools.parsing.months import CASED_MONTHS
from tools.parsing.numbers import ORDINAL_ENDING, ORDINALS
from tools.parsing.quantity import Quantity

MONTHS = CASED_MONTHS | {name.upper(): n for name, n in CASED_MONTHS.items()}
DAY = rf"(?:3[01]|[12]\d|0?[1-9])(?:{ORDINAL_ENDING}|er)?"
NAMED = re.compile(
    rf"\b(?:(?P<before>{DAY}(?:(?: ?[-–] ?| and | to ){DAY})?)\.?[ -](?:of |de )?)?"
    rf"(?P<month>{'|'.join(MONTHS)})\b"
    rf"(?(before)|(?:\.? (?P<after>{DAY}(?: ?[-–] ?{DAY})?)\b(?![.,]\d|%))?)"
)
ISO = re.compile(r"\b([12]\d{3})[-/]([01]\d)[-/]([0-3]\d)(?!\d)")
NUMERIC = re.compile(r"\b([0-3]?\d)([./-])([0-3]?\d)\2([12]\d{3})\b")
QUARTER = re.compile(
    rf"\b(?:Q([1-4])|([1-4])Q|({'|'.join(list(ORDINALS)[:4])}|[1-4]\w\w)[ -]quarter)\b", re.I
)
DECADE = re.compile(r"\b([12]\d\d0)['’]?s\b")
YEAR_SPAN = re.compile(r"\b((?:1\d|20)(\d\d))[-–/](\d\d)\b(?![-/]\d)")


def find_dates(text: str) -> Iterator[Quantity]:
    """A year on its own is found with the other numbers."""
    for match in ISO.finditer(text):
        year, month, day = map(int, match.groups())
        yield from _parts(match, year=year, month=month, day=month * 100 + day)
    for match in NUMERIC.finditer(text):
        first, second = int(match[1]), int(match[3])
        orders = [(second, first)] if match[2] == "." else [(second, first), (first, second)]
        yield from _parts(match, year=int(match[4]))
        for month, day in orders:
            if month <= 12:
                yield from _parts(match, month=month, day=month * 100 + day)
    for match in NAMED.finditer(text):
        month, days = MONTHS[match["month"]], match["before"] or match["after"] or ""
        if days or _is_month(match):
            yield from _parts(match, month=month)
        for number in re.findall(r"\d+", days):
            yield from _parts(match, day=month * 100 + int(number))
    for match in QUARTER.finditer(text):
        name = next(filter(None, match.groups())).lower()
        yield from _parts(match, quarter=ORDINALS.get(name) or int(name[0]))
    for match in DECADE.finditer(text):
        yield from _parts(match, decade=int(match[1]))
    for match in YEAR_SPAN.finditer(text):
        yield from _parts(match, year=int(match[1]))
        yield from _parts(match, year=int(match[1]) + (int(match[3]) - int(match[2])) % 100)


def _is_month(match: re.Match[str]) -> bool:
    """Alone, "May" and "Jan" are as often a verb or a person."""
    before, after = match.string[: match.start()][-12:], match.string[match.end() :][:12]
    return bool(
        re.match(r"[.,]? (of |de )?\d{4}", after)
        or re.search(
            r"\b(in|on|of|since|until|by|from|to|and|last|early|late|mid|im|en)[ -]$", before, re.I
        )
    )


def _parts(match: re.Match[str], **values: int) -> Iterator[Quantity]:
    for kind, value in values.items():
        yield Quantity(match[0], match.start(), match.end(), value, kind)

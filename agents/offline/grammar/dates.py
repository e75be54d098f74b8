"""Reads the name of a period: "Q3 2024", "last month", "the past 90 days", "March"."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from typing import cast

import pandas as pd

from tools.analysis.periods import DAY, Span, period_of, span_of
from tools.analysis.plan import Grain
from tools.parsing.months import ENGLISH_MONTH, MONTH_NUMBERS, MONTHS, MONTHS_IN
from tools.parsing.numbers import (
    ENGLISH_NUMBERS,
    ORDINAL_ENDING,
    ORDINALS,
    TWO_WORD_NUMBER,
    read_words,
)

MONTH = rf"(?P<month>{ENGLISH_MONTH})\b\.?"
FISCAL_YEAR = r"(?:fy|fiscal(?: year)?|financial year) ?'?(?:\d\d){1,2}"
YEAR = rf"(?:{FISCAL_YEAR}|(?:calendar (?:year )?)?[12]\d{{3}}|'\d\d|(?:this|last) year)\b"
OF_YEAR = rf"(?:,? (?:of |in )?(?P<year>{YEAR}))?"
GRAIN = r"(?:fiscal |financial |full |complete |calendar )?(?P<grain>day|week|month|quarter|year)"
COUNT = rf"(?P<count>\d{{1,3}}|{TWO_WORD_NUMBER}|{'|'.join(ENGLISH_NUMBERS)})"
DAY_NUMBER = rf"(?P<day>[0-3]?\d)(?:{ORDINAL_ENDING})?\b"
ORDINAL = rf"(?P<nth>{'|'.join(list(ORDINALS)[:4])}|[1-4](?:{ORDINAL_ENDING})|last|final)"


@dataclass(frozen=True)
class When:
    span: Span
    label: str
    back: Grain | None = None
    """Beside another period, this means that one, a month or a year earlier."""
    is_relative: bool = False
    """It has no meaning of its own: "the year before"."""
    is_later: bool = False
    """With `back`, a step the other way: "the month after"."""
    month: str = ""
    """The name of a month that was given no year."""
    ahead: tuple[Grain, int] | None = None


@dataclass(frozen=True)
class Calendar:
    now: date
    """Today, or the data's last day if that is earlier."""
    complete_until: date
    """A period that ends by this day is over."""
    year_start: int = 1
    year: int | None = None
    """The year under discussion."""

    def months(self, year: int, offset: int, count: int, start: int | None = None) -> Span:
        start = start or self.year_start
        first = pd.Period(year=year - (start > 1), month=start, freq="M") + offset
        return Span(span_of(first).first, span_of(first + (count - 1)).last)

    def year_of(self, day: date) -> int:
        return day.year + (self.year_start > 1 and day.month >= self.year_start)

    def name_span(self, span: Span) -> When:
        """The span under the shortest name that says exactly what it is."""
        year = self.year_of(span.first)
        name = f"FY{year}" if self.year_start > 1 else str(year)
        names = {self.months(year, 0, 12): name}
        names |= {self.months(year, 6 * it, 6): f"H{it + 1} {name}" for it in range(2)}
        names |= {self.months(year, 3 * it, 3): f"Q{it + 1} {name}" for it in range(4)}
        month = span_of(period_of(span.first, "month", 1))
        names[month] = f"{MONTHS[span.first.month - 1]} {span.first.year}"
        return When(span, names.get(span, str(span)))

    def earlier(self, span: Span, grain: Grain | None = None, steps: int = 1) -> When:
        """By so many of `grain`, or else of the span's own length."""
        is_months = span.first.day == 1 and (span.last + DAY).day == 1
        months = MONTHS_IN.get(
            grain or "", round(span.days / 30.4) if is_months and not grain else 0
        )
        days = {"day": 1, "week": 7}.get(grain or "", span.days)
        shift = pd.DateOffset(months=months * steps) if months else pd.DateOffset(days=days * steps)
        first, after = ((pd.Timestamp(day) - shift).date() for day in (span.first, span.last + DAY))
        return self.name_span(Span(first, after - DAY))

    def current(self, grain: Grain) -> Span:
        return span_of(period_of(self.now, grain, self.year_start))

    def latest_complete(self, grain: Grain) -> Span:
        span = self.current(grain)
        return span if span.last <= self.complete_until else self.earlier(span, grain).span

    def read(self, text: str, start: int) -> tuple[int, When] | None:
        """The period whose name begins at `start` in lower-case text, and where that ends."""
        for pattern, reader in FORMS:
            if found := pattern.match(text, start):
                try:
                    return found.end(), reader(self, found)
                except (ValueError, OverflowError):
                    return None
        return None

    def year_named(self, text: str) -> int:
        if text in ("this year", "last year"):
            span = self.current("year") if text == "this year" else self.latest_complete("year")
            return self.year_of(span.first)
        number = int(re.sub(r"\D", "", text))
        return number if number > 99 else 2000 + number

    def place_in_year(self, found: re.Match[str], in_year: Callable[[int], Span]) -> When:
        """With no year of its own: one named nearby, the one under discussion, or the latest."""
        years = re.compile(rf"\b{YEAR}")
        nearby = years.search(found.string, found.end()) or years.search(found.string)
        said = found.groupdict().get("year") or (nearby and nearby[0])
        if said and (found.groupdict().get("year") or said != "last year"):
            return self.name_span(in_year(self.year_named(said)))
        if self.year:
            return self.name_span(in_year(self.year))
        spans = (in_year(self.now.year + step) for step in (1, 0, -1))
        return self.name_span(next(span for span in spans if span.first <= self.now))


def _grain(found: re.Match[str]) -> Grain:
    return cast(Grain, found["grain"])


def _count(found: re.Match[str]) -> int:
    said = found["count"] or "1"
    return max(int(said if said.isdigit() else read_words(said, "en")), 1)


def _month_number(found: re.Match[str]) -> int:
    said = found["month"]
    return int(said) if said.isdigit() else MONTH_NUMBERS[said]


def _day(calendar: Calendar, found: re.Match[str]) -> When:
    def in_year(year: int) -> Span:
        day = date(year, _month_number(found), int(found["day"]))
        return Span(day, day)

    return calendar.place_in_year(found, in_year)


def _month(calendar: Calendar, found: re.Match[str]) -> When:
    number = _month_number(found)
    said = found["year"] or ""
    is_fiscal = not said[:1].isdigit() and (said or calendar.year)
    start = calendar.year_start if is_fiscal else 1
    when = calendar.place_in_year(
        found, lambda year: calendar.months(year, (number - start) % 12, 1, start)
    )
    return when if said else replace(when, month=MONTHS[number - 1])


def _part_of_year(calendar: Calendar, found: re.Match[str]) -> When:
    size = 3 if found["part"].startswith("q") else 6
    nth = found["nth"]
    place = int(nth[0]) if nth[0].isdigit() else ORDINALS.get(nth, 12 // size)
    if place * size > 12:
        raise ValueError(found[0])
    return calendar.place_in_year(
        found, lambda year: calendar.months(year, size * (place - 1), size)
    )


def _end_of_year(calendar: Calendar, found: re.Match[str]) -> When:
    count = min(_count(found), 12)
    offset = 0 if found["end"] == "first" else 12 - count
    return calendar.place_in_year(found, lambda year: calendar.months(year, offset, count))


def _year(calendar: Calendar, found: re.Match[str]) -> When:
    start = 1 if found[0].startswith("calendar") else None
    return calendar.name_span(calendar.months(calendar.year_named(found[0]), 0, 12, start))


def _this(calendar: Calendar, found: re.Match[str]) -> When:
    return calendar.name_span(calendar.current(_grain(found)))


def _last(calendar: Calendar, found: re.Match[str]) -> When:
    is_relative = not found[0].startswith(("last", "latest", "most recent"))
    when = calendar.name_span(calendar.latest_complete(_grain(found)))
    return replace(when, back=_grain(found), is_relative=is_relative)


def _later(calendar: Calendar, found: re.Match[str]) -> When:
    return replace(_last(calendar, found), is_later=True)


def _trailing(calendar: Calendar, found: re.Match[str]) -> When:
    grain = _grain(found)
    latest = calendar.latest_complete(grain) if found["count"] else Span(calendar.now, calendar.now)
    if not found["count"]:
        return calendar.name_span(
            Span(calendar.earlier(latest, grain).span.last + DAY, calendar.now)
        )
    first = period_of(latest.first, grain, calendar.year_start) - (_count(found) - 1)
    return calendar.name_span(Span(span_of(first).first, latest.last))


def _to_date(calendar: Calendar, found: re.Match[str]) -> When:
    grains: dict[str, Grain] = {"y": "year", "q": "quarter", "m": "month"}
    return calendar.name_span(Span(calendar.current(grains[found[0][0]]).first, calendar.now))


def _ahead(calendar: Calendar, found: re.Match[str]) -> When:
    return When(calendar.current(_grain(found)), found[0], ahead=(_grain(found), _count(found)))


FORMS = [
    (re.compile(pattern), reader)
    for pattern, reader in [
        (r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)\b", _day),
        (r"(?P<year>\d{4})-(?P<month>0\d|1[0-2])\b", _month),
        (rf"{DAY_NUMBER} (?:of )?{MONTH}{OF_YEAR}", _day),
        (rf"{MONTH} {DAY_NUMBER}{OF_YEAR}", _day),
        (rf"(?:month of )?{MONTH}{OF_YEAR}", _month),
        (rf"(?P<year>{YEAR})[ -](?P<part>[qh])(?P<nth>[1-4])\b", _part_of_year),
        (rf"(?P<part>[qh])(?P<nth>[1-4])\b{OF_YEAR}", _part_of_year),
        (rf"{ORDINAL} (?P<part>quarter|half) (?:of|in) (?P<year>{YEAR})", _part_of_year),
        (rf"(?!last){ORDINAL} (?P<part>quarter|half)\b(?: of the year)?{OF_YEAR}", _part_of_year),
        (rf"(?P<end>first|last|final) (?:{COUNT} )?months? of (?P<year>{YEAR})", _end_of_year),
        (r"(?:[yqm]td|(?:year|quarter|month)[ -]to[ -]date)\b", _to_date),
        (rf"(?:this|current) {GRAIN}\b(?: so far| to date)?", _this),
        (rf"(?:last|past|previous|latest|trailing|most recent) {COUNT} {GRAIN}s?\b", _trailing),
        (rf"past {COUNT}?{GRAIN}\b", _trailing),
        (rf"(?:next|coming) (?:{COUNT} )?{GRAIN}s?\b", _ahead),
        (
            rf"same (?:period|time|month|quarter) (?:last|a|the previous|the) "
            rf"{GRAIN}(?: ago| before| earlier)?\b",
            _last,
        ),
        (rf"(?:last|latest|most recent|previous|prior|preceding) {GRAIN}\b", _last),
        (rf"{GRAIN} (?:before(?: that)?|earlier|ago)\b(?! \w*\d)", _last),
        (rf"{GRAIN} (?:after(?: that)?|later)\b(?! \w)", _later),
        (rf"following {GRAIN}\b", _later),
        (rf"(?:year )?{YEAR}(?![.,]\d|%)", _year),
    ]
]

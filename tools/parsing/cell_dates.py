"""A date or a time that fills a cell, with each meaning that it can have."""

import re
import unicodedata
from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple

from tools.parsing.months import MONTH_NUMBERS, WEEKDAY
from tools.parsing.numbers import ORDINAL_ENDING
from tools.strings import strip_accents

DateOrder = Literal["dmy", "mdy", "ymd"]

LAST_SHORT_YEAR = 40
"""Two-digit years up to this one are in the 2000s."""
ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
SECOND = 1_000_000

_FILLER = re.compile(rf"{WEEKDAY}|{ORDINAL_ENDING}|of|de")
_NUMERIC = re.compile(r"(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})", re.ASCII)
DAY_AND_TIME = r"^(?P<day>.*?)(?:(?:T|,? +)(?P<time>\d{1,2}:\d\d.*))?$"
_TIME = re.compile(
    r"(\d{1,2}):([0-5]\d)(?::([0-5]\d)(?:[.,](\d+))?)?\s?(?:([ap])\.?m\.?)? ?"
    r"(?:(?:utc|gmt)(?=[-+]))?(z|utc|gmt|[-+]\d\d?(?::?\d\d)?)?"
    r"(?: ?\(?(?:(?-i:[A-Z]{1,4}[TZK])|[a-z]+/[a-z_]+)\)?)?",
    re.IGNORECASE,
)
_EAST_ASIAN = re.compile(
    r"(令和|平成|昭和|民國)? ?(\d{1,4}) ?[年년] ?(\d\d?) ?[月월]"
    r"(?: ?(\d\d?) ?[日일号])?(?: ?\(.\))?"
)
ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911}


class Day(NamedTuple):
    form: str
    """iso, named, month or numeric; with “short” after it if the year has two digits."""
    dates: dict[DateOrder, date]
    """What it means under each order in which it makes sense."""


class Time(NamedTuple):
    microseconds: int
    offset: int | None
    """Minutes ahead of UTC."""


@lru_cache(maxsize=32768)
def written_day(text: str) -> Day | None:
    if len(text) > 40:
        return None
    text = unicodedata.normalize("NFKC", text)
    if found := _NUMERIC.fullmatch(text.removesuffix(".")):
        return _numeric_day(*found.groups())
    if found := _EAST_ASIAN.fullmatch(text):
        year = str(ERAS[found[1]] + int(found[2])) if found[1] else found[2]
        return _fixed_day("named" if found[4] else "month", year, found[3], found[4] or "1")
    if found := re.fullmatch(r"([12]\d{3})[-/M](\d\d)", text):
        return _fixed_day("month", found[1], found[2], "1")
    if found := re.fullmatch(r"(\d\d)/([12]\d{3})", text):
        return _fixed_day("month", found[2], found[1], "1")
    return _named_day(text) if re.fullmatch(r"[\w ,./'\u00a0-]+", text) else None


def _numeric_day(first: str, separator: str, second: str, third: str) -> Day | None:
    if len(first) == 4:
        return _fixed_day("iso", first, second, third)
    short = len(third) == 2
    # Unpadded, 1.2.10 is a version and 10-2-11 a team's record.
    if short and separator != "/" and len(first + second) < 4:
        return None
    meanings: dict[DateOrder, tuple[str, str, str]] = {
        "dmy": (third, second, first),
        "mdy": (third, first, second),
    }
    if short:
        meanings["ymd"] = (first, second, third)
    dates = {
        order: day
        for order in ORDERS
        if order in meanings and (day := valid_date(*meanings[order]))
    }
    return Day("numeric short" if short else "numeric", dates) if dates else None


def _named_day(text: str) -> Day | None:
    words = re.findall(r"[^\W\d_]+|\d+", strip_accents(text).lower())
    parts = [part for part in words if not _FILLER.fullmatch(part)]
    months = [str(MONTH_NUMBERS[part]) for part in parts if part in MONTH_NUMBERS]
    numbers = [part for part in parts if part.isascii() and part.isdigit()]
    if len(months) != 1 or len(numbers) + 1 != len(parts):
        return None
    if len(numbers) == 2:
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        # “May 12-14” is a span of days, not a day in 2014.
        is_span = len(year) == 2 and re.search(r"\d ?- ?\d", text)
        return None if is_span else _fixed_day("named", year, months[0], day)
    # “Mar-24” is how spreadsheets write a month; “March 24” is a day of no known year.
    if len(numbers) == 1 and (len(numbers[0]) == 4 or re.fullmatch(r"\D+[-']\d\d", text)):
        return _fixed_day("month", numbers[0], months[0], "1")
    return None


def _fixed_day(form: str, year: str, month: str, day: str) -> Day | None:
    found = valid_date(year, month, day)
    form += " short" if len(year) == 2 else ""
    return Day(form, dict.fromkeys(ORDERS, found)) if found else None


def valid_date(year: str, month: str, day: str) -> date | None:
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    century = 0 if len(year) == 4 else 2000 if int(year) <= LAST_SHORT_YEAR else 1900
    try:
        found = date(century + int(year), int(month), int(day))
    except ValueError:
        return None
    return found if found.year >= 1000 else None


def written_time(text: str) -> Time | None:
    if not text:
        return Time(0, None)
    found = _TIME.fullmatch(text)
    if not found:
        return None
    hours, minutes, seconds, fraction, half, zone = found.groups("")
    hour = int(hours)
    if hour > (12 if half else 23):
        return None
    if half:
        hour = hour % 12 + (12 if half in "pP" else 0)
    offset = 0 if zone else None
    if zone[1:2].isdigit():
        digits = zone[1:].replace(":", "")
        digits = digits.zfill(len(digits) + len(digits) % 2)
        offset = (int(digits[:2]) * 60 + int(digits[2:] or 0)) * (-1 if zone[0] == "-" else 1)
    whole = hour * 3600 + int(minutes) * 60 + int(seconds or 0)
    return Time(whole * SECOND + int(fraction[:6].ljust(6, "0")), offset)


def written_date(text: str) -> tuple[Day, Time] | None:
    found = re.match(DAY_AND_TIME, text) if 5 < len(text) < 70 else None
    if found and (day := written_day(found["day"])) and (time := written_time(found["time"] or "")):
        return day, time
    return None


def is_season(text: str) -> bool:
    found = re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", text)
    return bool(found and int(found[1]) + 1 == int(found[2]))

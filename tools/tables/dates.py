"""Dates as people write them, in one order for the whole column."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import ClassVar, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tools.tables.column_reading import Habits, Reading, each_distinct
from tools.tables.names import words
from tools.tables.options import DateOrder
from tools.tables.table import ColumnType

_MONTH_NAMES = (
    "january jan januar janvier janv enero ene",
    "february feb februar fevrier fevr febrero",
    "march mar marz mrz mars marzo",
    "april apr avril avr abril abr",
    "may mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet juil julio",
    "august aug aout agosto ago",
    "september sep sept septembre septiembre",
    "october oct oktober okt octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember dez decembre diciembre dic",
)
MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
LAST_SHORT_YEAR = 40
"""Two-digit years up to this one are in the 2000s."""
ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
TIMESTAMP = pa.timestamp("us")
SECOND = 1_000_000
DAY = 86_400 * SECOND
EPOCH = date(1970, 1, 1)

_FILLER = re.compile(r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|st|nd|rd|th|of|de")
_NUMERIC = re.compile(r"(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})", re.ASCII)
_DAY_AND_TIME = r"^(?P<day>.*?)(?:(?:T|,? +)(?P<time>\d{1,2}:\d\d.*))?$"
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
_SERIAL = re.compile(r"[2-5]\d{4}(\.\d+)?", re.ASCII)
SERIAL_ZERO = 25_569
"""A spreadsheet's number for 1 January 1970."""
_ISO = r"^[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?$"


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
    parts = [part for part in words(text) if not _FILLER.fullmatch(part)]
    months = [str(MONTHS[part]) for part in parts if part in MONTHS]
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
    found = re.match(_DAY_AND_TIME, text) if 5 < len(text) < 70 else None
    if found and (day := written_day(found["day"])) and (time := written_time(found["time"] or "")):
        return day, time
    return None


def _settles_order(day: Day) -> bool:
    return ("dmy" in day.dates) != ("mdy" in day.dates)


@dataclass(frozen=True)
class DateReading(Reading):
    type: ClassVar[ColumnType] = "date"
    forms: frozenset[str]
    offsets: frozenset[int]
    order: DateOrder
    proven: bool
    """The values or the person settled the order."""

    def convert(self, cells: pa.Array) -> pa.Array:
        if self.forms == {"iso"} and not pc.match_substring_regex(cells, _ISO).false_count:
            try:
                return cells.cast(TIMESTAMP)
            except pa.ArrowInvalid:
                pass  # Such as 30 February: the careful way below finds which cell.
        parts = pc.extract_regex(cells, _DAY_AND_TIME)
        days = each_distinct(pc.struct_field(parts, "day"), self._day, pa.int64())
        times = each_distinct(pc.struct_field(parts, "time"), self._time, pa.int64())
        return pc.add(days, times).cast(TIMESTAMP)

    def _day(self, text: str) -> int | None:
        if "serial" in self.forms and _SERIAL.fullmatch(text):
            return round((float(text) - SERIAL_ZERO) * 86_400) * SECOND
        day = written_day(text)
        if not day or day.form not in self.forms or self.order not in day.dates:
            return None
        if _settles_order(day) and not self.proven:
            return None
        return (day.dates[self.order] - EPOCH).days * DAY

    def _time(self, text: str) -> int | None:
        time = written_time(text)
        if not time or not (time.offset is None or time.offset in self.offsets):
            return None
        shift = (time.offset or 0) if self.spans_zones else 0
        return time.microseconds - shift * 60 * SECOND

    @property
    def spans_zones(self) -> bool:
        """Offsets an hour apart are one place in summer and winter, whose own clock counts."""
        return bool(self.offsets) and max(self.offsets) - min(self.offsets) > 60

    @property
    def has_order(self) -> bool:
        return any(form.startswith("numeric") for form in self.forms)

    def notes(self) -> list[str]:
        order = ORDER_NAMES[self.order]
        century = f"{1901 + LAST_SHORT_YEAR} to {2000 + LAST_SHORT_YEAR}"
        meaning = "4 February" if self.order == "dmy" else "2 April"
        found = {
            f"Dates were read {order}.": self.has_order and self.proven,
            f"The dates fit either order; they were read {order}, so 04/02 is {meaning}."
            " Set the date order to change that.": self.has_order and not self.proven,
            f"Two-digit years were read as {century}.": any("short" in f for f in self.forms),
            "A month is stored as its first day.": any("month" in form for form in self.forms),
            "The times have different UTC offsets, so all were converted to UTC.": self.spans_zones,
            "The times share one time zone and were kept in it.": self.offsets
            and not self.spans_zones,
            "Numbers among the dates were read as spreadsheet days.": "serial" in self.forms,
        }
        return [note for note, applies in found.items() if applies]


def choose_date(
    texts: Collection[str], habits: Habits, order: DateOrder | None
) -> DateReading | None:
    """The reading that fits the most of these values; `order` is the person's choice."""
    found = {text: written for text in texts if (written := written_date(text))}
    if not found or all(map(is_season, found)):
        return None
    days = [day for day, _ in found.values()]
    forms = frozenset(day.form for day in days)
    years = [date.year for day in days for date in day.dates.values()]
    serials = [1900 + float(text) / 365.25 for text in texts if _SERIAL.fullmatch(text)]
    if serials and min(years) - 5 < min(serials) and max(serials) < max(years) + 6:
        forms |= {"serial"}
    offsets = frozenset(time.offset for _, time in found.values() if time.offset is not None)
    fits = {each: sum(each in day.dates for day in days) for each in ORDERS}
    best = order or max(ORDERS, key=fits.__getitem__)
    if order or best == "ymd" or any(map(_settles_order, days)):
        return DateReading(forms, offsets, best, proven=True)
    numeric = {text: day for text, (day, _) in found.items() if day.form.startswith("numeric")}
    return DateReading(forms, offsets, _likely_order(numeric, habits), proven=False)


def clashing_orders(texts: Collection[str]) -> tuple[str, str] | None:
    """A date that can only be day first and one that can only be month first, if both occur."""
    examples = {}
    for text in texts:
        if (written := written_date(text)) and _settles_order(written[0]):
            examples["dmy" in written[0].dates] = text
    return (examples[True], examples[False]) if len(examples) == 2 else None


def is_season(text: str) -> bool:
    found = re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", text)
    return bool(found and int(found[1]) + 1 == int(found[2]))


def _likely_order(days: dict[str, Day], habits: Habits) -> DateOrder:
    if habits.date_order in ("dmy", "mdy"):
        return habits.date_order
    for order in ORDERS[:2]:
        dates = {day.dates[order] for day in days.values() if order in day.dates}
        if len(dates) > 2 and all(day.day == 1 for day in dates):
            return order
    # American spreadsheets write 4/2/2025 and 3 PM; most others pad, or use dots.
    is_american = any(re.search(r"^\d/|/\d/|[AP]M$", text) for text in days)
    return "mdy" if is_american and habits.decimal == "." else "dmy"

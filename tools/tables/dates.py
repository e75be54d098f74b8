"""Reads a column of dates, in one order for all of it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from typing import ClassVar

import pyarrow as pa
import pyarrow.compute as pc

from tools.parsing.cell_dates import (
    DAY_AND_TIME,
    LAST_SHORT_YEAR,
    ORDERS,
    SECOND,
    DateOrder,
    Day,
    is_season,
    written_date,
    written_day,
    written_time,
)
from tools.tables.column_reading import Habits, Reading, each_distinct
from tools.tables.table import ColumnType

ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
TIMESTAMP = pa.timestamp("us")
DAY = 86_400 * SECOND
EPOCH = date(1970, 1, 1)

_SERIAL = re.compile(r"[2-5]\d{4}(\.\d+)?", re.ASCII)
SERIAL_ZERO = 25_569
"""A spreadsheet's number for 1 January 1970."""
_ISO = r"^[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?$"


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
        parts = pc.extract_regex(cells, DAY_AND_TIME)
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

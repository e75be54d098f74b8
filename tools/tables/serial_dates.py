"""Dates written as one number: 45306, 20240115, or the seconds since 1970."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from typing import ClassVar, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tools.parsing.cell_dates import SECOND, valid_date
from tools.tables.column_reading import Reading, each_distinct, only
from tools.tables.dates import DAY, SERIAL_ZERO, TIMESTAMP
from tools.tables.table import ColumnType


class Count(NamedTuple):
    """A way to write a date as one number, and the range in which it is believable."""

    name: str
    low: float
    high: float
    step: int
    zero: int = 0


COUNTS = (
    Count("spreadsheet day numbers", 20_000, 60_000, DAY, zero=SERIAL_ZERO),
    Count("year, month and day run together", 19_000_101, 21_001_231, 0),
    Count("seconds since 1970, in UTC", 6e8, 4e9, SECOND),
    Count("milliseconds since 1970, in UTC", 6e11, 4e12, 1000),
)


@dataclass(frozen=True)
class CountedDateReading(Reading):
    type: ClassVar[ColumnType] = "date"
    count: Count

    def convert(self, cells: pa.Array) -> pa.Array:
        digits = only(cells, pc.match_substring_regex(cells, r"^\d{5,13}(\.\d+)?$"))
        sizes = digits.cast(pa.float64())
        inside = pc.and_(pc.greater_equal(sizes, self.count.low), pc.less(sizes, self.count.high))
        if not self.count.step:
            return each_distinct(only(digits, inside), _run_together, pa.date32()).cast(TIMESTAMP)
        steps = pc.subtract(pc.if_else(inside, sizes, None), self.count.zero)
        rounded = pc.round(pc.multiply(steps, self.count.step / 1000)).cast(pa.int64())
        return pc.multiply(rounded, 1000).cast(TIMESTAMP)

    def notes(self) -> list[str]:
        return [f"The numbers were read as dates ({self.count.name})."]


def _run_together(text: str) -> date | None:
    return valid_date(text[:4], text[4:6], text[6:8])


def choose_counted_date(texts: Collection[str]) -> CountedDateReading | None:
    sizes = [float(text) for text in texts if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text)]
    for count in COUNTS:
        if sizes and count.low <= min(sizes) and max(sizes) < count.high:
            return CountedDateReading(count)
    return None

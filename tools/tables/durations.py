"""Lengths of time written as a clock is: 37:30, or 1:02:45."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar

import pyarrow as pa

from tools.evidence import CellFormat
from tools.tables.column_reading import Reading, each_distinct
from tools.tables.names import words
from tools.tables.table import ColumnType

DURATION_WORDS = {"duration", "dauer", "hours", "hrs", "minutes", "elapsed", "spent", "worked"}
_DURATION = re.compile(r"(-?)(?:(\d+) days?,? )?(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")


@dataclass(frozen=True)
class DurationReading(Reading):
    type: ClassVar[ColumnType] = "number"
    in_hours: bool
    """Otherwise each has two parts, which may as well be minutes and seconds."""

    def convert(self, cells: pa.Array) -> pa.Array:
        return each_distinct(cells, self._parse, pa.float64())

    def _parse(self, text: str) -> float | None:
        found = _DURATION.fullmatch(text)
        # Beside 1:02:45, 58:10 is minutes and seconds.
        if not found or (found[5] and not self.in_hours):
            return None
        days, first, second, third = (float(part or 0) for part in found.groups()[1:])
        size = 24 * days + first + second / 60 + third / 3600
        size /= 60 if self.in_hours and not found[5] else 1
        return -size if found[1] else size

    def format(self) -> CellFormat:
        return CellFormat(suffix=" h" if self.in_hours else "")

    def notes(self) -> list[str]:
        unit = "hours" if self.in_hours else "the unit of their first part"
        return [f"Lengths of time are stored in {unit}, so 1:30{':00' * self.in_hours} is 1.5."]


def choose_duration(texts: Collection[str], name: str, is_asked: bool) -> DurationReading | None:
    """A time of day looks the same, so the name, the size or the person must tell them apart."""
    found = [match for match in map(_DURATION.fullmatch, texts) if match]
    if len(found) <= len(texts) / 2:
        return None
    is_long = any(match[5] and (match[2] or int(match[3]) > 24) for match in found)
    if is_long or is_asked or DURATION_WORDS.intersection(words(name)):
        return DurationReading(in_hours=any(match[5] for match in found))
    return None

"""Rows that follow one another in time, and the columns that carry over from one to the next."""

import math
import re
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tools.tables.names import words
from tools.tables.table import Column, Table
from tools.tables.totals import Numbers
from tools.tables.unlabelled_totals import codes_of

NOT_EVENTS = {
    "birth", "born", "dob", "birthday", "birthdate", "founded", "built", "established", "hire",
    "hired", "joined", "joining",
}  # fmt: skip
"""Dates that describe a person or thing: today's salary was not paid on the day of hiring."""
PARTS_OF_A_YEAR = ("quarter", "month", "week", "day")
MOST_LABELS = 8
LEAST_FILLED = 0.3
"""Of all the dates for all the series. Sales fill far fewer of them than readings do."""
LONG_RISE = 30


def time_columns(table: Table) -> list[str]:
    """The date of what a row records, or its year and the numbered parts of that."""
    dated = [
        it
        for it in table.columns
        if it.role == "date"
        and it.distinct > 1
        and it.missing <= table.rows / 2
        and NOT_EVENTS.isdisjoint(words(it.name))
    ]
    if not dated:
        return [it.name for it in table.columns if _lists_quarters(it)][:1]
    # Of several years, the event's is the one that began last: a house is sold after it is built.
    starts = {it.name: 0 if it.type == "date" else -int(it.minimum or 0) for it in dated}
    first = min(
        dated, key=lambda it: (it.type != "date", it.missing > table.rows / 10, starts[it.name])
    )
    numbered = {" ".join(words(it.name)): it.name for it in table.columns if it.type == "number"}
    parts = [numbered[part] for part in PARTS_OF_A_YEAR if part in numbered]
    return [first.name, *(parts if first.type == "number" and first.whole else [])]


def _lists_quarters(column: Column) -> bool:
    are_quarters = (re.fullmatch(r"[12]\d{3}[ -]?Q[1-4]", str(it)) for it, _ in column.top)
    return column.type == "text" and column.distinct > 1 and all(are_quarters)


def series_columns(sample: pa.Table, dated_by: list[str], labels: list[Column]) -> list[str] | None:
    """The fewest labels that leave one row for each date. None if the rows are separate events."""
    times = _joint_codes([codes_of(sample[name]) for name in dated_by], len(sample))
    names = [it.name for it in labels if 1 < it.distinct <= len(sample) / 2][:MOST_LABELS]
    codes = {name: codes_of(sample[name]) + 1 for name in names}
    dates, rows = int(times.max()) + 1, len(sample)
    for chosen in (it for size in range(4) for it in combinations(names, size)):
        sizes = [int(codes[name].max()) + 1 for name in chosen]
        if (
            dates * math.prod(sizes) < 0.99 * rows
            or dates * max(sizes or [1]) > 2 * rows / LEAST_FILLED
        ):
            continue
        series = _joint_codes([codes[name] for name in chosen], rows)
        if dates * (series.max() + 1) <= rows / LEAST_FILLED and (
            _joint_codes([series, times], rows).max() + 1 >= 0.99 * rows
        ):
            return list(chosen)
    return None


def _joint_codes(columns: list[NDArray[np.int64]], rows: int) -> NDArray[np.int64]:
    joint = np.zeros(rows, np.int64)
    for own in columns:
        joint = codes_of(pa.chunked_array([joint * (own.max() + 2) + own]))
    return joint


def _in_order(times: NDArray[Any]) -> NDArray[Any]:
    """Quarters written year first sort as text."""
    return times.astype(str if times.dtype == object else float)


@dataclass(frozen=True)
class OrderedSeries:
    """Number columns with their rows in order of series and of time."""

    values: dict[str, Numbers]
    series: NDArray[np.int64]

    @classmethod
    def of(cls, sample: pa.Table, table: Table, series: list[str], names: list[str]) -> Self:
        times = [_in_order(sample[name].to_numpy()) for name in reversed(table.dated_by)]
        places = np.arange(len(sample)) * (-1 if table.newest_first else 1)
        codes = _joint_codes([codes_of(sample[name]) for name in series], len(sample))
        order = np.lexsort([places, *times, codes])
        return cls({it: sample[it].to_numpy().astype(float)[order] for it in names}, codes[order])

    def steps(self, name: str) -> tuple[Numbers, NDArray[np.intp]]:
        """The change from each value to the next of its series, and the row that it arrives at."""
        rows = np.flatnonzero(~np.isnan(self.values[name]))
        is_same = self.series[rows[1:]] == self.series[rows[:-1]]
        return np.diff(self.values[name][rows])[is_same], rows[1:][is_same]

    def average_each(self, name: str) -> Numbers:
        """The mean of each series, which is NaN for one with no value."""
        counts = np.bincount(self.series, ~np.isnan(self.values[name]))
        sums = np.bincount(self.series, np.nan_to_num(self.values[name]))
        return sums / np.where(counts, counts, np.nan)

    def moves_by_another(self, name: str) -> bool:
        """Whether each step is the value of another column, or money in less money out."""
        steps, rows = self.steps(name)
        if np.count_nonzero(steps) < 3 or len(np.unique(steps)) < 3:
            return False
        steps, rows = steps[steps != 0][:500], rows[steps != 0][:500]
        others = [np.nan_to_num(it[rows]) for key, it in self.values.items() if key != name]
        moves = [*others, *(-it for it in others), *(a - b for a, b in permutations(others[:6], 2))]
        slack = np.minimum(0.011, np.abs(steps) / 10)  # Tiny steps would pass for any zero.
        return any((np.abs(steps - move) < slack).mean() > 0.8 for move in moves if move.any())

    def only_rises(self, name: str, fewest: int = LONG_RISE) -> bool:
        steps = self.steps(name)[0]
        rises, falls = (steps > 0).sum(), (steps < 0).sum()
        return bool(rises >= fewest and falls <= 0.02 * rises and len(np.unique(steps)) > 2)

    def is_steady(self, name: str) -> bool:
        """A number of staff or of beds barely moves between readings, as sales seldom do."""
        steps, rows = self.steps(name)
        sizes = np.abs(self.values[name][rows])
        return len(steps) > 5 and bool(np.median(np.abs(steps) - 0.04 * sizes) < 0)

"""The complete periods that a table covers, at a grain that suits how often it has rows."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from tools.analysis.compiler.script import cell
from tools.analysis.periods import PER_YEAR, frequency
from tools.analysis.plan import Grain
from tools.parsing.months import MONTHS
from tools.tables.names import words
from tools.tables.series import time_columns
from tools.tables.sql import connect, quote_name
from tools.tables.table import Column, Table

FEWEST_PERIODS = 2
ENOUGH_PERIODS = 12
ENOUGH_MONTHS = 12
MOST_PERIODS = 360
WEEKDAY_WEEKS = 26
STRAY_SHARE = 0.02
"""Dates far from all others are taken for slips if they are no more of the rows than this."""
SPARSE_MONTH = 13
"""With fewer rows a month than this, a week's total is mostly a matter of single rows."""
FEWEST_SPARSE_MONTHS = 8


@dataclass(frozen=True)
class Timeline:
    columns: tuple[str, ...]
    dates: str
    """Pandas code for each row's date."""
    grain: Grain
    first: pd.Period
    last: pd.Period
    is_daily: bool
    """Rows can fall on any day, so a longer month holds more of them."""
    unfinished: pd.Period | None = None
    """The incomplete period after `last`."""

    @property
    def length(self) -> int:
        return self.last.ordinal - self.first.ordinal + 1

    @property
    def cycle(self) -> int:
        """Periods in one turn of the seasons."""
        return 7 if self.grain == "day" else PER_YEAR[self.grain]

    @property
    def shows_seasons(self) -> bool:
        return self.cycle > 1 and self.length >= max(2 * self.cycle, ENOUGH_PERIODS)

    def recent_days(self) -> "Timeline":
        last = self.last.asfreq("D", "end")
        first = max(self.first.asfreq("D", "start"), last - 7 * WEEKDAY_WEEKS + 1)
        return replace(self, grain="day", first=first, last=last)


def period_format(grain: Grain) -> str:
    """For `strftime`. A week goes by its last day."""
    formats = {"year": "%Y", "quarter": "Q%q %Y", "month": "%B %Y"}
    return formats.get(grain, "the week to %d %b %Y" if grain == "week" else "%d %b %Y")


def find_timeline(table: Table, folder: Path) -> Timeline | None:
    if not (dated_by := table.dated_by or time_columns(table)):
        return None
    column = table[dated_by[0]]
    names, code, sql = _dates(column, table)
    with connect(data=table.path(folder)) as connection:
        found = connection.execute(
            f"SELECT t::DATE, count(*), max(t) FROM (SELECT {sql}::TIMESTAMP AS t FROM data)"
            " WHERE year(t) BETWEEN 1700 AND 2200 GROUP BY 1 ORDER BY 1"
        ).fetchall()
    if len(found) < FEWEST_PERIODS:
        return None
    days = pd.DatetimeIndex([row[0] for row in found])
    counts = _without_strays(pd.Series([row[1] for row in found], index=days))
    is_timed = any(row[2].hour for row in found)
    usual_gap = float(counts.index.to_series().diff().dt.days.median())
    cadence = _cadence(pd.DatetimeIndex(counts.index), usual_gap)
    grain = _grain(pd.DatetimeIndex(counts.index), cadence, int(counts.sum()))
    first, last, unfinished = _complete(counts, grain, cadence, is_timed)
    timeline = Timeline(names, code, grain, first, last, cadence == "day", unfinished)
    return timeline if timeline.length >= FEWEST_PERIODS else None


def _dates(column: Column, table: Table) -> tuple[tuple[str, ...], str, str]:
    """The columns that give each row's date, with the pandas and the SQL that do so."""
    own, sql = cell(column.name), quote_name(column.name)
    if column.type == "date":
        return (column.name,), own, sql
    if column.type == "text":
        year, quarter = (f"pd.to_numeric({own}.str[{it}], errors='coerce')" for it in (":4", "-1"))
        parts = f"year={year}, month=3 * {quarter} - 2"
        year, quarter = (f"try_cast({it} AS INT)" for it in (f"left({sql}, 4)", f"right({sql}, 1)"))
        start = f"try(make_date({year}, 3 * {quarter} - 2, 1))"
        return (column.name,), f"pd.to_datetime(dict({parts}, day=1), errors='coerce')", start
    if not column.whole:  # 1949.25 is April 1949.
        parts = f"year={own} // 1, month=({own} % 1 * 12 + 1.05) // 1"
        start = f"make_date(floor({sql})::INT, least(floor({sql} % 1 * 12 + 1.05), 12)::INT, 1)"
        return (column.name,), f"pd.to_datetime(dict({parts}, day=1), errors='coerce')", start
    if float(column.maximum or 0) < 100:
        own, sql = f"1900 + {own}", f"(1900 + {sql})"
    names, month, month_sql = [column.name], "1", "1"
    for other in (it for it in table.columns if words(it.name) == ["quarter"]):
        if (other.minimum, other.maximum) == (1, 4):
            names = [column.name, other.name]
            month, month_sql = (
                f"3 * {cell(other.name)} - 2",
                f"(3 * {quote_name(other.name)} - 2)::INT",
            )
    for other in table.columns:
        numbers = {value: _month_number(value) for value, _ in other.top}
        if words(other.name)[-1:] == ["month"] and other.distinct > 1 and all(numbers.values()):
            # Safe to quote: each value is a month's name or number.
            cases = " ".join(f"WHEN '{value}' THEN {number}" for value, number in numbers.items())
            names, month = [column.name, other.name], f"{cell(other.name)}.map({numbers!r})"
            month_sql = f"CASE {quote_name(other.name)} {cases} END"
    code = f"pd.to_datetime(dict(year={own}, month={month}, day=1), errors='coerce')"
    return tuple(names), code, f"make_date({sql}::INT, {month_sql}, 1)"


def _month_number(value: object) -> int:
    text = str(value).lower().removesuffix(".0").lstrip("0")
    spellings = ((str(n), name.lower(), name[:3].lower()) for n, name in enumerate(MONTHS, 1))
    return next((int(known[0]) for known in spellings if text in known), 0)


def _without_strays(counts: "pd.Series[int]") -> "pd.Series[int]":
    share = counts.cumsum() / counts.sum()
    core = counts.index[(share > STRAY_SHARE) & (share.shift(fill_value=0) < 1 - STRAY_SHARE)]
    gaps = counts.index.to_series().diff()
    stretch = (gaps > max((core[-1] - core[0]) / 12, 10 * gaps.median())).cumsum()
    kept = counts[stretch.between(stretch[core[0]], stretch[core[-1]])]
    return kept if len(kept) >= FEWEST_PERIODS else counts


def _cadence(days: pd.DatetimeIndex, usual_gap: float) -> Grain:
    """The period that each date stands for."""
    is_aligned = days.day.nunique() == 1 or bool((days.day >= 26).all() or (days.day <= 4).all())
    grains: tuple[Grain, ...] = ("year", "quarter", "month")
    for grain in grains:
        if is_aligned and usual_gap >= 0.9 * 365 / PER_YEAR[grain]:
            return grain
    return "week" if usual_gap == 7 else "day"


def _grain(days: pd.DatetimeIndex, cadence: Grain, rows: int) -> Grain:
    if cadence != "day":
        return cadence  # Weeks are not added up by month, which would hold now four, now five.
    grains: tuple[Grain, ...] = ("month", "week", "day")
    fitting: list[Grain] = []
    for grain in grains:
        periods = days.to_period(frequency(grain, 1))
        length = periods[-1].ordinal - periods[0].ordinal + 1
        if length <= MOST_PERIODS and periods.nunique() >= 0.65 * length:
            fitting.append(grain)
            months = FEWEST_SPARSE_MONTHS if rows < SPARSE_MONTH * length else ENOUGH_MONTHS
            if length >= (months if grain == "month" else ENOUGH_PERIODS):
                break
    if fitting:
        return fitting[-1]
    years = days[-1].year - days[0].year
    return "year" if years >= 6 else "quarter" if years >= 2 else "month"


def _complete(
    counts: "pd.Series[int]", grain: Grain, cadence: Grain, is_timed: bool
) -> tuple[pd.Period, pd.Period, pd.Period | None]:
    """The first and last complete periods, and the incomplete one after them, if any."""
    days = pd.DatetimeIndex(counts.index)
    periods = days.to_period(frequency(grain, 1))
    first, last = periods[0], periods[-1]
    if grain == cadence:
        # A date cannot show whether its own period is over, but a shortfall of rows can.
        is_short = counts.iloc[-1] < 0.9 * counts.iloc[-4:-1].median()
        late, early = is_timed and grain == "day", is_short or (is_timed and grain == "day")
    else:
        step = frequency(cadence, 1)
        ordinals = pd.Series(days.to_period(step).astype("int64"))
        # Weekends, and the gaps that sparse rows leave anyway, do not make a period incomplete.
        slack = min(ordinals.diff().quantile(0.95) - 1, 365 / PER_YEAR[grain] / 8)
        late = ordinals.iloc[0] - first.asfreq(step, "start").ordinal > slack
        early = last.asfreq(step, "end").ordinal - ordinals.iloc[-1] > slack
    return first + int(late), last - int(early), last if early else None

"""Calendar periods, the span that a date column covers, and what it covers only in part."""

import calendar
from dataclasses import dataclass
from datetime import date, timedelta

import pandas as pd

from tools.analysis.plan import Filter, Grain, Plan
from tools.analysis.schema import Schema
from tools.parsing.months import MONTHS
from tools.tables.table import Column

PER_YEAR: dict[Grain, int] = {"day": 365, "week": 52, "month": 12, "quarter": 4, "year": 1}
DAY = timedelta(days=1)
QUIET_DAYS = 3
"""A period is not partial for lacking a weekend and a holiday at its edge."""


@dataclass(frozen=True)
class Span:
    """Whole days, both ends included."""

    first: date
    last: date

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    def __and__(self, other: "Span") -> "Span":
        return Span(max(self.first, other.first), min(self.last, other.last))

    def __str__(self) -> str:
        days = dict.fromkeys((self.first, self.last))
        return " to ".join(f"{day.day} {MONTHS[day.month - 1][:3]} {day.year}" for day in days)

    def as_filter(self, column: str, label: str = "") -> Filter:
        ends = [self.first.isoformat(), self.last.isoformat()]
        return Filter(column=column, test="between", values=[*ends], label=label)


def frequency(grain: Grain, year_start: int) -> str:
    closing = MONTHS[year_start - 2][:3].upper()
    ending = f"-{closing}" if year_start > 1 and grain in ("quarter", "year") else ""
    return grain[0].upper() + ending


def period_of(day: date, grain: Grain, year_start: int) -> pd.Period:
    return pd.Period(day.isoformat(), frequency(grain, year_start))


def span_of(period: pd.Period) -> Span:
    return Span(period.start_time.date(), period.end_time.date())


def label_format(grain: Grain, year_start: int) -> str:
    """For `strftime`. A financial year is named after the year in which it ends."""
    year = "FY%F" if year_start > 1 else "%Y"
    return {"month": "%Y-%m", "quarter": f"{year} Q%q", "year": year}.get(grain, "%Y-%m-%d")


def label_of(period: pd.Period, grain: Grain, year_start: int) -> str:
    """As in a result table, where a week goes by its Monday."""
    shown = period.asfreq("D", "start") if grain == "week" else period
    return shown.strftime(label_format(grain, year_start))


def grain_of(plan: Plan) -> Grain:
    return (plan.timeline and plan.timeline.grain) or "month"


def lag(plan: Plan) -> int:
    """How many periods back growth looks."""
    return PER_YEAR[grain_of(plan)] if plan.yearly else 1


def later_label(day: date, plan: Plan) -> str:
    """The period whose growth is measured against the one that holds `day`."""
    period = period_of(day, grain_of(plan), plan.year_start)
    return label_of(period + lag(plan), grain_of(plan), plan.year_start)


def day_of(cell: object) -> date:
    return date.fromisoformat(str(cell)[:10])


def filter_span(test: Filter) -> Span | None:
    """The days that a filter on a date column keeps, if they are one stretch."""
    if test.negate or test.part or not test.values or (test.test == "is" and test.values[1:]):
        return None
    first, last = day_of(test.values[0]), day_of(test.values[-1])
    open_ended = {
        ">": Span(first + DAY, date.max),
        ">=": Span(first, date.max),
        "<": Span(date.min, first - DAY),
        "<=": Span(date.min, first),
    }
    return open_ended.get(test.test, Span(first, last))


def find_recorded_span(column: Column) -> Span:
    """The days that the column stands for: monthly figures cover their whole months."""
    if column.type != "date":
        first, last = (int(str(year)[:4]) for year in (column.minimum, column.maximum))
        return Span(date(first, 1, 1), date(last, 12, 31))
    span = Span(day_of(column.minimum), day_of(column.maximum))
    step = (span.days - 1) / max(column.distinct - 1, 1)
    month_end = calendar.monthrange(span.last.year, span.last.month)[1]
    is_regular = span.first.day == span.last.day or span.last.day == month_end
    if step == 7:
        return Span(span.first, span.last + 6 * DAY)
    for grain in ("month", "quarter", "year"):
        if is_regular and abs(step * PER_YEAR[grain] / 365 - 1) < 0.09:
            ends = [span_of(period_of(day, grain, 1)) for day in (span.first, span.last)]
            return Span(ends[0].first, ends[1].last)
    return span


def find_covered_span(span: Span, column: Column) -> Span:
    """The part of `span` that the data reaches. A gap that chance would leave does not count."""
    data = find_recorded_span(column)
    usual_gap = data.days / max(column.distinct, 1)
    slack = min(max(QUIET_DAYS, 4 * usual_gap), span.days / 8)
    return Span(
        data.first if (data.first - span.first).days > slack else span.first,
        data.last if (span.last - data.last).days > slack else span.last,
    )


def partial_periods(plan: Plan, schema: Schema) -> dict[str, Span]:
    """The periods at the ends of the plan's timeline that are incomplete, with what they hold."""
    group = plan.timeline
    if group is None or group.grain is None or schema[group.column].minimum is None:
        return {}
    column = schema[group.column]
    kept = Span(date.min, date.max)
    for test in plan.filters:
        if test.column == group.column:
            kept &= filter_span(test) or kept
    shown = kept & find_recorded_span(column)
    partial = {}
    for day in (shown.first, shown.last) if shown.days > 0 else ():
        period = period_of(day, group.grain, plan.year_start)
        held = find_covered_span(span_of(period), column) & kept
        if held != span_of(period):
            partial[label_of(period, group.grain, plan.year_start)] = held
    return partial


def like_for_like(plan: Plan, schema: Schema) -> tuple[Plan, list[str]]:
    """Trim two compared periods to the same stretch, where the data covers one only in part."""
    if plan.kind != "compare" or any(schema[side.column].type != "date" for side in plan.sides):
        return plan, []
    spans = [span for side in plan.sides if side.test == "between" and (span := filter_span(side))]
    if len(spans) < 2:
        return plan, []
    if abs(spans[0].days - spans[1].days) > QUIET_DAYS:
        return plan, ["The two periods are not of the same length."]
    held = [
        find_covered_span(span, schema[side.column])
        for span, side in zip(spans, plan.sides, strict=True)
    ]
    if held == spans:
        return plan, []
    trimmed = [
        span & _move_span(held[1], spans[1], span) & _move_span(held[0], spans[0], span)
        for span in spans
    ]
    if min(span.days for span in trimmed) <= 0:
        return plan, ["The data covers different parts of the two periods, so they are not alike."]
    sides = [
        span.as_filter(side.column, f"{side.label} ({span})" if side.label else "")
        for span, side in zip(trimmed, plan.sides, strict=True)
    ]
    notice = (
        "The data covers one of the periods only in part, so the same stretch of each is "
        f"compared: {trimmed[0]} with {trimmed[1]}."
    )
    return plan.but(sides=sides), [notice]


def _move_span(part: Span, whole: Span, target: Span) -> Span:
    """Where `part` of `whole` falls in `target`."""
    months = (target.first.year - whole.first.year) * 12 + target.first.month - whole.first.month
    by_month = whole.first.day == target.first.day
    shift = pd.DateOffset(months=months) if by_month else target.first - whole.first
    first, after = ((pd.Timestamp(day) + shift).date() for day in (part.first, part.last + DAY))
    return Span(first, target.last if part.last == whole.last else after - DAY)

"""Plotly figures that sum up a table. Each holds a few hundred points at most."""

import html
import math
from datetime import datetime
from typing import Any

from tools.evidence import CellFormat
from tools.figures import format_cell
from tools.parsing.months import MONTH_NUMBERS
from tools.strings import shorten_text
from tools.tables.measures import Measure
from tools.tables.profile import LONGEST_SHOWN, as_cell, without_noise
from tools.tables.sql import Connection, quote_name
from tools.tables.table import Column

Figure = dict[str, Any]
LEADING = 10
MOST_POINTS = 400
LONGEST_LABEL = 28
GRAINS = {"minute": 0.1, "hour": 3, "day": 92, "month": 366 * 12}
"""The longest span, in days, that each step is used for. Longer ones go by year."""


def trend(connection: Connection, measure: Measure, when: Column) -> Figure | None:
    period, step = quote_name(when.name), when.name
    if when.type == "date":
        first, last = (datetime.fromisoformat(str(end)) for end in (when.minimum, when.maximum))
        days = (last - first).total_seconds() / 86_400
        step = next((grain for grain, longest in GRAINS.items() if days <= longest), "year")
        if step in ("day", "hour") and all(str(day).endswith("-01") for day, _ in when.top):
            step = "month"
        period = f"date_trunc('{step}', {period})::TIMESTAMP"
    points = _query_groups(connection, measure, period, "1", MOST_POINTS + 1)
    if not 2 <= len(points) <= MOST_POINTS:
        return None
    if when.type == "text":
        points.sort(key=lambda point: MONTH_NUMBERS[point[0].lower()])
    x = [as_cell(moment) for moment, _ in points]
    line = {"type": "scatter", "mode": "lines+markers" if len(x) <= 40 else "lines", "x": x}
    axis: dict[str, Any] = {"type": "date" if when.type == "date" else "category"}
    if when.type == "number":
        axis = {"tickformat": "d"} | ({"dtick": 1} if len(x) <= 10 else {})
    elif step == "month" and when.type == "date":
        axis |= {"tickformat": "%b %Y", "dtick": f"M{math.ceil(days / 30 / 6)}"}
    return _figure(
        f"{measure.label} by {step}",
        _note_partial_period(when, step, len(x)),
        line | {"y": [value for _, value in points]},
        xaxis=axis,
        yaxis=_value_axis(measure.column) | {"rangemode": "tozero"},
    )


def _note_partial_period(when: Column, step: str, periods: int) -> str:
    """A period that the data only partly covers looks like a fall."""
    if when.type != "date" or step not in ("month", "year") or when.distinct <= 2 * periods:
        return ""
    last = datetime.fromisoformat(str(when.maximum))
    is_whole = last.day >= 26 if step == "month" else last.month == 12
    return "" if is_whole else f"The last {step} runs only to {last.day} {last:%B %Y}"


def leading(connection: Connection, measure: Measure, group: Column) -> Figure | None:
    points = _query_groups(connection, measure, quote_name(group.name), "2 DESC, 1", LEADING)
    if len(points) < 2:
        return None
    labels = [format_cell(as_cell(label), CellFormat(plain=True)) for label, _ in points]
    places = list(range(len(points)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [value for _, value in points],
        # Placed by number, so that labels which are alike once shortened stay apart.
        "y": places,
        "hovertext": [_plain(label, 200) for label in labels],
        "hoverinfo": "x+text",
    }
    return _figure(
        f"{measure.label} by {group.name.replace('_', ' ')}",
        f"The leading {LEADING} of {group.distinct:,}" if group.distinct > LEADING else "",
        bars,
        xaxis=_value_axis(measure.column),
        yaxis={
            "tickvals": places,
            "ticktext": [_plain(label, LONGEST_LABEL) for label in labels],
            "autorange": "reversed",
            "automargin": True,
            "showgrid": False,
            "zeroline": False,
        },
    )


def distribution(column: Column, rows: int) -> Figure | None:
    bins = column.histogram
    if len(bins) < 2 or column.distinct < 3 or rows - column.missing < 12:
        return None
    is_single = column.whole and bins[0].high - bins[0].low == 1
    spans = [
        format_cell(each.low, column.format)
        + ("" if is_single else f" to under {format_cell(each.high, column.format)}")
        for each in bins
    ]
    bars = {
        "type": "bar",
        "x": [
            each.low if is_single else without_noise((each.low + each.high) / 2) for each in bins
        ],
        "y": [each.count for each in bins],
        "hovertext": spans,
        "hoverinfo": "y+text",
    }
    beyond = rows - column.missing - sum(each.count for each in bins)
    return _figure(
        f"Distribution of {column.name.replace('_', ' ')}",
        f"Far outliers not shown: {beyond:,}" if beyond else "",
        bars,
        xaxis=_value_axis(column),
        yaxis={"title": {"text": "Rows"}, "automargin": True},
        bargap=0.05,
    )


def _query_groups(
    connection: Connection, measure: Measure, key: str, order: str, limit: int
) -> list[tuple[Any, float]]:
    found = connection.execute(
        f"SELECT * FROM (SELECT {key} k, ({measure.sql})::DOUBLE v"
        f" FROM {measure.source(key)} GROUP BY 1)"
        f" WHERE k IS NOT NULL AND isfinite(v) ORDER BY {order} LIMIT {limit}"
    ).fetchall()
    return [(_short(label), without_noise(value)) for label, value in found]


def _short(label: Any) -> Any:
    return shorten_text(label, LONGEST_SHOWN) if isinstance(label, str) else label


def _value_axis(column: Column | None) -> dict[str, Any]:
    style = column.format if column else CellFormat()
    if style.percent:
        return {"tickformat": ".1~%", "automargin": True}
    # With a unit such as “thousand”, Plotly's own “k” would read as a second one.
    digits = {"tickformat": ",~f"} if style.suffix else {}
    return {"tickprefix": style.prefix, "ticksuffix": style.suffix, "automargin": True} | digits


def _figure(title: str, remark: str, trace: dict[str, Any], **layout: object) -> Figure:
    heading = {"text": _plain(title, 60)} | ({"subtitle": {"text": remark}} if remark else {})
    return {"data": [trace], "layout": {"title": heading, "showlegend": False, **layout}}


def _plain(text: str, longest: int) -> str:
    """Plotly reads tags and links in its text; a cell must stay text."""
    short = shorten_text(text, longest)
    return html.escape(short, quote=False)

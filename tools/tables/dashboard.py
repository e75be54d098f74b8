"""What a table shows at a glance: a few figures and a few charts, all from every row."""

import math
from pathlib import Path

from tools.evidence import CellFormat
from tools.figures import format_cell
from tools.parsing.months import MONTH_NUMBERS
from tools.records import Record
from tools.tables.charts import Figure, distribution, leading, trend
from tools.tables.measures import ROW_COUNT, Measure, measures, prefix_once
from tools.tables.names import words
from tools.tables.notes import quote
from tools.tables.profile import without_noise
from tools.tables.sql import Connection, connect, quote_name
from tools.tables.table import Column, Table

MOST_CARDS = 6


class Card(Record):
    label: str
    value: str
    method: str
    """How the value was computed."""


class Dashboard(Record):
    cards: list[Card]
    charts: list[Figure]
    """Plotly JSON with plain lists, and no template or colours."""


def dashboard(table: Table, folder: Path) -> Dashboard:
    found = measures(table)
    totals = [
        it for it in found if it.column and it.column.aggregation not in ("average", "unsure")
    ]
    rates = [measure for measure in found if measure not in totals]
    rates.sort(key=lambda rate: not (rate.column and rate.column.weight))
    shown = totals[: max(2, 4 - len(rates))]
    when = _time_column(table)
    with connect(data=table.path(folder)) as connection:
        cards = [Card(label="Rows", value=f"{table.rows:,}", method=ROW_COUNT.method)]
        cards += _currency_cards(connection, table)
        cards += [_card(connection, measure) for measure in [*shown, *rates][:4]]
        lead = found[0] if found else ROW_COUNT
        charts = [trend(connection, lead, when)] if when else []
        groups = _groups(table, when, needs_repeats=not found)
        charts += [leading(connection, lead, group) for group in groups[: 2 if found else 4]]
        if groups and rates and rates[0] != lead:
            charts.append(leading(connection, rates[0], groups[0]))
    varied = sorted((each.column for each in found if each.column), key=lambda c: c.distinct < 12)
    spreads = (distribution(column, table.rows) for column in varied)
    charts += [chart for chart in spreads if chart][:2]
    cards += _context_cards(table, when)
    return Dashboard(cards=cards[:MOST_CARDS], charts=[chart for chart in charts if chart])


def _card(connection: Connection, measure: Measure) -> Card:
    value = connection.execute(f"SELECT {measure.sql} FROM {measure.source('true')}").fetchall()[0][
        0
    ]
    if isinstance(value, float):
        value = without_noise(value) if math.isfinite(value) else None
    style = measure.column.format if measure.column else None
    return Card(label=measure.label, value=format_cell(value, style), method=measure.method)


def _currency_cards(connection: Connection, table: Table) -> list[Card]:
    column = next((c for c in table.columns if c.unit_column and c.aggregation == "sum"), None)
    if not column or not column.unit_column:
        return []
    own, unit = quote_name(column.name), quote_name(column.unit_column)
    totals = connection.execute(
        f"SELECT {unit}, fsum({own}) FROM data WHERE {unit} IS NOT NULL AND {own} IS NOT NULL"
        " GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 3"
    ).fetchall()
    return [
        Card(
            label=f"{prefix_once('Total', column.name)} in {currency}",
            value=format_cell(without_noise(total)),
            method=f"Sum of {quote(column.name)} over the rows in {currency} only",
        )
        for currency, total in totals
    ]


def _context_cards(table: Table, when: Column | None) -> list[Card]:
    cards = []
    if when and when.type != "text":
        first, last = (str(end)[:10].removesuffix(".0") for end in (when.minimum, when.maximum))
        method = f"Earliest and latest {quote(when.name)}"
        cards.append(Card(label="Period", value=f"{first} to {last}", method=method))
    flags = [column for column in table.columns if _is_flag(column)]
    for column in flags[:1]:
        share = sum(count for value, count in column.top if value) / (table.rows - column.missing)
        method = f"Share of the filled rows in which {quote(column.name)} is true or 1"
        value = format_cell(share, CellFormat(percent=True))
        cards.append(Card(label=prefix_once("Share", column.name), value=value, method=method))
    for column in table.columns:
        if column.role == "id" and 1 < column.distinct < table.rows - column.missing:
            label, method = (
                prefix_once("Distinct", column.name),
                f"Different values of {quote(column.name)}",
            )
            cards.append(Card(label=label, value=f"{column.distinct:,}", method=method))
    return cards


def _is_flag(column: Column) -> bool:
    values = {value for value, _ in column.top}
    return column.role == "category" and values == {0, 1}


def _time_column(table: Table) -> Column | None:
    def is_time(column: Column) -> bool:
        are_months = column.type == "text" and column.distinct <= 12
        return column.role == "date" or (
            are_months and all(str(value).lower() in MONTH_NUMBERS for value, _ in column.top)
        )

    def rank(column: Column) -> tuple[bool, bool, bool]:
        is_birth = bool({"birth", "born", "dob", "birthday"}.intersection(words(column.name)))
        return is_birth, column.missing > table.rows / 3, column.type != "date"

    found = [column for column in table.columns if column.distinct > 1 and is_time(column)]
    return min(found, key=rank, default=None)


def _groups(table: Table, when: Column | None, needs_repeats: bool) -> list[Column]:
    """Columns worth a bar for each value: a few named groups, before flags and long lists."""
    found = [
        column
        for column in table.columns
        if column.role in ("category", "text")
        and column != when
        and column.distinct > 1
        and column.missing <= table.rows / 2
        and not (needs_repeats and column.top[0][1] == 1)
        and len(str(column.top[0][0])) <= 50
    ]
    found.sort(key=lambda c: (c.role != "category", c.type != "text", not 3 <= c.distinct <= 30))
    return found

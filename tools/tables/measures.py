"""The one honest way to sum up each measure: a total, a ratio of totals, or a mean."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from tools.strings import capitalise_first
from tools.tables.names import words
from tools.tables.notes import list_first_few, quote
from tools.tables.roles import COUNT_WORDS, MONEY_WORDS, PRICE_WORDS, STOCK_WORDS, is_rate
from tools.tables.sql import quote_name
from tools.tables.table import Column, Table

SCALE = 10
"""A column with no more values than this may be a rating."""
AT_AN_END = 1.25
HEADLINE_WORDS = {"revenue", "sales", "turnover", "amount", "total", "umsatz", "ventes", "ventas"}


@dataclass(frozen=True)
class Measure:
    label: str
    sql: str
    method: str
    column: Column | None = None
    source: Callable[[str], str] = lambda key: "data"
    """The rows to use when they are grouped by this key."""


ROW_COUNT = Measure("Rows", "count(*)", "Count of all rows")


def measures(table: Table) -> list[Measure]:
    """The measures that can be summed up, those of most interest first."""
    columns = [
        column
        for column in table.columns
        if column.role == "measure" and column.sum is not None and not column.unit_column
    ]
    columns.sort(key=lambda it: (it.name != table.main_measure, -interest(it, table)))
    return [_measure(column, table) for column in columns]


def has_clear_lead(table: Table) -> bool:
    """Whether the names or the person leave no doubt which measure matters most."""
    measured = [it for it in table.columns if it.role == "measure"]
    return (
        bool(table.main_measure)
        or not measured[1:]
        or max(interest(it, table) for it in measured) >= 5
    )


def interest(column: Column, table: Table) -> float:
    """How likely it is to be what the table is about."""
    name = set(words(column.name))
    is_amount = column.additive or column.is_level
    is_headline = bool(name & (HEADLINE_WORDS - {"total"})) or name == {"total"}
    is_money = bool(name & (MONEY_WORDS | {"wage", "balance"}) - {"income", "value", "gdp", "tax"})
    is_scale = column.whole and column.distinct <= SCALE < table.rows / 5
    return (
        3 * (column.additive and is_headline)
        + 2 * (is_money or bool(is_amount and column.format.prefix))
        + (is_amount and bool(name & (COUNT_WORDS | {"income"}) - STOCK_WORDS))
        + (column.aggregation in ("sum", "running"))
        + 1.5 * bool(name & PRICE_WORDS and name <= PRICE_WORDS | {"sale", "close", "sold"})
        + 2.25 * bool(name & (PRICE_WORDS | {"score"}) or name == {"close"})
        + 2.5 * names_the_table(column, table)
        + AT_AN_END * stands_at_an_end(column, table)
        + 0.5 * (column.aggregation == "running")
        - 2 * (is_scale or "age" in name)
        - 4 * (column.missing > table.rows / 3 and not column.is_level)
        - 4 * (column.distinct == 1 and not name & COUNT_WORDS)
    )


def names_the_table(column: Column, table: Table) -> bool:
    """As salary does in salaries.csv."""
    subject = {word[:5].rstrip("s") for word in words(table.name) if len(word) > 3}
    return any(word[:5].rstrip("s") in subject for word in words(column.name))


def stands_at_an_end(column: Column, table: Table) -> bool:
    """People put what they want explained before or after all that might explain it."""
    keys = {*table.named_by, *table.dated_by}
    names = [
        it.name
        for it in table.columns
        if it.role in ("measure", "category") and it.name not in keys
    ]
    return column.name in (*names[:1], *names[-1:])


def _measure(column: Column, table: Table) -> Measure:
    own, name = quote_name(column.name), quote(column.name)
    if column.is_level:
        each = f", added up over {list_first_few(table.series)}" if table.series else ""
        source = partial(_latest_rows, column, table)
        method = f"The last value of {name}{each}"
        return Measure(prefix_once("Latest", column.name), f"fsum({own})", method, column, source)
    if column.aggregation == "sum":
        total = f"sum({own})" if isinstance(column.sum, int) else f"fsum({own})"
        gaps = f", leaving out its gaps ({column.missing:,})" if column.missing else ""
        return Measure(prefix_once("Total", column.name), total, f"Sum of {name}{gaps}", column)
    if ratio := column.ratio:
        top, bottom = quote_name(ratio.numerator), quote_name(ratio.denominator)
        both = f"FILTER ({top} IS NOT NULL AND {bottom} IS NOT NULL)"
        times = f" × {ratio.scale:,.0f}" if ratio.scale != 1 else ""
        return Measure(
            prefix_once("Overall", column.name),
            f"{ratio.scale} * fsum({top}) {both} / nullif(fsum({bottom}) {both}, 0)",
            f"Sum of {quote(ratio.numerator)} ÷ sum of {quote(ratio.denominator)}{times}",
            column,
        )
    label = prefix_once("Average", column.name)
    if column.weight:
        weight = f"{quote_name(column.weight)}::DOUBLE"
        return Measure(
            f"{label} (weighted)",
            f"fsum({own} * {weight}) / nullif(fsum({weight}) FILTER ({own} IS NOT NULL), 0)",
            f"Mean of {name}, weighted by {quote(column.weight)}",
            column,
        )
    label += " (unweighted)" if is_rate(column) else ""
    return Measure(
        label, f"avg({own})", f"Unweighted mean of {name}: every row counts alike", column
    )


def _latest_rows(column: Column, table: Table, key: str) -> str:
    place = f"citecrew_place {'ASC' if table.newest_first else 'DESC'}"
    order = ", ".join([*(f"{name} DESC" for name in map(quote_name, table.dated_by)), place])
    series = ", ".join([key, *map(quote_name, table.series or [])])
    return (
        "(SELECT * FROM (SELECT *, row_number() OVER () citecrew_place FROM data)"
        f" WHERE {quote_name(column.name)} IS NOT NULL"
        f" QUALIFY row_number() OVER (PARTITION BY {series} ORDER BY {order}) = 1)"
    )


def prefix_once(word: str, name: str) -> str:
    """“Total revenue”, but never “Total total revenue”."""
    spaced = name.replace("_", " ")
    if word.lower() in words(name):
        return capitalise_first(spaced)
    return f"{word} {spaced}"

"""The columns to compare a measure by, without those that go with it by definition."""

from tools.analysis.insights.metrics import CALENDAR_WORDS, CURRENCY_WORDS, Metric, adds_up, numbers
from tools.tables.entities import FEWEST_ENTITIES
from tools.tables.names import words
from tools.tables.table import Column, Table

MOST_FACTORS = 45
"""Of categories, and as many again of numbers."""
MOST_GROUPS = 60
TWINS = 0.9
"""Measures whose ranks agree so closely are taken for two forms of one."""
VARIANT_WORDS = {
    "min", "minimum", "max", "maximum", "mean", "avg", "average", "median", "low", "high", "open",
    "close", "adj", "prev", "last", "band", "group", "bin", "rank", "log", "total", "raw",
}  # fmt: skip


def find_factors(table: Table, metric: Metric, dimensions: list[str]) -> list[str]:
    """In the table's order."""
    own = [table[name] for name in metric.columns]
    years = [it for it in table.columns if it.role == "date" and it.type == "number"]
    measured = [
        it.name
        for it in (*numbers(table), *years)
        if it.name not in (*metric.columns, *table.dated_by)
        and it.missing <= table.rows / 2
        and not it.unit_column
        and not (table.dated_by and set(words(it.name)) <= CALENDAR_WORDS | {"of"})
        and not table.series  # Among countries or firms, nearly all measures go together.
        and not any(is_variant(it, other) for other in own)
    ]
    found = {*dimensions, *measured[:MOST_FACTORS]}
    return [it.name for it in table.columns if it.name in found]


def is_variant(first: Column, second: Column) -> bool:
    """Such as deaths and deaths per million, or the low and the high of one thing."""
    for one, other in ((first, second), (second, first)):
        if one.ratio and other.name in (one.ratio.numerator, one.ratio.denominator):
            return True
    a, b = (set(words(it.name)) - CURRENCY_WORDS for it in (first, second))
    short, long = sorted((it.name.lower() for it in (first, second)), key=len)
    # Names are often run together: allstudents, lwage. A short ending may be chance: discount.
    if long.endswith(short) and len(short) >= (4 if len(long) - len(short) == 1 else 6):
        return True
    return a < b or b < a or a - VARIANT_WORDS == b - VARIANT_WORDS


def limit_closeness(table: Table, metric: Metric, name: str) -> float:
    """The rank correlation above which a column only restates the measure, or the row's size."""
    pair = (table[metric.columns[0]], table[name])
    if metric.base != "1.0" or not all(it.additive or it.is_level for it in pair):
        return 0.97
    if not metric.is_total:
        # Sizes have a long tail of large values.
        are_sizes = all(
            it.quartiles and float(it.maximum or 0) > 5 * it.quartiles[1] for it in pair
        )
        return 0.85 if are_sizes else 0.97
    return 0.3 if adds_up(pair[1]) or pair[1].is_level else 0.5


def list_entities(table: Table) -> list[str]:
    """Columns that name a person or thing with several rows, which are no separate evidence."""
    return [
        it.name
        for it in table.columns
        if it.role in ("id", "category", "text")
        and (FEWEST_ENTITIES if it.role == "id" else MOST_GROUPS) < it.distinct <= table.rows / 1.5
        and it.missing <= table.rows / 10
        and table.series is None
    ][:3]


def list_scales(table: Table, names: list[str]) -> dict[str, tuple[int, str, str, str]]:
    """For each column to cut into bands: its multiplier, prefix, thousands mark and suffix."""
    styles = {name: table[name].format for name in names if table[name].role in ("measure", "date")}
    return {
        name: (100, "", ",", "%") if it.percent else (1, it.prefix, "," * (not it.plain), it.suffix)
        for name, it in styles.items()
    }

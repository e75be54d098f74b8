"""Which measures of a table are worth examining, and the one honest way to sum each up."""

from dataclasses import dataclass, replace

from tools.analysis.compiler.script import cell
from tools.analysis.plan import Filter
from tools.evidence import CellFormat
from tools.tables.measures import HEADLINE_WORDS, measures, titled
from tools.tables.names import words
from tools.tables.numbers import CURRENCY_CODES
from tools.tables.rates import QUANTITY_WORDS
from tools.tables.roles import AMOUNT_WORDS, ORDER_WORDS, STOCK_WORDS, is_rate
from tools.tables.table import Column, Table

MOST_METRICS = 5
SCALE = 10
"""A column with no more values than this may be a rating."""
CLOCK = 1e9
"""Whole numbers from here to twice this are seconds since 1970."""
PLAIN = CellFormat()
PERCENT = CellFormat(percent=True)
PROFIT_WORDS = {"profit", "earnings", "ebit", "ebitda", "gewinn"}
COST_WORDS = {"cost", "costs", "cogs", "expense", "expenses", "kosten"}
CURRENCY_WORDS = set(CURRENCY_CODES.lower().split("|"))
PLACE_WORDS = {"lat", "latitude", "lon", "lng", "long", "longitude", "timestamp", "unnamed"}
SPREAD_WORDS = {"standard", "std", "stdev", "stderr"}
OUTCOME_WORDS = {
    "survived", "churn", "churned", "exited", "converted", "returned", "default", "defaulted",
    "fraud", "cancelled", "canceled", "attrition", "outcome", "target", "success", "won", "late",
}  # fmt: skip


@dataclass(frozen=True)
class Metric:
    """The sum of `amount`, over the sum of `base` unless it is a total. Both are pandas code."""

    label: str
    columns: tuple[str, ...] = ()
    amount: str = "1.0"
    base: str = "1.0"
    is_total: bool = False
    style: CellFormat = PLAIN
    only: Filter | None = None
    """Keeps amounts in several currencies to the commonest."""

    @property
    def scope(self) -> str:
        return f" in {self.only.values[0]}" if self.only else ""

    def per_row(self) -> "Metric":
        if not self.is_total:
            return self
        label = f"Average {spaced(self.columns[0])}{self.scope} per row"
        return replace(self, label=label, is_total=False)


ROW_COUNT = Metric("The number of rows", is_total=True)


def spaced(name: str) -> str:
    return name.replace("_", " ").strip() or name


def numbers(table: Table) -> list[Column]:
    """The number columns that measure something, those of most interest first."""
    mixed = [it for it in table.columns if it.role == "measure" and it.unit_column]
    found = [*mixed, *(it.column for it in measures(table) if it.column)]
    return [
        it
        for it in found
        if it.distinct > 1 and not (_named(it, ORDER_WORDS | PLACE_WORDS) or _is_clock(it))
    ]


def _is_clock(column: Column) -> bool:
    ends = (column.minimum, column.maximum)
    is_between = all(isinstance(end, int | float) and CLOCK < end < 2 * CLOCK for end in ends)
    return column.whole and is_between and not _named(column, AMOUNT_WORDS)


def metrics(table: Table, focus: str | None = None) -> list[Metric]:
    """The first is the lead. A `focus` that names nothing in the table is ignored."""
    columns = [it for it in numbers(table) if not _named(it, SPREAD_WORDS)]
    if not focus:
        # The average of a column that is often empty moves with which rows are filled.
        columns = [it for it in columns if it.missing <= table.rows / 2] or columns
    found = [metric_of(column, table) for column in columns]
    if margin := _margin(table):
        rest = [it for it in found if "margin" not in words(it.label) or it.is_total]
        found = [*rest[:1], margin, *rest[1:]]
    outcomes = [rate for it in table.columns if _named(it, OUTCOME_WORDS) and (rate := _rate(it))]
    is_commercial = bool(columns) and _named(columns[0], HEADLINE_WORDS)
    found[is_commercial:is_commercial] = outcomes[:1]
    if focus and (chosen := _focused(focus, [*found, *_price(table)])):
        return [chosen]
    return found[:MOST_METRICS]


def metric_of(column: Column, table: Table) -> Metric:
    own, name = _values(column.name), column.name
    only = commonest_currency(column, table)
    metric = Metric("", (name,), own, style=column.format, only=only)
    if adds_up(column, table):
        return replace(metric, label=titled("Total", name) + metric.scope, is_total=True)
    if (ratio := column.ratio) and not only:
        scale = f"{ratio.scale:g} * " if ratio.scale != 1 else ""
        metric = replace(
            metric,
            columns=(name, ratio.numerator, ratio.denominator),
            amount=scale + _values(ratio.numerator),
            base=_values(ratio.denominator),
        )
        parts = (it for it in table.columns if it.name in metric.columns)
        only = next(filter(None, (commonest_currency(it, table) for it in parts)), None)
        metric = replace(metric, only=only)
        return replace(metric, label=titled("Overall", name) + metric.scope)
    label = titled("Average", name) + metric.scope
    if weight := column.weight:
        return replace(
            metric,
            label=f"{label} (weighted by {spaced(weight)})",
            columns=(name, weight),
            amount=f"{own} * {_values(weight)}",
            base=_values(weight),
        )
    return replace(metric, label=label)


def adds_up(column: Column, table: Table) -> bool:
    """Stricter than `additive`: unasked, a total is offered only if the name suggests one."""
    name = words(column.name)
    if column.unit_column:
        return not is_rate(column)
    if _named(column, STOCK_WORDS) and any(it.role == "date" for it in table.columns):
        return False
    # Beside “new cases”, “total cases” is a running total.
    rises = ([word, *name[1:]] for word in ("new", "daily") if name[:1] == ["total"])
    if any(words(other.name) == rise for rise in rises for other in table.columns):
        return False
    is_tally = bool(name) and name[-1].endswith("s") and column.whole and column.distinct > SCALE
    is_amount = _named(column, AMOUNT_WORDS) or bool(column.format.prefix) or is_tally
    return column.additive and is_amount


def commonest_currency(column: Column, table: Table) -> Filter | None:
    units = next((it for it in table.columns if it.name == column.unit_column and it.top), None)
    return Filter(column=units.name, values=[units.top[0][0]]) if units else None


def _values(name: str) -> str:
    return f"{cell(name)}.astype(float)"


def _named(column: Column, vocabulary: set[str] | frozenset[str]) -> bool:
    return not vocabulary.isdisjoint(words(column.name))


def _total_named(table: Table, vocabulary: set[str]) -> Column | None:
    return next(
        (it for it in numbers(table) if adds_up(it, table) and _named(it, vocabulary)), None
    )


def _revenue(table: Table) -> Column | None:
    found = _total_named(table, HEADLINE_WORDS - {"total", "amount"})
    return None if found and _named(found, COST_WORDS | PROFIT_WORDS | QUANTITY_WORDS) else found


def _margin(table: Table) -> Metric | None:
    revenue = _revenue(table)
    profit = _total_named(table, PROFIT_WORDS)
    costs = [it for it in numbers(table) if adds_up(it, table) and _named(it, COST_WORDS)]
    # One cost of several, or the cost of shipping alone, would give a margin that is too high.
    is_whole = len(costs) == 1 and set(words(costs[0].name)) <= COST_WORDS | CURRENCY_WORDS | {
        "total"
    }
    other = profit or (costs[0] if is_whole else None)
    if not revenue or not other or other.unit_column != revenue.unit_column:
        return None
    top, bottom = _values(other.name), _values(revenue.name)
    metric = Metric(
        "Margin",
        (other.name, revenue.name),
        top if profit else f"{bottom} - {top}",
        bottom,
        style=PERCENT,
        only=commonest_currency(revenue, table),
    )
    return replace(metric, label=metric.label + metric.scope)


def _price(table: Table) -> list[Metric]:
    revenue, units = _revenue(table), _total_named(table, QUANTITY_WORDS)
    if not revenue or not units:
        return []
    total = metric_of(revenue, table)
    label, names = f"Average price{total.scope}", (revenue.name, units.name)
    return [replace(total, label=label, columns=names, base=_values(units.name), is_total=False)]


def _rate(column: Column) -> Metric | None:
    yes = [value for value, _ in column.top if str(value).lower() in ("1", "1.0", "true", "yes")]
    if column.distinct != 2 or not yes:
        return None
    label = f"The “{spaced(column.name)}” rate"
    return Metric(
        label, (column.name,), f"({cell(column.name)} == {yes[0]!r}) * 1.0", style=PERCENT
    )


def _focused(focus: str, candidates: list[Metric]) -> Metric | None:
    def stems(text: str) -> set[str]:
        return {word.removesuffix("s") for word in words(text)} - {"the", "in", "by"}

    def fit(metric: Metric) -> float:
        own = stems(metric.label.partition(" (weighted")[0]) - {"total", "average", "overall"}
        return len(own & stems(focus)) ** 2 / max(len(own), 1)

    return max(filter(fit, candidates), key=fit, default=None)

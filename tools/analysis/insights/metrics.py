"""Which measures of a table are worth examining, and the one honest way to sum each up."""

from dataclasses import dataclass, replace
from itertools import pairwise

from tools.analysis.compiler.script import cell
from tools.analysis.insights.agreement import pluralise
from tools.analysis.plan import Filter
from tools.evidence import Cell, CellFormat
from tools.parsing.units import CURRENCY_CODES
from tools.strings import capitalise_first
from tools.tables.meaning import PER_HEAD_WORDS, PERSONAL_WORDS, describes_people
from tools.tables.measures import (
    HEADLINE_WORDS,
    interest,
    measures,
    names_the_table,
    prefix_once,
    stands_at_an_end,
)
from tools.tables.names import words
from tools.tables.rates import QUANTITY_WORDS
from tools.tables.roles import (
    AMOUNT_WORDS,
    COUNT_WORDS,
    MONEY_WORDS,
    ORDER_WORDS,
    PRICE_WORDS,
    is_tally,
)
from tools.tables.table import Column, Table

MOST_METRICS = 5
FEW_ROWS = 60
LARGE = 1000
"""From here on, decimals only get in the way."""
MONEY = MONEY_WORDS | PRICE_WORDS
CLOCK = 1e9
"""Whole numbers from here to twice this are seconds since 1970."""
PLAIN = CellFormat()
PERCENT = CellFormat(percent=True)
POINTS = CellFormat(suffix=" points", decimals=1)
PROFIT_WORDS = {"profit", "earnings", "ebit", "ebitda", "gewinn"}
COST_WORDS = {"cost", "costs", "cogs", "expense", "expenses", "kosten"}
CURRENCY_WORDS = set(CURRENCY_CODES.lower().split("|"))
PLACE_WORDS = {"lat", "latitude", "lon", "lng", "long", "longitude", "timestamp", "unnamed", "date"}
PLACE_WORDS |= {"dir", "direction", "bearing"}
CALENDAR_WORDS = {"month", "quarter", "year", "week", "day", "date", "period"}
SPREAD_WORDS = {"standard", "std", "stdev", "stderr"}
OUTCOME_WORDS = {
    "survived", "churn", "churned", "exited", "converted", "returned", "default", "defaulted",
    "fraud", "cancelled", "canceled", "attrition", "outcome", "target", "success", "won", "late",
}  # fmt: skip
VERDICT_WORDS = {"status", "class", "result", "response", "purchase", "label", "y"}
"""These name an outcome only in the first or last column."""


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
    name: str = ""
    """What is measured, with no word for how it is summed up."""
    is_level: bool = False
    """A total across things at one moment, such as a population, and never across dates."""
    is_running: bool = False
    is_outcome: bool = False
    """The share of rows that have one of a column's two values."""
    is_fine: bool = False
    """Single values are small enough for their decimals to matter."""

    @property
    def is_flow(self) -> bool:
        return self.is_total and not self.is_level

    @property
    def is_tally(self) -> bool:
        """Its rows are cells of a count, so their average means nothing."""
        return is_tally(self.name)

    @property
    def has_ratios(self) -> bool:
        """Whether a change in percent means anything, as it does not for a rate or a score."""
        is_large = self.style.decimals == 0 and not self.style.percent
        is_money = bool(self.style.prefix or MONEY.intersection(words(self.name)))
        return self.is_total or is_large or is_money

    @property
    def plain_label(self) -> str:
        return (
            capitalise_first(self.name + self.scope)
            if self.name and not self.is_outcome
            else self.label
        )

    @property
    def scope(self) -> str:
        return f" in {self.only.values[0]}" if self.only else ""

    def per_row(self, noun: str) -> "Metric":
        if not self.is_total:
            return self
        label = f"Average {self.name}{self.scope}" + f" per {noun}" * bool(noun)
        return replace(
            self,
            label=label,
            is_total=False,
            style=self.style.model_copy(update={"decimals": None}) if self.is_fine else self.style,
        )


def row_count(table: Table) -> Metric:
    return Metric(f"The number of {plural_noun(table)}", is_total=True)


def plural_noun(table: Table) -> str:
    noun = table.row_is
    return pluralise(noun) if noun and " " not in noun and table.series is None else "records"


def numbers(table: Table) -> list[Column]:
    """The number columns that measure something, those of most interest first."""
    mixed = [it for it in table.columns if it.role == "measure" and it.unit_column]
    found = [*mixed, *(it.column for it in measures(table) if it.column)]
    found.sort(key=lambda it: it.name != table.main_measure)
    return [
        it
        for it in found
        if it.distinct > 1 and not (_is_named_like(it, ORDER_WORDS | PLACE_WORDS) or _is_clock(it))
    ]


def _is_clock(column: Column) -> bool:
    ends = (column.minimum, column.maximum)
    is_between = all(isinstance(end, int | float) and CLOCK < end < 2 * CLOCK for end in ends)
    return column.whole and is_between and not _is_named_like(column, AMOUNT_WORDS)


def metrics(
    table: Table, focus: str | None = None, most: int | None = MOST_METRICS
) -> list[Metric]:
    """The first is the lead. A `focus` that names nothing in the table is ignored."""
    columns = [it for it in numbers(table) if not _is_named_like(it, SPREAD_WORDS)]
    if not focus:
        columns = [
            it for it in columns if not set(words(it.name)) <= CALENDAR_WORDS | {"of", "hour"}
        ]
        # The average of a column that is often empty moves with which rows are filled.
        columns = [
            it
            for it in columns
            if it.missing <= table.rows / (5 if table.series and not it.is_level else 2)
        ] or columns
    found = [it for column in columns for it in _for_each_kind(column, table)]
    if margin := _margin(table):
        rest = [it for it in found if "margin" not in words(it.label) or it.is_total]
        found = [*rest[:1], margin, *rest[1:]]
    rates = [rate for it in table.columns if (rate := _rate(it))]
    if focus and (ratio := _asked_ratio(focus, columns, table)):
        return [ratio]
    if focus and (chosen := _match_focus(focus, [*found, *_price(table), *rates], table)):
        return [chosen]
    if outcome := _outcome(table, rates, columns):
        is_commercial = bool(
            found and found[0].is_flow and _is_named_like(columns[0], HEADLINE_WORDS)
        )
        found.insert(is_commercial, outcome)
    found.sort(key=lambda it: it.columns[:1] != (table.main_measure,))
    return found[:most]


def _outcome(table: Table, rates: list[Metric], measured: list[Column]) -> Metric | None:
    """The yes or no that the table is about: by its name, or else by its place."""
    best = max((interest(it, table) for it in measured), default=0)

    def standing(rate: Metric) -> float:
        column = table[rate.columns[0]]
        is_at_end = stands_at_an_end(column, table) and table.series is None
        is_flag = _yes_in(column) is not None
        return (
            10 * (column.name == table.main_measure)
            + 10 * _is_named_like(column, OUTCOME_WORDS)
            + 3 * names_the_table(column, table)
            + (words(column.name)[-1:] == words(table.name)[-1:])
            + 7 * (is_at_end and set(words(column.name)) <= VERDICT_WORDS)
            + 1.1 * (is_at_end and is_flag and not _is_named_like(column, PERSONAL_WORDS))
        )

    return max((it for it in rates if standing(it) > max(best, 0)), key=standing, default=None)


def is_clear_lead(metric: Metric, table: Table) -> bool:
    """Whether something other than its place among the columns says that it matters most."""
    column = table[metric.columns[0]]
    return metric.is_outcome or column.name == table.main_measure or interest(column, table) > 2


def _for_each_kind(column: Column, table: Table) -> list[Metric]:
    """One column may hold several indicators, each a series in a unit of its own."""
    if not column.unit_column or column.unit_column not in (table.series or []):
        return [metric_of(column, table)]
    kinds = table[column.unit_column]
    return [metric_of(column, table, Filter(column=kinds.name, values=[it])) for it, _ in kinds.top]


def metric_of(column: Column, table: Table, only: Filter | None = None) -> Metric:
    own, name = _values(column.name), column.name
    only, said = only or commonest_currency(column, table), column.short_name
    metric = Metric("", (name,), own, style=style_of(column), only=only, name=said)
    if column.is_level:
        label = prefix_once("Total", said) if table.series else capitalise_first(said)
        return replace(
            metric, label=label + metric.scope, is_total=True, is_level=True,
            is_running=column.aggregation == "running",
        )  # fmt: skip
    if _has_telling_total(column, table):
        is_fine = abs(column.mean or 0) < LARGE <= abs(column.sum or 0) / 100
        style = metric.style.model_copy(update={"decimals": 0}) if is_fine else metric.style
        label = prefix_once("Total", said) + metric.scope
        return replace(metric, label=label, is_total=True, style=style, is_fine=is_fine)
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
        return replace(metric, label=prefix_once("Overall", said) + metric.scope)
    metric = replace(metric, name=said.removeprefix("avg "))
    label = prefix_once("Average", metric.name) + metric.scope
    if weight := column.weight:
        return replace(
            metric,
            label=f"{label} (weighted by {table[weight].short_name})",
            columns=(name, weight),
            amount=f"{own} * {_values(weight)}",
            base=_values(weight),
        )
    return replace(metric, label=label)


def adds_up(column: Column) -> bool:
    return column.aggregation == "sum"


def _has_telling_total(column: Column, table: Table) -> bool:
    """Across a sample, a total tells how many rows were collected, and an average tells more."""
    if not adds_up(column) or column.is_stated or table.series is not None:
        return adds_up(column)
    if any(table[name].type == "date" for name in table.dated_by):
        return True
    if describes_people(table) or _is_named_like(column, PER_HEAD_WORDS):
        return is_tally(column.name)
    is_amount = bool(column.format.prefix) or _is_named_like(column, MONEY_WORDS | COUNT_WORDS)
    is_listed = bool(table.named_by) and table.rows <= FEW_ROWS
    return is_amount or is_listed or words(column.name) in (["total"], ["n"])


def style_of(column: Column) -> CellFormat:
    """With the unit that the label leaves out."""
    style = column.format
    if column.unit and not (style.percent or style.prefix or style.suffix):
        style = CellFormat(suffix=column.unit if column.unit == "%" else f" {column.unit}")
    size = abs(column.mean or 0)
    decimals = 0 if size >= LARGE else None if size < 1 or style.prefix else 2 - (size >= 10)
    return style.model_copy(update={"decimals": decimals})


def commonest_currency(column: Column, table: Table) -> Filter | None:
    units = next((it for it in table.columns if it.name == column.unit_column and it.top), None)
    return Filter(column=units.name, values=[units.top[0][0]]) if units else None


def _values(name: str) -> str:
    return f"{cell(name)}.astype(float)"


def _is_named_like(column: Column, vocabulary: set[str] | frozenset[str]) -> bool:
    return not vocabulary.isdisjoint(words(column.name))


def _total_named(table: Table, vocabulary: set[str]) -> Column | None:
    return next(
        (it for it in numbers(table) if adds_up(it) and _is_named_like(it, vocabulary)), None
    )


def _revenue(table: Table) -> Column | None:
    found = _total_named(table, HEADLINE_WORDS - {"total", "amount"})
    return (
        None
        if found and _is_named_like(found, COST_WORDS | PROFIT_WORDS | QUANTITY_WORDS)
        else found
    )


def _margin(table: Table) -> Metric | None:
    revenue = _revenue(table)
    profit = _total_named(table, PROFIT_WORDS)
    costs = [it for it in numbers(table) if adds_up(it) and _is_named_like(it, COST_WORDS)]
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


def _asked_ratio(focus: str, columns: list[Column], table: Table) -> Metric | None:
    """“cost / revenue” or “cost per order”, where each side is a whole column's name."""
    named = {tuple(words(name)): it for it in columns for name in (it.short_name, it.name)}
    if tuple(words(focus)) in named:
        return None
    sides = [tuple(words(it)) for it in focus.replace(" per ", "/").split("/")]
    parts = [named.get(it) or named.get((*it[:-1], f"{''.join(it[-1:])}s")) for it in sides]
    if len(parts) != 2 or not (parts[0] and parts[1]):
        return None
    top, bottom = parts[0], parts[1]
    only = commonest_currency(top, table) or commonest_currency(bottom, table)
    label = capitalise_first(f"{top.short_name} divided by {bottom.short_name}")
    metric = Metric("", (top.name, bottom.name), _values(top.name), _values(bottom.name), only=only)
    return replace(metric, label=label + metric.scope)


def _yes_in(column: Column) -> Cell:
    return next(
        (it for it, _ in column.top if str(it).lower() in ("1", "1.0", "true", "yes")), None
    )


def _rate(column: Column) -> Metric | None:
    """Of the yeses, unless there are none or they are the rule: then of the rarer value."""
    if column.distinct != 2 or column.role != "category":
        return None
    name, value = column.short_name, _yes_in(column)
    label = f"The share with {name} “yes”"
    rarer, count = column.top[-1]
    if value is not None and _is_named_like(column, OUTCOME_WORDS):
        label = f"The “{name}” rate" if name.endswith("ed") else f"The {name} rate"
    elif value is None or (value != rarer and 2 * count < column.top[0][1]):
        shown = str(rarer).replace("_", " ") if value is None else "no"
        label = f"The share with {name} “{shown}”"
        value = rarer
    amount = f"({cell(column.name)} == {value!r}) * 1.0"
    return Metric(label, (column.name,), amount, style=PERCENT, name=name, is_outcome=True)


def _match_focus(focus: str, candidates: list[Metric], table: Table) -> Metric | None:
    def stems(text: str) -> set[str]:
        return {word.removesuffix("s") for word in words(text)} - {"the", "in", "by"}

    said = [word.removesuffix("s") for word in words(focus)]

    def fit(metric: Metric) -> tuple[float, bool]:
        label = metric.name if metric.is_outcome else metric.label.partition(" (weighted")[0]
        own = stems(label) - {"total", "average", "overall"}
        # In “credit card balance”, the last noun is the subject and the others describe it.
        is_qualifier = any(a in own and b in others - own for a, b in pairwise(said))
        return len(own & stems(focus)) ** 2 / max(len(own), 1), not is_qualifier

    others = {stem for column in table.columns for stem in stems(column.name)}
    return max((it for it in candidates if fit(it)[0]), key=fit, default=None)

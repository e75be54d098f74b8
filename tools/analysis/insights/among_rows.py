"""Examinations of the rows themselves: outliers, related columns and natural groups."""

from collections.abc import Sequence
from itertools import combinations

from tools.analysis.compiler.charts import axis
from tools.analysis.insights.insight import CLEAR, Trial
from tools.analysis.insights.metrics import (
    COST_WORDS,
    CURRENCY_WORDS,
    PERCENT,
    PROFIT_WORDS,
    Metric,
    adds_up,
    commonest_currency,
    spaced,
    style_of,
)
from tools.analysis.insights.study import Sheet, Study, bar_labels
from tools.analysis.plan import Filter
from tools.analysis.takeaways.sentences import Named, Piece, joined
from tools.analysis.wording import listed
from tools.evidence import CellFormat, Claim
from tools.figures import format_cell
from tools.tables.measures import HEADLINE_WORDS, titled
from tools.tables.names import words
from tools.tables.rates import QUANTITY_WORDS
from tools.tables.roles import is_rate
from tools.tables.table import Column, Table

MOST_COLUMNS = 14
MOST_CLUSTERED = 4
CONTINUOUS = 30
"""Fewer different values than this form lumps that would pass for groups."""
MOST_PAIRS_TOLD = 3
LEDGER_WORDS = HEADLINE_WORDS | COST_WORDS | PROFIT_WORDS | QUANTITY_WORDS | {"tax", "price"}
LEDGER_WORDS |= {"orders", "transactions"}
VARIANT_WORDS = {
    "min", "minimum", "max", "maximum", "mean", "avg", "average", "median", "low", "high", "open",
    "close", "adj", "prev", "last", "band", "group", "bin", "rank", "log", "total", "raw",
}  # fmt: skip
UNTOLD = ("number", "boolean")
"""A value of these types does not say what it is of."""


def outliers(study: Study, columns: Sequence[Column]) -> Trial | None:
    columns = columns[:MOST_COLUMNS]
    if not columns:
        return None
    named = [study.table[name] for name in (*study.table.named_by, *study.table.dated_by[:1])]
    labels = {it.name: f"{it.short_name} " if it.type in UNTOLD else "" for it in named}
    names, only = [it.name for it in columns], _one_currency(study, columns)
    sheet = study.run(
        "outliers", "Extreme values", {}, columns=[*names, *labels], only=only, measures=names,
        labels=labels,
    )  # fmt: skip
    if not sheet.rows:
        return None
    column = columns[names.index(sheet.text("Column"))]
    formats = dict.fromkeys(["Value", "Median", "Nearest other"], style_of(column))
    sheet = sheet.formatted(formats | {"Share of total": PERCENT})
    name, is_one = column.short_name + _scope(only), sheet.figure("Outliers") <= 1
    where: Piece = [" (", sheet["Where"], ")"] if sheet.text("Where") else ""
    opening: Piece = (
        f"One value of {name} is an outlier: "
        if is_one
        else [sheet["Outliers"], f" values of {name} are outliers: the furthest is "]
    )
    claims = [
        sheet.say(
            opening, sheet["Value"], where or [" in data row ", sheet["Row"]],
            ", where the median is ", sheet["Median"],
            " and no other row goes beyond ", sheet["Nearest other"],
        )
    ]  # fmt: skip
    if adds_up(column) and sheet.figure("Share of total") >= 0.01:
        subject = "That value alone makes up " if is_one else "Those values make up "
        claims.append(sheet.say(subject, sheet["Share of total"], " of the total"))
    return sheet.trial(
        "outlier",
        f"Some values of {name} lie further out than the spread of the rest explains.",
        claims,
        headline=f"{'An outlier' if is_one else 'Outliers'} in {name}",
        otherwise=[
            f"No value is a clear outlier: {name} reaches ", sheet["Value"], where,
            " against a median of ", sheet["Median"], ", which the spread of the rest may explain",
        ],
        measure=name,
        about=column.name,
        action=f"Have the extreme {'value' if is_one else 'values'} of {name} confirmed,"
        f" since the figures in this report include {'it' if is_one else 'them'}.",
        title=f"Extreme values of {name}",
    )  # fmt: skip


def relationships(study: Study, columns: Sequence[Column], lead: Metric | None) -> Trial | None:
    """If `lead` is given, it is what the reader wants explained."""
    is_outcome = lead is not None and study.table[lead.columns[0]].role != "measure"
    outcome = lead if is_outcome else None
    columns = [*([study.table[outcome.columns[0]]] if outcome else []), *columns][:MOST_COLUMNS]
    styles = {it.name: PERCENT if it.role != "measure" else style_of(it) for it in columns}
    if len(columns) < 2 or (lead and lead.is_tally):
        return None
    names = [it.name for it in columns]
    order = study.table.dated_by if study.table.series == [] else []
    only = _one_currency(study, columns)
    sheet = study.run(
        "relationships",
        f"Relationships between the measures{_scope(only)}",
        {},
        columns=[*names, *order],
        only=only,
        measures=names,
        order=order,
        latest=bool(study.table.series),
        outcome=outcome,
        has_lead=lead is not None,
        bars={name: bar_labels(style, "y") for name, style in styles.items()},
        axes={name: axis("", style) for name, style in styles.items()},
        amounts={it.name: _is_a_size(it, study.table) for it in columns},
        obvious=[(a.name, b.name) for a, b in combinations(columns, 2) if _is_obvious(a, b)],
    )
    if not sheet.rows:
        return None
    clear = [
        row
        for row in sheet.rows[1:MOST_PAIRS_TOLD]
        if sheet.figure("p-value", row) < CLEAR and sheet.figure("Effect", row)
    ]
    first, second = sheet.label("First"), sheet.label("Second")
    clear = [row for row in clear if sheet.text("First", row) == sheet.text("First")]
    is_outcome = is_outcome and sheet.text("First") == names[0]
    subject = f"the “{first}” rate" if is_outcome else first
    rises = "higher" if sheet.figure("Rank correlation") > 0 else "lower"
    return sheet.trial(
        "relationship",
        f"There is a relationship between {first} and {second}.",
        [_related(sheet, row, bool(order), styles) for row in [0, *clear]],
        headline=f"{subject} moves {'with' if rises == 'higher' else 'against'} {second}"
        if order
        else f"{subject} is {rises} where {second} is higher",
        otherwise="No measure is clearly related to another, leaving obvious pairs aside",
        measure=first,
        about=second,
        action=""
        if order
        else f"Set separate expectations of {subject} for high and low {second}, and test the link"
        " before treating it as a cause.",
    )


def _related(sheet: Sheet, row: int, in_changes: bool, styles: dict[str, CellFormat]) -> Claim:
    first, second = (sheet.label(side, row) for side in ("First", "Second"))
    if sheet.has("Up to", row):

        def told(column: str, side: str) -> Piece:
            at = sheet.at(row, column)
            return Named(at, format_cell(sheet.value(at), styles[sheet.text(side, row)]))

        is_outcome = sheet.script.schema[sheet.text("First", row)].role != "measure"
        return sheet.say(
            f"The “{first}” rate is " if is_outcome else f"{titled('Average', first)} is ",
            told("Average then", "First"), f" with {second} at ", told("From", "Second"),
            " or more, against ", told("Average there", "First"), " at ",
            told("Up to", "Second"), " or less",
        )  # fmt: skip
    is_positive = sheet.figure("Rank correlation", row) > 0
    if in_changes:
        link = f"When {second} rises, {first} tends to {'rise' if is_positive else 'fall'}"
    else:
        link = (
            f"Where {second} is higher, {first} tends to be {'higher' if is_positive else 'lower'}"
        )
    return sheet.say(link, " (rank correlation ", sheet.at(row, "Rank correlation"), ")")


def _is_a_size(column: Column, table: Table) -> int:
    """2 if it surely grows with the size of what a row stands for, and 1 if it may."""
    if column.type != "number":
        return 0
    is_wide = 0 < 20 * float(column.minimum or 0) < float(column.maximum or 0)
    may_be = column.additive or (is_wide and bool(table.named_by) and not is_rate(column))
    return 2 if adds_up(column) or column.is_level else int(may_be)


def _is_obvious(first: Column, second: Column) -> bool:
    """Parts of one sale grow with its size, and the low and high of one thing move together."""
    a, b = (set(words(it.name)) - CURRENCY_WORDS for it in (first, second))
    for one, other in ((first, second), (second, first)):
        if one.ratio and other.name in (one.ratio.numerator, one.ratio.denominator):
            return True
    if a < b or b < a:  # Such as deaths, and deaths per million.
        return True
    is_demand = "price" in a | b and bool(QUANTITY_WORDS & (a | b))
    is_ledger = all(it & LEDGER_WORDS and len(it - LEDGER_WORDS - {"unit"}) == 0 for it in (a, b))
    return (is_ledger and not is_demand) or a - VARIANT_WORDS - {"price"} == b - VARIANT_WORDS - {
        "price"
    }


def clusters(study: Study, columns: Sequence[Column]) -> Trial | None:
    rows = study.table.rows
    columns = [it for it in columns if it.distinct >= CONTINUOUS and it.missing < rows / 5]
    columns = columns[:MOST_CLUSTERED]
    if len(columns) < 2:
        return None
    names, only = [it.name for it in columns], _one_currency(study, columns)
    formats = {f"Median {it.name}": it.format for it in columns} | {"Share of rows": PERCENT}
    title = f"Natural groups of rows{_scope(only)}"
    # A list nearly as long as the table would predict any grouping.
    known = [it.name for it in study.labels if it.distinct <= rows / 5][:MOST_COLUMNS]
    sheet = study.run(
        "clusters", title, formats, columns=[*names, *known], only=only, measures=names,
        categories=known,
    )  # fmt: skip
    if not sheet.rows:
        return None
    by = listed([spaced(name) for name in names])
    claims = [
        sheet.say(
            f"The rows fall into separate groups by {by}, the largest holding ",
            sheet["Share of rows"],
        )
    ]
    for row in sheet.rows:
        medians: list[Piece] = [
            [f"{spaced(name)} ", sheet.at(row, f"Median {name}")] for name in names
        ]
        claims.append(sheet.say(
            sheet.at(row, "Group"), " (", sheet.at(row, "Share of rows"), ") has median ",
            joined(medians),
        ))  # fmt: skip
    return sheet.trial(
        "clusters",
        f"The rows fall into separate groups by {by}.",
        claims,
        headline="Natural groups",
        otherwise=f"The rows do not fall into separate groups by {by}",
        action="Treat the natural groups separately, since an overall average describes none well.",
    )


def _one_currency(study: Study, columns: Sequence[Column]) -> Filter | None:
    return next(filter(None, (commonest_currency(it, study.table) for it in columns)), None)


def _scope(only: Filter | None) -> str:
    return f" in {only.values[0]}" if only else ""

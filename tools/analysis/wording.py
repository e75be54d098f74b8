"""A plan and its parts in plain words."""

import re

from tools.analysis.periods import filter_span
from tools.analysis.plan import Derived, Filter, Group, Measure, Plan, Term
from tools.analysis.schema import Schema
from tools.evidence import Cell
from tools.figures import format_cell
from tools.parsing.months import MONTHS
from tools.strings import capitalise_first
from tools.tables.table import Table

AGGREGATES = {
    "sum": "Total",
    "mean": "Average",
    "median": "Median",
    "min": "Lowest",
    "max": "Highest",
    "latest": "Latest",
    "count": "Count of",
    "distinct": "Number of different",
    "range": "Range of",
    "std": "Sample standard deviation of",
    "population std": "Population standard deviation of",
    "var": "Variance of",
    "skew": "Skewness of",
    "kurtosis": "Excess kurtosis of",
}
TESTS = {"is": "is", ">": "is over", ">=": "is at least", "<": "is under", "<=": "is at most"}
DATE_TESTS = {"is": "is", ">": "is after", ">=": "is from", "<": "is before", "<=": "is up to"}
OPERATORS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
ROWS = "Number of rows"


def join_items(items: list[str], joiner: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def in_sentence(label: str) -> str:
    """A label without its opening capital, unless its first word is an abbreviation."""
    return label[:1].lower() + label[1:] if label[1:2].islower() else label


def term_label(term: Term, schema: Schema) -> str:
    if term.column is None:
        label = ROWS
    elif term.grain:
        label = f"Number of {term.grain}s with data"
    elif term.aggregate == "percentile":
        label = f"Percentile {term.percentile:g} of {term.column}"
    else:
        word = AGGREGATES[term.aggregate]
        name = f"({term.column})" if any(f" {it} " in term.column for it in "+−×÷") else term.column
        is_said = term.column.lower().startswith(word.lower())
        label = capitalise_first(term.column) if is_said else f"{word} {name}"
    if term.weight:
        label += f" weighted by {term.weight}"
    return f"{label} where {conditions(term.where, schema)}" if term.where else label


def formula(measure: Measure, schema: Schema) -> str:
    return " ÷ ".join(in_sentence(term_label(term, schema)) for term in measure.terms)


def measure_label(measure: Measure, schema: Schema) -> str:
    if measure.is_share and not measure.label:
        whole = in_sentence(term_label(measure.but(where=[]), schema)) if measure.column else "rows"
        return f"Share of {whole} where {conditions(measure.where, schema)}"
    return measure.label or capitalise_first(formula(measure, schema))


def group_label(group: Group) -> str:
    return capitalise_first(group.grain) if group.grain else group.column


def derived_label(derived: Derived) -> str:
    left, right = (format_cell(side) for side in (derived.left, derived.right))
    return f"{left} {OPERATORS[derived.operator]} {right}"


def filter_label(test: Filter, schema: Schema) -> str:
    column = schema[test.column]
    values = [format_cell(value, column.format) for value in test.values]
    is_date = column.type == "date"
    if test.test == "between":
        span = filter_span(test.but(negate=False)) if is_date else None
        said = (
            f"is {during(test.label or str(span))}" if span else f"is between {join_items(values)}"
        )
    elif test.test == "contains":
        said = f"is like {join_items([f'“{value}”' for value in values], 'or')}"
    elif test.test in ("missing", "outlier"):
        said = "is blank" if test.test == "missing" else "is an outlier"
    else:
        said = f"{(DATE_TESTS if is_date else TESTS)[test.test]} {join_items(values, 'or')}"
    return f"{test.column} {said.replace('is', 'is not', 1) if test.negate else said}"


def lapsed_filter(test: Filter, table: Table) -> str:
    values = test.label or join_items([str(value) for value in test.values])
    which = f" ({'not ' * test.negate}{values})" if values else ""
    return (
        f"The filter on {test.column}{which} no longer applies; this is {table.label} without it."
    )


def conditions(filters: list[Filter], schema: Schema) -> str:
    return join_items([filter_label(test, schema) for test in filters])


def side_label(side: Filter, schema: Schema) -> str:
    """As short as it can be: "2024", "North", "Returned is Yes"."""
    is_name = side.test == "is" and not side.negate and all(map(_is_name, side.values))
    if is_name:
        return side.label or join_items([str(value) for value in side.values])
    return side.label if side.label and not side.negate else filter_label(side, schema)


def _is_name(value: Cell) -> bool:
    return isinstance(value, str) and value.lower() not in ("yes", "no", "y", "n", "true", "false")


def scope(plan: Plan, schema: Schema) -> str:
    """The filters as they follow a measure in a sentence."""
    periods = [during(test.label) for test in plan.filters if test.label and not test.negate]
    others = [test for test in plan.filters if not test.label or test.negate]
    when = f" {join_items(periods)}" if periods else ""
    return when + (f" where {conditions(others, schema)}" if others else "")


def title(plan: Plan, schema: Schema) -> str:
    labels = [measure_label(measure, schema) for measure in plan.measures]
    measures = join_items([in_sentence(label) for label in labels])
    columns = join_items(plan.columns)
    sides = " against ".join(side_label(side, schema) for side in reversed(plan.sides))
    subject = {
        "share": f"share of {measures}",
        "growth": f"change in {measures}",
        "rows": f"rows of {schema.table.name}"
        + (f" by {plan.columns[0]}" if plan.order and plan.columns else ""),
        "values": columns,
        "columns": f"gaps in {columns or schema.table.name}",
        "correlation": f"correlation {'with' if len(plan.columns) == 1 else 'of'} {columns}",
        "distribution": f"distribution of {columns}",
        "outliers": f"outliers in {columns}",
        "difference": f"difference in {measures}",
        "forecast": f"forecast of {measures}",
    }.get(plan.kind, measures)
    if plan.kind == "correlation" and not columns:
        subject = "correlations between the number columns"
    groups = join_items([group.grain or group.column for group in plan.groups])
    return (
        capitalise_first(subject)
        + (f" by {groups}" if groups else "")
        + (f", {sides}" if sides else "")
    )


def ranking_label(plan: Plan) -> str:
    end = "lowest" if plan.order == "ascending" else "highest"
    if plan.skip:
        return f"number {plan.skip + 1} from the {end}"
    if plan.limit is None:
        return f"{end} first"
    return f"the {end}" if plan.limit == 1 else f"the {plan.limit} {end}"


def thresholds(plan: Plan, schema: Schema) -> str:
    said = []
    for limit in plan.having:
        measure = plan.measures[limit.measure]
        value = format_cell(limit.value, schema.format_of(measure))
        said.append(f"{in_sentence(measure_label(measure, schema))} {TESTS[limit.test]} {value}")
    return join_items(said)


def during(period: str) -> str:
    if not re.match(r"\d\d? ", period):
        return f"in {period}"
    return f"from {period}" if " to " in period else f"on {period}"


def year_label(year_start: int) -> str:
    return f"the year starts in {MONTHS[year_start - 1]}"


def reading(plan: Plan, schema: Schema) -> str:
    """All that the plan does, so that a person can see whether it is what they asked."""
    parts = [title(plan, schema)]
    if plan.filters:
        parts.append(f"where {conditions(plan.filters, schema)}")
    if plan.having:
        verb = "counting" if plan.tally else "keeping"
        parts.append(f"{verb} those whose {thresholds(plan, schema)}")
    if plan.order:
        by = " by change" if plan.kind in ("compare", "growth") else ""
        each = f" in each {group_label(plan.groups[0])}" if plan.within else ""
        parts.append(ranking_label(plan) + by + (" in percent" if plan.relative else "") + each)
    extras = {"against a year before": plan.yearly, "as a running total": plan.cumulative}
    extras[f"for the next {plan.horizon}"] = plan.kind == "forecast"
    parts += [words for words, applies in extras.items() if applies]
    return " ".join(
        f"{capitalise_first(text)}." for text in [", ".join(parts), *_list_notes(plan, schema)]
    )


def _list_notes(plan: Plan, schema: Schema) -> list[str]:
    notes = [
        f"{measure.label} is {formula(measure, schema)}"
        for measure in plan.measures
        if measure.label and (measure.over or measure.column or measure.where)
    ]
    notes += [
        f"{derived.name} is {derived_label(derived)}"
        for derived in plan.derived
        if derived.name != derived_label(derived)
    ]
    notes += [f"{join.table} is looked up by {join.column}" for join in plan.joins]
    dated = [group.column for group in plan.groups if group.grain]
    dated += [side.column for side in plan.sides if schema[side.column].type == "date"]
    if dated and sum(column.type == "date" for column in schema.columns.values()) > 1:
        notes.append(f"Periods go by {dated[0]}")
    if plan.year_start > 1:
        periods = [test for test in plan.conditions if test.label.startswith("FY")]
        notes += [f"{test.label} is {filter_span(test.but(negate=False))}" for test in periods]
        if periods or plan.timeline:
            notes.append(f"{year_label(plan.year_start)} and is named after the year it ends in")
    return notes


def asked_of(question: str, table: Table) -> str:
    """The question, in words that hold it to this table."""
    return f"{question} (from {table.label})"

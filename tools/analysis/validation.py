"""Checks a plan against the tables, and says in one sentence what is wrong with it."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import ValidationError

from tools.analysis.periods import day_of
from tools.analysis.plan import AVERAGE, GROUPED, MEASURED, TIMELINE, Filter, Group, Plan, Term
from tools.analysis.schema import Schema
from tools.analysis.values import stored_values
from tools.errors import CitecrewError
from tools.evidence import Cell
from tools.parsing.months import MONTHS, WEEKDAYS
from tools.tables.table import Column, Table

VALUES_NEEDED = {"between": 2, ">": 1, ">=": 1, "<": 1, "<=": 1, "missing": 0, "outlier": 0}
TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
MOST_GROUPS = 4


def plan_from_json(data: Mapping[str, object]) -> Plan:
    try:
        return Plan.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise CitecrewError(f"Correct “{place}” in the analysis: {fault['msg']}.") from None


def check_plan(plan: Plan, tables: Sequence[Table], folder: Path | None) -> Plan:
    """The plan, with each filter's values as the table stores them."""
    schema = Schema(plan, tables)
    for name in plan.named_columns():
        schema[name]
    _check_shape(plan)
    for term in plan.terms:
        _check_term(term, schema)
        if term.aggregate == "sum" and (own := schema.repeated.get(term.column or "")):
            raise CitecrewError(
                f"{term.column} belongs to {own.name}, and would count once for each row of"
                f" {schema.table.name}; ask for its total on its own."
            )
    for group in plan.groups:
        if group.grain:
            _need(schema[group.column], "date", f"Grouping by {group.grain}")
    if plan.kind in ("correlation", "distribution", "outliers"):
        for name in plan.columns:
            if plan.kind != "correlation" or schema[name].distinct != 2:
                _need(schema[name], "number", "This analysis")

    def type_filters(filters: list[Filter]) -> list[Filter]:
        return [_type_filter(test, schema, folder) for test in filters]

    measures = [
        measure.but(
            where=type_filters(measure.where),
            over=measure.over and measure.over.but(where=type_filters(measure.over.where)),
        )
        for measure in plan.measures
    ]
    return plan.but(
        table=schema.table.variable,
        filters=type_filters(plan.filters),
        sides=type_filters(plan.sides),
        measures=measures,
        groups=[*plan.groups, *_currency_groups(plan, schema)],
    )


def _check_shape(plan: Plan) -> None:
    kind, groups, measures = plan.kind, plan.groups, plan.measures
    is_ranked = bool(plan.order or plan.limit or plan.skip)
    is_plain_mean = len(measures) == 1 and (
        (measures[0].aggregate == "mean" and not measures[0].weight and not measures[0].over)
        or (measures[0].aggregate == "count" and measures[0].where and measures[0].percent)
    )
    faults = {
        "Choose something to measure.": kind in MEASURED and not measures,
        f"An analysis of {kind} takes columns, so leave out the measures.": (
            kind not in MEASURED and measures
        ),
        "Choose a column to analyse.": (
            kind in ("values", "distribution", "outliers") and not plan.columns
        ),
        "Look for outliers in one column at a time.": kind == "outliers" and plan.columns[1:],
        f"Group by at most {MOST_GROUPS} different things.": (
            len(groups) > MOST_GROUPS or len(set(groups)) < len(groups)
        ),
        f"An analysis of {kind} cannot be grouped; filter it instead.": (
            kind not in GROUPED and groups
        ),
        "Name two periods or values to compare.": len(plan.sides)
        != (2 if kind == "compare" else 0),
        "A share needs a total or a count, and something to group it by.": (
            kind == "share" and not (groups and measures[:1] and measures[0].has_shares)
        ),
        f"Group by one of {', '.join(TIMELINE)} for this.": (
            (kind in ("growth", "forecast") or plan.cumulative) and not plan.timeline
        ),
        "A running total needs a total or a count.": (
            plan.cumulative and not (measures and measures[0].adds_up)
        ),
        "Forecast one measure at a time, with no other grouping; filter to pick a group.": (
            kind == "forecast" and len(groups) + len(measures) != 2
        ),
        "A test of difference needs one average or rate, and one grouping.": (
            kind == "difference" and not (len(groups) == 1 and is_plain_mean)
        ),
        "A pivot needs two groupings and one measure.": (
            plan.pivot and (kind, len(groups), len(measures)) != ("summary", 2, 1)
        ),
        "A pie shows the parts of a total, and this is not one; ask for a bar chart.": (
            plan.style.chart == "pie"
            and not (measures and measures[0].has_shares and not plan.cumulative)
        ),
        "A limit within groups needs two groupings.": plan.within and len(groups) < 2,
        "Choose something to group by, so that there is something to rank or keep.": (
            kind in MEASURED and not groups and (is_ranked or plan.having or plan.tally)
        ),
        "A threshold must name one of the measures of a summary.": any(
            limit.measure >= len(measures) or kind not in ("summary", "share")
            for limit in plan.having
        ),
        f"An analysis of {kind} cannot be ranked; leave out the order and limit.": (
            is_ranked and kind in ("values", "distribution", "outliers", "difference", "forecast")
        ),
        "Choose a column to sort the rows by.": kind == "rows" and plan.order and not plan.columns,
    }
    for message, is_fault in faults.items():
        if is_fault:
            raise CitecrewError(message)


def _need(column: Column, kind: str, purpose: str) -> None:
    if column.type != kind:
        raise CitecrewError(f"{purpose} needs a {kind} column, and {column.name} is not one.")


def _check_term(term: Term, schema: Schema) -> None:
    if term.column is None:
        if term.aggregate != "count":
            raise CitecrewError(f"Choose a column to take the {term.aggregate} of.")
        return
    column = schema[term.column]
    is_date_end = column.type == "date" and term.aggregate in ("min", "max")
    if term.aggregate not in ("count", "distinct") and not is_date_end:
        _need(column, "number", f"The {term.aggregate}")
    if term.grain:
        _need(column, "date", "Counting periods")
    if term.weight:
        _need(schema[term.weight], "number", "A weight")
        if term.aggregate != "mean":
            raise CitecrewError("Only an average can be weighted; leave out the weight.")


def _currency_groups(plan: Plan, schema: Schema) -> list[Group]:
    """Amounts in several currencies are added up only within each."""
    amounts = [term.column for term in plan.terms if term.aggregate not in ("count", "distinct")]
    units = dict.fromkeys(schema[name].unit_column for name in amounts if name)
    fixed = {group.column for group in plan.groups}
    fixed |= {test.column for test in plan.filters if len(test.values) == 1 and not test.negate}
    return [Group(column=unit) for unit in units if unit and unit not in fixed]


def _type_filter(test: Filter, schema: Schema, folder: Path | None) -> Filter:
    column = schema[test.column]
    needed = VALUES_NEEDED.get(test.test)
    if len(test.values) != (max(len(test.values), 1) if needed is None else needed):
        count = "one or more" if needed is None else needed
        raise CitecrewError(f"Give the filter “{test.test}” on {column.name} {count} values.")
    if test.part:
        _need(column, "date", f"A filter on the {test.part}")
        names = WEEKDAYS if test.part == "weekday" else MONTHS
        if test.test != "is" or not set(test.values) <= set(names):
            raise CitecrewError(f"Filter the {test.part} with “is” and a name like {names[0]}.")
        return test
    if test.test == "contains":
        _need(column, "text", "“contains”")
        return test.but(values=[str(value) for value in test.values])
    if test.test == "outlier" or (needed and column.type != "date"):
        _need(column, "number", f"The filter “{test.test}”")
    if column.type == "text" and test.values:
        return test.but(
            values=_match_spellings(test, stored_values(*schema.origins[column.name], folder))
        )
    return test.but(values=[_convert_value(value, column, test) for value in test.values])


def _match_spellings(test: Filter, stored: tuple[str, ...] | None) -> list[Cell]:
    spellings: list[Cell] = []
    for value in map(str, test.values):
        wanted = value.strip().casefold()
        found = [value] if stored is None else [it for it in stored if it.casefold() == wanted]
        if not found and value not in (stored or ()):
            examples = ", ".join((stored or ())[:5])
            raise CitecrewError(f"{test.column} has no “{value}”; use a value like {examples}.")
        spellings += found or [value]
    return list(dict.fromkeys(spellings))


def _convert_value(value: Cell, column: Column, test: Filter) -> Cell:
    text = str(value).strip().lower()
    try:
        if column.type == "date":
            return day_of(text).isoformat()
        if column.type == "boolean":
            return TRUTH[text]
        if text == AVERAGE and VALUES_NEEDED.get(test.test) == 1:
            return AVERAGE
        number = int(text) if text.lstrip("-").isdigit() else float(text)
        if math.isfinite(number):
            return int(number) if number == int(number) else number
    except (KeyError, ValueError):
        pass
    example = {"date": "2025-03-31", "boolean": "yes"}.get(column.type, "1250.5")
    raise CitecrewError(f"“{value}” does not suit {column.name}; write a value like {example}.")

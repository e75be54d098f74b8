"""Turns a typed plan into one query, which leaves pandas as few rows as will give the same answer.

The database joins, derives and filters. Where the measures allow, it also folds the rows that
agree in every other way into one, which holds their sums and their number.
"""

from dataclasses import dataclass
from itertools import takewhile

from tools.analysis.plan import AVERAGE, Filter, Plan
from tools.analysis.schema import Schema, find_table
from tools.database_table import DatabaseTable
from tools.databases.expressions import Phrases
from tools.tables.names import find_unused_name
from tools.tables.table import ColumnType, Table

FOLDED_KINDS = ("summary", "share", "growth", "compare", "forecast", "values")
FOLDED_AGGREGATES = ("count", "sum", "mean", "min", "max", "range", "distinct")


@dataclass(frozen=True)
class Pushed:
    sql: str
    types: dict[str, ColumnType]
    rest: Plan
    """What is left to do with the result."""
    tally: str = ""
    """If each row stands for several, the column that says how many."""
    total: str = ""
    """If only the leading rows are fetched, the column that says how many passed the filters."""


class Source:
    """The plan's table with its look-ups, and SQL for each column that the plan can name."""

    def __init__(self, plan: Plan, schema: Schema) -> None:
        table = schema.table
        assert isinstance(table, DatabaseTable)
        self.plan, self.schema, self.table = plan, schema, table
        self.phrases = phrases = Phrases(table.dialect)
        self.clause = f"FROM {phrases.table(table.listing)} AS {phrases.label(table.variable)}"
        for join in plan.joins:
            other = find_table(join.table, schema.tables)
            assert isinstance(other, DatabaseTable)
            # The keys stay bare: without their index, SQLite and MySQL try every pair of rows.
            is_stored = join.column in schema.origins
            own = self.find_stored_name(join.column) if is_stored else self.cell(join.column)
            self.clause += (
                f" LEFT JOIN {phrases.table(other.listing)} AS {phrases.label(other.variable)}"
                f" ON {own} = {self._locate(other, join.key)[0]}"
            )

    def cell(self, name: str) -> str:
        if name in self.schema.origins:
            return self._read(*self.schema.origins[name])
        derived = next(it for it in self.plan.derived if it.name == name)
        sides = [
            self.cell(it) if isinstance(it, str) else self.phrases.value(it)
            for it in (derived.left, derived.right)
        ]
        are_dates = isinstance(derived.left, str) and self.schema[derived.left].type == "date"
        return self.phrases.formula(derived, sides, are_dates)

    def day(self, name: str) -> str:
        return self.phrases.call("day", self.cell(name))

    def condition(self, test: Filter) -> str:
        return self.phrases.condition(test, self.cell(test.column), self.schema[test.column].type)

    def find_stored_name(self, name: str) -> str:
        return self._locate(*self.schema.origins[name])[0]

    def may_be_null(self, name: str) -> bool:
        is_own = name in self.schema.origins and self.schema.origins[name][0] is self.table
        is_required = is_own and name in self.table.listing.required
        return not is_required or self.cell(name) != self.find_stored_name(name)

    def _read(self, table: Table, name: str) -> str:
        column, declared = self._locate(table, name)
        return self.phrases.cell(column, table[name].type, declared)

    def _locate(self, table: Table, name: str) -> tuple[str, str]:
        assert isinstance(table, DatabaseTable)
        own, declared = table.find_declared(name)
        return f"{self.phrases.label(table.variable)}.{self.phrases.name(own)}", declared


def push_down(source: Source, needed: list[str]) -> Pushed:
    """`needed` are the columns that the plan's code would read from a file."""
    plan = source.plan
    # As in pandas, "above average" means among the rows that the filters before it keep.
    ordered = sorted(plan.filters, key=lambda test: test.test not in ("is", "between"))
    pushed = list(takewhile(_is_absolute, ordered))
    left = ordered[len(pushed) :]
    tests = [source.condition(test) for test in pushed]
    if plan.sides and not left and all(map(_is_absolute, plan.conditions)):
        tests.append(f"({' OR '.join(map(source.condition, plan.sides))})")
    clause = source.clause + (f" WHERE {' AND '.join(tests)}" if tests else "")
    # The code needs these again to tell which periods are incomplete.
    timed = [it for it in pushed if plan.timeline and it.column == plan.timeline.column]
    rest = plan.but(joins=[], derived=[], filters=[*timed, *left])
    if folded := _fold(source, rest, clause):
        return folded
    if plan.kind not in ("rows", "columns", "correlation"):
        only_used = set(plan.named_columns()) - set(rest.named_columns())
        ordering = {*source.table.dated_by, *(source.table.series or [])}
        needed = [name for name in needed if name not in only_used - ordering]
    columns = {name: source.cell(name) for name in needed}
    types = {name: source.schema[name].type for name in needed}
    if plan.kind == "rows" and plan.limit and not left:
        return _take_leading(source, rest, columns, types, clause, bool(tests))
    return Pushed(f"{_select(source, columns)} {clause}{_order(source, [])}", types, rest)


def select_everything(table: DatabaseTable) -> Pushed:
    plan = Plan(table=table.variable, kind="rows")
    return push_down(Source(plan, Schema(plan, [table])), [it.name for it in table.columns])


def _is_absolute(test: Filter) -> bool:
    """Whether a row passes or fails whatever the other rows hold."""
    return test.test != "outlier" and (test.test in ("is", "contains") or test.values != [AVERAGE])


def _fold(source: Source, rest: Plan, clause: str) -> Pushed | None:
    can_fold = rest.kind in FOLDED_KINDS and all(map(_is_absolute, rest.conditions))
    if not can_fold or any(it.weight or it.aggregate not in FOLDED_AGGREGATES for it in rest.terms):
        return None
    columns: dict[str, str] = {}
    apart: list[str] = []
    for place, name in enumerate(rest.named_columns(), 1):
        if (folded := _fold_column(source, rest, name, place)) is None:
            return None
        columns[name] = folded[0]
        apart += folded[1]
    types = {name: source.schema[name].type for name in columns}
    tally = find_unused_name("Rows", {name.lower() for name in source.schema.columns}, " ")
    sql = f"{_select(source, columns | {tally: 'COUNT(*)'})} {clause}"
    if apart:
        places = ", ".join(str(place) for place in range(1, len(columns) + 2))
        sql += f" GROUP BY {', '.join(dict.fromkeys(apart))} ORDER BY {places}"
    return Pushed(sql, types | {tally: "number"}, rest, tally=tally)


def _fold_column(source: Source, rest: Plan, name: str, place: int) -> tuple[str, list[str]] | None:
    """What stands for the column in a folded row, and what rows must share to be folded."""
    cell, kind = source.cell(name), source.schema[name].type
    terms = [it for it in rest.terms if it.column == name]
    aggregates = {it.aggregate for it in terms} - {"count"}
    grains = {it.grain for it in rest.groups if it.column == name}
    tests = [it for it in rest.conditions if it.column == name]
    is_key = bool(grains) or name in rest.columns
    # Rows with a gap stay apart from those without, since a measure may leave them out.
    gaps = [f"({cell} IS NULL)"] * source.may_be_null(name)
    if aggregates & {"sum", "mean"}:
        is_only_added = aggregates <= {"sum", "mean"} and not (is_key or tests)
        return (f"SUM({cell})", gaps) if is_only_added else None
    can_choose = kind == "number" or not (tests or kind == "boolean")
    if can_choose and not is_key and aggregates in (set(), {"min"}, {"max"}):
        # Any one value answers for the rest, if all of them pass the same tests.
        extreme = "MAX" if aggregates == {"max"} else "MIN"
        return f"{extreme}({cell})", [*gaps, *map(source.condition, tests)]
    is_by_day = grains.isdisjoint((None, "hour")) and all(it.grain for it in terms)
    if kind == "date" and is_by_day and name not in rest.columns:
        return source.day(name), [str(place)]
    if kind == "text" and source.table.dialect == "postgres":
        # Trimming each group, not each row, saves a third of the time.
        return cell, [source.phrases.call("text", source.find_stored_name(name))]
    return cell, [str(place)]


def _take_leading(
    source: Source,
    rest: Plan,
    columns: dict[str, str],
    types: dict[str, ColumnType],
    clause: str,
    is_filtered: bool,
) -> Pushed:
    most, order = rest.skip + (rest.limit or 0), []
    if rest.order and source.schema[rest.columns[0]].type not in ("number", "date"):
        # Databases sort text each in a way of their own.
        return Pushed(f"{_select(source, columns)} {clause}{_order(source, [])}", types, rest)
    total = find_unused_name("Rows", {name.lower() for name in source.schema.columns}, " ")
    select = _select(source, columns | {total: f"(SELECT COUNT(*) {clause})"})
    ending = f" LIMIT {most}"
    if rest.order:
        cell = source.cell(rest.columns[0])
        way, last, test = (
            ("ASC", "MAX", "<=") if rest.order == "ascending" else ("DESC", "MIN", ">=")
        )
        clause += f" {'AND' if is_filtered else 'WHERE'} {cell} IS NOT NULL"
        order = [f"{cell} {way}"]
        if rest.limit == 1:  # It keeps ties.
            leading = f"SELECT DISTINCT {cell} AS edge {clause} ORDER BY 1 {way} LIMIT {most}"
            clause += f" AND {cell} {test} (SELECT {last}(edge) FROM ({leading}) AS edges)"
            ending = ""
    sql = f"{select} {clause}{_order(source, order)}{ending}"
    return Pushed(sql, types | {total: "number"}, rest, total=total)


def _select(source: Source, columns: dict[str, str]) -> str:
    named = (f"{value} AS {source.phrases.label(name)}" for name, value in columns.items())
    return f"SELECT {', '.join(named)}"


def _order(source: Source, first: list[str]) -> str:
    """By the primary key, so that the same data gives the same rows in the same order."""
    order = [*first, *map(source.find_stored_name, source.table.listing.primary_key)]
    return f" ORDER BY {', '.join(order)}" if order else ""

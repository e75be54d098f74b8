"""Code that brings a table's columns into pandas, through DuckDB if the table is too large.

Where the measures allow, DuckDB first folds all the rows that agree in every other column into
one, which holds their sums and their number. The rest of the code then gives the same result.
"""

from math import prod

from tools.analysis.plan import AVERAGE, Plan
from tools.analysis.schema import Schema
from tools.sandbox.limits import fits_pandas
from tools.tables.sql import quote_name
from tools.tables.table import Table

ADDED = ("sum", "mean")
UNMOVED_BY_REPEATS = ("min", "max", "range", "distinct")
MOST_FOLDED_ROWS = 10_000_000
"""With more groups than this, DuckDB needs more memory than the plain columns would."""
USUAL_DAYS = 3650


def is_large(table: Table) -> bool:
    return not fits_pandas(table.rows, len(table.columns))


def load(table: Table, names: list[str]) -> str:
    if not is_large(table):
        return f"{table.variable}[{names!r}]"
    return _query(f"SELECT {', '.join(map(quote_name, names))} FROM {quote_name(table.variable)}")


def can_fold(plan: Plan, schema: Schema, names: list[str]) -> bool:
    added = _list_added_columns(plan)
    own = {column.name for column in schema.table.columns if column.type == "number"}
    derived = {it.name for it in plan.derived}
    needs_each_row = any(
        term.weight or term.aggregate not in ("count", *ADDED, *UNMOVED_BY_REPEATS)
        for term in plan.terms
    ) or any(test.test == "outlier" or test.values == [AVERAGE] for test in plan.conditions)
    # The sum of differences is the difference of sums; no other formula is so.
    is_linear = all(
        it.name in added and it.operator in "+-" and {it.left, it.right} <= own
        for it in plan.derived
        if it.name in plan.named_columns()
    )
    return (
        is_large(schema.table)
        and is_linear
        and not needs_each_row
        and added <= own | derived
        and added.isdisjoint(_kept_as_they_are(plan))
        and _most_rows_left(plan, schema.table, set(names) - added) <= MOST_FOLDED_ROWS
    )


def load_folded(plan: Plan, table: Table, names: list[str], tally: str) -> str:
    """`tally` names the new column of how many rows each one stands for."""
    added, days = _list_added_columns(plan), _wanted_by_day(plan, table)
    keys = {
        name: f"date_trunc('day', {quote_name(name)})" if name in days else quote_name(name)
        for name in names
        if name not in added
    }
    sums = {name: f"sum({quote_name(name)})::DOUBLE" for name in names if name in added}
    columns = [f"{value} AS {quote_name(name)}" for name, value in (keys | sums).items()]
    # Rows with a gap stay apart from those without, since a measure may leave them out.
    apart = [*keys.values(), *(f"{quote_name(name)} IS NULL" for name in sums)]
    return _query(
        f"SELECT {', '.join([*columns, f'count(*) AS {quote_name(tally)}'])}"
        f" FROM {quote_name(table.variable)}" + (f" GROUP BY {', '.join(apart)}" if apart else "")
    )


def _list_added_columns(plan: Plan) -> set[str]:
    names = {term.column for term in plan.terms if term.column and term.aggregate in ADDED}
    parts = [(it.left, it.right) for it in plan.derived if it.name in names]
    return names | {side for pair in parts for side in pair if isinstance(side, str)}


def _wanted_by_day(plan: Plan, table: Table) -> set[str]:
    """The dates whose time of day does not matter."""
    timed = {group.column for group in plan.groups if group.grain in (None, "hour")}
    timed |= {term.column for term in plan.terms if term.column}
    return {column.name for column in table.columns if column.type == "date"} - timed


def _most_rows_left(plan: Plan, table: Table, keys: set[str]) -> int:
    days = _wanted_by_day(plan, table)
    return prod(
        min(column.distinct, USUAL_DAYS) if column.name in days else column.distinct
        for column in table.columns
        if column.name in keys
    )


def _kept_as_they_are(plan: Plan) -> set[str | None]:
    return {
        *(group.column for group in plan.groups),
        *(test.column for test in plan.conditions),
        *(join.column for join in plan.joins),
        *(term.column for term in plan.terms if term.aggregate in UNMOVED_BY_REPEATS),
    }


def _query(sql: str) -> str:
    # By way of Arrow, text is not made into one Python object for each cell.
    return f"duckdb.sql({sql!r}).to_arrow_table().to_pandas()"

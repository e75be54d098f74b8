"""Facts that an answer turns on, asked of the database since its profile may not have them."""

from collections.abc import Callable, Iterable

import pyarrow as pa
import pyarrow.compute as pc

from tools.analysis.plan import Plan
from tools.analysis.schema import Schema
from tools.context import RunContext
from tools.database_table import DatabaseTable
from tools.databases.database import Database
from tools.databases.pushdown import Source
from tools.errors import CitecrewError
from tools.tables.profile import as_cell
from tools.tables.table import Column, Table


def check_key(database: Database, table: Table, key: str, context: RunContext) -> None:
    """A key that repeats would count rows more than once."""
    source = _make_source(table)
    if source.table.listing.primary_key == [key]:
        return
    cell = source.find_stored_name(key)
    sql = f"SELECT COUNT({cell}) - COUNT(DISTINCT {cell}) AS repeats {source.clause}"
    if database.fetch(sql, context).column(0)[0].as_py():
        raise CitecrewError(f"{key} repeats in {table.name}; join on a key that does not repeat.")


def with_current_range(
    column: Column,
    source: Source,
    database: Database,
    context: RunContext,
    cells: pa.ChunkedArray | None = None,
) -> Column:
    """Of a column of dates or years. `cells` are all its values, if they are at hand."""
    if cells is None:
        value = source.day(column.name) if column.type == "date" else source.cell(column.name)
        sql = f"SELECT {value} AS moment {source.clause} GROUP BY 1"
        cells = database.fetch(sql, context, {"moment": column.type}).column(0)
    ends = pc.min_max(cells).as_py()
    facts = {"minimum": as_cell(ends["min"]), "maximum": as_cell(ends["max"])}
    return column.model_copy(update=facts | {"distinct": pc.count_distinct(cells).as_py()})


def with_current_dates(
    schema: Schema,
    names: Iterable[str],
    open_database: Callable[[str], Database],
    context: RunContext,
) -> list[Table]:
    """The tables, with today's range for each of these columns that holds dates."""
    current = {it.variable: it for it in schema.tables}
    for name in dict.fromkeys(it for it in names if it in schema.origins):
        variable, own = schema.origins[name][0].variable, schema.origins[name][1]
        if isinstance(table := current[variable], DatabaseTable) and table[own].role == "date":
            database = open_database(table.connection)
            fresh = with_current_range(table[own], _make_source(table), database, context)
            columns = [fresh if it.name == own else it for it in table.columns]
            current[variable] = table.model_copy(update={"columns": columns})
    return list(current.values())


def _make_source(table: Table) -> Source:
    plan = Plan(table=table.variable)
    return Source(plan, Schema(plan, [table]))

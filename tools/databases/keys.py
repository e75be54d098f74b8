"""The keys that a database declares between its tables."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from tools.analysis.plan import Join, Plan
from tools.analysis.schema import Schema
from tools.database_table import DatabaseTable, ForeignKey
from tools.errors import CitecrewError
from tools.tables.table import Table


def describe_keys(tables: Sequence[Table]) -> list[str]:
    return [
        f"{table.name}.{'+'.join(key.columns)} refers to {key.full_name}.{'+'.join(key.keys)},"
        " as the database declares."
        for table in tables
        if isinstance(table, DatabaseTable)
        for key in table.listing.foreign_keys
    ]


def find_declared_lookups(table: Table, tables: Sequence[Table]) -> list[Join]:
    """A table that two keys lead to is left out, since only the person knows which is meant."""
    schema = Schema(Plan(table=table.variable), tables)
    joins, reached = [], [table]
    for current in reached:
        for key, other in _follow_keys(current, tables):
            wanted = (current.variable, key.columns[0])
            names = [n for n, (it, own) in schema.origins.items() if (it.variable, own) == wanted]
            if names and other not in reached:
                with suppress(CitecrewError):
                    schema.join(
                        join := Join(table=other.variable, column=names[0], key=key.keys[0])
                    )
                    joins.append(join)
                    reached.append(other)
    return joins


def has_declared_keys(table: Table) -> bool:
    return isinstance(table, DatabaseTable) and bool(table.listing.foreign_keys)


def _follow_keys(table: Table, tables: Sequence[Table]) -> Iterator[tuple[ForeignKey, Table]]:
    if not isinstance(table, DatabaseTable):
        return
    beside = [it for it in tables if isinstance(it, DatabaseTable)]
    named = {it.name: it for it in beside if it.connection == table.connection}
    targets = [key.full_name for key in table.listing.foreign_keys]
    for key in table.listing.foreign_keys:
        is_plain = len(key.columns) == len(key.keys) == targets.count(key.full_name) == 1
        if is_plain and key.full_name in named:
            yield key, named[key.full_name]

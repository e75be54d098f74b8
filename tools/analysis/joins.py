"""Which tables each table can look things up in, and which of those a plan really needs."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from tools.analysis.plan import Join, Plan
from tools.analysis.schema import Schema
from tools.errors import CitecrewError
from tools.tables.keys import Key, likely_keys
from tools.tables.table import Table

LOWEST_MATCH = 0.8


def lookups(tables: Sequence[Table], folder: Path | None) -> dict[str, list[Join]]:
    """By variable. Only a key that does not repeat is used, so no join multiplies rows."""
    keys = (
        _keys(tuple(it.model_dump_json() for it in tables), folder) if folder and tables[1:] else []
    )
    return {table.variable: _reachable(table, tables, keys) for table in tables}


@lru_cache(maxsize=16)
def _keys(tables: tuple[str, ...], folder: Path) -> list[Key]:
    found = likely_keys([Table.model_validate_json(table) for table in tables], folder)
    found = [key for key in found if key.right_unique and key.match_rate >= LOWEST_MATCH]
    backwards = [
        key.model_copy(
            update={
                "left": key.right,
                "left_column": key.right_column,
                "right": key.left,
                "right_column": key.left_column,
            }
        )
        for key in found
        if key.left_unique
    ]
    return found + backwards


def _reachable(table: Table, tables: Sequence[Table], keys: list[Key]) -> list[Join]:
    schema = Schema(Plan(table=table.variable), tables)
    joins: list[Join] = []
    reached = [table.variable]
    for variable in reached:
        for key in keys:
            names = [
                name
                for name, (origin, own) in schema.origins.items()
                if (origin.variable, own) == (variable, key.left_column)
            ]
            if key.left != variable or key.right in reached or not names:
                continue
            join = Join(table=key.right, column=names[0], key=key.right_column)
            try:
                schema.join(join)
            except CitecrewError:
                continue
            joins.append(join)
            reached.append(key.right)
    return joins


def prune_plan(plan: Plan, schema: Schema) -> Plan:
    """Without the joins and derived columns that it does not use."""
    names = plan.named_columns()
    plan = plan.but(derived=[derived for derived in plan.derived if derived.name in names])
    origins = {name: schema.origins[name] for name in names if name in schema.origins}
    for join in reversed(plan.joins):
        if all(table.variable != join.table for table, _ in origins.values()):
            shorter = plan.but(joins=[it for it in plan.joins if it is not join])
            # A column's name depends on the names before it, so a join may be needed for that.
            try:
                kept = Schema(shorter, schema.tables).origins
            except CitecrewError:
                continue
            if all(kept.get(name) == origin for name, origin in origins.items()):
                plan = shorter
    return plan

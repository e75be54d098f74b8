"""The tables, columns and keys that a database declares."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa
from sqlalchemy.engine.reflection import ObjectKind

from tools.database_table import ForeignKey, Listing


def list_names(inspector: sa.Inspector) -> list[tuple[str, str]]:
    """Each table by its schema, and those of the connection's own schema also by none."""
    names = []
    for schema in _list_schemas(inspector):
        found = [*inspector.get_table_names(schema), *inspector.get_view_names(schema)]
        if inspector.dialect.name == "postgresql":
            found += inspector.get_materialized_view_names(schema)
            found += inspector.get_foreign_table_names(schema)  # type: ignore[attr-defined]
        ways = [schema] if schema else ["", inspector.default_schema_name or "main"]
        names += [(way, name) for way in ways for name in found]
    return names


def list_tables(inspector: sa.Inspector, estimates: Mapping[tuple[str, str], int]) -> list[Listing]:
    listings, own = [], inspector.default_schema_name or ""
    for schema in _list_schemas(inspector):
        primary = inspector.get_multi_pk_constraint(schema)
        foreign = inspector.get_multi_foreign_keys(schema)
        # PostgreSQL's search path may reach the tables of other schemas too.
        named = own if not schema and inspector.dialect.name == "postgresql" else schema
        for (_, name), columns in inspector.get_multi_columns(named, kind=ObjectKind.ANY).items():
            key = primary.get((schema, name))
            keys = [
                ForeignKey(
                    columns=it["constrained_columns"],
                    schema_name="" if it["referred_schema"] == own else it["referred_schema"] or "",
                    table=it["referred_table"],
                    keys=it["referred_columns"],
                )
                for it in foreign.get((schema, name), [])
            ]
            listing = Listing(
                schema_name=schema or "",
                name=name,
                types={it["name"]: _name_type(it["type"], inspector) for it in columns},
                required=[it["name"] for it in columns if not it["nullable"]],
                primary_key=key["constrained_columns"] if key else [],
                foreign_keys=keys,
                estimated_rows=max(0, estimates.get((schema or own, name), 0)) or None,
            )
            listings.append(listing)
    return sorted(listings, key=lambda it: (it.schema_name, it.name))


def list_duckdb_tables(connection: Any) -> list[Listing]:
    def select(columns: str, source: str) -> list[Any]:
        place = "if(schema_name = 'main', '', schema_name), table_name"
        where = "database_name = current_database()"
        rows = connection.execute(f"SELECT {place}, {columns} FROM {source}() WHERE {where}")
        return [((schema, name), *rest) for schema, name, *rest in rows.fetchall()]

    found: dict[tuple[str, str], dict[str, Any]] = {}
    described = select("column_name, data_type, is_nullable, internal", "duckdb_columns")
    for table, column, kind, is_nullable, is_internal in described:
        if not is_internal:
            facts = found.setdefault(table, {"types": {}, "required": [], "foreign_keys": []})
            facts["types"][column] = _without_values(kind)
            facts["required"] += [] if is_nullable else [column]
    for table, rows in select("estimated_size", "duckdb_tables"):
        found[table]["estimated_rows"] = rows
    wanted = "constraint_type, constraint_column_names, referenced_table, referenced_column_names"
    for table, kind, columns, other, keys in select(wanted, "duckdb_constraints"):
        if kind == "PRIMARY KEY":
            found[table]["primary_key"] = columns
        elif kind == "FOREIGN KEY":
            key = ForeignKey(columns=columns, schema_name=table[0], table=other, keys=keys)
            found[table]["foreign_keys"].append(key)
    return [Listing(schema_name=it[0], name=it[1], **found[it]) for it in sorted(found)]


def _list_schemas(inspector: sa.Inspector) -> list[str | None]:
    """Elsewhere than in PostgreSQL, the address names the one schema that is meant."""
    if inspector.dialect.name != "postgresql":
        return [None]
    left_out = (inspector.default_schema_name, "information_schema")
    return [None, *(name for name in inspector.get_schema_names() if name not in left_out)]


def _name_type(kind: sa.types.TypeEngine[Any], inspector: sa.Inspector) -> str:
    try:
        return _without_values(kind.compile(inspector.dialect))
    except sa.exc.CompileError:
        return ""


def _without_values(declared: str) -> str:
    """An enumeration's type lists its cells, which a model may not be allowed to see."""
    return declared.partition("(")[0] if "'" in declared else declared

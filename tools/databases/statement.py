"""Lets through one statement that only reads the database's own tables.

It is the first of two guards. The second is the read-only connection of `drivers.py`.
"""

import logging
from collections.abc import Collection
from typing import cast

import sqlglot
from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers
from sqlglot.optimizer.scope import traverse_scope

from tools.errors import CitecrewError

# It would log each statement that it does not know, with whatever that holds.
logging.getLogger("sqlglot").setLevel(logging.CRITICAL)

LONGEST_STATEMENT = 100_000
ONLY_READS = "Only reading is possible; write one SELECT statement"
NOT_READING = (
    exp.DML, exp.DDL, exp.Command, exp.Into, exp.Lock, exp.Hint, exp.Parameter,
    exp.SessionParameter, exp.Placeholder, exp.NextValueFor, exp.ReadCSV, exp.ReadParquet,
)  # fmt: skip
HARMLESS = frozenset({
    "addtime", "adddate", "age", "array_position", "btrim", "cardinality", "clock_timestamp",
    "date_part", "datepart", "datetime", "epoch_ms", "every", "field", "find_in_set", "from_days",
    "gcd", "isfinite", "isodow", "isoyear", "json_array_length", "json_unquote", "json_valid",
    "jsonb_array_elements", "jsonb_array_elements_text", "jsonb_array_length", "jsonb_typeof",
    "julianday", "mad", "make_date", "makedate", "now", "num_nonnulls", "num_nulls",
    "octet_length", "period_diff", "printf", "product", "regexp_match", "regexp_matches",
    "regexp_split_to_array", "regexp_split_to_table", "row", "sec_to_time", "std", "strftime",
    "strip_accents", "subdate", "subtime", "time_bucket", "time_format", "time_to_sec", "timediff",
    "timestampadd", "timezone", "total", "try_strptime", "unix_timestamp", "unixepoch", "weekday",
    "yearweek",
})  # fmt: skip
"""Of the functions that sqlglot does not know, and that could therefore do anything."""


class Refused(CitecrewError):
    """The statement was never sent, so the message holds no cell value."""


def parse_statement(sql: str, dialect: str) -> exp.Query:
    if len(sql) > LONGEST_STATEMENT:
        raise Refused(f"The SQL is longer than {LONGEST_STATEMENT:,} characters; shorten it.")
    try:
        parsed = sqlglot.parse(sql, read=dialect)
    except (SqlglotError, RecursionError) as error:
        first = error.errors[0] if isinstance(error, ParseError) and error.errors else {}
        near = f" near “{first['highlight']}” on line {first['line']}" if first else ""
        raise Refused(f"The SQL cannot be read{near}; write one SELECT statement.") from None
    statements = [it for it in parsed if it and not isinstance(it, exp.Semicolon)]
    if len(statements) != 1 or not isinstance(statement := statements[0], exp.Query):
        raise Refused(f"{ONLY_READS}.")
    for node in statement.walk():
        if isinstance(node, NOT_READING):
            raise Refused(f"{ONLY_READS}, with no INTO, lock, hint, variable, file or change.")
        is_foreign = isinstance(node, exp.Func) and isinstance(node.parent, exp.Dot)
        is_foreign = is_foreign and node.arg_key == "expression"
        is_unknown = isinstance(node, exp.Anonymous | exp.AnonymousAggFunc)
        if is_foreign or (is_unknown and node.name.lower() not in HARMLESS):
            raise Refused(
                f"The function {node.name[:60]} is not known to only read; use standard functions."
            )
    return statement


def check_tables(statement: exp.Query, dialect: str, known: Collection[tuple[str, str]]) -> None:
    """`known` holds each schema and name. So no system table, file or other database is read."""
    allowed = {(schema.lower(), name.lower()) for schema, name in known}
    statement = normalize_identifiers(statement.copy(), dialect=dialect)
    try:
        scopes = traverse_scope(statement)
    except SqlglotError:
        raise Refused("The SQL cannot be read; give each subquery a name of its own.") from None
    own = {
        id(table)
        for scope in scopes
        for table in scope.tables
        if not table.db and table.name in scope.cte_sources
    }
    for table in statement.find_all(exp.Table):
        is_function = isinstance(table.this, exp.Func) and not table.db
        is_listed = not table.catalog and (table.db.lower(), table.name.lower()) in allowed
        if not (is_function or is_listed or id(table) in own):
            name = ".".join(part.name for part in table.parts)[:200]
            raise Refused(f"The database has no table {name} that may be read; check the name.")


def list_attributes(statement: exp.Query) -> list[str]:
    """The names that follow a dot. PostgreSQL reads `x.f` as `f(x)` if there is no such column."""
    names = [it.name for it in statement.find_all(exp.Column) if it.table]
    return [name.lower() for name in (*names, *(it.name for it in statement.find_all(exp.Dot)))]


def write_statement(statement: exp.Query, dialect: str) -> str:
    """What is sent is written anew from the tree, so nothing hides in a comment."""
    try:
        if dialect == "sqlite":
            statement = cast(exp.Query, statement.transform(_quote_as_name))
        return statement.sql(dialect=dialect, pretty=True, comments=False)
    except (SqlglotError, RecursionError):
        raise Refused("The SQL is nested too deeply; split it into steps.") from None


def _quote_as_name(node: exp.Expr) -> exp.Expr:
    """SQLite takes a "name" that it does not know for text, and would add it up as nought."""
    is_bare = isinstance(node.parent, exp.Column) and not node.parent.table
    if isinstance(node, exp.Identifier) and node.quoted and is_bare:
        return exp.Var(this="`" + node.name.replace("`", "``") + "`")
    return node

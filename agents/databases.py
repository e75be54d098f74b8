"""A run's connected databases: running SQL on them, as evidence that later code can build on."""

import ast
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from agents.draft import Draft
from agents.run import Run
from tools.database_table import DatabaseTable, FetchedTable
from tools.errors import CitecrewError
from tools.evidence import Computation, Query
from tools.records import Record
from tools.sandbox.conventions import TABLES_FOLDER
from tools.sandbox.session import Session
from tools.tables.names import variable_name
from tools.tables.table import Table

if TYPE_CHECKING:
    from tools.databases.analysis import Analyser

MOST_EXAMINED = 6


class _Fetched(Record):
    tables: list[FetchedTable]
    notices: list[str]


def rerun_query(run: Run, stored: Computation, session: Session | None = None) -> Computation:
    """Runs the SQL of a stored computation, one whose `query` is set, on today's data.

    The fresh computation keeps the title and formats. Its `inputs` hold the hash of the new result,
    so its `key` changes if the result does. Code run afterwards in `session` finds the result
    under `stored.query.table` and builds on it, as in any session that has it among `earlier`.
    A missing password, table or column, or a limit, raises `CitecrewError`.
    """
    from tools.databases.results import run_query

    if (query := stored.query) is None:
        raise ValueError("Only a computation made by SQL has a query to run again.")
    database, folder = run.services.database(query.connection), run.folder / TABLES_FOLDER
    fresh = run_query(database, stored.code, query, stored.title, folder, run.context)
    fresh = fresh.model_copy(update={"formats": stored.formats, "language": stored.language})
    if session:
        session.remember(fresh)
    return fresh


def run_sql(
    run: Run, session: Session, database: str, sql: str, name: str, title: str
) -> Computation:
    """`database` is the name of one that is connected, and `name` is for the result's table."""
    from tools.databases.results import run_query

    opened = run.services.database(find_connection(run, database))
    session.review(sql)
    query = Query(connection=opened.connection, table=variable_name(name, session.table_names))
    result = run_query(opened, sql, query, title, run.folder / TABLES_FOLDER, run.context)
    session.remember(result)
    return result


def list_connections(run: Run) -> dict[str, str]:
    """By the name that the person knows each by."""
    return {it.source: it.connection for it in run.tables if isinstance(it, DatabaseTable)}


def find_connection(run: Run, name: str) -> str:
    """The only one needs no name."""
    connections = list_connections(run)
    if name not in connections and len(connections) != 1:
        raise CitecrewError(f"Name the database: one of {', '.join(connections)}.")
    return connections.get(name) or next(iter(connections.values()))


def find_database_for(run: Run, code: str) -> str | None:
    """The name of the database that code is for, or None if it is Python."""
    if not (connections := list_connections(run)) or _is_python(code):
        return None
    from tools.databases.statement import Refused, check_tables, parse_statement

    fitting, faults = [], []
    for name, connection in connections.items():
        database = run.services.database(connection)
        try:
            statement = parse_statement(code, database.dialect)
            if len(connections) > 1:
                listed = database.list_tables(run.context)
                check_tables(
                    statement, database.dialect, [(it.schema_name, it.name) for it in listed]
                )
            fitting.append(name)
        except Refused as fault:
            faults.append(fault)
    if fitting[1:]:
        raise CitecrewError(f"That SQL fits {' and '.join(fitting)}; remove all but one of them.")
    if not fitting:
        raise CitecrewError(f"That code is not valid Python. {faults[0]}")
    return fitting[0]


def make_analyser(run: Run, session: Session, tables: Sequence[Table]) -> "Analyser":
    from tools.databases.analysis import Analyser

    folder = run.folder / TABLES_FOLDER
    return Analyser(tables, folder, session, run.context, run.services.database)


def examine_with_databases(run: Run, examine: Callable[[Run], Draft]) -> Draft:
    """For the executive report, which needs every row: the longest tables that can be fetched."""
    if not list_connections(run):
        return examine(run)
    found = run.step("fetch the tables", _Fetched, lambda: _fetch_tables(run))
    fetched, notices = found.tables, found.notices
    tables = [*(it for it in run.tables if not isinstance(it, DatabaseTable)), *fetched]
    if not tables:
        raise CitecrewError(notices[0])
    draft = examine(replace(run, page_tables=tables))
    evidence = [*(table.query for table in fetched), *draft.evidence]
    return draft.model_copy(update={"evidence": evidence, "notices": notices + draft.notices})


def _fetch_tables(run: Run) -> _Fetched:
    from tools.databases.database import TooLarge

    analyser = make_analyser(run, run.sandbox.session(run.folder, run.tables), run.tables)
    remote = [it for it in run.tables if isinstance(it, DatabaseTable)]
    fetched: list[FetchedTable] = []
    notices, left = [], []
    for table in sorted(remote, key=lambda it: -it.likely_rows):
        try:
            if len(fetched) == MOST_EXAMINED:
                left.append(table.name)
            elif isinstance(whole := analyser.fetch_whole(table), FetchedTable):
                fetched.append(whole)
        except TooLarge as fault:
            notices.append(f"{table.name} is left out. {fault}")
    if left:
        notices.append(f"Only the longest tables were examined, and not {', '.join(left)}.")
    return _Fetched(tables=fetched, notices=notices)


def _is_python(code: str) -> bool:
    try:
        ast.parse(textwrap.dedent(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True

"""A read-only connection to each kind of database, and how a query on it is ended."""

import sqlite3
from collections.abc import Generator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, cast

import sqlalchemy as sa
from sqlglot import TokenType, tokenize

from tools.database_table import Listing
from tools.databases import catalog
from tools.databases.address import TABLES
from tools.errors import CitecrewError

BATCH_ROWS = 5000
CONNECT_SECONDS = 10
EXTRAS = {"snowflake": "snowflake-sqlalchemy", "bigquery": "sqlalchemy-bigquery", "trino": "trino"}

Rows = Sequence[Sequence[Any]]
Batch = tuple[list[str], Rows]
"""The names of the columns, and some rows. A result with no rows is one empty batch."""


class Driver:
    """Any dialect of SQLAlchemy's. Nothing is ever committed."""

    estimates = ""
    """A query for each table's schema, name and rough number of rows."""

    def __init__(self, url: sa.URL, seconds: float) -> None:
        self._url, self._seconds = url.difference_update_query([TABLES]), seconds
        self._open()

    def _open(self) -> None:
        self._connection = self._make_engine().connect()
        self._raw = cast(Any, self._connection.connection.driver_connection)
        self._cursor: Any = self._raw.cursor()
        self._restrict()

    def _make_engine(self) -> sa.Engine:
        try:
            return sa.create_engine(self._url, poolclass=sa.NullPool)
        except (sa.exc.NoSuchModuleError, ImportError):
            package = EXTRAS[self._url.drivername]
            raise CitecrewError(
                f"This database needs its own driver; install it with `pip install {package}`."
            ) from None

    def _restrict(self) -> None:
        """Makes the connection read-only, where the database has a way to."""

    def list_names(self) -> list[tuple[str, str]]:
        return catalog.list_names(sa.inspect(self._connection))

    def list_tables(self) -> list[Listing]:
        counted = self._connection.exec_driver_sql(self.estimates).all() if self.estimates else []
        estimates = {(schema, name): int(rows or 0) for schema, name, rows in counted}
        return catalog.list_tables(sa.inspect(self._connection), estimates)

    def find_changing_functions(self, names: list[str]) -> list[str]:
        return []

    def read(self, sql: str) -> Generator[Batch, None, None]:
        self._cursor.execute(sql)
        names = [column[0] for column in self._cursor.description]
        yield names, []
        while rows := self._cursor.fetchmany(BATCH_ROWS):
            yield names, rows

    def cancel(self) -> None:
        """From another thread."""
        self._cursor.cancel()

    def close(self) -> None:
        self._connection.invalidate()
        self._connection.close()


class Postgres(Driver):
    estimates = """SELECT nspname, relname, reltuples FROM pg_class
        JOIN pg_namespace ON pg_namespace.oid = relnamespace WHERE relkind IN ('r', 'm')"""

    def _make_engine(self) -> sa.Engine:
        url = self._url.set(drivername="postgresql+psycopg")
        waiting = {} if "connect_timeout" in url.query else {"connect_timeout": CONNECT_SECONDS}
        return sa.create_engine(url, poolclass=sa.NullPool, connect_args=waiting)

    def _restrict(self) -> None:
        self._blank_endless_dates()
        self._cursor.execute(
            "SET TRANSACTION READ ONLY; SET LOCAL TIME ZONE 'UTC';"
            " SET LOCAL standard_conforming_strings = on;"
            f" SET LOCAL statement_timeout = {int(self._seconds * 1000) + 1000}"
        )

    def _blank_endless_dates(self) -> None:
        """Python has no date for 'infinity', and the driver would fail the whole query."""
        from psycopg import DataError
        from psycopg.types import datetime as usual

        def make_lenient(strict: Any) -> type:
            def load(loader: Any, data: Any) -> Any:
                with suppress(DataError):
                    return strict.load(loader, data)

            return type(strict.__name__, (strict,), {"load": load})

        for name in ("Date", "Timestamp", "Timestamptz"):
            lenient = make_lenient(getattr(usual, f"{name}Loader"))
            self._cursor.adapters.register_loader(name.lower(), lenient)

    def list_tables(self) -> list[Listing]:
        """Without partitions, whose rows are those of their parents."""
        self._cursor.execute(
            """SELECT coalesce(nullif(nspname, current_schema()), ''), relname FROM pg_class
            JOIN pg_namespace ON pg_namespace.oid = relnamespace WHERE relispartition"""
        )
        parts = set(self._cursor.fetchall())
        return [it for it in super().list_tables() if (it.schema_name, it.name) not in parts]

    def find_changing_functions(self, names: list[str]) -> list[str]:
        """Those that take one argument, and so can be written as if they were a column."""
        self._cursor.execute(
            """SELECT proname FROM pg_proc WHERE proname = ANY(%s)
            AND pronargs >= 1 AND pronargs - pronargdefaults <= 1
            AND proargtypes[0] <> 'internal'::regtype
            AND (provolatile = 'v' OR proname = 'current_setting')""",
            [names],
        )
        return [name for (name,) in self._cursor.fetchall()]

    def read(self, sql: str) -> Generator[Batch, None, None]:
        # A named cursor would bound memory too, but the server runs its query on one core only.
        import psycopg

        size = BATCH_ROWS if psycopg.capabilities.has_stream_chunked() else 1
        stream, is_empty = self._cursor.stream(sql, size=size), True
        try:
            while rows := list(islice(stream, BATCH_ROWS)):
                is_empty = False
                yield [column.name for column in self._cursor.description], rows
        finally:
            stream.close()
        if is_empty:
            yield from super().read(f"SELECT * FROM ({sql}) AS empty LIMIT 0")

    def cancel(self) -> None:
        self._raw.cancel_safe(timeout=CONNECT_SECONDS)


class MySQL(Driver):
    estimates = "SELECT table_schema, table_name, table_rows FROM information_schema.tables"

    def _make_engine(self) -> sa.Engine:
        url = self._url.set(drivername="mysql+pymysql")
        fixed = {
            "connect_timeout": CONNECT_SECONDS,
            "read_timeout": self._seconds + CONNECT_SECONDS,
            "charset": "utf8mb4",
            "local_infile": False,
        }
        return sa.create_engine(url, poolclass=sa.NullPool, connect_args=fixed)

    def _restrict(self) -> None:
        from pymysql.cursors import SSCursor

        limit = f"max_execution_time = {int(self._seconds * 1000) + 1000}"
        if "mariadb" in self._raw.get_server_info().lower():
            limit = f"max_statement_time = {self._seconds + 1}"
        # The server's own mode could make it read quotes otherwise than sqlglot has, and its
        # usual limit on GROUP_CONCAT cuts the text short.
        self._cursor.execute(
            f"SET SESSION {limit}, time_zone = '+00:00', sql_mode = 'ONLY_FULL_GROUP_BY',"
            " div_precision_increment = 20, group_concat_max_len = 16777216"
        )
        self._cursor.execute("SET SESSION TRANSACTION READ ONLY")
        self._cursor.execute("START TRANSACTION READ ONLY")
        self._cursor = self._raw.cursor(SSCursor)

    def cancel(self) -> None:
        with self._make_engine().connect() as other:
            other.exec_driver_sql(f"KILL QUERY {self._raw.thread_id()}")

    def close(self) -> None:
        try:
            self._cursor.close()
        finally:
            super().close()


class SQLite(Driver):
    READING = (
        sqlite3.SQLITE_SELECT,
        sqlite3.SQLITE_READ,
        sqlite3.SQLITE_FUNCTION,
        sqlite3.SQLITE_RECURSIVE,
    )
    LONGEST_CELL = 64 * 2**20

    def _make_engine(self) -> sa.Engine:
        uri = f"{_find_file(self._url).as_uri()}?mode=ro"
        return sa.create_engine(
            "sqlite://",
            creator=lambda: sqlite3.connect(uri, uri=True, check_same_thread=False),
            poolclass=sa.NullPool,
        )

    def _restrict(self) -> None:
        self._cursor.execute("PRAGMA query_only = ON")
        self._raw.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        self._raw.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, self.LONGEST_CELL)

    def read(self, sql: str) -> Generator[Batch, None, None]:
        self._raw.set_authorizer(
            lambda action, *_: sqlite3.SQLITE_OK if action in self.READING else sqlite3.SQLITE_DENY
        )
        # SQLite takes a "name" that it does not know for text, whose sum is 0. A `name` it refuses.
        for token in reversed(tokenize(sql, "sqlite")):
            if token.token_type == TokenType.IDENTIFIER:
                name = token.text.replace("`", "``")
                sql = f"{sql[: token.start]}`{name}`{sql[token.end + 1 :]}"
        return super().read(sql)

    def cancel(self) -> None:
        self._raw.interrupt()


class DuckDB(Driver):
    """Through its own client, since it has no dialect for this SQLAlchemy."""

    def _open(self) -> None:
        import duckdb

        settings: dict[str, Any] = {
            "enable_external_access": False,
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "memory_limit": "2GB",
            "temp_directory": "",
        }
        self._raw = duckdb.connect(_find_file(self._url), read_only=True, config=settings)
        # Connections to one file share their settings, so another may have locked them already.
        if self._raw.execute("SELECT NOT current_setting('lock_configuration')").fetchall()[0][0]:
            self._raw.execute("SET GLOBAL TimeZone = 'UTC'; SET lock_configuration = true")

    def list_names(self) -> list[tuple[str, str]]:
        listed = [(it.schema_name, it.name) for it in self.list_tables()]
        return listed + [("main", name) for schema, name in listed if not schema]

    def list_tables(self) -> list[Listing]:
        return catalog.list_duckdb_tables(self._raw)

    def read(self, sql: str) -> Generator[Batch, None, None]:
        reader = self._raw.sql(sql).to_arrow_reader(BATCH_ROWS)
        yield reader.schema.names, []
        for batch in reader:
            columns = (column.to_pylist() for column in batch.columns)
            yield reader.schema.names, list(zip(*columns, strict=True))

    def cancel(self) -> None:
        self._raw.interrupt()

    def close(self) -> None:
        self._raw.close()


def open_driver(url: sa.URL, seconds: float) -> Driver:
    kinds = {"postgresql": Postgres, "mysql": MySQL, "sqlite": SQLite, "duckdb": DuckDB}
    return kinds.get(url.drivername, Driver)(url, seconds)


def _find_file(url: sa.URL) -> Path:
    if not (path := Path(url.database or "")).is_file():
        raise CitecrewError(f"There is no file at {path}; check the path.")
    return path

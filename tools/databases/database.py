"""One connected database: every use of it is checked, read-only and limited."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

import pyarrow as pa
from sqlalchemy import URL

from tools.context import RunContext
from tools.database_table import Listing
from tools.databases.address import DIALECTS, list_secrets
from tools.databases.cells import join_batches, read_batch
from tools.databases.drivers import Batch, Driver, open_driver
from tools.databases.statement import (
    Refused,
    check_tables,
    list_attributes,
    parse_statement,
    write_statement,
)
from tools.errors import CitecrewError
from tools.evidence import name_database
from tools.sandbox.errors import CodeError
from tools.tables.names import unique_names
from tools.tables.table import ColumnType

T = TypeVar("T")

POLL_SECONDS = 0.2
CANCELS = 30
MOST_MEGABYTES = 256
LONGEST_REASON = 400


class QueryFailed(CodeError):
    """In the database's own words, which may quote a cell."""


class Unreachable(CitecrewError):
    """No rewording of the question would help."""


class TooLarge(Refused):
    """The result is over a limit. None of it is used."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 120
    rows: int = 1_000_000
    hides_address: bool = False
    """From visitors, who must not learn it from the reason why a connection failed."""


class Database:
    """It holds no connection between uses. Thread-safe."""

    def __init__(
        self, connection: str, url: URL, limits: Limits, forbidden: Sequence[set[str]] = ()
    ) -> None:
        """`connection` holds no secret. With all the tables of a `forbidden` set it is refused."""
        self.connection, self.limits = connection, limits
        self.name = name_database(connection)
        self.dialect = DIALECTS[url.drivername]
        self._url, self._forbidden = url, forbidden

    def list_tables(self, context: RunContext) -> list[Listing]:
        def work(driver: Driver) -> list[Listing]:
            self._list_names(driver)
            return driver.list_tables()

        return self._use(work, context, self.limits.seconds)

    def prepare(self, sql: str) -> str:
        """The statement as it would be sent."""
        return write_statement(parse_statement(sql, self.dialect), self.dialect)

    def fetch(
        self,
        sql: str,
        context: RunContext,
        types: Mapping[str, ColumnType] | None = None,
        seconds: float | None = None,
    ) -> pa.Table:
        """The whole result, or an error. `types` says what some of its columns hold."""
        statement = parse_statement(sql, self.dialect)

        def work(driver: Driver) -> pa.Table:
            check_tables(statement, self.dialect, self._list_names(driver))
            for name in driver.find_changing_functions(list_attributes(statement)):
                raise Refused(f"{name} is also a function; name the column without its table.")
            with closing(driver.read(write_statement(statement, self.dialect))) as batches:
                return join_batches(self._take(driver, batches, types or {}))

        return self._use(work, context, min(seconds or self.limits.seconds, self.limits.seconds))

    def _list_names(self, driver: Driver) -> list[tuple[str, str]]:
        names = driver.list_names()
        if any(tables <= {name for _, name in names} for tables in self._forbidden):
            raise Refused("That is Citecrew's own store, which cannot be connected.")
        return names

    def _take(
        self, driver: Driver, batches: Iterator[Batch], types: Mapping[str, ColumnType]
    ) -> list[pa.Table]:
        parts, rows, size = [], 0, 0
        for names, batch in batches:
            parts.append(read_batch(unique_names(names), batch, types))
            rows, size = rows + len(batch), size + parts[-1].nbytes
            if rows > self.limits.rows or size > MOST_MEGABYTES * 2**20:
                with suppress(Exception):
                    driver.cancel()
                is_long = rows > self.limits.rows
                limit = f"{self.limits.rows:,} rows" if is_long else f"{MOST_MEGABYTES} MB"
                raise TooLarge(
                    f"That would fetch more than {limit} from {self.name}, and a part would give"
                    " a wrong answer; filter it, or ask for totals."
                )
        return parts

    def _use(self, work: Callable[[Driver], T], context: RunContext, seconds: float) -> T:
        """In a thread of its own, so that Stop and the limit hold even if the server is silent."""
        use = _Use(lambda: open_driver(self._url, seconds), work)
        deadline = time.monotonic() + seconds
        try:
            while not use.ended.wait(POLL_SECONDS):
                context.raise_if_stopped()
                if time.monotonic() > deadline:
                    raise Refused(
                        f"{self.name} took more than {seconds:g} seconds, so the query was"
                        " cancelled; narrow it, or raise CITECREW_QUERY_SECONDS."
                    )
        except BaseException:
            threading.Thread(target=use.cancel, daemon=True, name="database-cancel").start()
            raise
        if use.error:
            raise self._explain(use.error, use.driver is not None)
        return use.results[0]

    def _explain(self, error: Exception, is_connected: bool) -> CitecrewError:
        """A new error, since the driver's own may hold the password."""
        if isinstance(error, CitecrewError):
            return error if is_connected else Unreachable(str(error))
        cause = getattr(error, "orig", None) or error
        reason = " ".join(str(cause).split())
        for secret in list_secrets(self._url):
            reason = reason.replace(secret, "***")
        reason = reason[:LONGEST_REASON].rstrip(".")
        if is_connected:
            return QueryFailed(
                f"{self.name} could not answer ({reason}); check the query.",
                masked=f"The query failed with {type(cause).__name__} (its message is withheld).",
            )
        if self.limits.hides_address:
            return Unreachable(f"{self.name} could not be opened; tell whoever runs this site.")
        return Unreachable(f"{self.name} could not be opened ({reason}); check its address.")


class _Use(Generic[T]):
    """One connection, opened for one piece of work."""

    def __init__(self, connect: Callable[[], Driver], work: Callable[[Driver], T]) -> None:
        self.driver: Driver | None = None
        self.results: list[T] = []
        self.error: Exception | None = None
        self.ended = threading.Event()
        threading.Thread(target=self._run, args=(connect, work), daemon=True).start()

    def _run(self, connect: Callable[[], Driver], work: Callable[[Driver], T]) -> None:
        try:
            self.driver = connect()
            self.results.append(work(self.driver))
        except Exception as error:
            self.error = error
        finally:
            if self.driver:
                with suppress(Exception):
                    self.driver.close()
            self.ended.set()

    def cancel(self) -> None:
        """Again and again, since the query may not have begun yet."""
        for _ in range(CANCELS):
            if self.driver:
                with suppress(Exception):
                    self.driver.cancel()
            if self.ended.wait(1):
                return

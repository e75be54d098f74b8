"""Counters that expire, in the database: rate limits and quotas that hold across processes."""

import time

import sqlalchemy as sa
from limits.storage import Storage
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import SQLAlchemyError

from research.store.schema import CounterRow


class Counters(Storage):
    """A storage for the `limits` library, which ships none for SQL."""

    STORAGE_SCHEME = None

    def __init__(self, database: sa.Engine) -> None:
        super().__init__()
        self._database = database

    @property
    def base_exceptions(self) -> type[Exception]:
        return SQLAlchemyError

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        now = time.time()
        insert = postgresql.insert if self._database.name == "postgresql" else sqlite.insert
        lapsed = CounterRow.expires <= now
        upsert = (
            insert(CounterRow)
            .values(key=key, amount=amount, expires=now + expiry)
            .on_conflict_do_update(
                index_elements=["key"],
                set_={
                    "amount": sa.case((lapsed, amount), else_=CounterRow.amount + amount),
                    "expires": sa.case((lapsed, now + expiry), else_=CounterRow.expires),
                },
            )
        )
        with self._database.begin() as connection:
            return int(connection.execute(upsert.returning(CounterRow.amount)).scalar_one())

    def get(self, key: str) -> int:
        return self._current(key)[0]

    def get_expiry(self, key: str) -> float:
        return self._current(key)[1]

    def check(self) -> bool:
        with self._database.connect() as connection:
            return bool(connection.scalar(sa.select(1)))

    def reset(self) -> int:
        return self._delete(sa.true())

    def clear(self, key: str) -> None:
        self._delete(CounterRow.key == key)

    def drop_lapsed(self) -> None:
        self._delete(CounterRow.expires <= time.time())

    def _current(self, key: str) -> tuple[int, float]:
        query = sa.select(CounterRow.amount, CounterRow.expires).filter_by(key=key)
        with self._database.connect() as connection:
            row = connection.execute(query.where(CounterRow.expires > time.time())).first()
        return (row.amount, row.expires) if row else (0, time.time())

    def _delete(self, condition: sa.ColumnElement[bool]) -> int:
        with self._database.begin() as connection:
            return connection.execute(sa.delete(CounterRow).where(condition)).rowcount

"""Open the database and bring it up to date."""

from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.exc import SQLAlchemyError

from research.home import create_private_file
from tools.errors import CitecrewError

SCHEMA_VERSION = 2
"""The newest migration. Knowing it here saves loading Alembic at every start."""


def sqlite_engine(path: Path) -> sa.Engine:
    url = sa.URL.create("sqlite", database=str(create_private_file(path)))
    engine = sa.create_engine(url, connect_args={"timeout": 30}, max_overflow=-1)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = "IMMEDIATE"
        # secure_delete overwrites what a person deletes, which would otherwise linger in the file.
        for pragma in (
            "journal_mode=WAL",
            "synchronous=NORMAL",
            "foreign_keys=ON",
            "secure_delete=ON",
        ):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def postgres_engine(url: str) -> sa.Engine:
    try:
        address = sa.make_url(url).set(drivername="postgresql+psycopg")
        engine = sa.create_engine(
            address, pool_pre_ping=True, max_overflow=10, connect_args={"connect_timeout": 10}
        )
        engine.connect().close()
    except (SQLAlchemyError, ValueError):
        # The driver's own words may hold the password.
        raise CitecrewError(
            "The database cannot be reached; check CITECREW_DATABASE_URL and the server."
        ) from None
    return engine


def open_database(home: Path, url: str | None = None) -> sa.Engine:
    engine = postgres_engine(url) if url else sqlite_engine(home / "citecrew.sqlite")
    with FileLock(home / "migration.lock"), engine.begin() as connection:
        version = _version(connection)
        if version > SCHEMA_VERSION:
            raise CitecrewError("The store was written by a newer Citecrew; upgrade this one.")
        if version < SCHEMA_VERSION:
            _migrate(connection)
    return engine


def _version(connection: sa.Connection) -> int:
    if not sa.inspect(connection).has_table("alembic_version"):
        return 0
    return int(connection.scalar(sa.text("SELECT version_num FROM alembic_version")) or 0)


def _migrate(connection: sa.Connection) -> None:
    from alembic import command
    from alembic.config import Config

    if connection.dialect.name == "sqlite":
        # The driver starts no transaction for DDL, and half a migration could not be repeated.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "research.store:migrations")
    command.upgrade(config, "head")

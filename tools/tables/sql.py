"""DuckDB over stored tables, in bounded memory."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

Connection = duckdb.DuckDBPyConnection
MEMORY_LIMIT = "900MB"


@contextmanager
def connect(**views: Path) -> Iterator[Connection]:
    """A connection in which each keyword names a view of a Parquet file."""
    with tempfile.TemporaryDirectory(prefix="citecrew-") as spill:
        settings: dict[str, str | bool | int | float | list[str]] = {
            "memory_limit": MEMORY_LIMIT,
            "temp_directory": spill,
            "autoinstall_known_extensions": False,
        }
        with duckdb.connect(config=settings) as connection:
            connection.execute("SET enable_progress_bar = false")
            for name, path in views.items():
                connection.read_parquet(str(path), hive_partitioning=False).create_view(name)
            yield connection


def quote_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'

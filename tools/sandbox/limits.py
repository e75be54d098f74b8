"""What analysis code may use."""

from dataclasses import dataclass

MB = 1024 * 1024

PANDAS_CELLS = 50_000_000
"""A table of more cells than this stays on disk, and is queried with `duckdb.sql(...)`."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 15
    long_seconds: float = 120
    """For code that fits a predictive model, or analyses a table too large for pandas."""
    memory_mb: int = 4096
    disk_mb: int = 500
    """All the downloads of one conversation together."""
    max_workers: int = 8
    idle_seconds: float = 600
    threads: int = 128
    code_characters: int = 100_000
    result_rows: int = 1000
    """A longer result is cut to this, and says how long it was."""
    result_columns: int = 1000
    result_mb: int = 8
    figure_mb: int = 2


def fits_pandas(rows: int, columns: int) -> bool:
    return rows * columns <= PANDAS_CELLS

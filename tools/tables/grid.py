"""Cells as text, on their way from a file to a table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

import pyarrow as pa

from tools.errors import CitecrewError
from tools.tables.column_reading import Habits

MAX_COLUMNS = 5000
BATCH_ROWS = 65_536

Row = list[str]
Columns = list[pa.Array]


@dataclass
class Grid:
    """A sheet or a text file, before the tables in it have been found."""

    name: str
    rows: list[Row]
    rest: Callable[[], Iterator[Columns]] | None = None
    """The rows after `rows`, for a file too large to hold. It can be read more than once."""
    habits: Habits = field(default_factory=Habits)
    notes: Callable[[], list[str]] = list
    """Asked for after reading, since a large file shows its oddities only then."""
    is_sheet: bool = False
    rows_above: int = 0
    """The lines of the file before this section of it."""


@dataclass
class Part:
    """A run of rows under one header."""

    batches: Callable[[], Iterator[Columns]]
    first_row: int = 1
    label: str = ""
    """The sheet it came from, when several are stacked."""
    skipped: frozenset[int] = frozenset()
    """The numbers of rows that are not data, and that a note already accounts for."""


@dataclass
class Block:
    """One table whose header and rows have been found, but not yet its types."""

    name: str
    names: list[str]
    """Blank where the header has none. Rows may turn out to be wider."""
    parts: list[Part]
    habits: Habits = field(default_factory=Habits)
    notes: Callable[[], list[str]] = list
    header_row: int = 0
    header: Row = field(default_factory=list)
    """The last header row as written, to know it when it is repeated."""
    titles: list[str] = field(default_factory=list)
    captions: list[str] = field(default_factory=list)
    """What rows under the names say about each column, such as a survey's questions."""
    is_statement: bool = False
    edges: list[tuple[int, Row]] = field(default_factory=list)


def to_batches(rows: Sequence[Row]) -> Iterator[Columns]:
    for start in range(0, len(rows), BATCH_ROWS):
        batch = rows[start : start + BATCH_ROWS]
        check_width(max(map(len, batch)))
        columns = list(zip_longest(*batch, fillvalue="")) or [("",) * len(batch)]
        yield [pa.array(column, pa.string()) for column in columns]


def to_rows(columns: Columns) -> list[Row]:
    return [list(row) for row in zip(*(it.to_pylist() for it in columns), strict=True)]


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise CitecrewError(
            f"The table has {columns:,} columns and the limit is {MAX_COLUMNS:,}:"
            " keep only the columns you need."
        )

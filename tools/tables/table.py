"""A table that has been read, and what is in it."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from tools.evidence import Cell, CellFormat
from tools.records import Record

ColumnType = Literal["number", "text", "date", "boolean"]
ColumnRole = Literal["measure", "category", "date", "id", "text"]


class Column(Record):
    name: str
    type: ColumnType
    role: ColumnRole
    additive: bool = False
    """Whether a sum means anything: true of revenue, false of ids, prices, ages and rates."""
    format: CellFormat = CellFormat()
    missing: int = 0
    distinct: int = 0
    minimum: Cell = None
    maximum: Cell = None
    sum: int | float | None = None
    mean: float | None = None
    top: list[tuple[Cell, int]] = Field(default_factory=list)
    """The commonest values with their counts."""


class Table(Record):
    name: str
    source: str
    """The name of the file it came from."""
    variable: str
    """The name of its DataFrame in the sandbox."""
    sha256: str
    """Of the Parquet file."""
    rows: int
    columns: list[Column]
    head: list[list[Cell]] = Field(default_factory=list)
    notes: list[str] = Field(default_factory=list)
    quality: float = 100

    def path(self, folder: Path) -> Path:
        return folder / f"{self.sha256}.parquet"

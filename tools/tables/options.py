"""Which files are tables, and how a person can overrule the way one was read."""

from typing import Literal

from pydantic import Field

from tools.records import Record
from tools.tables.table import ColumnType

WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})
JSON_SUFFIXES = frozenset({".json", ".jsonl", ".ndjson"})
TABLE_SUFFIXES = WORKBOOK_SUFFIXES | JSON_SUFFIXES | {".csv", ".tsv", ".tab", ".parquet", ".gz"}

DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal[".", ","]


class ColumnOptions(Record):
    """What is left as None is worked out from the values."""

    type: ColumnType | None = None
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None


class ReadOptions(Record):
    header_row: int | None = Field(default=None, ge=0)
    """The row of the file or sheet that holds the names, from 1; 0 if there is none."""
    columns: dict[str, ColumnOptions] = Field(default_factory=dict)
    keep_totals: bool = False
    """Keep rows that look like totals as ordinary rows."""
    reshape: bool = True
    """Stack monthly sheets, and add a long copy of a table that has months across it."""

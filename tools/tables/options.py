"""Which files are tables, and how a person can overrule the way one was read."""

from pydantic import Field

from tools.parsing.cell_dates import DateOrder
from tools.parsing.numbers import DecimalMark
from tools.records import Record
from tools.tables.table import Aggregation, ColumnType

WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})
JSON_SUFFIXES = frozenset({".json", ".jsonl", ".ndjson"})
TABLE_SUFFIXES = WORKBOOK_SUFFIXES | JSON_SUFFIXES | {".csv", ".tsv", ".tab", ".parquet", ".gz"}


class ColumnOptions(Record):
    """What is left as None is worked out from the values."""

    type: ColumnType | None = None
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    aggregation: Aggregation | None = None
    label: str | None = Field(default=None, max_length=80)
    unit: str | None = Field(default=None, max_length=30)
    definition: str | None = Field(default=None, max_length=1000)


class ReadOptions(Record):
    header_row: int | None = Field(default=None, ge=0)
    """The row of the file or sheet that holds the names, from 1; 0 if there is none."""
    columns: dict[str, ColumnOptions] = Field(default_factory=dict)
    skip_rows: list[int] = Field(default_factory=list)
    """Rows of the file or sheet that are not data, from 1."""
    skip_labels: dict[str, list[str]] = Field(default_factory=dict)
    """For a column, the labels whose rows add up other rows, such as World."""
    keep_totals: bool = False
    """Keep rows that look like totals as ordinary rows."""
    reshape: bool = True
    """Stack tables of one shape, turn a statement, and add a long copy of periods across."""
    row_is: str | None = Field(default=None, max_length=80)
    named_by: str | None = None
    main_measure: str | None = None
    definitions: dict[str, str] = Field(default_factory=dict, max_length=100)
    """Terms of the person's own, each with what it means."""

    def over(self, weaker: "ReadOptions") -> "ReadOptions":
        """These choices, with the other's wherever these leave something open."""
        own, other = (it.model_dump(exclude_defaults=True) for it in (self, weaker))
        mine, theirs = own.get("columns", {}), other.get("columns", {})
        columns = {name: theirs.get(name, {}) | mine.get(name, {}) for name in theirs | mine}
        return ReadOptions.model_validate(other | own | {"columns": columns})

"""What the ways of reading a column of text have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import pyarrow as pa
import pyarrow.compute as pc

from tools.evidence import CellFormat
from tools.parsing.cell_dates import DateOrder
from tools.parsing.numbers import DecimalMark
from tools.parsing.units import CURRENCY_SIGNS
from tools.tables.table import ColumnType

SPREADSHEET_ERRORS = frozenset(
    {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
)
TEXT_GAPS = SPREADSHEET_ERRORS | {"NULL", "null", "NaN", "nan", "N/A", "n/a", "\\N", "<NA>"}
"""Gaps even among words. “NA” and “None” are not: they can be a region or an answer."""
GAPS = {gap.lower() for gap in TEXT_GAPS} | {
    *("", "na", "n.a.", "n.a", "none", "nat", "missing", "unknown", "?", ".", "..", "...", "…"),
    *("tba", "tbc", "tbd", ":"),
    *("-", "--", "---", "–", "—", "−", "inf", "-inf", "+inf", "infinity", "-infinity"),
}
WRAPPED = rf"""^(?:="(.*)"|'([-+]?[{CURRENCY_SIGNS}]?[\d.,]+))$"""
"""How exports keep a spreadsheet from changing a cell: ="0041" and '-250.00."""
NO_TEXT = pa.scalar(None, pa.string())


def is_gap(text: str) -> bool:
    """Whether the text stands for a missing number or date."""
    return text.lower() in GAPS


@dataclass(frozen=True)
class Habits:
    """How the rest of the file writes things, for a column that could be read two ways."""

    decimal: DecimalMark = "."
    decimal_known: bool = False
    date_order: DateOrder | None = None


@dataclass(frozen=True)
class Reading:
    """One way to read a column. This one, for a column with no values, accepts nothing.

    A reading accepts only the forms that it was chosen for. Any other value comes back as null
    and is put to the chooser again, so a form first met deep in a file is never misread.
    """

    type: ClassVar[ColumnType] = "text"

    def convert(self, cells: pa.Array) -> pa.Array:
        return pa.nulls(len(cells), pa.string())

    def notes(self) -> list[str]:
        return []

    def format(self) -> CellFormat:
        return CellFormat()


def each_distinct(cells: pa.Array, parse: Callable[[str], Any], kind: pa.DataType) -> pa.Array:
    """Apply a Python function to a column, once for each different value."""
    coded = cells.dictionary_encode()
    return pa.array(map(parse, coded.dictionary.to_pylist()), kind).take(coded.indices)


def only(cells: pa.Array, wanted: pa.Array) -> pa.Array:
    """The cells, with null wherever they are not wanted."""
    return cells if wanted.false_count == 0 else pc.if_else(wanted, cells, NO_TEXT)

"""From what drivers return to the four types of column that an uploaded table has."""

import json
import math
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from tools.tables.table import ColumnType

MOMENT = pa.timestamp("us")
ARROW_TYPES: dict[ColumnType, pa.DataType] = {
    "number": pa.int64(),
    "text": pa.string(),
    "date": MOMENT,
    "boolean": pa.bool_(),
}


def read_batch(
    names: list[str], rows: Sequence[Sequence[Any]], types: Mapping[str, ColumnType]
) -> pa.Table:
    columns = list(zip(*rows, strict=True)) or [()] * len(names)
    pairs = zip(names, columns, strict=True)
    return pa.table({name: read_column(values, types.get(name)) for name, values in pairs})


def read_column(values: Sequence[Any], wanted: ColumnType | None) -> pa.Array:
    kinds = set(map(type, values)) - {type(None)}
    if not kinds:
        return pa.nulls(len(values), ARROW_TYPES[wanted] if wanted else pa.null())
    kind = wanted or _choose_type(kinds)
    if kind == "number":
        return _read_numbers(values, kinds)
    if kind == "date":
        return pa.array(list(map(read_moment, values)), MOMENT)
    if kind == "boolean":
        return pa.array([None if it is None else bool(it) for it in values], pa.bool_())
    return pa.array(values if kinds == {str} else list(map(_read_text, values)), pa.string())


def join_batches(parts: list[pa.Table]) -> pa.Table:
    """A column may be whole numbers in one batch, and fractions or even text in the next."""
    columns = {}
    for name in parts[0].column_names:
        found = {part[name].type for part in parts} - {pa.null()}
        is_numeric = found == {pa.int64(), pa.float64()}
        kind = found.pop() if len(found) == 1 else pa.float64() if is_numeric else pa.string()
        chunks = [it.cast(kind, safe=False) for part in parts for it in part[name].chunks]
        columns[name] = pa.chunked_array(chunks, kind)
    return pa.table(columns)


def blank_infinities(cells: pa.Table) -> pa.Table:
    """As in a file's table, what is not a finite number is a gap."""
    columns = [
        pc.if_else(pc.is_finite(it), it, None) if it.type == pa.float64() else it
        for it in cells.columns
    ]
    return pa.table(columns, names=cells.column_names)


def name_type(kind: pa.DataType) -> ColumnType:
    return next((name for name, it in ARROW_TYPES.items() if it == kind), "number")


def read_moment(value: Any) -> datetime | None:
    """In UTC, if it has a zone. SQLite keeps dates as text, and MySQL so gives a zero date."""
    try:
        value = datetime.fromisoformat(value) if isinstance(value, str) else value
    except ValueError:
        return None
    if isinstance(value, datetime):
        return value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value
    return datetime.combine(value, time()) if isinstance(value, date) else None


def _choose_type(kinds: set[type]) -> ColumnType:
    if kinds == {bool}:
        return "boolean"
    if kinds <= {int, float, Decimal}:
        return "number"
    return "date" if kinds <= {date, datetime} else "text"


def _read_numbers(values: Sequence[Any], kinds: set[type]) -> pa.Array:
    numbers = values if kinds <= {int, float} else list(map(_read_number, values))
    if float not in set(map(type, numbers)):
        try:
            return pa.array(numbers, pa.int64())
        except OverflowError:
            pass
    return pa.array([None if it is None else float(it) for it in numbers], pa.float64())


def _read_number(value: Any) -> int | float | None:
    if isinstance(value, Decimal):
        is_whole = math.isfinite(value) and int(value.as_tuple().exponent) >= 0
        return int(value) if is_whole else float(value)
    return value + 0 if isinstance(value, int | float) else None


def _read_text(value: Any) -> str | None:
    if isinstance(value, bytes | memoryview):
        return bytes(value).hex()
    if isinstance(value, dict | list):
        return json.dumps(value, default=str, ensure_ascii=False)
    return None if value is None else str(value)

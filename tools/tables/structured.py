"""JSON, JSON Lines and Parquet, whose columns are already named."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from tools.errors import CitecrewError
from tools.tables.column_reading import Habits
from tools.tables.grid import BATCH_ROWS, Block, Columns, Grid, Part, check_width, to_batches
from tools.tables.names import find_unused_name
from tools.tables.notes import list_first_few, quote

MAX_JSON_BYTES = 256 << 20
"""One JSON document is held whole in memory. JSON Lines is streamed, and has no such limit."""
MAX_DEPTH = 20
MACHINE_WRITTEN = Habits(decimal_known=True)
_DECODER = json.JSONDecoder(strict=False)


def read_parquet(path: Path, name: str, source: str, max_bytes: int) -> Block:
    damaged = CitecrewError(f"{source} is damaged or encrypted: export it again.")
    try:
        about = pq.read_metadata(path)
        names = about.schema.to_arrow_schema().names
    except (pa.ArrowException, OSError) as error:
        raise damaged from error
    check_width(len(names))
    size = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
    if max(size, about.num_rows * len(names)) > max_bytes:
        raise too_large_unpacked(source, max_bytes)

    def batches() -> Iterator[Columns]:
        try:
            with pq.ParquetFile(path) as file:
                for batch in file.iter_batches(BATCH_ROWS):
                    yield [_as_text(column) for column in batch.columns]
        except (pa.ArrowException, OSError) as error:
            raise damaged from error

    return Block(name, names, [Part(batches)] if names else [], MACHINE_WRITTEN)


def too_large_unpacked(source: str, max_bytes: int) -> CitecrewError:
    return CitecrewError(
        f"{source} unpacks to more than the limit of {max_bytes / 2**20:,.0f} MB:"
        " attach fewer rows or columns."
    )


def _as_text(column: pa.Array) -> pa.Array:
    """Floats and times survive the trip through text exactly, and share one way of typing."""
    try:
        return column.cast(pa.string()).fill_null("")
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return pa.array(map(_text, column.to_pylist()), pa.string())


def read_json(path: Path, name: str, source: str) -> list[Block | Grid]:
    """`path` is UTF-8."""
    if _is_json_lines(path):
        return [_records_block(name, lambda: _json_lines(path, source), [])]
    if path.stat().st_size > MAX_JSON_BYTES:
        raise CitecrewError(
            f"{source} is one JSON document of over {MAX_JSON_BYTES >> 20} MB:"
            " export it as JSON Lines, CSV or Parquet."
        )
    document = _decode(path.read_text("utf-8"), source, 0)
    outside: list[str] = []
    lists = list(_lists(document, "", outside))
    if not lists and isinstance(document, dict) and document:
        lists, outside = [("", [document])], []
    notes = (
        [f"Fields outside the list of rows were left out: {list_first_few(outside)}."]
        if outside
        else []
    )
    found: list[Block | Grid] = []
    for key, items in lists:
        title = key if len(lists) > 1 else name
        if all(isinstance(item, list) for item in items):
            rows = [[_text(value) for value in item] for item in items]
            found.append(Grid(title, rows, None, MACHINE_WRITTEN, notes.copy))
        else:
            found.append(_records_block(title, items.__iter__, notes))
    return found


def _is_json_lines(path: Path) -> bool:
    with path.open(encoding="utf-8") as file:
        lines = (line.strip() for line in iter(lambda: file.readline(1 << 24), ""))
        first = list(islice(filter(None, lines), 2))
    return len(first) == 2 and first[0].startswith("{") and first[0].rstrip(",").endswith("}")


def _json_lines(path: Path, source: str) -> Iterator[Any]:
    with path.open(encoding="utf-8") as file:
        for number, line in enumerate(file):
            if line.strip():
                yield _decode(line.rstrip().rstrip(","), source, number)


def _decode(text: str, source: str, lines_before: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        line = lines_before + error.lineno
        raise CitecrewError(
            f"{source} is not valid JSON at line {line} ({error.msg}): correct it and try again."
        ) from error
    except (RecursionError, ValueError) as error:
        raise CitecrewError(
            f"{source} is nested too deeply or holds an endless number: export it as flat rows."
        ) from error


def _lists(value: Any, key: str, outside: list[str]) -> Iterator[tuple[str, list[Any]]]:
    """The lists of rows in a document, in the shapes that programs commonly write."""
    if isinstance(value, list) and value and (not key or isinstance(value[0], dict | list)):
        yield key, value
    elif not isinstance(value, dict) or key.count(".") > MAX_DEPTH:
        outside.append(quote(key))
    elif rows := _rows_of_mapping(value):
        yield key, rows
    else:
        for name, inner in value.items():
            yield from _lists(inner, f"{key}.{name}" if key else name, outside)


def _rows_of_mapping(mapping: dict[str, Any]) -> list[Any]:
    names, data = mapping.get("columns"), mapping.get("data", mapping.get("rows"))
    if _is_flat(names, list) and isinstance(data, list) and all(_is_flat(r, list) for r in data):
        return [names, *data]
    values = list(mapping.values())
    if all(_is_flat(value, list) for value in values) and len(set(map(len, values))) == 1:
        return [dict(zip(mapping, row, strict=True)) for row in zip(*values, strict=True)]
    if len(values) < 2 or not all(_is_flat(value, dict) for value in values):
        return []
    if all(key.isdigit() for value in values for key in value):
        rows = dict.fromkeys(key for value in values for key in value)
        return [{name: column.get(row) for name, column in mapping.items()} for row in rows]
    if set.intersection(*map(set, values)):
        label = find_unused_name("key", {name.lower() for value in values for name in value}, "_")
        return [{label: key} | value for key, value in mapping.items()]
    return []


def _is_flat(value: Any, container: type[list[Any] | dict[str, Any]]) -> bool:
    if not isinstance(value, container):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return not any(isinstance(each, dict | list) for each in inner)


def _records_block(name: str, records: Callable[[], Iterable[Any]], notes: list[str]) -> Block:
    names: list[str] = []
    places: dict[str, int] = {}

    def row(record: Any) -> list[str]:
        cells = [""] * len(names)
        for key, value in _fields(record if isinstance(record, dict) else {"value": record}, "", 0):
            if key not in places:
                places[key] = len(names)
                names.append(key.strip())
                cells.append("")
                check_width(len(names))
            cells[places[key]] = _text(value)
        return cells

    def batches() -> Iterator[Columns]:
        remaining = iter(records())
        while rows := [row(record) for record in islice(remaining, BATCH_ROWS)]:
            yield from to_batches(rows)

    return Block(name, names, [Part(batches)], MACHINE_WRITTEN, notes.copy)


def _fields(record: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and depth < MAX_DEPTH:
            yield from _fields(value, f"{prefix}{key}.", depth + 1)
        else:
            yield _encodable(prefix + key), value


def _text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return _encodable(value.hex() if isinstance(value, bytes) else str(value))


def _encodable(text: str) -> str:
    """JSON can hold half of an emoji, which UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()

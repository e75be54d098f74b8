"""From a file to stored, profiled tables."""

import hashlib
import io
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from tools.errors import CitecrewError
from tools.tables.names import variable_name
from tools.tables.options import WORKBOOK_SUFFIXES, ReadOptions
from tools.tables.profile import profiled
from tools.tables.table import Column, ColumnType, Table

MAX_BYTES = 5 * 1024**3
KINDS: dict[str, ColumnType] = {"i": "number", "f": "number", "M": "date", "b": "boolean"}


def read_tables(
    path: Path,
    folder: Path,
    *,
    name: str | None = None,
    options: Mapping[str, ReadOptions] | None = None,
    max_bytes: int = MAX_BYTES,
) -> list[Table]:
    source = name or path.name
    try:
        if Path(source).suffix.lower() in WORKBOOK_SUFFIXES:
            frames = pd.read_excel(path, sheet_name=None, engine="calamine")
        else:
            frames = {Path(source).stem: pd.read_csv(path)}
    except Exception as error:
        raise CitecrewError(f"{source} could not be read: save it as CSV or xlsx.") from error
    return [_store(frame, folder, str(title), source) for title, frame in frames.items()]


def table_from_rows(rows: list[list[str]], folder: Path, *, name: str, source: str) -> Table:
    text = pd.DataFrame(rows).to_csv(index=False, header=False)
    return _store(pd.read_csv(io.StringIO(text), thousands=","), folder, name, source)


def _store(frame: pd.DataFrame, folder: Path, name: str, source: str) -> Table:
    frame = frame.rename(columns=str)
    for label in frame:
        if frame[label].dtype.kind == "O":
            frame[label] = frame[label].astype("str")
            if frame[label].dropna().str.match(r"\d{4}-\d\d-\d\d").all():
                frame[label] = pd.to_datetime(frame[label], format="ISO8601").dt.as_unit("us")
    data = frame.to_parquet(index=False)
    table = Table(
        name=name,
        source=source,
        variable=variable_name(name),
        sha256=hashlib.sha256(data).hexdigest(),
        rows=len(frame),
        columns=[
            Column(name=str(label), type=KINDS.get(values.dtype.kind, "text"), role="text")
            for label, values in frame.items()
        ],
    )
    folder.mkdir(parents=True, exist_ok=True)
    table.path(folder).write_bytes(data)
    return profiled(table, folder)

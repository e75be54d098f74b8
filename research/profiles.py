"""What is in a table, before any question is asked."""

import tempfile
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache, cached

from research.settings import load_settings
from research.uploads import download_link, files_at, is_address, is_link, read_upload
from tools.database_table import DatabaseTable
from tools.databases.keys import describe_keys, has_declared_keys
from tools.errors import CitecrewError
from tools.tables.options import TABLE_SUFFIXES
from tools.tables.table import Table, with_free_variables

if TYPE_CHECKING:
    from tools.tables.dashboard import Dashboard

TABLE_FIELDS = {
    "name",
    "source",
    "rows",
    "quality",
    "quality_reasons",
    "duplicates",
    "notes",
    "head",
    "row_is",
    "named_by",
    "definitions",
}
COLUMN_FIELDS = {
    "name", "type", "role", "missing", "distinct", "minimum", "maximum", "sum", "mean",
    "quartiles", "histogram", "outliers", "label", "unit", "aggregation", "definition",
}  # fmt: skip
COMMONEST_SHOWN = 10
MOST_NAMES = 2000


@dataclass(frozen=True)
class Overview:
    table: Table
    dashboard: "Dashboard"
    questions: list[str]


@cached(LRUCache(256), key=lambda table, folder: (folder, table.model_dump_json()), lock=Lock())
def overview(table: Table, folder: Path) -> Overview:
    """`folder` is the conversation's."""
    from agents.offline.coder.builtin import suggested_questions
    from tools.tables.dashboard import Dashboard, dashboard

    if isinstance(table, DatabaseTable) and table.is_sample:
        # Totals and trends of a sample would be taken for those of the table.
        return Overview(table, Dashboard(cards=[], charts=[]), suggested_questions(table))
    return Overview(table, dashboard(table, folder / "tables"), suggested_questions(table))


@cached(LRUCache(256), key=lambda ts, folder: (folder, *(t.sha256 for t in ts)), lock=Lock())
def keys_between(tables: list[Table], folder: Path) -> list[str]:
    from tools.tables.keys import likely_keys

    # A sample would give the wrong share of matching rows, and a declared key needs no guessing.
    known = {
        it.variable: it for it in tables if not (isinstance(it, DatabaseTable) and it.is_sample)
    }
    return [
        key.sentence
        for key in likely_keys(list(known.values()), folder / "tables")
        if not (has_declared_keys(known[key.left]) and isinstance(known[key.right], DatabaseTable))
    ]


def list_names(tables: list[Table], folder: Path) -> list[tuple[str, str]]:
    """What a question can name: each column with its table, then values with their column."""
    from tools.analysis.values import stored_values

    names = [(column.name, table.name) for table in tables for column in table.columns]
    texts = [(table, it) for table in tables for it in table.columns if it.type == "text"]
    for table, column in sorted(texts, key=lambda it: it[1].distinct):
        if len(names) + column.distinct <= MOST_NAMES:
            values = stored_values(table, column.name, folder / "tables") or ()
            names += [(value, column.name) for value in values]
    return names


def profile(
    path: str | PathLike[str] | None = None, *, database: str | None = None
) -> dict[str, Any]:
    """The tables in a file, a folder, a link or a database, as `citecrew profile --json` prints.

    Nothing is kept.
    """
    from agents.offline.coder.builtin import suggested_questions

    if (path is None) == (database is None):
        raise CitecrewError("Name either a file or a database.")
    if path is None or is_address(path):
        return _profile_source(database or str(path))
    path, limit = Path(path), load_settings().upload_bytes
    files = [f for f in files_at(path) if f == path or f.suffix.lower() in TABLE_SUFFIXES]
    if not files:
        raise CitecrewError(f"The folder {path.name} holds no tables; choose another.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        tables = [t for f in files for t in read_upload(f, f.name, folder, [], limit).tables]
        if not tables:
            raise CitecrewError(f"{path.name} holds text, not a table; ask about it instead.")
        tables = with_free_variables(tables, set())
        return {
            "tables": [summarise_table(t) | {"questions": suggested_questions(t)} for t in tables],
            "keys": keys_between(tables, folder) if len(tables) > 1 else [],
        }


def _profile_source(source: str) -> dict[str, Any]:
    from agents.offline.coder.builtin import suggested_questions
    from research.connections import read_database

    settings = load_settings()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if is_link(source):
            name = download_link(source, folder / "download", settings)
            return profile((folder / "download").rename(folder / name))
        upload = read_database(settings, source, folder)
        return {
            "tables": [
                summarise_table(t) | {"questions": suggested_questions(t)} for t in upload.tables
            ],
            "keys": keys_between(upload.tables, folder),
            "declared_keys": describe_keys(upload.tables),
            "notes": upload.notes,
        }


def summarise_table(table: Table) -> dict[str, Any]:
    columns = [
        column.model_dump(mode="json", include=COLUMN_FIELDS)
        | {"commonest": [list(pair) for pair in column.top[:COMMONEST_SHOWN]]}
        for column in table.columns
    ]
    fields = TABLE_FIELDS | {"is_sample"}
    return table.model_dump(mode="json", include=fields) | {"columns": columns}

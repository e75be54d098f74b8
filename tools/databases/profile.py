"""What is in a database's tables, from their first rows or a sample of them."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tools.context import RunContext
from tools.database_table import DatabaseTable, Listing
from tools.databases.cells import blank_infinities, name_type, read_column
from tools.databases.database import Database, QueryFailed
from tools.databases.expressions import Phrases, is_dated
from tools.databases.results import store_cells
from tools.databases.statement import Refused
from tools.errors import CitecrewError
from tools.tables.meaning import describe_table
from tools.tables.names import variable_name
from tools.tables.notes import list_first_few
from tools.tables.options import ColumnOptions, ReadOptions
from tools.tables.table import Column, ColumnType, Table

SAMPLE_ROWS = 20_000
SAMPLE_CELLS = 1_000_000
SAMPLE_SECONDS = 10
MOST_PROFILED = 30
MOST_NAMED = 200
FLAGS = ("BOOLEAN", "TINYINT(1)")
ISO_DATE = r"^\d{4}-\d\d-\d\d([ T]\d\d:\d\d.*)?$"
NUMERIC = re.compile(
    r"(TINY|SMALL|MEDIUM|BIG)?INT(EGER)?\b(?!\[)|(NUMERIC|DECIMAL|REAL|FLOAT|DOUBLE|MONEY)\b(?!.*\[)"
)


def profile_database(
    database: Database, wanted: Sequence[str], folder: Path, context: RunContext
) -> tuple[list[DatabaseTable], list[str]]:
    """The `wanted` tables, or else the main ones, and notes on those that are left out."""
    listings = [it for it in database.list_tables(context) if it.types]
    chosen = _choose_tables(listings, wanted, database.name)
    tables: list[DatabaseTable] = []
    notes = []
    for listing in chosen:
        context.progress("step", f"Profiling {listing.full_name}")
        try:
            variable = variable_name(listing.name, {it.variable for it in tables})
            tables.append(_profile_table(database, listing, variable, folder, context))
        except (Refused, QueryFailed) as fault:
            notes.append(f"{listing.full_name} has no profile: {fault}")
    if not tables:
        raise CitecrewError(notes[0] if notes else f"{database.name} holds no tables; check it.")
    if len(chosen) < len(listings):
        notes.append(
            f"{len(chosen)} of its {len(listings):,} tables are profiled. A model can search and"
            " query them all; to choose others, end the address with ?tables=NAME,NAME."
        )
    return tables, notes


def describe_stored(
    sha256: str, listing: Listing, source: str, variable: str, folder: Path
) -> Table:
    """Profiles stored cells as an upload's are."""
    about = pq.read_metadata(folder / f"{sha256}.parquet")
    fields = about.schema.to_arrow_schema()
    columns = [Column(name=it.name, type=name_type(it.type), role="text") for it in fields]
    table = Table(
        name=listing.full_name,
        source=source,
        variable=variable,
        sha256=sha256,
        rows=about.num_rows,
        columns=columns,
    )
    keys = {name for key in listing.foreign_keys for name in key.columns}
    keys |= set(listing.primary_key if len(listing.primary_key) == 1 else [])
    numbered = [it.name for it in columns if it.name in keys and it.type == "number"]
    options = ReadOptions(columns=dict.fromkeys(numbered, ColumnOptions(aggregation="id")))
    return describe_table(table, folder, [], options)


def _choose_tables(listings: list[Listing], wanted: Sequence[str], name: str) -> list[Listing]:
    known = {it.full_name: it for it in listings}
    if unknown := [it for it in wanted if it not in known]:
        raise CitecrewError(
            f"{name} has no table {unknown[0]}; choose from {list_first_few(list(known))}."
        )
    if len(wanted) > MOST_NAMED:
        raise CitecrewError(f"At most {MOST_NAMED} tables can be profiled; name fewer.")
    if wanted:
        return [known[it] for it in dict.fromkeys(wanted)]
    links = Counter(key.table for it in listings for key in it.foreign_keys)
    main = sorted(
        listings,
        key=lambda it: (not (it.foreign_keys or links[it.name]), -(it.estimated_rows or 0)),
    )
    return sorted(main[:MOST_PROFILED], key=lambda it: -len(it.foreign_keys))


def _profile_table(
    database: Database, listing: Listing, variable: str, folder: Path, context: RunContext
) -> DatabaseTable:
    phrases = Phrases(database.dialect)
    most = min(SAMPLE_ROWS, SAMPLE_CELLS // len(listing.types), database.limits.rows - 1)
    # SQLite holds any value in any column, so there the cells alone decide.
    declared = {} if database.dialect == "sqlite" else listing.types
    types = {name: kind for name, it in declared.items() if (kind := _read_type(it))}
    values = {name: phrases.name(name) for name in listing.types}
    values |= {name: phrases.cell(values[name], it, declared[name]) for name, it in types.items()}
    columns = ", ".join(f"{value} AS {phrases.label(name)}" for name, value in values.items())
    sql = f"SELECT {columns} FROM {phrases.table(listing)}"
    cells = database.fetch(f"{sql} LIMIT {most + 1}", context, types, SAMPLE_SECONDS)
    is_sample = len(cells) > most
    if is_sample and database.dialect == "postgres" and (listing.estimated_rows or 0) > 2 * most:
        # The first rows are mostly the oldest, and lack the newer products, places and dates.
        share = 90 * most / (listing.estimated_rows or 1)
        sql += f" TABLESAMPLE SYSTEM ({share:.10f}) REPEATABLE (0) LIMIT {most}"
        cells = database.fetch(sql, context, types, SAMPLE_SECONDS) or cells
    tidied = map(_tidy_column, cells.slice(0, most).columns, listing.types.values())
    cells = blank_infinities(pa.table(list(tidied), names=cells.column_names))
    table = DatabaseTable(
        **dict(
            describe_stored(store_cells(cells, folder), listing, database.name, variable, folder)
        ),
        connection=database.connection,
        dialect=database.dialect,
        listing=listing,
        is_sample=is_sample,
    )
    if not is_sample:
        return table
    known = table.likely_rows > table.rows
    note = (
        f"This profile is of a sample: {table.rows:,} of {table.size if known else 'its rows'}."
        " Answers are computed in the database, on all of them."
    )
    unsummed = [it.model_copy(update={"sum": None}) for it in table.columns]
    return table.model_copy(update={"notes": [note, *table.notes], "columns": unsummed})


def _read_type(declared: str) -> ColumnType | None:
    """None where the cells must tell."""
    if declared == "BOOLEAN":
        return "boolean"
    return "date" if is_dated(declared) else "number" if NUMERIC.match(declared) else None


def _tidy_column(cells: pa.ChunkedArray, declared: str) -> pa.ChunkedArray | pa.Array:
    """Text as `Phrases.cell` reads it, and the types that SQLite and MySQL lack."""
    if declared in FLAGS and cells.type == pa.int64():
        is_flag = set(cells.unique().to_pylist()) <= {0, 1, None}
        return cells.cast(pa.bool_()) if is_flag else cells
    if cells.type != pa.string():
        return cells
    cells = pc.utf8_trim(cells, " ")
    cells = pc.if_else(pc.equal(cells, ""), None, cells)
    if NUMERIC.match(declared):
        with suppress(pa.ArrowInvalid):
            return cells.cast(pa.float64())
    if pc.all(pc.match_substring_regex(cells, ISO_DATE)).as_py():
        dates = read_column(cells.to_pylist(), "date")
        return dates if dates.null_count == cells.null_count else cells
    return cells

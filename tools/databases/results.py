"""Runs a query, and keeps its result as evidence and as a table for the sandbox."""

import tempfile
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from tools.context import RunContext
from tools.databases.cells import blank_infinities
from tools.databases.database import Database
from tools.databases.literals import find_stated_cells
from tools.errors import CitecrewError
from tools.events import Event
from tools.evidence import Computation, Query
from tools.records import fingerprint
from tools.sandbox.limits import Limits
from tools.tables.columns import MOST_LABELS
from tools.tables.labels import respellings
from tools.tables.profile import as_cell
from tools.tables.writer import Writer, keep_file


def run_query(
    database: Database, sql: str, query: Query, title: str, folder: Path, context: RunContext
) -> Computation:
    """`folder` holds the conversation's tables. `Session.remember` hands the result to code."""
    sql = database.prepare(sql)
    context.emit(Event(kind="code", text=title, code=sql))
    cells = blank_infinities(fetched := database.fetch(sql, context, query.types))
    if query.tally and not cells.equals(fetched):
        # As a gap, it would take all the rows that were added to it out of the answer.
        raise CitecrewError("Some of these amounts are NaN or infinite; filter them out first.")
    for name in (name for name, kind in query.types.items() if kind == "text"):
        cells = _unify_spellings(cells, name, query.tally, context)
    shown = cells.slice(0, Limits.result_rows).to_pylist()
    sha256 = store_cells(cells, folder)
    (folder / f"{sha256}.{fingerprint(query.connection)}").touch()
    result = Computation(
        title=title,
        code=sql,
        query=query,
        inputs={query.table: sha256},
        columns=cells.column_names,
        rows=[[as_cell(value) for value in row.values()] for row in shown],
        row_count=len(cells),
    )
    typed = [] if query.types else find_stated_cells(result, database.dialect)
    return result.model_copy(update={"typed": typed})


def forget_results(connection: str, folder: Path) -> set[str]:
    """Gives the hashes of all that was fetched from it, cited or not, to be deleted."""
    marks = list(folder.glob(f"*.{fingerprint(connection)}"))
    for mark in marks:
        mark.unlink()
    return {mark.stem for mark in marks}


def _unify_spellings(cells: pa.Table, name: str, tally: str, context: RunContext) -> pa.Table:
    """As in a file, "north" beside "North" is one label."""
    counted = cells.group_by(name).aggregate([(tally, "sum") if tally else (name, "count")])
    if len(counted := counted.drop_null().sort_by(name)) > MOST_LABELS:
        return cells
    counts = counted.drop_columns(name).column(0).to_pylist()
    strays = respellings(Counter(dict(zip(counted[name].to_pylist(), counts, strict=True))))
    if not strays:
        return cells
    changes = ", ".join(f"“{old}” as “{new}”" for old, new in strays[:3])
    context.progress("notice", f"Stray spellings of {name} were read as the usual one: {changes}.")
    old, new = map(pa.array, zip(*strays, strict=True))
    usual = pc.coalesce(new.take(pc.index_in(cells[name], old)), cells[name])
    return cells.set_column(cells.column_names.index(name), name, usual)


def store_cells(cells: pa.Table, folder: Path) -> str:
    """Gives the hash, which names the file."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".reading-") as scratch:
        with Writer(draft := Path(scratch, "result.parquet")) as writer:
            writer.write(cells.combine_chunks())
        return keep_file(draft, folder)

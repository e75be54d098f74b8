"""Runs an answer's code again on today's tables."""

from collections.abc import Mapping, Sequence

from pydantic import Field

from agents.code_review import may_run_code
from agents.databases import rerun_query
from agents.own_code import NOT_HERE
from agents.run import Run
from agents.updating.figures import ResultPair
from agents.updating.quotes import Reread, follow_quote
from tools.analysis.chart_style import apply_chart_style
from tools.documents.tables import tables_of
from tools.errors import CitecrewError
from tools.evidence import Citation, Computation, Passage
from tools.records import Record
from tools.sandbox.conventions import TABLES_FOLDER
from tools.sandbox.errors import CodeError
from tools.sandbox.literals import find_typed_cells
from tools.sandbox.names import names_in
from tools.sandbox.session import Session
from tools.tables.read import table_from_rows
from tools.tables.table import Table
from tools.web.records import Reading


class Rerun(Record):
    results: dict[str, Computation] = Field(default_factory=dict)
    """By the key of each earlier result, today's. One is missing if figures that were written
    into its code are out of date."""


def rerun_results(
    run: Run, results: Sequence[Computation], tables: Mapping[str, Table], found: Reread
) -> Rerun:
    """`results` come each after those that it builds on. Code runs only if what it reads is new."""
    session = run.sandbox.session(run.folder, list(tables.values()))
    earlier, today = {it.key: it for it in results}, dict[str, Computation]()
    for old in results:
        if old.query:
            today[old.key] = rerun_query(run, old, session)
            continue
        parents = [earlier[key] for key in old.builds_on if key in earlier]
        reads = names_in(old.code).reads
        read = [it for it in parents if reads & _list_variables(it)]
        # A calculation in a sentence has its parents' figures written into it.
        copied = [it for it in parents if it not in read]
        if (
            any(it.key not in today for it in parents)
            or any(not ResultPair(it, today[it.key]).is_same for it in copied)
            or any(it.quote and it in found.lapsed for it in old.quotes)
        ):
            continue
        new = _follow_sources(old, today, found)
        has_new_table = any(tables[k].sha256 != v for k, v in old.inputs.items() if k in tables)
        if has_new_table or any(today[it.key].key != it.key for it in read):
            new = _run_again(run, session, new, [today[it.key] for it in parents])
        session.remember(new)
        today[old.key] = new
    return Rerun(results=today)


def reload_page_table(
    run: Run, table: Table, passage: Passage, reading: Reading, found: Reread
) -> Table:
    """The table of today's page that has the same columns, and of several the nearest."""
    if found.passages.get(passage.key) == passage:
        return table
    names, folder = [column.name for column in table.columns], run.folder / TABLES_FOLDER
    today = found.passages.get(passage.key, passage)
    grids = [grid for document in reading.documents for grid in tables_of(document)]
    for grid in sorted(grids, key=lambda it: max(it.start - today.start, today.start - it.end)):
        new = table_from_rows(grid.rows, folder, name=table.name, source=today.key)
        if [column.name for column in new.columns] == names:
            return new.model_copy(update={"variable": table.variable})
    raise CitecrewError(
        f"“{passage.title}” no longer has the table that this answer read; ask the question anew."
    )


def _list_variables(result: Computation) -> frozenset[str]:
    """Those that it leaves for later code."""
    return frozenset([result.query.table]) if result.query else names_in(result.code).writes


def _follow_sources(
    old: Computation, today: Mapping[str, Computation], found: Reread
) -> Computation:
    def follow(key: str) -> str:
        item = today.get(key) or found.passages.get(key)
        return item.key if item else key

    quotes = [
        Citation(evidence=passage.key, quote=it.quote)
        for it in old.quotes
        if (passage := follow_quote(it, found))
    ]
    return old.model_copy(update={"builds_on": list(map(follow, old.builds_on)), "quotes": quotes})


def _run_again(
    run: Run, session: Session, old: Computation, parents: Sequence[Computation]
) -> Computation:
    if not may_run_code(run):
        raise CitecrewError(NOT_HERE)
    try:
        new = session.run(old.code, run.context, title=old.title, long=True)
    except CodeError as error:
        raise CitecrewError(
            f"The code for “{old.title}” does not run on today's data. {error}"
        ) from None
    # A pivot table gains a column with each period, in the format of the others.
    styles = set(old.formats.values())
    is_pivot = len(styles) == 1 and len(old.formats) >= max(2, len(old.columns) - 1)
    formats = {
        name: old.formats.get(name) or next(iter(styles))
        for name in new.columns
        if name in old.formats or (is_pivot and name not in old.columns)
    }
    kept = old.model_dump(include={"is_recipe", "language"})
    new = new.model_copy(update=kept | {"formats": formats, "quotes": old.quotes})
    typed = find_typed_cells(new, parents, set()) if old.typed else []
    return apply_chart_style(new.model_copy(update={"typed": typed}))

"""Runs a typed plan wherever its tables are: in files, in one database, or in several places."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq

from tools.analysis import running
from tools.analysis.compiler.program import WRITERS, compile_plan
from tools.analysis.compiler.script import Script
from tools.analysis.joins import prune_plan
from tools.analysis.periods import like_for_like
from tools.analysis.plan import Plan
from tools.analysis.schema import Schema, find_table
from tools.analysis.takeaways.sentences import Result
from tools.analysis.validation import check_plan
from tools.analysis.wording import reading, scope, title
from tools.context import RunContext
from tools.database_table import DatabaseTable, FetchedTable
from tools.databases.database import Database, TooLarge
from tools.databases.facts import check_key, with_current_range
from tools.databases.profile import describe_stored
from tools.databases.pushdown import Pushed, Source, push_down, select_everything
from tools.databases.results import run_query
from tools.errors import CitecrewError
from tools.evidence import Computation, Query
from tools.sandbox.session import Session
from tools.tables.names import variable_name
from tools.tables.table import Column, Table


@dataclass
class Analyser:
    tables: Sequence[Table]
    folder: Path
    """Where the tables' Parquet files are."""
    session: Session
    context: RunContext
    open_database: Callable[[str], Database]
    queries: list[Computation] = field(default_factory=list)
    """Those that it has run, on which its findings build."""

    def analyse(self, plan: Plan) -> running.AnalysisResult:
        used = [find_table(it, self.tables) for it in (plan.table, *(j.table for j in plan.joins))]
        places = {it.connection if isinstance(it, DatabaseTable) else None for it in used}
        if len(places) == 1 and None not in places:
            return self._analyse_in_database(plan)
        tables = [self.fetch_whole(it) if it in used else it for it in self.tables]
        names = {old.variable: new.variable for old, new in zip(self.tables, tables, strict=True)}
        joins = [it.but(table=names.get(it.table, it.table)) for it in plan.joins]
        renamed = plan.but(table=names[used[0].variable], joins=joins)
        found = running.analyse(renamed, tables, self.folder, self.session, self.context)
        kept = found.plan.but(table=used[0].variable, joins=plan.joins)
        return replace(found, plan=kept)

    def fetch_whole(self, table: Table) -> Table:
        """For work that needs every row in the sandbox. A file's table is there already."""
        if not isinstance(table, DatabaseTable):
            return table
        most = self.open_database(table.connection).limits.rows
        if table.likely_rows > 2 * most:
            raise TooLarge(
                f"{table.name} has {table.size}, and at most {most:,} can be fetched to examine;"
                " ask for totals, or connect a view of a part of it."
            )
        query = self._run(table, select_everything(table), f"All rows of {table.name}")
        [(variable, sha256)] = query.inputs.items()
        described = describe_stored(sha256, table.listing, table.source, variable, self.folder)
        return FetchedTable(**dict(described), query=query)

    def _analyse_in_database(self, plan: Plan) -> running.AnalysisResult:
        tables = [_without_chance_keys(it, plan) for it in self.tables]
        plan = _check_plan(plan, tables, self.folder)
        schema = Schema(plan, tables)
        read = compile_plan(plan, schema).names
        needed = [name for name in schema.columns if name.lower() in read]
        source = Source(prune_plan(plan, schema) if plan.measures else plan, schema)
        database = self.open_database(source.table.connection)
        for join in source.plan.joins:
            check_key(database, find_table(join.table, tables), join.key, self.context)
        pushed = push_down(source, needed or [schema.table.columns[0].name])
        heading = title(plan, schema) + scope(plan, schema)
        query = self._run(source.table, pushed, f"From {source.table.source}: {heading}")
        self._learn_facts(source, pushed, query, database)
        alike, notices = like_for_like(plan, schema)
        script = _compile_rest(pushed, alike, schema, query)
        heading = title(alike, schema) + scope(plan, schema)
        computation = self.session.run(script.code, self.context, title=heading)
        return _word_finding(plan, script, computation, notices)

    def _run(self, table: DatabaseTable, pushed: Pushed, heading: str) -> Computation:
        database = self.open_database(table.connection)
        self.session.review(database.prepare(pushed.sql))
        variable = variable_name(f"{table.variable[:30]}_rows", self.session.table_names)
        wanted = Query(
            connection=database.connection, table=variable, types=pushed.types, tally=pushed.tally
        )
        query = run_query(database, pushed.sql, wanted, heading, self.folder, self.context)
        self.session.remember(query)
        self.queries.append(query)
        return query

    def _learn_facts(
        self, source: Source, pushed: Pushed, query: Computation, database: Database
    ) -> None:
        """The profile may be old, or of a sample. So gaps and ranges of dates are found anew."""
        plan, schema = source.plan, source.schema
        cells = pq.read_table(self.folder / f"{next(iter(query.inputs.values()))}.parquet")
        dated = {it.column for it in (*plan.sides, plan.timeline) if it}
        for name in (it for it in cells.column_names if it in schema.columns):
            distinct = pc.count_distinct(cells[name]).as_py()
            facts = {"missing": cells[name].null_count}
            facts["distinct"] = max(distinct, schema[name].distinct)
            column = schema[name].model_copy(update=facts)
            if name in dated and column.type == "date":
                is_whole = not (plan.filters or plan.sides)
                known = cells[name] if is_whole else None
                column = with_current_range(column, source, database, self.context, known)
            schema.columns[name] = column


def _without_chance_keys(table: Table, plan: Plan) -> Table:
    """That no value repeats in a sample does not show that none does in the table."""
    if not (isinstance(table, DatabaseTable) and table.is_sample):
        return table
    proven = [[it.key] for it in plan.joins if it.table in (table.variable, table.name)]
    proven.append(table.listing.primary_key)
    columns = [
        it.model_copy(update={"distinct": it.distinct - 1})
        if it.distinct + it.missing == table.rows and [it.name] not in proven
        else it
        for it in table.columns
    ]
    return table.model_copy(update={"columns": columns})


def _check_plan(plan: Plan, tables: Sequence[Table], folder: Path) -> Plan:
    """A value that the profile lacks may be in the database all the same."""
    try:
        return check_plan(plan, tables, folder)
    except CitecrewError:
        return check_plan(plan, list(map(_without_values, tables)), None)


def _without_values(table: Table) -> Table:
    columns = [
        it.model_copy(update={"top": [], "distinct": it.distinct or 1}) for it in table.columns
    ]
    return table.model_copy(update={"columns": columns})


def _compile_rest(pushed: Pushed, plan: Plan, schema: Schema, query: Computation) -> Script:
    """The code that a file would get, for a table that is joined and filtered already."""
    [variable] = query.inputs
    columns = [schema[name] for name in query.columns if name in schema.columns]
    rest = pushed.rest.but(table=variable, sides=plan.sides)
    if pushed.tally and plan.measures:
        columns.append(Column(name=pushed.tally, type="number", role="measure"))
        rest = rest.but(columns=[pushed.tally])
    changes = {"variable": variable, "columns": columns, "rows": query.row_count}
    script = Script(
        rest, Schema(rest, [schema.table.model_copy(update=changes)]), tally=pushed.tally
    )
    if pushed.tally and plan.kind == "values":
        _list_values(script, variable)
    else:
        WRITERS[plan.kind](script)
    if pushed.total:
        script.add(f"rows_used = int({variable}[{pushed.total!r}].head(1).sum())")
    script.plan, script.schema = plan, schema
    return script


def _list_values(script: Script, variable: str) -> None:
    names = script.plan.columns
    script.names |= {name.lower() for name in names}
    script.formats |= {name: script.schema[name].format for name in names}
    script.skipped = [name for name in names if script.schema[name].missing and not names[1:]]
    script.add(
        f"rows = {variable}.dropna(subset={script.skipped!r})",
        f"rows_used = {script.row_count()}",
        f"counts = rows.groupby({names!r}, sort=False, dropna=False)[{script.tally!r}].sum()",
        f"result = counts.reset_index(name={script.name('Rows')!r})",
    )


def _word_finding(
    plan: Plan, script: Script, computation: Computation, notices: list[str]
) -> running.AnalysisResult:
    if plan.pivot:
        script.formats |= dict.fromkeys(computation.columns[1:], script.formats[script.labels[0]])
    formats = {name: script.formats[name] for name in computation.columns if name in script.formats}
    computation = computation.model_copy(update={"formats": formats})
    counts = (it.aggregate in ("count", "distinct") and not it.over for it in plan.measures)
    is_count = plan.kind == "summary" and not plan.groups and all(counts)
    has_answer = computation.rows and (computation.rows_used or is_count)
    claims = running.TAKEAWAYS[plan.kind](Result(computation, script)) if has_answer else []
    notices = notices + running.list_caveats(script, computation)
    return running.AnalysisResult(
        plan, reading(script.plan, script.schema), computation, claims, notices
    )

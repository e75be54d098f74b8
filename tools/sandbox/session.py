"""One conversation's use of the sandbox."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Literal

from tools.context import RunContext
from tools.database_table import FetchedTable
from tools.events import Event
from tools.evidence import Computation
from tools.sandbox import check, conventions, downloads
from tools.sandbox.errors import CodeError
from tools.sandbox.limits import Limits, fits_pandas
from tools.sandbox.lineage import Lineage, Step
from tools.sandbox.replies import Reply, safe_figure
from tools.sandbox.worker import Worker
from tools.tables.table import Table

Lease = Callable[[RunContext], AbstractContextManager[Worker]]
Wanted = Literal["result", "text", "variables"]

LOOKING = "Looking at the data"


@dataclass(frozen=True)
class Outcome:
    """A computation, and what may be wrong with it. The warnings hold no cell value."""

    computation: Computation
    join_warning: str
    chart_warning: str


class Session:
    def __init__(
        self,
        lease: Lease,
        folder: Path,
        tables: Sequence[Table],
        earlier: Sequence[Computation],
        limits: Limits,
        check_code: bool,
    ) -> None:
        self._lease = lease
        self._folder = folder
        self._lineage = Lineage(tables, earlier)
        self._limits = limits
        self._check_code = check_code

    def run(self, code: str, run: RunContext, *, title: str, long: bool = False) -> Computation:
        """Run code, whose variables later code may then use. Warnings become notices."""
        outcome = self.attempt(code, run, title=title, long=long)
        for warning in filter(None, (outcome.join_warning, outcome.chart_warning)):
            run.progress("notice", warning)
        self._lineage.add(outcome.computation)
        return outcome.computation

    def remember(self, computation: Computation) -> None:
        """Let later code use this computation's variables."""
        self._lineage.add(computation)

    @property
    def table_names(self) -> set[str]:
        return self._lineage.table_names

    def review(self, code: str) -> None:
        """For SQL, which runs elsewhere. A session that the person reviews pauses here."""

    def look(self, code: str, run: RunContext) -> str:
        """What the code prints, and the value of its last line. Nothing else of it is kept."""
        step = self._checked_step(code, run, LOOKING)
        with self._lease(run) as worker:
            self._restore(worker, step, run)
            return self._execute(worker, step, run, long=False, wanted="text")[0].printed

    def attempt(self, code: str, run: RunContext, *, title: str, long: bool = False) -> Outcome:
        """Run code whose result may yet be thrown away: later code cannot build on it."""
        step = self._checked_step(code, run, title)
        with self._lease(run) as worker:
            self._restore(worker, step, run)
            reply, files = self._execute(worker, step, run, long=long, wanted="result")
            computation = self._computation(title, step, reply, files, run)
            worker.holds |= dict.fromkeys(step.writes, computation.key)
        return Outcome(computation, _join_warning(reply), _chart_warning(reply, self._limits))

    def _checked_step(self, code: str, run: RunContext, title: str) -> Step:
        run.raise_if_stopped()
        run.emit(Event(kind="code", text=title, code=code))
        tree = check.parse(code, self._limits)
        if self._check_code:
            check.refuse_system_access(tree)
        self._lineage.refuse_remote_tables(code)
        return self._lineage.step(code)

    def _restore(self, worker: Worker, step: Step, run: RunContext) -> None:
        if all(worker.holds.get(name) == source.key for name, source in step.sources.items()):
            return
        run.progress("step", "Rebuilding the variables of earlier answers")
        for ancestor in step.ancestors():
            try:
                if self._check_code:
                    check.refuse_system_access(check.parse(ancestor.code, self._limits))
                self._execute(worker, ancestor, run, long=True, wanted="variables")
            except CodeError as error:
                raise CodeError(
                    "The variables of an earlier answer could not be rebuilt; compute what you"
                    " need from the tables."
                ) from error
            worker.holds |= dict.fromkeys(ancestor.writes, ancestor.key)

    def _execute(
        self, worker: Worker, step: Step, run: RunContext, *, long: bool, wanted: Wanted
    ) -> tuple[Reply, list[bytes]]:
        tables = {table.variable: _expression(table) for table in step.tables}
        # DuckDB is slow to load, so only code that needs it gets it.
        with_sql = any("duckdb" in text for text in (step.code, *tables.values()))
        request = {
            "code": step.code,
            "libraries": [name for name in conventions.LIBRARIES if with_sql or name != "duckdb"],
            "tables": tables,
            "variables": list(step.sources),
            "writes": sorted(step.writes),
            "wanted": wanted,
        }
        # Even code that fails may have changed these in place.
        for name in step.writes:
            worker.holds.pop(name, None)
        seconds = self._limits.long_seconds if long else self._limits.seconds
        reply, files = worker.exchange(request, run, seconds)
        if reply.failure:
            raise reply.failure.error(step.code)
        return reply, files

    def _computation(
        self, title: str, step: Step, reply: Reply, files: list[bytes], run: RunContext
    ) -> Computation:
        outputs = self._folder / conventions.OUTPUTS_FOLDER
        return Computation(
            title=title,
            code=step.code,
            inputs={table.variable: table.sha256 for table in step.tables},
            builds_on=step.builds_on,
            columns=reply.columns,
            rows=reply.rows,
            row_count=reply.row_count,
            figure=safe_figure(reply.figure) if reply.figure else None,
            rows_used=reply.rows_used,
            rows_available=_rows_available(step.all_tables()),
            downloads=[
                downloads.save(file.name, content, outputs, self._limits, run)
                for file, content in zip(reply.downloads, files, strict=True)
            ],
        )


def _rows_available(tables: list[Table]) -> int | None:
    """Of several tables, nothing says whose rows were counted. A query's result is not a whole."""
    is_plain = len(tables) == 1 and not isinstance(tables[0], FetchedTable)
    return tables[0].rows if is_plain else None


def _join_warning(reply: Reply) -> str:
    return " ".join(
        f"A join of {left:,} rows with {right:,} gave {joined:,}: its key repeats on both sides,"
        " so rows may be counted more than once."
        for left, right, joined in reply.multiplying_joins
    )


def _chart_warning(reply: Reply, limits: Limits) -> str:
    if not reply.figure_too_large:
        return ""
    return (
        f"The chart was left out because it is over {limits.figure_mb} MB; chart totals, bins or"
        " a sample in place of every row."
    )


def _expression(table: Table) -> str:
    """A worker's current folder is that of its tables."""
    parquet = PurePath(table.path(Path()).name)
    return conventions.table_expression(parquet, fits_pandas(table.rows, len(table.columns)))

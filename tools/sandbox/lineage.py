"""Which tables and earlier computations a piece of code depends on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tools.database_table import DatabaseTable, FetchedTable
from tools.evidence import Computation
from tools.sandbox.conventions import LIBRARIES
from tools.sandbox.errors import CodeError
from tools.sandbox.names import names_in
from tools.tables.table import Column, Table


@dataclass(frozen=True, eq=False)
class Step:
    """Code, and where each name that it reads comes from."""

    code: str
    tables: list[Table]
    sources: dict[str, "Step"]
    writes: frozenset[str]
    position: int
    key: str = ""
    """Of its computation, once it has one."""

    @property
    def builds_on(self) -> list[str]:
        queries = [table.query.key for table in self.tables if isinstance(table, FetchedTable)]
        return list(dict.fromkeys([*queries, *(source.key for source in self.sources.values())]))

    def ancestors(self) -> list["Step"]:
        """Every step that this one rests on, oldest first."""
        found: set[Step] = set()
        waiting = list(self.sources.values())
        while waiting:
            if (step := waiting.pop()) not in found:
                found.add(step)
                waiting.extend(step.sources.values())
        return sorted(found, key=lambda step: step.position)

    def all_tables(self) -> list[Table]:
        steps = [*self.ancestors(), self]
        return list({table.variable: table for step in steps for table in step.tables}.values())


class Lineage:
    """Knows which computation last set each variable."""

    def __init__(self, tables: Sequence[Table], earlier: Sequence[Computation]) -> None:
        self._variables: dict[str, Step] = {}
        # What is stored of a database's table may be a sample, so no code gets it.
        self._remote = {it.variable for it in tables if isinstance(it, DatabaseTable)}
        self._tables = {it.variable: it for it in tables if it.variable not in self._remote}
        self._fetched: dict[str, Table] = {}
        """The result of each query, by its key."""
        self._steps: dict[str, Step] = {}
        self._count = 0
        self._stale: set[str] = set()
        for computation in earlier:
            self.add(computation)

    @property
    def table_names(self) -> set[str]:
        return {*self._tables, *self._remote}

    def refuse_remote_tables(self, code: str) -> None:
        for name in sorted(self._remote & names_in(code).reads - {*self._variables, *self._tables}):
            message = f"{name} is in a database; query it with SQL, and compute on the result."
            raise CodeError(message, traceback=message, masked=message)

    def step(self, code: str, key: str = "") -> Step:
        names = names_in(code)
        reads = sorted(names.reads)
        return Step(
            code=code,
            tables=[self._tables[name] for name in reads if name in self._tables],
            sources={name: self._variables[name] for name in reads if name in self._variables},
            writes=names.writes.difference(self._tables, LIBRARIES),
            position=self._count,
            key=key,
        )

    def add(self, computation: Computation) -> None:
        if computation.query and len(computation.inputs) == 1:
            self._fetched[computation.key] = table = result_table(computation)
            self._tables[table.variable] = table
            self._variables.pop(table.variable, None)
            return
        step = self.step(computation.python, computation.key)
        used = [self._fetched[key] for key in computation.builds_on if key in self._fetched]
        step = replace(step, tables=list({t.variable: t for t in (*step.tables, *used)}.values()))
        # Code that ran side by side may have set the same names, so go by what it did build on.
        parents = [self._steps[key] for key in computation.builds_on if key in self._steps]
        parents.sort(key=lambda parent: parent.position)
        reads = names_in(step.code).reads
        sources = {name: parent for parent in parents for name in sorted(parent.writes & reads)}
        step = self._steps[step.key] = replace(step, sources=sources)
        self._count += 1
        current = {table.variable: table.sha256 for table in step.tables}
        if current == computation.inputs and self._stale.isdisjoint(computation.builds_on):
            self._variables |= dict.fromkeys(step.writes, step)
            return
        # A table behind it has been replaced or removed, so its variables are out of date.
        self._stale.add(step.key)
        for name in step.writes:
            self._variables.pop(name, None)


def result_table(computation: Computation) -> FetchedTable:
    """Of a query. It has no profile."""
    [(variable, sha256)] = computation.inputs.items()
    return FetchedTable(
        name=variable,
        source=variable,
        variable=variable,
        sha256=sha256,
        rows=computation.row_count,
        columns=[Column(name=name, type="text", role="text") for name in computation.columns],
        query=computation,
    )

"""The data coder's tools for a connected database."""

from agents.databases import find_connection, run_sql
from agents.presentation import with_formats
from agents.tools.coding import Workbench, read_units
from agents.tools.desk import Findings
from tools.databases.search import search_tables
from tools.sandbox.session import Session


class DatabaseBench(Workbench):
    def run_sql(
        self,
        sql: str,
        title: str,
        variable: str = "answer",
        database: str = "",
        formats: list[str] | None = None,
        final: bool = False,
    ) -> str:
        """Run one SELECT in a connected database, in its own dialect. The SQL and its result become
        evidence, and run_code finds the whole result as a DataFrame called `variable`. `database`
        is needed only if there are several. `title`, `formats` and `final` are as for run_code."""

        def run(session: Session, sql: str) -> Findings:
            shown = self._vet(title, sql) or "Result"
            result = run_sql(self._desk.run, session, database, sql, variable, shown)
            result = with_formats(result, self._tables, read_units(formats))
            warnings = self._doubt(result)
            found = self._present([result], warnings)
            return found.model_copy(update={"is_final": final and not warnings})

        call: list[object] = ["query", sql, title, variable, database, formats]
        return self._use(call, lambda session: run(session, sql), run)

    def find_tables(self, words: str, database: str = "") -> str:
        """Search the names of all the tables and columns of a connected database. The best matches
        come back with their columns, types and keys."""

        def work() -> Findings:
            run = self._desk.run
            run.context.progress("step", "Searching the database's tables")
            listings = run.services.database(find_connection(run, database)).list_tables(
                run.context
            )
            return Findings(text=search_tables(listings, words))

        return self._desk.use(["find tables", words, database], work)

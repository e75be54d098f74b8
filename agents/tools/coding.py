"""The data coder's tools: look at the tables, run code on them, and call the built-in analyses."""

import json
import keyword
import textwrap
from collections.abc import Callable

from pydantic import BaseModel, Field

from agents.code_review import open_session
from agents.databases import find_database_for, make_analyser, run_sql
from agents.decisions import SKIPPED, Overruled
from agents.ledger import show_result
from agents.presentation import with_formats
from agents.table_briefing import describe_tables
from agents.tools.desk import Desk, Findings
from agents.tools.reading import Library
from agents.writing.marks import name_cell
from agents.writing.sources import describe_passage, trace_to_text, vet_label
from tools.analysis.chart_style import apply_chart_style
from tools.documents.tables import pages_of, tables_of
from tools.errors import CitecrewError
from tools.evidence import Citation, Claim, Computation, Passage
from tools.sandbox.conventions import TABLES_FOLDER
from tools.sandbox.errors import CodeError
from tools.sandbox.literals import find_typed_cells
from tools.sandbox.session import Session
from tools.tables.table import Table, with_free_variables
from tools.text.check.tracing import as_number
from tools.text.coverage import page_ranges

MOST_PATTERNS = 8
LONGEST_QUOTE = 300


class QuotedFigure(BaseModel):
    name: str = Field(description="the variable to hold it")
    value: float = Field(description="as the passage prints it")
    passage: str = Field(description="its id, such as P3")


def read_units(formats: list[str] | None) -> dict[str, str]:
    pairs = (it.rpartition("=") for it in formats or [])
    return {name.strip(): unit.strip() for name, _, unit in pairs}


class Workbench:
    def __init__(self, desk: Desk, library: Library) -> None:
        self._desk, self._library = desk, library
        self._hides_cells = desk.conversation.hides_cells

    def describe(self, table: str) -> str:
        """The columns of one table, with their types, ranges, values and first rows."""
        named = [it for it in self._tables if table in (it.variable, it.name, it.source)]
        return describe_tables(named, "", not self._hides_cells) or "There is no such table."

    def look(self, code: str) -> str:
        """Run Python to see values and rows. What it prints comes back, with the value of its last
        line. It is not evidence, and its variables are not kept."""

        def run(session: Session, code: str) -> Findings:
            return Findings(text=session.look(code, self._desk.run.context) or "(no output)")

        return self._use(["look", code], lambda session: run(session, code), run)

    def run_code(
        self,
        code: str,
        title: str,
        formats: list[str] | None = None,
        quoted: list[QuotedFigure] | None = None,
        slow: bool = False,
        final: bool = False,
    ) -> str:
        """Run Python that sets `result`. That becomes evidence, and its variables are kept. `title`
        names the result for the reader. Each of `formats` is "result column=fraction", to show 0.25
        as 25%, or "result column=table column", for that column's currency or unit. `quoted` makes
        figures from passages into variables, which stay cited. `slow` allows time to fit a model.
        Set `final` if this result completes your task: you are called again only if it fails."""
        figures = [QuotedFigure.model_validate(it) for it in quoted or []]
        units = read_units(formats)

        def run(session: Session, code: str) -> Findings:
            lines, quotes = self._quote_figures(
                [it for it in figures if f"{it.name} = {it.value!r}" not in code]
            )
            title_shown = self._vet(title, code) or "Result"
            whole = "\n".join([*lines, textwrap.dedent(code).strip()])
            outcome = session.attempt(whole, self._desk.run.context, title=title_shown, long=slow)
            result = with_formats(self._vet_chart(outcome.computation), self._tables, units)
            title_shown = self._vet(title, f"{code}\n{result.rows[:100]}") or title_shown
            result = result.model_copy(update={"title": title_shown})
            result = apply_chart_style(result)
            result = self._cite_sources(result, quotes, {it.name for it in figures})
            warnings = [outcome.join_warning, outcome.chart_warning, *self._doubt(result)]
            found = self._present([result], list(filter(None, warnings)))
            return found.model_copy(update={"is_final": final and not any(warnings)})

        return self._use(["run", code, title, formats, figures], lambda it: run(it, code), run)

    def analyse(self, plan: str, final: bool = False) -> str:
        """Run a built-in analysis, given as JSON. Its result and chart become evidence. `final` is
        as for run_code."""
        from tools.analysis.validation import plan_from_json

        def work(session: Session) -> Findings:
            analyser = make_analyser(self._desk.run, session, self._tables)
            try:
                found = analyser.analyse(plan_from_json(json.loads(plan)))
            except json.JSONDecodeError:
                return Findings(text="`plan` must be one JSON object.")
            except CitecrewError:
                # The reason may quote the values that a column does hold.
                if self._hides_cells:
                    return Findings(text="It does not fit the tables.")
                raise
            queries = self._desk.enter(analyser.queries)
            shown = self._present([found.computation], self._retell(found.claims, found.notices))
            is_final = final and bool(found.claims)
            return shown.model_copy(
                update={"is_final": is_final, "evidence": queries | shown.evidence}
            )

        return self._use(["analyse", plan], work)

    def examine(self, table: str, measure: str = "") -> str:
        """Test one table for trends, breaks, seasons, what drove the latest change, differences
        between groups, outliers and relationships, allowing for chance. `measure` narrows it to one
        column, or to a ratio of two as "cost / revenue".
        Each pattern that holds becomes evidence, with a chart."""
        from tools.analysis.insights.examine import examine
        from tools.analysis.insights.metrics import metrics

        def work(session: Session) -> Findings:
            run = self._desk.run
            if (named := next((it for it in self._tables if it.variable == table), None)) is None:
                raise CitecrewError("There is no such table.")
            analyser = make_analyser(run, session, self._tables)
            whole = analyser.fetch_whole(named)
            queries = self._desk.enter(analyser.queries)
            insights = examine(
                whole, run.folder / TABLES_FOLDER, session, run.context, measure or None
            )
            held = [it for it in insights if it.held][:MOST_PATTERNS]
            found = self._present(
                [it.computation.model_copy(update={"is_recipe": True}) for it in held], []
            )
            ids = {item.key: name for name, item in found.evidence.items()}
            said = [
                f"{ids[it.computation.key]}: {text}"
                for it in held
                for text in self._retell(it.claims)
            ]
            if measure and metrics(named, measure) and not self._hides_cells:
                # It falls back on the main measure if `measure` names none.
                said.insert(0, f"The measure examined: {metrics(named, measure)[0].label}.")
            absent = [
                f"Slight, or not more than chance: {it.hypothesis}"
                for it in insights
                if it.is_tested and not it.held
            ]
            text = "\n".join([found.text, *said, *absent * (not self._hides_cells)])
            text = text.strip() or "It is too small to test."
            return Findings(text=text, evidence=queries | found.evidence)

        return self._use(["examine", table, measure], work)

    def load_table(self, passage: str) -> str:
        """Make a DataFrame of the whole table to which the passage with this id belongs."""
        from tools.tables.read import table_from_rows

        def work() -> Findings:
            desk = self._desk
            cited, document = self._get_passage(passage), self._library.open(passage)
            end = cited.start + len(cited.text)
            grids = [it for it in tables_of(document) if it.start < end and cited.start < it.end]
            if cited.text not in document.text:
                raise CitecrewError("That page has changed since it was read; search again.")
            if not (grids := grids or tables_of(document) * (len(tables_of(document)) == 1)):
                raise CitecrewError("No table was recognised there; pass its figures in `quoted`.")
            folder, taken = desk.run.folder / TABLES_FOLDER, {it.variable for it in self._tables}
            grid = max(grids, key=lambda it: min(it.end, end) - max(it.start, cited.start))
            name = (grid.caption or document.title or "table")[:60]
            table = table_from_rows(grid.rows, folder, name=name, source=cited.key)
            tables = with_free_variables([table], taken)
            pages = page_ranges(pages_of(grid, document))
            place = f"From pages {pages}. " if pages else ""
            return Findings(text=place + describe_tables(tables, "", True), tables=tables)

        return self._desk.use(["load", passage], work)

    @property
    def _page_tables(self) -> list[Table]:
        return [
            *self._desk.conversation.page_tables,
            *self._desk.earlier().tables,
            *self._desk.found.tables,
        ]

    @property
    def _tables(self) -> list[Table]:
        return [*self._desk.run.tables, *self._page_tables]

    def _use(
        self,
        call: list[object],
        work: Callable[[Session], Findings],
        run_edited: Callable[[Session, str], Findings] | None = None,
    ) -> str:
        """Does what the person decides, if they review the code."""
        desk = self._desk

        def open_for(code: str | None) -> Session:
            made = (*desk.earlier().evidence.values(), *desk.found.evidence.values())
            results = [item for item in made if isinstance(item, Computation)]
            return open_session(
                desk.run.asking(code=code), desk.step.question, self._page_tables, results
            )

        def attempt(edited: str | None = None) -> Findings:
            try:
                if edited is None:
                    return work(open_for(None))
                found = (run_edited or self._run_plainly)(open_for(edited), edited)
                return found.model_copy(
                    update={"text": f"The user ran this instead:\n{edited}\n{found.text}"}
                )
            except CodeError as error:
                return Findings(text=error.masked if self._hides_cells else error.traceback)
            except Overruled as overruled:
                action, text = overruled.decision.action, overruled.decision.text
                if action == "edit":
                    return attempt(text)
                if action == "skip":
                    return Findings(gaps=[desk.step.question], failure=SKIPPED, is_final=True)
                return Findings(
                    text=f"The user turned this code down: {text or 'take another approach'}."
                )

        return desk.use(call, attempt)

    def _run_plainly(self, session: Session, code: str) -> Findings:
        run, title = self._desk.run, "Result of your code"
        if database := find_database_for(run, code):
            return self._present([run_sql(run, session, database, code, "answer", title)], [])
        result = session.attempt(code, run.context, title=title)
        return self._present([result.computation], [])

    def _present(self, results: list[Computation], remarks: list[str]) -> Findings:
        entries = self._desk.enter(results)
        shown = [
            show_result(name, item, self._hides_cells, with_code=False)
            for name, item in entries.items()
            if isinstance(item, Computation)
        ]
        return Findings(text="\n".join([*shown, *remarks]), evidence=entries)

    def _retell(self, claims: list[Claim], notices: list[str] | None = None) -> list[str]:
        return [] if self._hides_cells else [*(claim.text for claim in claims), *(notices or [])]

    def _get_passage(self, name: str) -> Passage:
        item = self._desk.evidence.get(name.strip())
        if not isinstance(item, Passage):
            raise CitecrewError(f"There is no passage {name}.")
        return item

    def _quote_figures(self, figures: list[QuotedFigure]) -> tuple[list[str], list[Citation]]:
        lines, quotes, language = [], [], self._desk.language
        for figure in figures:
            passage, number = self._get_passage(figure.passage), as_number(figure.value)
            if not figure.name.isidentifier() or keyword.iskeyword(figure.name):
                raise CitecrewError(f"`{figure.name}` cannot be a variable's name.")
            if not trace_to_text(number, describe_passage(passage), language, exactly=True):
                raise CitecrewError(
                    f"{figure.passage} does not have {figure.value:g}; give it as printed."
                )
            holding = (
                it
                for it in passage.text.split("\n")
                if trace_to_text(number, it, language, exactly=True)
            )
            quotes.append(Citation(evidence=passage.key, quote=next(holding, "")[:LONGEST_QUOTE]))
            place = f"“{' '.join(passage.title.split())}”" + f", page {passage.page}" * bool(
                passage.page
            )
            lines.append(f"{figure.name} = {figure.value!r}  # quoted from {place}")
        return lines, quotes

    def _cite_sources(
        self, result: Computation, quotes: list[Citation], quoted: set[str]
    ) -> Computation:
        """Adds the passages that it rests on, and marks the cells that rest on nothing."""
        known = {item.key: item for item in self._desk.conversation.ledger.entries.copy().values()}
        parents = [
            item for key in result.builds_on if isinstance(item := known.get(key), Computation)
        ]
        loaded = [
            Citation(evidence=it.source) for it in self._page_tables if it.variable in result.inputs
        ]
        every = [*quotes, *loaded, *(it for parent in parents for it in parent.quotes)]
        result = result.model_copy(
            update={"quotes": list({it.model_dump_json(): it for it in every}.values())}
        )
        return result.model_copy(update={"typed": find_typed_cells(result, parents, quoted)})

    def _doubt(self, result: Computation) -> list[str]:
        if (
            not any(cell is not None for row in result.rows for cell in row)
            or result.rows_used == 0
        ):
            return ["The result is empty. Check the spelling and types in the filters."]
        given = self._desk.conversation.given
        typed = [
            name_cell(row, column)
            for row, column in result.typed
            if not (
                isinstance(value := result.rows[row][column], str)
                or trace_to_text(as_number(value or 0), given, self._desk.language, exactly=True)
            )
        ]
        if typed and not self._hides_cells:
            return [f"Typed into the code, so usable as labels only: {', '.join(typed[:20])}."]
        return []

    def _vet(self, title: str, code: str = "") -> str:
        desk = self._desk
        known = f"{desk.conversation.given}\n{desk.step.question}\n{code.replace(title, '')}"
        # Code is told to find the latest year itself. The analyst sees the title beside it.
        return vet_label(title, known, desk.language, any_year=True)

    def _vet_chart(self, result: Computation) -> Computation:
        """A chart's title cites nothing, so it may bring no figure of its own."""
        layout = dict((result.figure or {}).get("layout", {}))
        title = str((layout.get("title") or {}).get("text", ""))
        if not result.figure or self._vet(title, f"{result.code}\n{result.rows}") or not title:
            return result
        del layout["title"]
        return result.model_copy(update={"figure": result.figure | {"layout": layout}})

"""The data coder: it looks at the tables, runs code, and decides from the result what is next."""

import inspect
import re
from collections.abc import Callable

from agents.crew import Attempt, Job, SendBack
from agents.databases import list_connections
from agents.ledger import Entries, show_evidence
from agents.model.answers import shape_of
from agents.model.asking import render_prompt
from agents.table_briefing import brief_on_tables
from agents.tools.desk import Desk, Findings
from agents.tools.querying import DatabaseBench
from agents.tools.reading import Library, show_outline
from agents.writing.marks import ID
from tools.analysis.plan import Plan
from tools.evidence import Computation
from tools.text.passages import split_passages, word_count

NOTE_WORDS = 3000
"""Documents of so many words in all, such as a data dictionary, are shown whole."""
FENCED = re.compile(r"```(?:python|py|json|sql)?\n(.*?)```", re.DOTALL)


def look_at_notes(desk: Desk) -> Findings:
    """The short documents that came with the tables."""
    documents = sorted(desk.run.documents, key=lambda document: len(document.text))
    short, words = [], 0
    for document in documents:
        if (words := words + word_count(document.text)) <= NOTE_WORDS:
            short.append(document)
    passages = [passage for document in short for passage in split_passages(document)]
    return Library(desk, uploads=True).present(passages, short) if short else Findings()


def plan_coding(desk: Desk, background: str, runs_code: bool, purpose: str = "") -> Job:
    """Where a model's code may not run, it has only the built-in analyses."""
    run, step, conversation = desk.run, desk.step, desk.conversation
    library = Library(desk, uploads=True)
    bench = DatabaseBench(desk, library)
    tools: list[Callable[..., str]] = [bench.describe, bench.analyse, bench.examine]
    if runs_code:
        tools = [*[bench.look] * (not conversation.hides_cells), bench.run_code, *tools]
    if databases := list_connections(run):
        tools = [bench.run_sql, bench.find_tables, *tools]
    if run.documents or step.waits or any(it.startswith("P") for it in desk.known):
        tools += [library.find, library.read, bench.load_table]

    def hand_over(attempt: Attempt) -> str:
        # A model that cannot call tools writes its code in its reply.
        if not _list_results(desk.found.evidence) and (blocks := FENCED.findall(attempt.text)):
            code = "\n".join(blocks)
            if databases and "```sql" in attempt.text:
                said = bench.run_sql(code, "", final=True)
            else:
                said = (
                    bench.run_code(code, "", final=True) if runs_code else bench.analyse(code, True)
                )
            if not desk.found.is_final and attempt.number <= 2:
                raise SendBack(f"{said}\nReply with the whole of it again, corrected.")
            return desk.hand_over("", desk.found.evidence)
        if attempt.fault and not _list_results(desk.found.evidence):
            desk.fault = attempt.fault
            desk.take(
                Findings(failure=f"The data coder's reply could not be used: {attempt.fault}.")
            )
        return desk.hand_over(attempt.text, _choose_evidence(desk, attempt.text))

    tables = [*run.tables, *conversation.page_tables]
    return Job(
        role="coder",
        description=render_prompt(
            purpose or "code",
            step=step,
            today=conversation.today,
            background=background,
            tables=brief_on_tables(tables, step.question, step.files, not conversation.hides_cells),
            documents=[show_outline(document, 0) for document in run.documents],
            earlier=show_evidence(desk.evidence, conversation.hides_cells),
            hides_cells=conversation.hides_cells,
            runs_code=runs_code,
            databases=list(databases),
            plan_guide=" ".join((inspect.getdoc(Plan) or "").split()),
            plan_shape=shape_of(Plan),
            turns=desk.budget.coding_turns,
        ),
        expected="your notes for the writer, naming by id each result that it needs",
        guardrail=hand_over,
        tools=tools,
        turns=desk.budget.coding_turns,
        is_over=lambda: desk.found.is_final,
        can_wait=True,
        announcement="The data coder is working",
    )


def _list_results(entries: Entries) -> list[str]:
    return [name for name, item in entries.items() if isinstance(item, Computation)]


def _choose_evidence(desk: Desk, notes: str) -> Entries:
    """What the notes name, or else everything, with all that it was computed from."""
    found = desk.evidence
    names = set(ID.findall(notes))
    if desk.found.is_final or not names.intersection(_list_results(desk.found.evidence)):
        names |= set(desk.found.evidence)
    keys = {item.key for name, item in found.items() if name in names}
    for item in reversed(found.values()):
        if isinstance(item, Computation) and item.key in keys:
            keys |= {*item.builds_on, *(quote.evidence for quote in item.quotes)}
    return {
        name: item
        for name, item in found.items()
        if item.key in keys and (name in desk.found.evidence or name in names)
    }

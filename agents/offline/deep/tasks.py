"""Takes one step of the plan, by the paths that answer a single question."""

from collections.abc import Sequence
from functools import partial

from agents.decisions import follow_with_decisions
from agents.draft import Draft, Status
from agents.offline.deep.first_look import Look
from agents.offline.gathering import Gathering
from agents.offline.investigation import VERDICTS, Result, Verdict
from agents.offline.memory import pages_of
from agents.offline.researcher.builtin import BuiltInResearcher, query_for
from agents.offline.researcher.role import Plan
from agents.offline.writer.builtin import BuiltInWriter
from agents.offline.writer.passages import PassageChooser
from agents.offline.writer.role import Answer
from agents.plan import DATA_KINDS, Step
from agents.run import Run
from tools.errors import CitecrewError
from tools.text.language import keywords
from tools.web.records import Query

PAGES_RECALLED = 30
PART_WORDS, WHOLE_WORDS = 400, 900


def carry_out(run: Run, task: Step, look: Look, done: Sequence[Result]) -> Result:
    """A step that fails leaves its question open, and the others go on."""
    path = (
        partial(_on_data, task, look)
        if task.kind in DATA_KINDS
        else partial(_on_text, task, look, done)
    )
    try:
        draft = follow_with_decisions(run, task.question, path)
    except CitecrewError as error:
        draft = Draft(question=task.question, status="failed", message=str(error))
    stated = draft.state.get(VERDICTS)
    verdicts = list(map(Verdict.model_validate, stated)) if isinstance(stated, list) else []
    return Result(task=task, draft=draft, verdicts=verdicts)


def _on_data(task: Step, look: Look, run: Run, question: str) -> Draft:
    from agents.offline.analyst.examination import examine_tables
    from agents.offline.data import answer_from_data, data_question

    if task.kind == "examine" and run.request.code is None:
        asked = data_question(run, question)
        return run.step("examine", Draft, lambda: examine_tables(asked, look.topic))
    draft = answer_from_data(run, question)
    # Nobody is there to answer a question put back, so it is an error like any other.
    return draft.model_copy(update={"status": "failed"}) if draft.status == "needs_input" else draft


def _on_text(task: Step, look: Look, done: Sequence[Result], run: Run, question: str) -> Draft:
    plan = _plan(question, look)
    gathering = Gathering(run.asking(depth="standard"), look.scope)
    earlier = [url for result in done for url in pages_of(result.draft)] * (task.kind == "write")
    gathering.recall(list(dict.fromkeys(look.scope.links + look.pages + earlier))[:PAGES_RECALLED])
    queries = _queries(task, plan) if task.kind == "search" else []
    if not gathering.search(plan, queries) and gathering.documents:
        gathering.select(plan)
    if queries and not gathering.passages:
        plainer = " ".join(keywords(question, plan.language))
        gathering.search(plan, [query_for(plainer, plan.language)])
    findings = gathering.findings(plan)

    def write() -> Answer:
        ranker, documents = run.ranker, gathering.documents
        if plan.shape == "comparison":
            return BuiltInWriter(ranker, run.context).write(plan, gathering.passages, documents)
        chooser = PassageChooser(plan, gathering.passages, documents, ranker, run.context)
        point = task.heading if plan.question.endswith(f": {task.heading}") else ""
        excerpts = chooser.choose(plan.question, PART_WORDS if point else WHOLE_WORDS, point=point)
        return Answer(blocks=[*excerpts], passages=chooser.shown)

    answer = run.step("write", Answer, write) if findings.passages else Answer()
    findings = findings.including(answer.passages)
    status: Status = "answered" if answer.claims else "failed" if findings.failure else "not_found"
    return Draft(
        question=question,
        status=status,
        message="" if answer.claims else findings.failure or findings.nothing,
        blocks=answer.blocks,
        evidence=list(findings.passages),
        notices=findings.notices + answer.notices,
        skipped=findings.skipped,
    )


def _plan(question: str, look: Look) -> Plan:
    read = BuiltInResearcher().plan(question, [], [], 3)
    plan = read.model_copy(
        update={"question": question, "language": look.brief.language, "clarification": None}
    )
    if read.shape == "comparison":
        return plan
    return plan.model_copy(update={"shape": "overview", "parts": [], "subjects": []})


def _queries(task: Step, plan: Plan) -> list[Query]:
    own = task.searches if plan.question == task.question else []
    queries = [query_for(text, plan.language) for text in own] or plan.queries
    return queries or [query_for(plan.question, plan.language)]

"""Answers a question from web pages and uploaded documents."""

from agents.draft import Draft, Status
from agents.offline.analyst.disagreement import disagreements
from agents.offline.gathering import Gathering
from agents.offline.memory import (
    TextContext,
    carried_over,
    last_memory,
    pages_of,
    recall_turns,
    slow_pages_of,
)
from agents.offline.researcher.ambiguity import ambiguity
from agents.offline.researcher.builtin import BuiltInResearcher, language_of, query_for
from agents.offline.researcher.conversation import awaits_reply
from agents.offline.researcher.role import Clarification, Plan
from agents.offline.search_review import reviewed_searches
from agents.offline.writer.builtin import BuiltInWriter
from agents.offline.writer.role import Answer
from agents.run import Run
from agents.scope import scope_of
from tools.documents.document import Document
from tools.evidence import Passage
from tools.text.language import keywords, words
from tools.text.phrases import cue, say

PATIENT_SECONDS = 45


def answer_from_text(run: Run, question: str) -> Draft:
    last = last_memory(run.history)
    if last and cue(last.plan.language, "read_skipped").search(question):
        return _with_skipped_pages(run, question, last)

    scope = scope_of(question, run.request.urls)
    language = language_of(scope.question, run.history)
    if not _has_meaning(scope.question, language, run) and not scope.links:
        return _make_failure(question, say(language, "meaningless"), language)

    # Understand: the person's own sources come first, since the question may be about them.
    gathering = Gathering(run, scope)
    linked = gathering.read_links(scope.links)
    if scope.links and not linked and not run.may_search and not run.documents:
        return _draft(question, Plan(question=question, language=language), gathering, Answer())
    if last and not scope.links:
        gathering.recall(last.scope.links)
    plan = _plan(run, scope.question, linked or gathering.documents, gathering.budget.searches)
    gathering.scope = carried_over(scope, last, plan.follows_up)
    if plan.clarification and not scope.links:
        return _asking(question, plan, gathering, plan.clarification)

    plan = reviewed_searches(run, plan, gathering.budget.searches)

    # Gather.
    if plan.follows_up and run.history and run.may_search:
        gathering.recall(pages_of(run.history[-1]))
    gathering.collect(plan)
    if not awaits_reply(run.history) and (which := ambiguity(plan, gathering.passages)):
        return _asking(question, plan, gathering, which)

    # Write, and write again if a search for the gaps brings something new.
    searches = 0 if plan.shape == "summary" else gathering.searches_left
    evidence = gathering.passages
    answer = _write(run, gathering.as_searched(plan), evidence, gathering.documents)
    if gathering.search(plan, [query_for(part, language) for part in answer.unanswered[:searches]]):
        wider = _with_cited(gathering.passages, answer, evidence)
        second = _write(run, plan, wider, gathering.documents)
        if second.claims:
            answer, evidence = second, _with_cited([], answer, evidence)
    draft = _draft(question, plan, gathering, answer)
    # The second round may have ranked out a passage that the first answer cites.
    everything = {item.key: item for item in (*evidence, *draft.evidence)}
    return draft.model_copy(update={"evidence": list(everything.values())})


def _write(run: Run, plan: Plan, evidence: list[Passage], documents: list[Document]) -> Answer:
    def write() -> Answer:
        run.context.progress("step", say(plan.language, "writing"))
        answer = BuiltInWriter(run.ranker, run.context).write(plan, evidence, documents)
        leads = [it for block in answer.blocks if block.kind == "paragraph" for it in block.claims]
        blocks = answer.blocks + disagreements(plan, leads, evidence)
        return answer.model_copy(update={"blocks": blocks})

    return run.step("write", Answer, write) if evidence else Answer()


def _with_cited(passages: list[Passage], answer: Answer, earlier: list[Passage]) -> list[Passage]:
    """What a first draft rested on must not be ranked out by the search for its gaps."""
    cited = {citation.evidence for claim in answer.claims for citation in claim.citations}
    kept = [passage for passage in earlier if passage.key in cited]
    return list({passage.key: passage for passage in (*passages, *kept)}.values())


def _has_meaning(question: str, language: str, run: Run) -> bool:
    """Small words alone can be a follow-up, a name ("The Who") or a question with no subject."""
    found = words(question)
    if keywords(question, language) or cue(language, "summary").search(question):
        return True
    return bool(found and run.history) or len(set(found)) > 1


def _with_skipped_pages(run: Run, question: str, last: TextContext) -> Draft:
    """The last question again, with a long wait for the pages that were too slow."""
    gathering = Gathering(run, last.scope)
    gathering.read_links(slow_pages_of(run.history[-1]), PATIENT_SECONDS)
    gathering.recall(pages_of(run.history[-1]))
    plan = last.plan
    if plan.shape == "summary":
        plan = plan.model_copy(update={"subjects": [d.url for d in gathering.documents]})
    gathering.select(plan)
    answer = _write(run, plan, gathering.passages, gathering.documents)
    return _draft(question, plan, gathering, answer)


def _plan(run: Run, question: str, at_hand: list[Document], searches: int) -> Plan:
    def work() -> Plan:
        run.context.progress("step", "Planning the research")
        plan = BuiltInResearcher().plan(question, recall_turns(run), at_hand, searches)
        if plan.queries and run.may_search:
            run.context.progress("plan", "; ".join(query.text for query in plan.queries))
        return plan

    return run.step("plan", Plan, work)


def _make_failure(question: str, message: str, language: str) -> Draft:
    return Draft(question=question, status="failed", message=message, language=language)


def _asking(question: str, plan: Plan, gathering: Gathering, doubt: Clarification) -> Draft:
    return Draft(
        question=question,
        status="needs_input",
        message=doubt.message,
        choices=doubt.choices,
        language=plan.language,
        state=TextContext(plan=plan, scope=gathering.scope).as_state(),
    )


def _draft(question: str, plan: Plan, gathering: Gathering, answer: Answer) -> Draft:
    findings = gathering.findings(plan).including(answer.passages)
    status: Status
    if answer.passages:
        status, message = "partial", say(plan.language, "only_passages")
    elif answer.is_unsure:
        status, message = "partial", say(plan.language, "unsure")
    elif answer.claims:
        status, message = "partial" if answer.unanswered else "answered", ""
    elif findings.failure:
        status, message = "failed", findings.failure
    else:
        status, message = "not_found", findings.nothing
    is_synthesis = bool(answer.claims) and plan.shape in ("summary", "comparison")
    advice = [say(plan.language, "only_quotations")] if is_synthesis else []
    slow = any(source.cause == "slow" for source in findings.skipped)
    return Draft(
        question=question,
        status=status,
        message=message,
        reading=plan.question if plan.follows_up else "",
        blocks=answer.blocks if answer.claims else [],
        evidence=list(findings.passages),
        unanswered=answer.unanswered if answer.claims else [],
        notices=[*findings.notices, *answer.notices, *advice],
        skipped=findings.skipped,
        suggestions=[say(plan.language, "read_skipped")] if slow else [],
        state=TextContext(plan=plan, scope=gathering.scope).as_state(),
        language=plan.language,
    )

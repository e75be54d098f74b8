"""From a question to a draft: understand, gather, write, prove, review."""

from dataclasses import replace
from typing import TYPE_CHECKING

from agents.decisions import Rejected, reviewed_answer
from agents.draft import Draft
from agents.model.errors import EmptyReply, OutOfBudget, UnusableReply
from agents.pause import Decision
from agents.request import Updating
from agents.run import Run
from agents.salvage import salvage
from agents.scope import addresses_in
from research.provenance import OUTDATED
from research.report import Report
from tools.errors import CitecrewError
from tools.evidence import Computation

if TYPE_CHECKING:
    from agents.inquiry import Inquiry

NEEDS_A_MODEL = "A double-check needs a model; set one, then ask again."
NOT_SHARED = "Cell values are not shared with the model, so the report keeps its built-in wording."
WRITE_AGAIN = "Write that answer again, and take another approach."


def answer(run: Run) -> Draft:
    # Each path is imported only when taken: they need different, and large, libraries.
    request = run.request
    if request.update is not None:
        return _update(run, request.update)
    if request.check is not None:
        from research.check_document import check_document

        return check_document(run, request.check)
    if request.double_check is not None:
        return _double_check(run, request.double_check)
    run = run.asking(urls=list(dict.fromkeys(request.urls + addresses_in(request.question))))
    if run.model is None or request.code is not None or request.analysis is not None:
        return _answer_offline(run)
    drafts: list[Draft] = []

    def revise(decision: Decision) -> Draft:
        """The person's word on an answer is a follow-up to it."""
        review = "all" if request.review == "all" else "none"
        again = run.asking(question=decision.text or WRITE_AGAIN, review=review, executive=False)
        again = replace(again, history=[*run.history, *drafts])
        drafts.append(run.step("revise", Draft, lambda: _ask_crew(again.afresh("revise"))))
        return drafts[-1]

    try:
        drafts.append(_ask_crew(run))
        return reviewed_answer(run, drafts[0], revise)
    except Rejected as rejection:
        return Draft(question=request.question, status="cancelled", message=str(rejection))


def _ask_crew(run: Run) -> Draft:
    from agents.conversation import Conversation
    from agents.planning import plan_work
    from agents.table_review import review_tables

    conversation, question = Conversation(run), run.request.question
    if run.request.executive:
        review_tables(run, None)
    examined = _answer_offline(run) if run.request.executive else None
    if examined and conversation.hides_cells:
        return examined.model_copy(update={"notices": [*examined.notices, NOT_SHARED]})
    try:
        plan = plan_work(run, conversation)
    except UnusableReply as fault:
        return _fall_back(run, fault, is_whole=not isinstance(fault, EmptyReply))

    from agents.double_check import double_check
    from agents.inquiry import Inquiry
    from agents.outcome import ask_back, make_draft

    if plan.question:
        return ask_back(conversation, plan)
    if plan.double_check and not plan.course.steps and any(it.claims for it in run.history):
        return _double_check(run, "")
    review_tables(run, [] if examined else plan.course.steps)
    inquiry = Inquiry(conversation, plan, examined)
    try:
        while inquiry.needs_supervisor:
            inquiry.investigate()
        inquiry.write()
        while inquiry.is_sent_back:
            inquiry.write()
        inquiry.mend()
    except CitecrewError as error:
        if run.request.depth != "deep" or not inquiry.found:
            raise
        return salvage(question, "partial", str(error), inquiry.found.values())
    if inquiry.fault:
        return _make_do(run, inquiry, inquiry.fault)
    draft = make_draft(inquiry)
    if plan.double_check or (run.request.depth == "deep" and plan.course.steps):
        return double_check(conversation, draft, plan.request, rereads=False)
    return draft


def _make_do(run: Run, inquiry: "Inquiry", fault: UnusableReply) -> Draft:
    """What there is to show when the writer gave nothing."""
    found, examined = inquiry.found.values(), inquiry.examined
    message = f"The model's answer could not be used: {fault}."
    if examined:
        return examined.model_copy(update={"notices": [*examined.notices, message]})
    is_computed = any(isinstance(item, Computation) for item in found)
    if (
        inquiry.plan.course.steps
        and not is_computed
        and (isinstance(fault, OutOfBudget) or not found)
    ):
        return _fall_back(run, fault, is_whole=False)
    return salvage(run.request.question, "partial" if found else "failed", message, found)


def _update(run: Run, updating: Updating) -> Draft:
    from agents.updating.update import update_answer

    runs = [it.run if isinstance(it, Report) else "" for it in run.history]
    previous = run.history[runs.index(updating.run)]
    notices = [it for it in previous.notices if OUTDATED not in it]

    def ask_again(again: Run) -> Draft:
        urls = [*run.request.urls, *addresses_in(run.request.question)]
        before = run.history[: runs.index(updating.first)]
        return _answer_offline(replace(again, history=before, unfinished=()).asking(urls=urls))

    return update_answer(run, updating, previous.model_copy(update={"notices": notices}), ask_again)


def _double_check(run: Run, run_id: str) -> Draft:
    """Of that run's answer, or else of the last one that states anything."""
    from agents.conversation import Conversation
    from agents.double_check import double_check

    if run.model is None:
        raise CitecrewError(NEEDS_A_MODEL)
    stating = [it for it in run.history if it.claims]
    named = [it for it in stating if not run_id or (isinstance(it, Report) and it.run == run_id)]
    if not named:
        raise CitecrewError("That answer states nothing that could be checked.")
    draft = named[-1]
    return double_check(Conversation(run), draft, draft.reading or draft.question, rereads=True)


def _fall_back(run: Run, fault: UnusableReply, is_whole: bool) -> Draft:
    if run.request.review != "none":
        run = run.asking(review="all" if run.request.review == "all" else "none")
    draft = _answer_offline(run)
    notices = [f"The model's reply could not be used ({fault}), so the built-in roles answered."]
    if lost := [
        it.label for last in run.history[-1:] if last.written_by == "crew" for it in last.context
    ]:
        notices.append(f"They do not carry over: {'; '.join(lost)}.")
    status = "partial" if draft.status == "answered" and not is_whole else draft.status
    return draft.model_copy(update={"status": status, "notices": notices + draft.notices})


def _answer_offline(run: Run) -> Draft:
    from agents.offline.answer import answer_offline

    return answer_offline(run)

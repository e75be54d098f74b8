"""Shows the person the searches of a single question before they are made."""

from agents.decisions import ACTIONS, UNCHANGED, add_guidance, decide, pauses_at
from agents.offline.researcher.builtin import BuiltInResearcher
from agents.offline.researcher.role import Plan
from agents.pause import Pause
from agents.plan import REVIEW_THE_SEARCHES
from agents.run import Run
from tools.web.records import Query


def reviewed_searches(run: Run, plan: Plan, most: int) -> Plan:
    """The plan with the searches that the person agreed to. Skipping them turns the web off."""
    remark, question = "", plan.question
    if plan.shape == "summary":
        return plan
    while pauses_at(run, "plan") and run.may_search and plan.queries and not plan.clarification:
        pause = Pause(
            kind="plan",
            message=remark + REVIEW_THE_SEARCHES,
            content="\n".join(query.text for query in plan.queries),
            actions=ACTIONS,
        )
        decision = decide(run, pause)
        if decision.action == "edit":
            known = {query.text: query for query in plan.queries}
            lines = filter(None, map(str.strip, decision.text.splitlines()))
            edited = [known.get(text, Query(text=text, language=plan.language)) for text in lines]
            return plan.model_copy(update={"queries": edited})
        if decision.action in ("approve", "skip"):
            run.may_search = decision.action == "approve"
            break
        question = add_guidance(question, decision.text)
        new = BuiltInResearcher().plan(question, [], [], most)
        remark = UNCHANGED if new.queries == plan.queries else ""
        plan = plan.model_copy(
            update={"question": question, "queries": new.queries or plan.queries}
        )
    return plan

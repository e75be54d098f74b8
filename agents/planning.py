"""Has the question understood, and the plan agreed with a person who reviews it."""

import threading
from importlib import import_module

from agents.conversation import Conversation
from agents.decisions import ACTIONS, UNCHANGED, decide, pauses_at
from agents.model.asking import render_prompt
from agents.model.errors import Fault, UnusableReply
from agents.pause import Decision, Pause
from agents.plan import (
    NO_STEPS_LEFT,
    REVIEW_THE_PLAN,
    REVIEW_THE_SEARCHES,
    InvestigationPlan,
    Kind,
    Step,
    format_plan,
    parse_plan,
)
from agents.run import Run
from agents.understanding import Understanding, list_kinds, understand
from tools.records import Record

INVESTIGATE = (
    "The built-in examination of the tables is done. Judge which of its findings a manager would"
    " care about, find out what lies behind the leading ones, and compute and chart whatever"
    " important it missed. It guessed the main measure from names, so check that first. Give each"
    " chart a title, axis titles and a legend title in plain words."
)


class _Outcome(Record):
    plan: Understanding | None = None
    fault: Fault | None = None


def plan_work(run: Run, conversation: Conversation) -> Understanding:
    """Raises `UnusableReply`."""
    if run.request.executive:
        course = InvestigationPlan(steps=[Step(kind="code", question=INVESTIGATE)])
        return Understanding(request=render_prompt("executive"), course=course)
    plan = _understand(run, conversation)
    if not pauses_at(run, "plan") or plan.question:
        return plan
    if run.request.depth == "deep" and plan.course.steps:
        if agreed := _agree_on_plan(run, conversation, plan):
            return agreed
        run.request = run.request.model_copy(update={"depth": "standard"})
        plan = _understand(run, conversation)
    return _agree_on_searches(run, conversation, plan)


def _understand(run: Run, conversation: Conversation, guidance: str = "") -> Understanding:
    def work() -> _Outcome:
        # CrewAI takes seconds to load, which the wait for the first reply can hide.
        threading.Timer(0.5, import_module, ["agents.crew"]).start()
        try:
            asking = run.afresh("plan") if guidance else run
            return _Outcome(plan=understand(asking, conversation, guidance))
        except UnusableReply as error:
            return _Outcome(fault=Fault.of(error))

    outcome = run.step("understand", _Outcome, work)
    if outcome.fault:
        raise outcome.fault.as_error()
    assert outcome.plan
    return outcome.plan


def _plan_again(
    run: Run, conversation: Conversation, shown: str, decision: Decision
) -> Understanding:
    wish = f"Their guidance: {decision.text}" if decision.text else "Propose something different."
    return _understand(run, conversation, f"The user sent this plan back.\n{shown}\n{wish}")


def _agree_on_plan(
    run: Run, conversation: Conversation, plan: Understanding
) -> Understanding | None:
    """None if the person skips the investigation."""
    remark, struck = "", []
    kinds = list_kinds(run)
    usual: Kind = "code" if run.tables else kinds[0]
    while True:
        content = format_plan(plan.course)
        pause = Pause(
            kind="plan", message=remark + REVIEW_THE_PLAN, content=content, actions=ACTIONS
        )
        decision = decide(run, pause)
        if decision.action == "skip":
            return None
        if decision.action == "edit":
            new = plan.model_copy(
                update={"course": parse_plan(decision.text, plan.course, kinds, lambda _: usual)}
            )
        else:
            new = (
                plan
                if decision.action == "approve"
                else _plan_again(run, conversation, content, decision)
            )
        if not new.course.steps:
            remark = NO_STEPS_LEFT
            continue
        if decision.action != "regenerate":
            struck += [step for step in plan.course.steps if step not in new.course.steps]
        if decision.action in ("approve", "edit"):
            return new.model_copy(update={"agreed": new.course.steps, "struck": struck})
        remark, plan = UNCHANGED if new.course == plan.course else "", new


def _agree_on_searches(run: Run, conversation: Conversation, plan: Understanding) -> Understanding:
    remark = ""
    while run.request.web != "off" and (
        searching := [
            it
            for it in plan.course.steps
            if it.kind == "search" and not it.private and (it.searches or not run.request.urls)
        ]
    ):
        content = "\n".join(text for step in searching for text in step.searches or [step.question])
        pause = Pause(
            kind="plan", message=remark + REVIEW_THE_SEARCHES, content=content, actions=ACTIONS
        )
        decision = decide(run, pause)
        others = [step for step in plan.course.steps if step not in searching]
        if decision.action == "approve":
            break
        if decision.action == "skip":
            run.request = run.request.model_copy(update={"web": "off"})
            return plan.model_copy(
                update={
                    "course": InvestigationPlan(steps=others + searching * bool(run.request.urls))
                }
            )
        if decision.action == "edit":
            lines = list(filter(None, map(str.strip, decision.text.splitlines())))
            edited = searching[0].model_copy(update={"searches": lines})
            return plan.model_copy(update={"course": InvestigationPlan(steps=[edited, *others])})
        new = _plan_again(run, conversation, content, decision)
        remark, plan = UNCHANGED if new.course == plan.course else "", new
    return plan

"""Where a run waits for a person, and what each of their decisions does."""

from collections.abc import Callable
from functools import partial

from agents.draft import Draft
from agents.pause import Action, Decision, Pause
from agents.request import ReviewMode
from agents.run import Run
from tools.errors import Cancelled, CitecrewError
from tools.records import Record

Path = Callable[[Run, str], Draft]

MODES: dict[str, tuple[ReviewMode, ...]] = {
    "plan": ("plan", "plan-and-answer", "all"),
    "error": ("error", "all"),
    "answer": ("plan-and-answer", "all"),
    "code": ("all",),
}
ACTIONS: list[Action] = ["approve", "edit", "reply", "regenerate", "skip", "reject"]
UNCHANGED = "Nothing different could be proposed; edit it or give other guidance. "
FAILED = "This step failed. {} Regenerate tries again; approve accepts the failure."
SKIPPED = "You skipped this step."


class Rejected(Cancelled):
    """The person said not to go ahead. Its text says at what."""


class Overruled(BaseException):
    """The person will not have this code as it is. Not an `Exception`: no coder may catch it."""

    def __init__(self, decision: Decision, code: str) -> None:
        self.decision = decision
        self.code = code


class _Outcome(Record):
    draft: Draft | None = None
    decision: Decision | None = None
    code: str = ""


def pauses_at(run: Run, kind: str) -> bool:
    return run.request.review in MODES[kind]


def decide(run: Run, pause: Pause) -> Decision:
    """Any decision but a rejection, which ends the run."""
    decision = run.pause(pause)
    if decision.action == "reject":
        at = "Stopped at the error" if pause.kind == "error" else f"You rejected the {pause.kind}"
        raise Rejected(f"{at}.")
    if decision.action == "reply" or (decision.action == "edit" and pause.kind == "plan"):
        run.approved.append(decision.text)
    elif decision.action == "approve" and pause.kind == "plan":
        run.approved.append(pause.content)
    return decision


def add_guidance(question: str, guidance: str) -> str:
    return f"{question.rstrip(' ?.')}, {guidance.strip()}" if guidance.strip() else question


def follow_with_review(run: Run, path: Path) -> Draft:
    """Follow the path of a single question, with the pauses that the person asked for."""
    question = run.request.question

    def again(decision: Decision) -> Draft:
        nonlocal question
        question = add_guidance(question, decision.text)
        return run.step(
            "revise", Draft, lambda: follow_with_decisions(run.afresh("revise"), question, path)
        )

    try:
        return reviewed_answer(run, follow_with_decisions(run, question, path), again)
    except Rejected as rejection:
        return Draft(question=question, status="cancelled", message=str(rejection))


def reviewed_answer(run: Run, draft: Draft, revise: Callable[[Decision], Draft]) -> Draft:
    """The answer, once the person has stopped sending it back."""
    remark = ""
    while pauses_at(run, "answer") and draft.status in ("answered", "partial"):
        pause = Pause(
            kind="answer",
            message=f"{remark}Review the answer: approve it, or send it back with guidance.",
            actions=[action for action in ACTIONS if action != "edit"],
            preview=draft,
        )
        decision = decide(run, pause)
        if decision.action in ("approve", "skip"):
            break
        revised = revise(decision)
        if revised.claims:
            remark = "The revision changed nothing. " if revised.blocks == draft.blocks else ""
            draft = revised
        else:
            remark = f"The revision gave no answer, so this is the earlier one. {revised.message} "
    return draft


def follow_with_decisions(run: Run, question: str, path: Path) -> Draft:
    """Follow a path, as often as the person's decisions on its code and its errors call for."""
    if not pauses_at(run, "error"):
        return path(run, question)
    asked, code, tries = question, run.request.code, 0
    while True:
        # One step for each try, so that a failure stays the same one while the person thinks.
        work = partial(_try, run.asking(code=code), asked, path, again=tries > 0)
        outcome = run.step("try", _Outcome, work)
        tries += 1
        draft, decision = outcome.draft, outcome.decision
        if draft and draft.status != "failed":
            return draft
        if decision is None:
            decision = _on_failure(run, question, draft.message if draft else "")
        if draft and decision.action == "approve":
            return draft
        if decision.action == "skip":
            return Draft(question=question, status="cancelled", message=SKIPPED)
        code = decision.text if outcome.code and decision.action == "edit" else None
        if code is None:
            edited = decision.action == "edit"
            asked = question = (
                decision.text.strip() if edited else add_guidance(question, decision.text)
            )


def _try(run: Run, question: str, path: Path, again: bool) -> _Outcome:
    try:
        return _Outcome(draft=path(run.afresh("try") if again else run.apart("try"), question))
    except CitecrewError as error:
        return _Outcome(draft=Draft(question=question, status="failed", message=str(error)))
    except Overruled as overruled:
        return _Outcome(decision=overruled.decision, code=overruled.code)


def _on_failure(run: Run, question: str, fault: str) -> Decision:
    message = FAILED.format(fault)
    return decide(run, Pause(kind="error", message=message, content=question, actions=ACTIONS))

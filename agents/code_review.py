"""Shows the person each piece of code before it runs, or after it fails."""

from collections.abc import Sequence

from agents.decisions import ACTIONS, Overruled, decide, pauses_at
from agents.draft import computations_in
from agents.pause import Pause
from agents.run import Run
from tools.context import RunContext
from tools.evidence import Computation
from tools.sandbox.errors import CodeError
from tools.sandbox.session import Outcome, Session
from tools.tables.table import Table

CODE_ALLOWED = "code may run unconfined"
"""In a draft's state: the person has agreed to that for this conversation."""
ASK_TO_RUN = (
    "This computer cannot confine code, so the model's code would run with your own rights"
    " and could reach your files. Approve allows that for this conversation. Skip keeps to the"
    " built-in analyses."
)
TYPED_ONLY = (
    "Code cannot be confined here, so the model's own code was not run, only built-in analyses."
)


def open_session(
    run: Run, question: str, tables: Sequence[Table] = (), more: Sequence[Computation] = ()
) -> Session:
    """`tables` and `more` are what this run has added to those of the conversation."""
    run.sandbox.warm_up()
    earlier = [*computations_in(run.history), *more]
    session = run.sandbox.session(run.folder, [*run.tables, *tables], earlier)
    return ReviewedSession(session, run, question) if pauses_at(run, "error") else session


def may_run_code(run: Run) -> bool:
    """Whether code other than a compiled typed analysis may run."""
    return run.sandbox.level == "kernel" or not run.settings.shared


def agree_on_code(run: Run) -> bool:
    """Whether a model's code may run. Call it between steps, since it may pause."""
    if run.sandbox.level == "kernel":
        return True
    if may_run_code(run):
        if pauses_at(run, "code") or any(CODE_ALLOWED in draft.state for draft in run.history):
            return True
        if run.request.is_attended or run.request.review != "none":
            if CODE_ALLOWED not in run.context.memo:
                pause = Pause(
                    kind="code", message=ASK_TO_RUN, actions=["approve", "skip", "reject"]
                )
                run.context.memo[CODE_ALLOWED] = decide(run.apart("consent"), pause).action
            if run.context.memo[CODE_ALLOWED] == "approve":
                return True
    run.announce("notice", TYPED_ONLY)
    return False


class ReviewedSession(Session):
    """All code goes through a session, whoever wrote it. Its user must catch `Overruled`."""

    def __init__(self, session: Session, run: Run, question: str) -> None:
        vars(self).update(vars(session))
        self._run = run
        self._question = question.partition("\n")[0]

    def review(self, code: str) -> None:
        self._ask_to_run(code)

    def look(self, code: str, run: RunContext) -> str:
        self._ask_to_run(code)
        return super().look(code, run)

    def attempt(self, code: str, run: RunContext, *, title: str, long: bool = False) -> Outcome:
        self._ask_to_run(code)
        try:
            return super().attempt(code, run, title=title, long=long)
        except CodeError as error:
            own = self._run.model is None or code == self._run.request.code
            then = "accepts the failure" if own else "lets the coder repair it"
            message = f"The code for “{self._question}” failed. {error} Approve {then}."
            pause = Pause(kind="error", message=message, content=code, actions=ACTIONS)
            decision = decide(self._run, pause)
            if decision.action == "approve":
                raise
            raise Overruled(decision, code) from None

    def _ask_to_run(self, code: str) -> None:
        if code == self._run.request.code or not pauses_at(self._run, "code"):
            return
        message = f"Review the code for “{self._question}” before it runs."
        decision = decide(
            self._run, Pause(kind="code", message=message, content=code, actions=ACTIONS)
        )
        unchanged = decision.action == "edit" and decision.text.strip() == code.strip()
        if decision.action != "approve" and not unchanged:
            raise Overruled(decision, code)

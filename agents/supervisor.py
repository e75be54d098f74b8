"""The supervisor: after a wave of steps, it says what is still worth doing."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from pydantic import BaseModel, Field

from agents.crew import Attempt, Job
from agents.model.answers import parse
from agents.model.asking import describe_answer, render_prompt
from agents.model.errors import UnusableReply
from agents.plan import InvestigationPlan, Step
from agents.run import Run
from agents.understanding import PlannedStep, list_sources


class Revision(BaseModel):
    drop: list[int] = Field(default_factory=list, description="numbers of steps still to come")
    add: list[PlannedStep] = Field(default_factory=list)


def plan_supervision(
    run: Run,
    background: str,
    left: InvestigationPlan,
    done: Sequence[tuple[Step, str]],
    deliver: Callable[[Revision], None],
) -> Job:
    """`done` has the notes of earlier waves. This wave's findings are the task's context."""

    def read_revision(attempt: Attempt) -> str:
        with suppress(UnusableReply):
            deliver(parse(attempt.text, Revision))
        return attempt.text

    return Job(
        role="analyst",
        description=render_prompt(
            "supervise",
            background=background,
            left=left,
            done=done,
            sources=list_sources(run),
            is_deep=run.request.depth == "deep",
        ),
        expected=describe_answer(Revision),
        guardrail=read_revision,
        answer=Revision,
        can_wait=True,
        announcement="The supervisor is revising the plan",
    )

"""The analyst: it judges what each sentence means, against all that the writer saw."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

from agents.model.answers import parse
from agents.model.asking import describe_answer, render_prompt
from agents.model.errors import UnusableReply
from agents.understanding import PlannedStep
from agents.writing.manuscript import Unit
from agents.writing.sources import ADDRESS

if TYPE_CHECKING:
    from agents.crew import Attempt, Job

TURNS = 2


class Fault(BaseModel):
    line: int
    verdict: Literal["partly", "unsupported"] = "unsupported"
    reason: str = ""


class Verdicts(BaseModel):
    faults: list[Fault] = Field(default_factory=list)
    holds: list[int] = Field(default_factory=list, description="every other line that you checked")


class Review(Verdicts):
    answered: Literal["yes", "partly", "no"] = "partly"
    open: list[str] = Field(default_factory=list)
    send_back: list[PlannedStep] = Field(default_factory=list)
    rewrite: str = ""
    next_questions: list[str] = Field(default_factory=list)


def plan_review(
    description: str,
    deliver: Callable[[Review], None],
    tools: Sequence[Callable[..., str]] = (),
    is_over: Callable[[], bool] = lambda: False,
    whole: bool = True,
) -> "Job":
    """If no reply can be used, nothing is delivered."""
    from agents.crew import Job, SendBack

    def read_review(attempt: "Attempt") -> str:
        try:
            deliver(parse(attempt.text, Review))
        except UnusableReply as error:
            if attempt.text and attempt.number == 1:
                raise SendBack(f"Your reply could not be used: {error}.") from None
        return attempt.text

    return Job(
        role="analyst",
        description=description,
        expected=describe_answer(Review if whole else Verdicts),
        guardrail=read_review,
        tools=tools,
        turns=TURNS,
        answer=Review if whole else Verdicts,
        is_over=is_over,
        announcement="The analyst is checking each sentence",
    )


def word_review(briefing: str, sources: Sequence[str], can_find: bool, whole: bool = True) -> str:
    """Work may be sent back to `sources`. A review that is not `whole` only judges lines."""
    task = render_prompt("review", sources=sources, can_find=can_find, whole=whole)
    return f"{briefing}\n\n{task}"


def record_verdicts(units: Sequence[Unit], review: Review) -> list[Unit]:
    """A line that failed before, and was left as it was, does not get a second chance."""
    faults = {
        it.line: it for it in sorted(review.faults, key=lambda it: it.verdict == "unsupported")
    }
    judged = []
    for number, unit in enumerate(units, 1):
        if fault := faults.get(number):
            reason = " ".join(ADDRESS.sub("…", fault.reason).split())[:500]
            unit = unit.model_copy(update={"verdict": fault.verdict, "reason": reason})
        elif number in review.holds and not unit.is_faulted:
            unit = unit.model_copy(update={"verdict": "holds"})
        judged.append(unit)
    return judged

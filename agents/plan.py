"""The steps of a plan, and the plan as text: for a person to edit, and as the live checklist."""

import re
import textwrap
from collections.abc import Callable, Sequence
from typing import Literal, cast, get_args

from pydantic import AliasChoices, Field

from tools.records import Record
from tools.web.records import Recency, Topic

Kind = Literal["search", "write", "code", "chart", "examine"]
Coverage = Literal["best", "each", "whole", "survey"]

TEXT_KINDS: tuple[Kind, ...] = ("search", "write")
DATA_KINDS: tuple[Kind, ...] = ("code", "chart", "examine")
MOST_STEPS = 40
SIDE_BY_SIDE = 6
LONGEST_LINE = 1000
LIST_MARK = re.compile(r"^\s*(?:(?P<bullet>[-*•])|\d+[.)])\s*")
TITLE = re.compile(r"[#*\s]*(hypothes[ei]s|steps)[:*\s]*", re.IGNORECASE)
STEP = re.compile(
    rf"(?P<waits>then\s+)?(?:(?P<kind>{'|'.join(get_args(Kind))})\s*:)?(?P<rest>.*)", re.IGNORECASE
)
REVIEW_THE_PLAN = "Review the plan, one step to a line. Skip answers the brief as one question."
REVIEW_THE_SEARCHES = "Review the searches, one to a line. Skip answers without searching."
NO_STEPS_LEFT = "That would leave no steps, so here is the plan again. "


class Step(Record):
    kind: Kind
    question: str
    searches: list[str] = Field(default_factory=list)
    waits: bool = False
    """It starts only when the steps before it have ended."""
    heading: str = ""
    topic: Topic = "general"
    recent: Recency | None = None
    coverage: Coverage = "best"
    """Of documents or links: their best passages, the best of each one, or all of their text.
    Of the web, for a broad question: the parts that the researcher chooses from the contents."""
    files: list[str] = Field(default_factory=list)
    """The attachments that it is about; all of them if empty."""
    private: bool = False
    """Its searches cannot do without a value from the files, so the person is asked first."""

    @property
    def is_survey(self) -> bool:
        return self.kind == "search" and self.coverage == "survey"

    def repeats(self, other: "Step", language: str) -> bool:
        from tools.text.language import terms

        own, theirs = (set(terms(step.question, language)) for step in (self, other))
        same_work = self.kind == other.kind or {self.kind, other.kind} == set(TEXT_KINDS)
        return same_work and own == theirs


class InvestigationPlan(Record):
    hypotheses: list[str] = Field(default_factory=list)
    # Paused runs and reports of format version 1 hold them as "tasks".
    steps: list[Step] = Field(default_factory=list, validation_alias=AliasChoices("steps", "tasks"))


def drop_repeats(steps: Sequence[Step], known: Sequence[Step], language: str) -> list[Step]:
    new: list[Step] = []
    for step in steps:
        if not any(step.repeats(other, language) for other in (*known, *new)):
            new.append(step)
    return new


def split_wave(steps: Sequence[Step]) -> tuple[list[Step], list[Step]]:
    """The steps that can be taken side by side now, and the rest."""
    waiting = (n for n, step in enumerate(steps) if n and (step.waits or n == SIDE_BY_SIDE))
    size = next(waiting, len(steps))
    return list(steps[:size]), list(steps[size:])


def format_plan(course: InvestigationPlan) -> str:
    steps = [
        f"{number}. {'then ' * step.waits}{step.kind}: "
        + " | ".join(map(_fit_on_line, [step.question, *step.searches]))
        for number, step in enumerate(course.steps, 1)
    ]
    return "\n".join([*_list_hypotheses(course), "Steps", *steps])


def parse_plan(
    text: str, before: InvestigationPlan, kinds: Sequence[Kind], kind_of: Callable[[str], Kind]
) -> InvestigationPlan:
    """Any line is a step, unless it stands under "Hypotheses". Its kind may be left out."""
    known = {_fit_on_line(step.question): step for step in before.steps}
    hypotheses, steps, in_hypotheses = [], [], False
    for line in filter(str.strip, text.splitlines()):
        words = LIST_MARK.sub("", line).strip()
        if title := TITLE.fullmatch(line):
            in_hypotheses = title[1].lower() != "steps"
        elif in_hypotheses and words:
            hypotheses.append(_fit_on_line(words))
        elif (match := STEP.match(words)) and match["rest"].strip("| "):
            question, *searches = filter(None, map(_fit_on_line, match["rest"].split("|")))
            named = cast("Kind", (match["kind"] or "").lower())
            kind = named if named in kinds else kind_of(question)
            step = known.get(question) or Step(kind=kind, question=question)
            edits = {"kind": kind, "searches": searches, "waits": bool(match["waits"])}
            steps.append(step.model_copy(update=edits))
    return InvestigationPlan(hypotheses=hypotheses, steps=steps)


def format_checklist(
    left: InvestigationPlan,
    done: Sequence[tuple[Step, bool]],
    under_way: Sequence[Step],
    report: str,
) -> str:
    """`done` says whether each step found something. `report` marks the writing of the report."""
    marked = [("✓" if found else "✗", step) for step, found in done]
    marked += [("▸", step) for step in under_way] + [("○", step) for step in left.steps]
    lines = [f"{mark} {step.kind}: {_fit_on_line(step.question)}" for mark, step in marked]
    return "\n".join([*_list_hypotheses(left), "Steps", *lines, f"{report} write the report"])


def _list_hypotheses(course: InvestigationPlan) -> list[str]:
    lines = [f"- {text}" for text in course.hypotheses]
    return ["Hypotheses", *lines, ""] if lines else []


def _fit_on_line(text: str) -> str:
    return textwrap.shorten(text.replace("|", "/"), LONGEST_LINE, placeholder=" …")

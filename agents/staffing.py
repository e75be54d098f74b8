"""Puts the researcher and the data coder to work on the steps of a plan."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial, reduce

from agents.budget import BUDGETS
from agents.coder import look_at_notes, plan_coding
from agents.conversation import Conversation
from agents.crew import RunCrew, Task
from agents.decisions import ACTIONS, FAILED, decide, pauses_at
from agents.ledger import Entries
from agents.model.asking import render_prompt
from agents.pause import Pause
from agents.plan import DATA_KINDS, Step
from agents.researcher import look_first, plan_part, plan_reading, plan_survey, split_into_parts
from agents.run import Run
from agents.tools.desk import Desk, Findings
from agents.understanding import Understanding
from tools.evidence import Computation, Passage
from tools.records import Record

SEARCHES_OF_A_DEEP_STEP = 5
NOTE_CHARACTERS = 1500


class Work(Record):
    """A step that has been taken."""

    step: Step
    findings: Findings


@dataclass
class Staff:
    """Those at work in one crew."""

    tasks: list[Task] = field(default_factory=list)
    desks: list[Desk] = field(default_factory=list)

    def collect(self) -> list[Work]:
        return [Work(step=desk.step, findings=desk.handed) for desk in self.desks]


@dataclass
class Staffing:
    conversation: Conversation
    plan: Understanding
    recalled: Entries
    """The evidence of earlier answers that the crew is shown."""
    done: list[Work] = field(default_factory=list)
    runs_code: bool = True

    @property
    def background(self) -> str:
        return render_prompt(
            "background",
            transcript=self.conversation.transcript,
            message=self.conversation.run.request.question,
            request=self.plan.request,
            in_force=self.plan.in_force,
        )

    def look_first(self, steps: Sequence[Step]) -> list[Findings]:
        """The first searches and look-ups of all these steps at once, which need no model."""
        run = self.conversation.run
        if not steps or (not run.documents and all(step.kind in DATA_KINDS for step in steps)):
            return [Findings() for _ in steps]

        def look_at_all() -> list[Findings]:
            with ThreadPoolExecutor(len(steps), thread_name_prefix="first-look") as pool:
                return list(pool.map(partial(self._look, run, steps), steps))

        name = "search" if any(step.kind == "search" for step in steps) else "look up"
        firsts = run.step(name, list[Findings], look_at_all)
        firsts = [
            self._retry(steps, step, first) for step, first in zip(steps, firsts, strict=True)
        ]
        for first in firsts:
            self.conversation.ledger.restore(first.evidence)
        return firsts

    def assign(self, crew: RunCrew, steps: Sequence[Step], firsts: Sequence[Findings]) -> Staff:
        staff, run = Staff(), self.conversation.run
        for place, (step, first) in enumerate(zip(steps, firsts, strict=True)):
            own = run.apart(str(place))
            before = [
                (task, desk)
                for task, desk in zip(staff.tasks, staff.desks, strict=True)
                if step.waits and _may_see(step, desk.step)
            ]
            desk = self._make_desk(own, step, [desk for _, desk in before])
            parts = (
                split_into_parts(desk, first)
                if step.coverage == "whole" and not first.is_final
                else []
            )
            if step.kind not in DATA_KINDS and parts:
                desks = [self._make_desk(own, step, []) for _ in parts]
                desks[0].take(first.model_copy(update={"evidence": {}}))
                jobs = [
                    plan_part(it, part, n, len(parts))
                    for n, (it, part) in enumerate(zip(desks, parts, strict=True), 1)
                ]
            else:
                desks = [desk]
                desk.take(first.model_copy(update={"is_final": False}))
                background = self._describe_to(step)
                if step.kind in DATA_KINDS:
                    jobs = [plan_coding(desk, background, self.runs_code)]
                else:
                    plan_job = plan_survey if step.is_survey else plan_reading
                    jobs = [plan_job(desk, first, self._count_searches(steps), background)]
            staff.tasks += [crew.add(job, [task for task, _ in before]) for job in jobs]
            staff.desks += desks
        return staff

    def _look(self, run: Run, steps: Sequence[Step], step: Step) -> Findings:
        desk = self._make_desk(run, step, [])
        if step.kind in DATA_KINDS:
            return look_at_notes(desk)
        return look_first(desk, self._count_searches(steps), self.plan.is_simple)

    def _retry(self, steps: Sequence[Step], step: Step, first: Findings) -> Findings:
        """As often as a person who reviews errors wants."""
        run = self.conversation.run
        while first.failure and not first.evidence and pauses_at(run, "error"):
            message = FAILED.format(first.failure)
            content = "\n".join(step.searches)
            decision = decide(
                run, Pause(kind="error", message=message, content=content, actions=ACTIONS)
            )
            if decision.action in ("approve", "skip"):
                return first.model_copy(update={"is_final": True})
            guided = [f"{text} {decision.text}".strip() for text in step.searches]
            searches = decision.text.splitlines() if decision.action == "edit" else guided
            step = step.model_copy(update={"searches": searches})
            first = run.step(
                "search", Findings, partial(self._look, run.afresh("search"), steps, step)
            )
        return first

    def _count_searches(self, steps: Sequence[Step]) -> int:
        """How many each of these steps may make."""
        request = self.conversation.run.request
        if request.web == "off":
            return 0
        if request.depth == "deep":
            return SEARCHES_OF_A_DEEP_STEP
        budget = BUDGETS[request.depth]
        most = budget.survey_searches if self.plan.is_broad else budget.searches
        left = most - sum(len(it.findings.searches) for it in self.done)
        return max(1, left // max(1, sum(step.kind == "search" for step in steps)))

    def _make_desk(self, run: Run, step: Step, before: Sequence[Desk]) -> Desk:
        def is_shown(item: Passage | Computation) -> bool:
            if isinstance(item, Computation):
                return step.kind in DATA_KINDS
            return item.is_online if step.kind == "search" else True

        def gather_earlier() -> Findings:
            done = [it.findings for it in self.done if step.kind in DATA_KINDS]
            return reduce(Findings.add, [*done, *(desk.handed for desk in before)], Findings())

        known = {name: item for name, item in self.recalled.items() if is_shown(item)}
        return Desk(run, self.conversation, step, self.plan.language, known, gather_earlier)

    def _describe_to(self, step: Step) -> str:
        """The researcher who searches is told only what the person typed, and what is public."""
        background = self.background
        if step.kind == "search" and self.conversation.has_files:
            *earlier, message = self.conversation.questions
            transcript = "\n".join(f"The user asked: {question}" for question in earlier[-6:])
            background = render_prompt(
                "background", transcript=transcript, message=message, request="", in_force=[]
            )
        notes = [
            f"Done already: {it.step.question}\n{it.findings.text[:NOTE_CHARACTERS]}"
            for it in self.done
            if _may_see(step, it.step)
        ]
        return "\n\n".join([background, *notes])


def _may_see(step: Step, other: Step) -> bool:
    return step.kind != "search" or other.kind == "search"

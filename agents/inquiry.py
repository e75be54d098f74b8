"""One question in the crew's hands. It changes only through the results of steps."""

from collections.abc import Sequence
from functools import partial

from pydantic import Field

from agents.analyst import Review, plan_review, record_verdicts, word_review
from agents.budget import BUDGETS
from agents.code_review import agree_on_code
from agents.conversation import Conversation
from agents.crew import RunCrew, Task
from agents.draft import Draft
from agents.ledger import Entries
from agents.model.asking import render_prompt
from agents.model.errors import Fault, UnusableReply
from agents.plan import DATA_KINDS, MOST_STEPS, Step, drop_repeats, format_checklist, split_wave
from agents.privacy import blind_step
from agents.staffing import NOTE_CHARACTERS, Staff, Staffing, Work
from agents.supervisor import Revision, plan_supervision
from agents.tools.desk import Desk, Findings, show_findings
from agents.tools.reading import Library
from agents.understanding import PlannedStep, Understanding, adopt_steps, list_sources
from agents.writer import Manuscript, list_units, plan_mending, plan_writing
from agents.writing.hints import find_conflicts
from agents.writing.manuscript import Unit
from agents.writing.proof import Grounds
from tools.evidence import Passage
from tools.records import Record

MOST_ADDED = 3
EXAMINATION = Step(kind="examine", question="The built-in examination of the tables")


class Round(Record):
    """What one crew did."""

    work: list[Work] = Field(default_factory=list)
    revision: Revision = Revision()
    units: list[Unit] = Field(default_factory=list)
    review: Review | None = None
    looked_up: Entries = Field(default_factory=dict)
    """By the analyst. A correction may cite it."""
    fault: Fault | None = None


class Inquiry:
    def __init__(
        self, conversation: Conversation, plan: Understanding, examined: Draft | None
    ) -> None:
        self.run, self.conversation, self.plan = conversation.run, conversation, plan
        self.examined = examined
        self.units: list[Unit] = []
        self.review: Review | None = None
        self.fault: UnusableReply | None = None
        mentions = " ".join([plan.request, *(step.question for step in plan.course.steps)])
        self.staffing = Staffing(conversation, plan, conversation.recall_evidence(mentions))
        self._send_backs = BUDGETS[self.run.request.depth].send_backs
        self._left = self._make_blind(plan.course.steps, saw_files=bool(self.run.history))
        if examined:
            evidence = conversation.ledger.enter(
                it.model_copy(update={"is_recipe": True}) for it in examined.evidence
            )
            found = Findings(
                text=conversation.show_answer(examined), evidence=evidence, notices=examined.notices
            )
            self.done.append(Work(step=EXAMINATION, findings=found))

    @property
    def done(self) -> list[Work]:
        return self.staffing.done

    @property
    def found(self) -> Entries:
        return {name: item for work in self.done for name, item in work.findings.evidence.items()}

    @property
    def needs_supervisor(self) -> bool:
        """In a deep run, or where a search must be worded from what the files show."""
        is_deep = self.run.request.depth == "deep"
        return any(is_deep or (step.private and step.waits) for step in self._left[1 - is_deep :])

    @property
    def is_sent_back(self) -> bool:
        wanted = self.review and (self.review.send_back or self.review.rewrite)
        return bool(wanted and self._send_backs >= 0)

    def investigate(self) -> None:
        """One wave of steps side by side, and then the supervisor's word on the rest."""
        wave, self._left = split_wave(self._left)
        steps, firsts = self._begin(wave)
        outcome = self._keep(
            self.run.step("investigate", Round, partial(self._supervise, steps, firsts))
        )
        kept = [
            step
            for number, step in enumerate(self._left, 1)
            if number not in outcome.revision.drop or step in self.plan.agreed
        ]
        known = [*(work.step for work in self.done), *kept, *self.plan.struck]
        added = drop_repeats(adopt_steps(self.run, outcome.revision.add), known, self.plan.language)
        room = min(MOST_ADDED, max(0, MOST_STEPS - len(self.done) - len(kept)))
        self._left = [*kept, *self._make_blind(added[:room], saw_files=True)]

    def write(self) -> None:
        """The steps that are left or were sent back, the writing, the proof and the review."""
        sent_back = self._adopt(self.review.send_back) if self.review else []
        left, self._left = [*self._left, *sent_back], []
        steps, firsts = self._begin(left)
        self._send_backs -= 1
        outcome = self._keep(self.run.step("write", Round, partial(self._write, steps, firsts)))
        if outcome.units or not self.units:
            self.units, self.review = outcome.units, outcome.review
            self.fault = outcome.fault.as_error() if outcome.fault else None
        else:
            self._send_backs = -1

    def mend(self) -> None:
        """What the analyst faulted goes back to the writer, once."""
        if any(unit.is_faulted for unit in self.units):
            outcome = self.run.step("correct", Round, self._mend)
            self.units, self.review = outcome.units, outcome.review or self.review

    def revise(self, units: list[Unit]) -> None:
        """An earlier answer goes to the writer with today's evidence, and all of it is reviewed."""
        self.units = units
        outcome = self.run.step("revise", Round, partial(self._mend, reviews_anyway=True))
        self.units, self.review = outcome.units, outcome.review

    def make_grounds(self, more: Sequence[Work] = ()) -> Grounds:
        evidence = self.staffing.recalled | self.found
        evidence |= {name: item for work in more for name, item in work.findings.evidence.items()}
        conversation = self.conversation
        given = "\n".join([conversation.given, *self.run.approved])
        return Grounds(evidence, given, self.plan.language, conversation.hides_cells)

    def _adopt(self, planned: Sequence[PlannedStep]) -> list[Step]:
        return self._make_blind(adopt_steps(self.run, planned)[:MOST_ADDED], saw_files=True)

    def _make_blind(self, steps: Sequence[Step], saw_files: bool) -> list[Step]:
        if not (saw_files and self.conversation.has_files):
            return list(steps)
        searched = [work for work in self.done if work.step.kind == "search"]
        public = [
            text for work in searched for text in (work.step.question, *work.findings.searches)
        ]
        return [
            blind_step(self.run, step, self.plan.language, public)
            if step.kind == "search"
            else step
            for step in steps
        ]

    def _begin(self, steps: Sequence[Step]) -> tuple[list[Step], list[Findings]]:
        """The steps that still need an agent after code's first look, each with what that found."""
        if any(step.kind in DATA_KINDS for step in steps):
            self.staffing.runs_code = agree_on_code(self.run)
        self._show_checklist(steps, "○" if steps else "▸")
        pairs = list(zip(steps, self.staffing.look_first(steps), strict=True))
        for step, first in pairs:
            if first.is_final:
                self.done.append(Work(step=step, findings=first.model_copy(update={"text": ""})))
        return [step for step, it in pairs if not it.is_final], [
            it for _, it in pairs if not it.is_final
        ]

    def _keep(self, outcome: Round) -> Round:
        for work in outcome.work:
            self.conversation.ledger.restore(work.findings.evidence)
        self.done.extend(outcome.work)
        self.conversation.ledger.restore(outcome.looked_up)
        self.staffing.recalled |= {
            name: item for name, item in outcome.looked_up.items() if name not in self.found
        }
        return outcome

    def _supervise(self, steps: list[Step], firsts: list[Findings]) -> Round:
        crew, revisions = self._make_crew(), [Revision()]
        staff = self.staffing.assign(crew, steps, firsts)
        notes = [(it.step, self._condense(it)) for it in self.done]
        left = self.plan.course.model_copy(update={"steps": self._left})
        job = plan_supervision(self.run, self.staffing.background, left, notes, revisions.append)
        crew.add(job, context=staff.tasks)
        crew.kickoff()
        return Round(work=staff.collect(), revision=revisions[-1])

    def _condense(self, work: Work) -> str:
        found = work.findings
        return (found.text or show_findings(work.step, found, self.conversation.hides_cells))[
            :NOTE_CHARACTERS
        ]

    def _write(self, steps: list[Step], firsts: list[Findings]) -> Round:
        crew = self._make_crew()
        staff = self.staffing.assign(crew, steps, firsts)
        manuscript = self._open_manuscript(staff)

        def has_failed() -> bool:
            found = [work.findings for work in (*self.done, *staff.collect())]
            return bool(found) and all(it.failure and not it.evidence for it in found)

        request = self.run.request
        instructions = render_prompt(
            "write",
            grounds=self.make_grounds(),
            is_report=bool(self.done or steps) and (request.depth == "deep" or request.executive),
            is_broad=self.plan.is_broad,
            outline=request.outline,
            hypotheses=self.plan.course.hypotheses,
            previous=list_units(self.units, [[it.reason] for it in self.units]),
            objection=self.review.rewrite if self.review else "",
        )
        writing = crew.add(
            plan_writing(manuscript, self.run.context, instructions, has_failed), staff.tasks
        )
        outcome = self._review(
            crew,
            manuscript,
            [*staff.tasks, writing],
            self.units,
            may_send_back=self._send_backs >= 0,
        )
        first_fault = next((desk.fault for desk in staff.desks if desk.fault), None)
        fault = first_fault if has_failed() else manuscript.fault
        return outcome.model_copy(
            update={"work": staff.collect(), "fault": fault and Fault.of(fault)}
        )

    def _mend(self, reviews_anyway: bool = False) -> Round:
        crew, manuscript = self._make_crew(), self._open_manuscript(Staff())
        manuscript.units = self.units
        manuscript.is_reviewed = not reviews_anyway
        for unit in (it for it in self.units if it.is_faulted):
            self.run.context.progress("review", f"Sent back: {unit.reason}")
        mending = crew.add(plan_mending(manuscript, self.run.context))
        reviewed = [] if reviews_anyway else self.units
        return self._review(crew, manuscript, [mending], reviewed, may_send_back=False)

    def _review(
        self,
        crew: RunCrew,
        manuscript: Manuscript,
        context: list[Task],
        reviewed: list[Unit],
        may_send_back: bool,
    ) -> Round:
        """The analyst is not called if the writer hands in what has been `reviewed` already."""
        reviews: list[Review] = []
        desk = Desk(
            self.run.apart("review"),
            self.conversation,
            EXAMINATION,
            self.plan.language,
            {},
            lambda: Findings(evidence=dict(manuscript.grounds().evidence)),
        )
        evidence = self.make_grounds().evidence.values()
        reads = any(it.kind not in DATA_KINDS for it in self.plan.course.steps) or any(
            isinstance(it, Passage) for it in evidence
        )
        # A survey hands over whole sections, with their exceptions, and a turn on it is dear.
        can_find = reads and not (self.plan.is_simple or self.plan.is_broad)
        sources = list_sources(self.run) if may_send_back else []
        is_narrow = manuscript.needs_only_changes
        briefing = manuscript.introduction if is_narrow else manuscript.briefing
        job = plan_review(
            word_review(briefing, sources, can_find, whole=not is_narrow),
            reviews.append,
            [Library(desk, uploads=True).find] if can_find else [],
            is_over=lambda: manuscript.units in ([], reviewed),
            whole=not is_narrow,
        )
        crew.add(job, context)
        crew.kickoff()
        review = reviews[-1] if reviews else None
        units = record_verdicts(manuscript.units, review) if review else manuscript.units
        # What is open can be told only from the whole answer, so the first review's word stands.
        return Round(
            units=units, review=None if is_narrow else review, looked_up=desk.found.evidence
        )

    def _open_manuscript(self, staff: Staff) -> Manuscript:
        shown, findings = set(self.staffing.recalled), []
        for work in self.done:
            new = {name: item for name, item in work.findings.evidence.items() if name not in shown}
            shown |= set(new)
            findings.append(
                show_findings(work.step, work.findings, self.conversation.hides_cells, new)
            )
        briefing = self.conversation.brief(
            self.staffing.background, self.staffing.recalled, findings
        )
        return Manuscript(
            briefing,
            self.conversation.brief(self.staffing.background, {}, []),
            lambda: self.make_grounds(staff.collect()),
            partial(find_conflicts, self.run),
        )

    def _make_crew(self) -> RunCrew:
        assert self.run.model
        return RunCrew(self.run.model)

    def _show_checklist(self, under_way: Sequence[Step], report: str) -> None:
        if self.run.request.depth == "deep" and self.plan.course.steps:
            left = self.plan.course.model_copy(update={"steps": self._left})
            done = {
                work.step.question: (work.step, bool(work.findings.evidence)) for work in self.done
            }
            text = format_checklist(left, list(done.values()), under_way, report)
        else:
            text = "; ".join(text for step in under_way for text in step.searches)
        if text:
            self.run.announce("plan", text)

"""The course of a deep run: plan, work in waves, and write the report."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from agents.decisions import (
    ACTIONS,
    UNCHANGED,
    Rejected,
    decide,
    pauses_at,
    reviewed_answer,
)
from agents.draft import Draft, Status
from agents.offline.deep.first_look import concerns_tables, first_look
from agents.offline.deep.outcome import as_draft
from agents.offline.deep.saved import SavedInvestigation, dossier_to_revise
from agents.offline.deep.supervisor import Revision, Supervisor
from agents.offline.deep.tasks import carry_out
from agents.offline.investigation import Result
from agents.offline.writer.assembly import assemble
from agents.pause import Decision, Pause
from agents.plan import (
    MOST_STEPS,
    NO_STEPS_LEFT,
    REVIEW_THE_PLAN,
    InvestigationPlan,
    Kind,
    Step,
    drop_repeats,
    format_checklist,
    format_plan,
    parse_plan,
    split_wave,
)
from agents.run import Run
from tools.errors import Cancelled, CitecrewError

MOST_HYPOTHESES = 12


def investigate(run: Run) -> Draft | None:
    """None if the person chose to skip the investigation."""
    sent_back = dossier_to_revise(run)
    investigation = _Investigation(run, sent_back or SavedInvestigation(look=first_look(run)))
    try:
        return investigation.revise() if sent_back else investigation.carry_out()
    except Rejected as rejection:
        return investigation.so_far("cancelled", str(rejection))
    except Cancelled:
        if not any(result.counts for result in investigation.results):
            raise
        limit = run.settings.max_seconds
        if time.monotonic() - run.steps.started > limit:
            return investigation.so_far(
                "partial", f"The run reached its limit of {limit:g} seconds."
            )
        return investigation.so_far("cancelled", "Stopped.")
    except CitecrewError as error:
        if not any(result.counts for result in investigation.results):
            raise
        return investigation.so_far("partial", str(error))


class _Investigation:
    """It changes only through the results of steps, so a replay arrives at the same place."""

    def __init__(self, run: Run, dossier: SavedInvestigation) -> None:
        self._run, self._look, self._brief = run, dossier.look, dossier.look.brief
        run.may_search = "search" in self._brief.kinds and run.request.web != "off"
        self._left = InvestigationPlan(hypotheses=dossier.hypotheses)
        self._done = dossier.results
        self._wave: dict[int, Step | Result] = {}
        """The steps in hand. Each becomes its result as soon as it ends."""
        self._supervisor = Supervisor(
            self._look.topic, self._look.asks, self._look.on_data, self._kind_of
        )
        self._wishes = dossier.wishes
        self._showing = threading.Lock()

    @property
    def results(self) -> list[Result]:
        return self._done + [item for item in self._wave.values() if isinstance(item, Result)]

    def carry_out(self) -> Draft | None:
        self._left = self._run.step("plan", InvestigationPlan, self._plan)
        if not self._agree_on_plan():
            return None
        self._work()
        return reviewed_answer(self._run, self._write(), self._revise_report)

    def revise(self) -> Draft:
        draft = self._revise_report(Decision(action="reply", text=self._run.request.question))
        return reviewed_answer(self._run, draft, self._revise_report)

    def so_far(self, status: Status, why: str) -> Draft:
        results = self.results
        if not any(result.counts for result in results):
            return Draft(question=self._brief.text, status=status, message=why)
        manuscript = assemble(self._brief, self._left.hypotheses, results, self._wishes)
        draft = as_draft(self._look, manuscript, results, self._in_hand() + self._left.steps)
        message = f"{why} This report holds only the steps that had ended."
        return draft.model_copy(update={"status": status, "message": message})

    def _plan(
        self, refused: InvestigationPlan | None = None, guidance: str = ""
    ) -> InvestigationPlan:
        self._run.context.progress("step", "Planning the investigation")
        return self._trim_course(self._supervisor.plan(self._brief, refused, guidance))

    def _agree_on_plan(self) -> bool:
        run, remark = self._run, ""
        while pauses_at(run, "plan"):
            content = format_plan(self._left)
            message = remark + REVIEW_THE_PLAN
            decision = decide(
                run, Pause(kind="plan", message=message, content=content, actions=ACTIONS)
            )
            if decision.action == "skip":
                return False
            if decision.action != "approve":
                new = run.step("plan again", InvestigationPlan, partial(self._replan, decision))
                remark = UNCHANGED if new == self._left else ""
                if not new.steps:
                    remark = NO_STEPS_LEFT
                    continue
                self._left = new
            if decision.action in ("approve", "edit"):
                break
        return True

    def _replan(self, decision: Decision) -> InvestigationPlan:
        if decision.action == "edit":
            edited = parse_plan(decision.text, self._left, self._brief.kinds, self._kind_of)
            return self._trim_course(edited)
        return self._plan(self._left, decision.text)

    def _trim_course(self, course: InvestigationPlan) -> InvestigationPlan:
        tasks = drop_repeats(course.steps, [], self._brief.language)
        if len(tasks) > MOST_STEPS:
            self._run.context.progress(
                "notice", f"The plan was cut to its first {MOST_STEPS} steps."
            )
        return InvestigationPlan(
            hypotheses=course.hypotheses[:MOST_HYPOTHESES], steps=tasks[:MOST_STEPS]
        )

    def _work(self) -> None:
        while self._left.steps:
            wave, rest = split_wave(self._left.steps)
            self._left = self._left.model_copy(update={"steps": rest})
            tasks = dict(enumerate(wave))
            self._wave = dict(tasks)
            results = self._run.step("work", dict[int, Result], partial(self._side_by_side, tasks))
            self._done, self._wave = [*self._done, *results.values()], {}

    def _side_by_side(self, tasks: dict[int, Step]) -> dict[int, Result]:
        """All end or pause before the first pause is raised, so pauses come in the plan's order."""

        def one(place: int) -> Result:
            own = self._run.apart(str(place))
            work = partial(carry_out, own.apart("task"), tasks[place], self._look, self._done)
            result = self._wave[place] = own.step("task", Result, work)
            self._show()
            return result

        self._show()
        with ThreadPoolExecutor(len(tasks), thread_name_prefix="deep-step") as pool:
            futures = {place: pool.submit(one, place) for place in tasks}
        return {place: future.result() for place, future in futures.items()}

    def _revise_plan(self, guidance: str) -> None:
        revise = partial(self._supervisor.revise, self._brief, self._left, guidance)
        revision = self._run.step("revise the plan", Revision, revise)
        kept = [task for task in self._left.steps if task not in revision.drop]
        known = [*(result.task for result in self._done), *kept]
        added = drop_repeats(revision.add, known, self._brief.language)
        self._left = self._left.model_copy(update={"steps": kept + added})

    def _write(self) -> Draft:
        run = self._run

        def work() -> Draft:
            self._show("▸")
            manuscript = assemble(self._brief, self._left.hypotheses, self._done, self._wishes)
            self._show("✓")
            dossier = SavedInvestigation(
                look=self._look,
                hypotheses=self._left.hypotheses,
                results=self._done,
                wishes=self._wishes,
            )
            return dossier.filed_with(as_draft(self._look, manuscript, self._done, []))

        return run.step("write the report", Draft, work)

    def _revise_report(self, decision: Decision) -> Draft:
        if decision.text:
            self._wishes.append(decision.text)
            self._revise_plan(decision.text)
            self._work()
        return self._write()

    def _kind_of(self, words: str) -> Kind:
        kinds = self._brief.kinds
        return "code" if "code" in kinds and concerns_tables(self._run, words) else kinds[0]

    def _in_hand(self) -> list[Step]:
        return [item for item in self._wave.values() if isinstance(item, Step)]

    def _show(self, report: str = "○") -> None:
        with self._showing:
            done = [(result.task, result.counts) for result in self.results]
            text = format_checklist(self._left, done, self._in_hand(), report)
            self._run.context.progress("plan", text)

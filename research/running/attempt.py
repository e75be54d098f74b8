"""One attempt at a run: however it ends, it leaves a report."""

import threading
import time
from collections.abc import Callable

from agents.draft import Draft
from agents.pause import Paused
from agents.run import Run
from agents.salvage import salvage
from research.attachments import Attachments
from research.flow import answer
from research.logs import log_error, redact
from research.models import model_for_run
from research.provenance import with_tables_named
from research.quota import Quota
from research.report import Report
from research.running.journal import Journal
from research.running.steps import DurableSteps
from research.services import Services
from research.settings import Settings
from research.store.schema import RunRow
from research.store.store import Store, StoredMemo, report_of, request_of
from research.usage import Usage, usage_of
from tools.context import RunContext
from tools.errors import Cancelled, CitecrewError, is_disk_full
from tools.events import Event

WATCH_SECONDS = 0.25
CALLS_KEPT_BACK, TOKENS_KEPT_BACK = 3, 0.25


class Attempt:
    def __init__(
        self, store: Store, row: RunRow, settings: Settings, wake: Callable[[], None]
    ) -> None:
        self._store = store
        self._row = row
        self._settings = settings
        self._request = request_of(row)
        self._journal = Journal(store, row.conversation_id, row.id, settings.secrets(), wake)
        on_the_house = settings.shared and row.portable
        self._quota = Quota(store, row.conversation_id, settings) if on_the_house else None
        self._context = RunContext(
            emit=self._record,
            memo=StoredMemo(store, row.id),
            refresh=self._request.refresh,
        )
        self._steps = DurableSteps(self._context)
        self._started = time.monotonic()
        self._ended = threading.Event()
        self._out_of_time = False
        self._out_of_budget = False
        self._paused: Paused | None = None
        self._abandoned = False

    def abandon(self) -> None:
        """Stop without a report, so that another process, or the next start, resumes the run."""
        self._abandoned = True
        self._context.stop.set()

    def carry_out(self) -> None:
        threading.Thread(target=self._watch, daemon=True, name="run-watcher").start()
        try:
            self._context.progress("run", "Resumed" if self._journal.events else "Started")
            report = self._report(self._draft())
            if self._abandoned:
                return
            self._context.progress("run", f"Finished: {report.status.replace('_', ' ')}")
        finally:
            self._ended.set()
            self._journal.close()
        self._store.update_run(
            self._row.id,
            report=redact(report.model_dump_json(), self._settings.secrets()),
            seconds=report.usage.seconds,
            awaited_decision=self._paused and self._paused.key,
        )

    def _record(self, event: Event) -> None:
        self._journal.record(event)
        if self._quota and event.kind == "model_call":
            self._quota.spend(event.prompt_tokens + event.completion_tokens)

    def _draft(self) -> Draft:
        question, found = self._request.question, self._steps.found
        try:
            return answer(self._run())
        except Paused as paused:
            self._paused = paused
            self._context.progress("review", paused.pause.message)
            shown = paused.pause.preview or Draft(question=question, status="needs_input")
            return shown.model_copy(
                update={"status": "needs_input", "message": paused.pause.message}
            )
        except Cancelled:
            if self._out_of_time:
                message = f"The run reached its limit of {self._settings.max_seconds:g} seconds."
                return salvage(question, "partial", message, found.values())
            return salvage(question, "cancelled", "Stopped.", found.values())
        except CitecrewError as error:
            return Draft(question=question, status="failed", message=str(error))
        except Exception as error:
            if is_disk_full(error):
                raise
            log = log_error(
                self._store.folder(self._row.conversation_id),
                f"run {self._row.id}, step {self._steps.position}: {question!r}",
                error,
                self._settings.secrets(),
            )
            details = "" if self._settings.shared else f", and if it fails again, report {log}"
            message = f"Citecrew ran into a fault of its own; ask again{details}."
            return Draft(question=question, status="failed", message=message)

    def _run(self) -> Run:
        conversation = self._row.conversation_id
        earlier, owned = [], self._store.conversation(conversation)
        unfinished: list[str] = []
        for row in self._store.runs(conversation):
            if row.id in (self._row.id, self._request.branch_of):
                break
            report = report_of(row)
            if report and report.status not in ("failed", "cancelled") and not report.pause:
                earlier.append(report)
                unfinished.clear()
            elif report:
                unfinished.append(report.question)
        return Run(
            id=self._row.id,
            request=self._request,
            services=Services(self._settings),
            folder=self._store.folder(conversation),
            context=self._context,
            steps=self._steps,
            history=list(earlier),
            unfinished=unfinished,
            uploads=self._store.uploads(conversation),
            keeper=Attachments(self._store, owned, self._settings) if owned else None,
            model=model_for_run(
                self._settings, self._request.model, self._context, self._has_budget
            ),
        )

    def _report(self, draft: Draft) -> Report:
        draft = with_tables_named(
            draft, self._store, self._row.conversation_id, self._request.files
        )
        is_unchecked = draft.update is not None and not draft.update.is_whole
        cut_short = (self._out_of_budget or is_unchecked) and draft.status == "answered"
        fields = {name: getattr(draft, name) for name in Draft.model_fields} | {
            "question": self._request.question,
            "status": "partial" if cut_short else draft.status,
            "notices": list(dict.fromkeys(draft.notices + self._journal.notices)),
        }
        return Report(
            **fields,
            conversation=self._row.conversation_id,
            run=self._row.id,
            usage=self._usage(),
            pause=self._paused.pause.model_copy(update={"preview": None}) if self._paused else None,
        )

    def _usage(self) -> Usage:
        seconds = self._row.seconds + time.monotonic() - self._started
        return usage_of(self._journal.events, seconds, self._settings.prices)

    def _has_budget(self, can_wait: bool) -> bool:
        """Calls that can wait leave enough for the answer to be written and reviewed."""
        usage, settings = self._usage(), self._settings
        calls = settings.max_model_calls - CALLS_KEPT_BACK * can_wait
        tokens = settings.max_tokens * (1 - TOKENS_KEPT_BACK * can_wait)
        reason = self._quota.refusal() if self._quota else None
        if usage.model_calls >= calls:
            reason = f"The run reached its limit of {settings.max_model_calls:,} model calls"
        elif usage.tokens >= tokens:
            reason = f"The run reached its limit of {settings.max_tokens:,} tokens"
        if reason:
            self._out_of_budget = True
            self._context.progress("notice", f"{reason}, so the crew's work was cut short.")
        return reason is None

    def _watch(self) -> None:
        """Stop may be pressed in another process, so it is read from the store."""
        while not self._ended.wait(WATCH_SECONDS):
            row = self._store.run(self._row.id)
            self._out_of_time = time.monotonic() - self._started > self._settings.max_seconds
            if row is None or row.stop_requested or self._out_of_time:
                self._context.stop.set()
                return

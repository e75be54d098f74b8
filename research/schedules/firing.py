"""Takes up a schedule that is due, makes its update once, and delivers it.

A process claims the schedule's row, and notes there the run that it will start and each delivery
that it has made. If it dies, another goes on from those notes. DBOS carries the run itself.
"""

import json
import tempfile
import threading
from datetime import timedelta
from pathlib import Path

from research.logs import log_error
from research.own_keys import keyring
from research.owners import VISITOR
from research.report import Report
from research.running.engine import engine_for
from research.schedules.channels import Message, send
from research.schedules.keeping import CHANNELS
from research.schedules.messages import compose_failure, compose_update
from research.schedules.timing import find_next_time
from research.scratch import scratch_folder
from research.settings import Settings
from research.store.schedules import ScheduleStore
from research.store.schema import ScheduleRow, new_id, now, restore_zone
from research.updating import start_update
from research.workspace import Workspace
from tools.errors import CitecrewError, NotFound

OWN_FAULT = "Citecrew ran into a fault of its own; it will try again at the next time."

_in_hand: set[str] = set()
"""The schedules that this process is working on."""


def fire_due_schedules(settings: Settings) -> None:
    """Each in a thread of its own. One that was missed several times is made up once."""
    store = ScheduleStore(engine_for(settings).store)
    for row, owner in store.list_due():
        is_anonymous = settings.shared and owner.startswith(VISITOR)
        if is_anonymous and now() - restore_zone(row.created_at) > timedelta(
            days=settings.keep_days
        ):
            # Its updates would otherwise keep an abandoned conversation alive for good.
            store.delete(row.id)
        elif len(_in_hand) < settings.runs_at_once:
            firing = Firing(Workspace(settings, owner, keyring.get(owner)), row)
            if firing.claim():
                threading.Thread(target=firing.carry_out, daemon=True, name="schedule").start()


class Firing:
    def __init__(self, workspace: Workspace, row: ScheduleRow) -> None:
        self._workspace, self._row = workspace, row
        self._engine = engine_for(workspace.settings)
        self._store = ScheduleStore(self._engine.store)
        self.run = row.pending_run or new_id()

    def claim(self) -> bool:
        row, presence = self._row, self._engine.presence
        is_mine = row.executor == presence.id
        if row.id in _in_hand or (not is_mine and presence.is_alive(row.executor)):
            return False
        is_claimed = self._store.change(
            row.id,
            ScheduleRow.executor.is_not_distinct_from(row.executor),
            ScheduleRow.pending_run.is_not_distinct_from(row.pending_run),
            ScheduleRow.last_at.is_not_distinct_from(row.last_at),
            ScheduleRow.outcomes == row.outcomes,
            executor=presence.id,
            pending_run=self.run,
        )
        if is_claimed:
            _in_hand.add(row.id)
        return is_claimed

    def carry_out(self) -> None:
        settings = self._workspace.settings
        try:
            with tempfile.TemporaryDirectory(dir=scratch_folder(settings)) as folder:
                self._update_and_deliver(Path(folder))
        except Exception as error:
            # The store has failed, or the process is ending. The row's notes are taken up again.
            log_error(settings.home, f"schedule {self._row.id}", error, settings.secrets())
        finally:
            _in_hand.discard(self._row.id)

    def _update_and_deliver(self, folder: Path) -> None:
        row, workspace = self._row, self._workspace
        report, fault = self._update()
        message: Message | None = None
        is_news = bool(
            report and report.update and (report.update.changes or not report.update.is_whole)
        )
        if report and not fault and row.channels != "[]" and (is_news or not row.only_changes):
            try:
                message = compose_update(workspace, report, folder)
            except Exception as error:
                fault = self._explain(error)
        if fault:
            question = workspace.turn(row.run_id).request.question
            message = compose_failure(workspace, row.conversation_id, question, fault)
        refusals = self._deliver(message) if message else []
        # If nobody was told, the next update starts from the same version, so no change is lost.
        moves_on = not fault and not (refusals and all(refusals))
        self._store.change(
            row.id,
            run_id=self.run if moves_on else row.run_id,
            due_at=find_next_time(row.cron, row.zone, now()),
            executor=None,
            pending_run=None,
            outcomes="[]",
            last_at=now(),
            last_run=report and report.run,
            last_fault=" ".join(filter(None, [fault, *refusals])),
        )

    def _update(self) -> tuple[Report | None, str]:
        """The new version, and why it failed if it did."""
        try:
            self._workspace.turn(self.run)
        except NotFound:
            try:
                start_update(self._workspace, self._row.run_id, new_run=self.run)
            except Exception as error:
                return None, self._explain(error)
        report = self._workspace.wait(self.run)
        return report, "" if report.update else report.message or OWN_FAULT

    def _deliver(self, message: Message) -> list[str]:
        """For each channel, why it failed, or nothing."""
        outcomes: list[str] = json.loads(self._row.outcomes)
        for channel in CHANNELS.validate_json(self._row.channels)[len(outcomes) :]:
            if self._store.get(self._row.id) is None:
                break
            try:
                send(channel, message, self._workspace.settings)
                outcomes.append("")
            except CitecrewError as error:
                outcomes.append(str(error))
            self._store.change(self._row.id, outcomes=json.dumps(outcomes))
        return outcomes

    def _explain(self, error: Exception) -> str:
        if isinstance(error, CitecrewError):
            return str(error)
        settings = self._workspace.settings
        log_error(settings.home, f"schedule {self._row.id}", error, settings.secrets())
        return OWN_FAULT

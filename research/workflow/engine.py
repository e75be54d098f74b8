"""Starts, resumes and follows runs on DBOS. A process has one engine."""

import atexit
import json
import threading
from collections.abc import Iterator
from typing import Any

from dbos import DBOS, Serializer, SetWorkflowID
from filelock import FileLock

from research.settings import Settings
from research.store.database import sqlite_engine
from research.store.schema import RunRow, new_id
from research.store.store import Store
from research.workflow.attempt import Attempt
from research.workflow.presence import Presence
from research.workflow.steps import finished_steps
from tools.errors import CitecrewError
from tools.events import Event

POLL_SECONDS = 0.25
# Fixed, so that DBOS resumes the runs of earlier releases. `DurableSteps` copes if they differ.
WORKFLOW_VERSION = "1"


class _Json(Serializer):
    """In place of DBOS's pickles."""

    def serialize(self, data: Any) -> str:
        return json.dumps(data)

    def deserialize(self, serialized_data: str) -> Any:
        return json.loads(serialized_data)


class Engine:
    def __init__(self, settings: Settings) -> None:
        self.home = settings.home
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.presence = Presence(self.home / "processes")
        except OSError as error:
            raise CitecrewError(
                f"The folder {self.home} cannot be written to ({error.strerror}); "
                "set CITECREW_HOME to another."
            ) from None
        self.store = Store(self.home)
        self._changed = threading.Condition()
        # Settings hold keys, so they reach a workflow here and not as its stored argument.
        self._attempts: dict[str, tuple[str, Settings]] = {}
        self._queue = f"resumed-{self.presence.id}"
        self._has_queue = False
        self._steps_database = sqlite_engine(self.home / "steps.sqlite")
        DBOS(
            config={
                "name": "citecrew",
                "system_database_url": str(self._steps_database.url),
                "system_database_engine": self._steps_database,
                "application_version": WORKFLOW_VERSION,
                # With a shared id, a second process would re-run the first one's live steps.
                "executor_id": self.presence.id,
                "serializer": _Json(),
                "log_level": "ERROR",
            }
        )
        DBOS.listen_queues([self._queue])
        with FileLock(self.home / "migration.lock"):
            DBOS.launch()

    def start(self, run: RunRow, settings: Settings, after: tuple[str, int] | None = None) -> None:
        """Begin an attempt, keeping the first steps of an earlier workflow if `after` names one."""
        workflow_id = f"{run.id}-{new_id()[:8]}"
        self._attempts[workflow_id] = (run.id, settings)
        with SetWorkflowID(workflow_id):
            if after is None:
                DBOS.start_workflow(_workflow)
            else:
                # DBOS forks only through a queue. This one is ours alone, as are the keys.
                DBOS.register_queue(self._queue, polling_interval_sec=0.1)
                self._has_queue = True
                DBOS.fork_workflow(after[0], after[1] + 1, queue_name=self._queue)
        self.store.update_run(run.id, workflow_id=workflow_id)

    def resume(self, run: RunRow, settings: Settings) -> bool:
        """Take up a run that has ended or lost its process. False if another process was first."""
        claimed = self.store.update_run(
            run.id,
            RunRow.executor.is_not_distinct_from(run.executor),
            RunRow.report.is_not_distinct_from(run.report),
            executor=self.presence.id,
            report=None,
            stop_requested=run.stop_requested and run.report is None,
            crashes=run.crashes + (run.report is None),
        )
        if claimed:
            after = (run.workflow_id, len(self.steps(run))) if run.workflow_id else None
            self.start(run, settings, after)
        return claimed

    def steps(self, run: RunRow) -> list[str]:
        return finished_steps(run.workflow_id) if run.workflow_id else []

    def is_interrupted(self, run: RunRow) -> bool:
        return run.report is None and not self.presence.is_alive(run.executor)

    def follow(self, run_id: str, after: int = 0) -> Iterator[tuple[int, Event] | None]:
        """Numbered events until the run ends or loses its process; None marks a quiet moment."""
        while True:
            run = self.store.run(run_id)
            events = self.store.events(run_id, after)
            yield from events
            if run is None or run.report is not None or self.is_interrupted(run):
                return
            if events:
                after = events[-1][0]
                continue
            yield None
            with self._changed:
                if (run := self.store.run(run_id)) and run.report is None:
                    self._changed.wait(POLL_SECONDS)

    def forget(self, runs: list[str]) -> None:
        """Delete the stored steps of every attempt at these runs."""
        if runs:
            found = DBOS.list_workflows(
                workflow_id_prefix=runs, load_input=False, load_output=False
            )
            DBOS.delete_workflows([workflow.workflow_id for workflow in found])

    def close(self) -> None:
        if self._has_queue:
            DBOS.delete_queue(self._queue)
        DBOS.destroy()
        self._steps_database.dispose()
        self.store.database.dispose()
        self.presence.close()

    def carry_out(self, workflow_id: str) -> None:
        run_id, settings = self._attempts.pop(workflow_id)
        try:
            if self.store.update_run(run_id, workflow_id=workflow_id) and (
                run := self.store.run(run_id)
            ):
                Attempt(self.store, run, settings, self._wake).carry_out()
        except Exception:
            # Not even the report could be stored: let those who follow the run see it as lost.
            self.store.update_run(run_id, executor=None)
            raise
        finally:
            self._wake()

    def _wake(self) -> None:
        with self._changed:
            self._changed.notify_all()


_engine: Engine | None = None
_lock = threading.RLock()


@DBOS.workflow(name="answer")
def _workflow() -> None:
    if _engine and DBOS.workflow_id:
        _engine.carry_out(DBOS.workflow_id)


def engine_for(settings: Settings) -> Engine:
    """The process's engine. DBOS is a singleton, so another home closes the one before."""
    global _engine
    with _lock:
        if _engine is None or _engine.home != settings.home:
            close_engine()
            _engine = Engine(settings)
        return _engine


@atexit.register
def close_engine() -> None:
    global _engine
    with _lock:
        if _engine:
            _engine.close()
        _engine = None

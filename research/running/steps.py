"""The steps of a run on DBOS, with their values stored as JSON."""

from collections.abc import Callable
from typing import TypeVar

from dbos import DBOS
from dbos import error as dbos_error
from pydantic import TypeAdapter, ValidationError

from agents.steps import Steps

T = TypeVar("T")

UNFINISHED = None


class DurableSteps(Steps):
    """A step that fails, pauses or is stopped is stored as unfinished, and resuming redoes it."""

    _replayable = True

    def _keep_result(self, name: str, kind: type[T], work: Callable[[], T]) -> T:
        if not self._replayable:
            return work()
        adapter = TypeAdapter(kind)
        endings: list[BaseException] = []

        def attempt() -> str | None:
            try:
                return adapter.dump_json(work()).decode()
            except BaseException as ending:
                # DBOS would store the exception, and its class would not survive a replay.
                endings.append(ending)
                return UNFINISHED

        try:
            stored = DBOS.run_step({"name": name}, attempt)
            if stored is not UNFINISHED:
                return adapter.validate_json(stored)
        except (dbos_error.DBOSUnexpectedStepError, ValidationError):
            # Another release wrote the steps. Go on without them; the memo still holds its calls.
            self._replayable = False
        if endings:
            raise endings[0]
        return work()


def finished_steps(workflow_id: str) -> list[str]:
    """The names of the steps that need not be redone."""
    names = []
    for step in DBOS.list_workflow_steps(workflow_id):
        if step["output"] is UNFINISHED:
            break
        names.append(step["function_name"])
    return names

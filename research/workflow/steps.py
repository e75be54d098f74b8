"""Durable steps on DBOS, with their values stored as JSON."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from dbos import DBOS
from dbos import error as dbos_error
from pydantic import BaseModel, TypeAdapter, ValidationError

from tools.context import RunContext
from tools.evidence import Computation, Evidence, Passage

T = TypeVar("T")

UNFINISHED = None


class DurableSteps:
    """A step that fails, pauses or is stopped is stored as unfinished, and resuming redoes it."""

    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._count = 0
        self._inside = False
        self._replayable = True
        self.found: dict[str, Evidence] = {}
        """All evidence that any step returned, for a run that ends early."""

    @property
    def position(self) -> str:
        return str(self._count)

    def run(self, name: str, kind: type[T], work: Callable[[], T]) -> T:
        self._context.raise_if_stopped()
        if self._inside:
            value = work()
        else:
            self._count += 1
            self._inside = True
            try:
                value = self._checkpointed(name, TypeAdapter(kind), work)
            finally:
                self._inside = False
        self.found.update({item.key: item for item in _evidence_in(value)})
        return value

    def _checkpointed(self, name: str, adapter: TypeAdapter[T], work: Callable[[], T]) -> T:
        if not self._replayable:
            return work()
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


def _evidence_in(value: Any) -> Iterator[Evidence]:
    if isinstance(value, Passage | Computation):
        yield value
    elif isinstance(value, BaseModel | dict):
        for part in dict(value).values():
            yield from _evidence_in(part)
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _evidence_in(part)

"""The steps of a run. A finished step's value is kept, so that a resumed run does not redo it."""

import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from pydantic import BaseModel

from tools.context import RunContext
from tools.evidence import Computation, Evidence, Passage
from tools.records import fingerprint

T = TypeVar("T")


class Steps:
    """Steps that are numbered and simply called. A step inside a step is part of the outer one."""

    def __init__(self, context: RunContext | None = None) -> None:
        self._context = context or RunContext()
        self._count = 0
        self._inside = False
        self.started = time.monotonic()
        self.found: dict[str, Evidence] = {}
        """All evidence that any step returned, for a run that ends early."""

    @property
    def position(self) -> str:
        """Names the step under way, the same on every replay."""
        return str(self._count)

    def run(self, name: str, kind: type[T], work: Callable[[], T]) -> T:
        self._context.raise_if_stopped()
        if self._inside:
            value = work()
        else:
            self._count += 1
            self._inside = True
            try:
                value = self._keep_result(name, kind, work)
            finally:
                self._inside = False
        self.found.update({item.key: item for item in _evidence_in(value)})
        return value

    def _keep_result(self, name: str, kind: type[T], work: Callable[[], T]) -> T:
        return work()


class MemoisedSteps(Steps):
    """Steps kept in the run's memo, for work that goes on inside one DBOS step."""

    def __init__(self, context: RunContext, name: str, found: dict[str, Evidence]) -> None:
        super().__init__(context)
        self._name = name
        self.found = found

    @property
    def position(self) -> str:
        return f"{self._name}/{self._count}"

    def _keep_result(self, name: str, kind: type[T], work: Callable[[], T]) -> T:
        return self._context.once(f"step:{fingerprint(self.position, name)}", kind, work)


def _evidence_in(value: Any) -> Iterator[Evidence]:
    if isinstance(value, Passage | Computation):
        yield value
    elif isinstance(value, BaseModel | dict):
        for part in dict(value).values():
            yield from _evidence_in(part)
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _evidence_in(part)

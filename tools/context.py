"""What a tool or an agent needs from the run that called it."""

import threading
from collections.abc import Callable, MutableMapping
from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import TypeAdapter

from tools.errors import Cancelled
from tools.events import Event, EventKind

T = TypeVar("T")


@dataclass(frozen=True)
class RunContext:
    """Handed down by the workflow. The defaults suit a call outside any run. Thread-safe."""

    emit: Callable[[Event], None] = lambda event: None
    stop: threading.Event = field(default_factory=threading.Event)
    memo: MutableMapping[str, str] = field(default_factory=dict)
    refresh: bool = False
    """Bypass cached searches and pages."""

    def progress(
        self, kind: EventKind, text: str, url: str | None = None, role: str | None = None
    ) -> None:
        self.emit(Event(kind=kind, text=text, url=url, role=role))

    def raise_if_stopped(self) -> None:
        """Call at least twice a second while waiting, so that Stop takes effect promptly."""
        if self.stop.is_set():
            raise Cancelled

    def sleep(self, seconds: float) -> None:
        if self.stop.wait(seconds):
            raise Cancelled

    def once(self, key: str, kind: type[T], compute: Callable[[], T]) -> T:
        """Compute a value once per run, so that a resumed step repeats no finished call."""
        adapter = TypeAdapter(kind)
        if (stored := self.memo.get(key)) is not None:
            return adapter.validate_json(stored)
        value = compute()
        self.memo[key] = adapter.dump_json(value).decode()
        return value
